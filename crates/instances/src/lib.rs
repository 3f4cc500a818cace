//! From a path or a generator to named models, and export.

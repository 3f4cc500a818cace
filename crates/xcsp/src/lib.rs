//! Reads and writes XCSP instances.

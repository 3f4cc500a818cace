//! The arguments that say how to read an input.

//! Exact cover with secondary items and colours.

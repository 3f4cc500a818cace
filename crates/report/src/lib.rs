//! Statistics, tables and plots from run records.

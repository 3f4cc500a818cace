//! Experiment batches and their run records.

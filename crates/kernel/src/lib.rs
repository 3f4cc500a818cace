//! Reversible state, the propagation queue, budgets and counters.

mod meter;

pub use meter::{Interrupted, Meter, Work};

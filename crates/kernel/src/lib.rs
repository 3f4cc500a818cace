//! Reversible state, the propagation queue, budgets and counters.

//! Branching, heuristics, restarts, nogoods and singleton probes.
//!
//! All of it works on any [`Engine`](relsieve_kernel::Engine), whatever level that enforces.

mod last_conflict;
mod nogoods;
mod order;
mod peak;
mod probe;
mod tournament;
mod tree;

pub use nogoods::Nogoods;
pub use order::Heuristic;
pub use probe::{Probe, Pruner, enforce, enforce_with, refutes};
pub use tree::{Counters, Pause, Strategy, Tree};

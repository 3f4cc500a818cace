//! Branching, heuristics, restarts, nogoods and singleton probes.
//!
//! All of it works on any [`Engine`](relsieve_kernel::Engine), whatever level that enforces.

mod degree;
mod heuristic;
mod last_conflict;
mod node;
mod nogoods;
mod observer;
mod orders;
mod peak;
mod probe;
mod tournament;
mod tree;

pub use degree::{Degree, DomOverDegree};
pub use heuristic::{Checked, Heuristic, Lex};
pub use node::{Branch, Node};
pub use nogoods::Nogoods;
pub use observer::{Observer, SearchEvent};
pub use orders::{StaticOrder, ValueOrder};
pub use probe::{Partition, Singleton, refutes, survives};
pub use tree::{Counters, Pause, Strategy, Tree};

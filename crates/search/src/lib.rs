//! Branching, heuristics, restarts, nogoods, search along a decomposition, and the levels that
//! probe or search.
//!
//! All of it works on any [`Engine`](relsieve_kernel::Engine), whatever level that enforces.

mod btd;
mod degree;
mod extension;
mod heuristic;
mod last_conflict;
mod minimal;
mod narrow_minimal;
mod neighbourhood;
mod node;
mod nogoods;
mod observer;
mod orders;
mod peak;
mod probe;
mod rotation;
mod tournament;
mod tree;
mod when;

pub use btd::{Btd, Counted, OnAssignment};
pub use degree::{Degree, DomOverDegree};
pub use extension::{Extender, Extension, Question};
pub use heuristic::{Checked, Heuristic, Lex};
pub use minimal::install_minimal;
pub use neighbourhood::{NeighbourhoodTest, install_on_neighbourhoods};
pub use node::{Branch, Node};
pub use nogoods::Nogoods;
pub use observer::{Observer, SearchEvent};
pub use orders::{StaticOrder, ValueOrder};
pub use probe::{Partition, Singleton, refutes, survives};
pub use rotation::Rotation;
pub use tree::{Ascent, Counters, Detour, OnSolution, Pause, Strategy, Tree};
pub use when::When;

//! Reversible state, the propagation queue, budgets and counters.
//!
//! A [`Store`] owns every domain and every table's live rows. A [`Propagator`] reads and narrows
//! them and keeps only scratch of its own, so it needs no hook for backtracking. A [`Builder`]
//! wires propagators into an [`Engine`], which runs them to their fixpoint, cheapest first.
//!
//! Here a value is its index in the variable's domain, as given to the builder.

pub mod bits;
mod builder;
mod engine;
mod instruction_set;
mod memory;
mod meter;
mod probing;
mod propagator;
mod queue;
mod rows;
mod store;
mod tuning;
mod value_set;

pub use builder::{BuildError, Builder};
pub use engine::Engine;
pub use instruction_set::{InstructionSet, tuned};
pub use memory::Reversible;
pub use meter::{Interrupted, Meter, Work};
pub use probing::{Probing, Pruner, Refutation, Unwatched};
pub use propagator::{Halt, Handle, Instance, Progress, Propagator, Revision};
pub use queue::{Event, Priority};
pub use rows::{Chunk, RowsId};
pub use store::{DomainWord, SmallDomain, Store};
pub use tuning::Tuning;
pub use value_set::ValueSet;

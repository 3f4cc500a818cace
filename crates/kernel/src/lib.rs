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
mod memory;
mod meter;
mod propagator;
mod queue;
mod rows;
mod store;
mod tuned;

pub use builder::{BuildError, Builder, Handle, Unit};
pub use engine::Engine;
pub use memory::Slot;
pub use meter::{Interrupted, Meter, Work};
pub use propagator::{Halt, Progress, Propagator, Revision};
pub use queue::{Event, Priority};
pub use rows::{Chunk, RowsId};
pub use store::Store;
pub use tuned::tuned;

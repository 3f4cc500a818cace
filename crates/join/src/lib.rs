//! Combinations of constraints, and the search for a joint solution of one.
//!
//! The relational levels all ask one question: has this combination a joint solution, given this
//! restriction of one member? [`Joiner`] answers it, and [`Combinations`] lists those worth asking.

mod blocks;
mod combinations;
mod graph;
mod joiner;
mod marks;
mod materialise;
mod overlap;
mod tables;

pub use blocks::Blocks;
pub use combinations::{Combination, Combinations};
pub use graph::{DualGraph, Scopes};
pub use joiner::{Joiner, Next};
pub use marks::{Marks, Patience};
pub use overlap::{Filtering, Overlap};
pub use tables::{Horizon, Member, Members};

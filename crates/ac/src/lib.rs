//! Arc consistency for every kind of constraint.
//!
//! A [`Network`] gives each constraint the cheapest propagators that are exact for it: a table, or
//! filters that know its rule. Every other rule is compiled to a decision diagram, which counts
//! and lists its tuples, and is propagated as one table or as a chain of small ones.

mod amendments;
mod binary;
mod cache;
mod diagram;
mod enumeration;
mod filters;
mod lowering;
mod network;
mod own_tables;
mod permutations;
mod posting;
mod scope;
mod table;
mod tuples;
mod unary;

pub use amendments::Amendments;
pub use cache::{Shape, Shapes};
pub use network::{Built, Coverage, Network, Options};
pub use own_tables::OwnTables;
pub use posting::Propagation;
pub use scope::Scope;
pub use table::{Index, LiveTable};
pub use tuples::{Table, Tuples};

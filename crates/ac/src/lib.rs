//! Arc consistency for every kind of constraint.
//!
//! A [`Network`] gives each constraint the cheapest propagator that is exact for it. A few shapes
//! have their own. Every other rule is compiled to a decision diagram, which counts and lists its
//! tuples, and is propagated as one table or as a chain of small ones.

mod all_different;
mod binary;
mod diagram;
mod elimination;
mod forward;
mod lowering;
mod network;
mod predicate;
mod scope;
mod table;
mod tuples;
mod unary;

pub use network::{Network, Style};
pub use scope::Scope;
pub use table::{Index, Tracked};
pub use tuples::{Table, Tuples};

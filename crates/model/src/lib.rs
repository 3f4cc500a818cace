//! Variables, domains and constraints, as posted.
//!
//! A [`Model`] is plain data. It knows whether an assignment is a solution, and nothing of how
//! to find one.

mod automaton;
mod constraint;
mod domain;
mod expr;
mod interval;
mod model;
mod relation;

pub use automaton::{Automaton, State, Transition};
pub use constraint::{Constraint, Rule};
pub use domain::{Domain, Value};
pub use expr::{Expr, Op, UNDEFINED};
pub use interval::Interval;
pub use model::{ConstraintId, Denial, Model, ModelError, VarId, Variable, Violation};
pub use relation::{Polarity, Relation, STAR};

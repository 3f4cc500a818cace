//! Variables, domains and constraints, as posted.
//!
//! A [`Model`] is plain data. It knows whether an assignment is a solution, and nothing of how
//! to find one.

mod automaton;
mod condition;
mod constraint;
mod domain;
mod expr;
mod formula;
mod global;
mod interval;
mod model;
mod relation;

pub use automaton::{Automaton, State, Transition};
pub use condition::{Condition, Set};
pub use constraint::{Constraint, Origin, Rule};
pub use domain::{Domain, Value};
pub use expr::{Expr, Op, UNDEFINED};
pub use global::{Global, Index, List, Loads, Rank, Span, Task};
pub use interval::Interval;
pub use model::{ConstraintId, Denial, Model, ModelError, VarId, Variable, Violation};
pub use relation::{Polarity, Relation, STAR};

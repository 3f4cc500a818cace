//! The reasoning behind each deletion of a level, and behind a contradiction.
//!
//! The solver names the constraints that force each deletion, and a [`Trace`] keeps those steps.
//! Everything else is worked out afterwards, by asking the solver about a few constraints at a
//! time, so it serves any level and any kind of constraint.
//!
//! ```
//! use relsieve_explain::{Subject, Trace, premises};
//! use relsieve_model::{Constraint, Model, Relation};
//! use relsieve_solver::{Config, Level, Search};
//!
//! let mut model = Model::new();
//! let [x, y] = ["x", "y"].map(|name| model.variable(name, 1..=2));
//! model.post(Constraint::table([x, y], Relation::allowed([[1, 2]])).labelled("x < y"))?;
//! model.post(Constraint::table([y, x], Relation::allowed([[1, 2]])).labelled("y < x"))?;
//!
//! let trace = Trace::new(&model, &Config::new(Level::gac(), Search::Lex))?;
//! assert!(trace.contradiction().unwrap().sentence(&model).ends_with("has no value left"));
//! assert!(!premises(&trace, Subject::Contradiction).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod argument;
mod claim;
mod contradiction;
mod excerpt;
mod hall;
mod premises;
mod trace;
mod words;

pub use argument::{Argument, Supports, Trial, argument};
pub use claim::Subject;
pub use contradiction::{Contradiction, Emptied};
pub use premises::{Proof, chain, leading_to, premises};
pub use trace::{Listed, Trace};
pub use words::{and_list, sentence};

//! The relsieve library: pick a consistency level, then propagate, solve or explain.
//!
//! ```
//! use relsieve_solver::model::{Constraint, Model, Relation};
//! use relsieve_solver::{Config, Search, Solver};
//!
//! let mut model = Model::new();
//! let [x, y, z] = ["x", "y", "z"].map(|name| model.variable(name, 0..=2));
//! model.post(Constraint::all_different([x, y, z]))?;
//! model.post(Constraint::table([x, y], Relation::allowed([[0, 0], [1, 1], [0, 1], [2, 2]])))?;
//!
//! let mut solver = Solver::new(&model, &Config::new("rstar:2".parse()?, Search::Lex))?;
//! let outcome = solver.solve(None)?;
//! assert_eq!((outcome.solutions, outcome.failures), (1, 0));
//! assert_eq!(outcome.solution, Some(vec![0, 1, 2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
mod config;
mod explain;
mod explanation;
mod level;
mod outcome;
mod solver;
mod stage;
mod stop;
mod table;

pub use catalogue::{Entry, catalogue};
pub use config::{Config, Search};
pub use explain::explain;
pub use explanation::{Deletion, Explanation, Step};
pub use level::Level;
pub use outcome::{Answer, Error, NameError, Outcome, Status};
pub use relsieve_kernel::Work;
pub use relsieve_model as model;
pub use solver::{Assumption, Solver};
pub use table::{Algorithm, FAMILIES, Family, GAC, Install};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/extending.md")]
struct AddingALevel;

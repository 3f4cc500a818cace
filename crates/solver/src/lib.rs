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

mod branching;
mod built_in;
mod catalogue;
mod choice;
mod config;
mod counting;
mod course;
mod explain;
mod explanation;
mod family;
mod fitting;
mod level;
mod map;
mod narrow;
mod order;
mod outcome;
mod overlaps;
mod pattern;
mod plan;
mod promotion;
mod rebuild;
mod registry;
mod residual;
mod retelling;
mod run;
mod solver;
mod stage;
mod stop;

pub use branching::Search;
pub use catalogue::{Entry, catalogue};
pub use choice::Choice;
pub use config::Config;
pub use explain::{explain, explain_with};
pub use explanation::{Deletion, Ending, Explanation, Step};
pub use family::{Algorithm, Family};
pub use level::{Level, register};
pub use map::draw_order;
pub use num_bigint::BigUint;
pub use outcome::{Answer, Error, NameError, Outcome, Status};
pub use relsieve_ac::{Coverage, Network};
pub use relsieve_join::DualGraph;
pub use relsieve_kernel::{self as kernel, BuildError, Tuning, Work};
pub use relsieve_model as model;
pub use relsieve_r1mc::filter_values;
pub use relsieve_rstar::filter_tuples;
pub use relsieve_search::{Branch, Heuristic, Node, SearchEvent, When};
pub use run::Run;
pub use solver::{Assumption, Solver};

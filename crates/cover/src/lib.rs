//! Exact cover with secondary items and colours.
//!
//! ```
//! use relsieve_cover::{Engine, Limits, Problem, Solver};
//!
//! let problem: Problem = "A B C\nA B\nB C\nA".parse()?;
//! let outcome = Solver::new(&problem, Engine::default()).solve([], Limits::default());
//! assert_eq!((outcome.solutions, outcome.solution), (1, Some(vec![1, 2])));
//! # Ok::<(), relsieve_cover::ReadError>(())
//! ```

mod cnf;
mod dlx;
mod dlx2;
mod matrix;
mod method;
mod model;
mod problem;
mod sat;
mod search;
mod solver;

pub use dlx::{ReadError, looks_like_dlx};
pub use method::{Clue, Limits, Outcome};
pub use problem::{Entry, OptionError, Problem};
pub use solver::{Engine, Solver};

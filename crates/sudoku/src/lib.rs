//! Sudoku: formats, models, solving, grading and generation.
//!
//! ```
//! use relsieve_sudoku::{Puzzle, SolveOptions, Solver};
//!
//! let puzzle: Puzzle = "1.....2..3.....4".parse()?;
//! let answer = Solver::new(SolveOptions::default()).solve(&puzzle)?;
//! assert!(answer.is_unique());
//! assert_eq!(answer.solution.unwrap().to_string(), "1243342143122134");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabet;
mod encoding;
mod error;
mod exact_cover;
mod experiment;
mod generate;
mod grade;
mod names;
mod network;
mod parallel;
mod puzzle;
mod read;
mod shape;
mod solve;

pub use encoding::{Encoding, Givens, TooLarge};
pub use error::Error;
pub use experiment::{Arm, ArmResult, Experiment, Spread};
pub use generate::{Grade, generate};
pub use grade::{Closure, Grader, Grading, Tally, Verdict};
pub use names::UnknownName;
pub use parallel::map_in_order;
pub use puzzle::Puzzle;
pub use read::{Entry, ReadError, Reader, looks_like_sudoku};
pub use shape::{Digit, Digits, Shape, Unit};
pub use solve::{Answer, Engine, SolveOptions, Solver};

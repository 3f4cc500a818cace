//! Sudoku: formats, models, solving, grading and generation.

mod alphabet;
mod encoding;
mod exact_cover;
mod names;
mod puzzle;
mod read;
mod shape;

pub use encoding::{Encoding, Givens, TooLarge};
pub use names::UnknownName;
pub use puzzle::Puzzle;
pub use read::{Entry, ReadError, Reader, looks_like_sudoku};
pub use shape::{Digit, Digits, Shape, Unit};

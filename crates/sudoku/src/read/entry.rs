//! What reading yields.

use std::collections::VecDeque;

use crate::Puzzle;

/// A puzzle and its place in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The puzzle.
    pub puzzle: Puzzle,
}

/// Why one puzzle cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

pub type Found = Result<Entry, ReadError>;

/// What has been read and not yet handed out.
pub type Queue = VecDeque<Found>;

pub fn located(line: usize, puzzle: Result<Puzzle, String>) -> Found {
    puzzle.map(|puzzle| Entry { line, puzzle }).map_err(|cause| ReadError { line, cause })
}

/// Whether it is a grid with no blank, which beside a puzzle is that puzzle's solution.
pub fn is_full(found: &Found) -> bool {
    found.as_ref().is_ok_and(|entry| entry.puzzle.given_count() == entry.puzzle.cells().len())
}

//! What a reader is told, and what it says of a bad file.

use std::fmt;
use std::str::FromStr;

use crate::{BoardError, Cell};

/// What `.` stands for in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dot {
    /// A hidden cell.
    Hidden,
    /// An open cell that touches no mine.
    Zero,
}

impl fmt::Display for Dot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hidden => "hidden",
            Self::Zero => "zero",
        })
    }
}

impl FromStr for Dot {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        match text.to_lowercase().as_str() {
            "hidden" => Ok(Self::Hidden),
            "zero" | "0" => Ok(Self::Zero),
            _ => Err(BoardError::spelling(text, "hidden or zero")),
        }
    }
}

/// What a file leaves unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// Take each flag for a mine. A player's flag may be wrong, so the default is a hidden cell.
    pub trust_flags: bool,
    /// The first click, which turns a `.mbf` layout into a position.
    pub click: Option<Cell>,
    /// What `.` stands for, where the grid does not settle it.
    pub dot: Option<Dot>,
    /// The number of mines, which a plain grid does not state. It overrides a header.
    pub mines: Option<usize>,
}

/// Why bytes are not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    /// The line at fault, counted from 1, if one is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl ReadError {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(super) fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

//! Positions from `.mine` files, plain grids and `.mbf` layouts.

mod mbf;
mod row;
mod text;

use std::fmt;
use std::str::FromStr;

use crate::{BoardError, Cell, Position};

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
    fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

/// Reads the positions of a file, of which there is at least one. Each `WxHxM` header starts
/// another.
///
/// ```
/// use relsieve_minesweeper::{Cell, ReadOptions, Tile, read};
///
/// let positions = read(b"3x2x1\n1HH\n1FH\n", &ReadOptions::default())?;
/// assert_eq!(positions[0].tile(Cell { x: 1, y: 1 }), Tile::Hidden);
/// # Ok::<(), relsieve_minesweeper::ReadError>(())
/// ```
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Position>, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if mbf::is_whole(bytes) || text.chars().take(4).any(|c| c.is_control() && !c.is_whitespace()) {
        return Ok(vec![mbf::read(bytes, options)?]);
    }
    if options.click.is_some() {
        return Err(ReadError::new("--click is for a .mbf layout, and this file is a position"));
    }
    text::read(&text, options)
}

/// Whether a file is a `.mbf` layout, or starts with a `WxHxM` header or with rows that only
/// Minesweeper has. A grid of digits and dots alone could be a Sudoku, so it does not count.
pub fn looks_like_position(bytes: &[u8]) -> bool {
    const INSPECTED: usize = 8192;
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(INSPECTED)]);
    mbf::is_whole(bytes) || text::looks_like_position(&start)
}

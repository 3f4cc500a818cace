use relsieve_minesweeper::{Cell, Dot, ReadOptions};
use relsieve_sudoku::{Encoding, Givens};
use serde::{Deserialize, Serialize};

use crate::Format;

/// What an input leaves unsaid. A format ignores the options of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The format, where the content does not settle it.
    pub input_format: Option<Format>,
    /// The model of a Sudoku.
    #[serde(with = "crate::as_text")]
    pub model: Encoding,
    /// How the givens of a Sudoku enter its model.
    #[serde(with = "crate::as_text")]
    pub givens: Givens,
    /// Whether a Minesweeper flag is taken for a mine.
    pub trust_flags: bool,
    /// The first click on a Minesweeper layout.
    pub click: Option<Cell>,
    /// What `.` stands for in a Minesweeper grid.
    pub dot: Option<Dot>,
    /// Whether constraints on the same variables are merged into one table.
    pub merge_scopes: bool,
}

impl Options {
    pub(crate) fn of_minesweeper(&self) -> ReadOptions {
        let Self { trust_flags, click, dot, .. } = *self;
        ReadOptions { trust_flags, click, dot, ..ReadOptions::default() }
    }
}

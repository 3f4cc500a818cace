//! What the page sends with each question. Addresses and browsers keep these, so they stay readable.

use std::collections::BTreeSet;

use relsieve_minesweeper::Dot;
use serde::{Deserialize, Serialize};

/// The most bytes of a request.
pub(crate) const MAX_BYTES: usize = 2 << 20;

/// The number of something that a deduction can strike: a candidate, a value or a tuple. In
/// Minesweeper it is a verdict on a cell.
pub(crate) type Item = usize;
pub(crate) type Items = BTreeSet<Item>;

/// A puzzle or a network, with the moves made on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scene {
    pub(crate) view: View,
    /// As a file would hold it. With a `seed`, the size of a Minesweeper board.
    pub(crate) text: String,
    /// Which of several puzzles in the text, from 0.
    pub(crate) index: usize,
    /// The model that a Sudoku starts under.
    pub(crate) model: Option<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) trust_flags: bool,
    pub(crate) dot: Option<Dot>,
    pub(crate) moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    #[default]
    Sudoku,
    Mines,
    Network,
}

/// Cells are numbered in reading order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Move {
    /// What a level struck.
    Deduce {
        level: String,
        items: Items,
    },
    /// What is struck at a node of a search. It opens no cell.
    Suppose {
        items: Items,
    },
    /// The user keeps this item, and strikes its rivals.
    Place {
        item: Item,
    },
    Strike {
        item: Item,
    },
    Open {
        cell: usize,
    },
    /// Sets or clears a flag. The engine never relies on these.
    Flag {
        cell: usize,
    },
    /// Poses a Sudoku in another way from here on.
    Model {
        name: String,
    },
}

impl Scene {
    pub(crate) fn new(view: View, text: impl Into<String>) -> Self {
        Self { view, text: text.into(), trust_flags: true, ..Self::default() }
    }

    pub(crate) fn then(&self, next: Move) -> Self {
        let mut scene = self.clone();
        scene.moves.push(next);
        scene
    }

    /// The scene after its first `moves` moves.
    pub(crate) fn rewound(&self, moves: usize) -> Self {
        let mut scene = self.clone();
        scene.moves.truncate(moves);
        scene
    }
}

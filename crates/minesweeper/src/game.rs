//! The rules of the game.

use crate::{Cell, Layout, Position, Tile};

/// Whether a game is over, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    /// Some cell without a mine is still hidden.
    Playing,
    /// Every cell without a mine is open.
    Won,
    /// The mine on this cell was clicked.
    Lost(Cell),
}

/// A layout and the clicks made on it. It shows its [`Position`], and never its layout.
#[derive(Clone, Debug)]
pub struct Game {
    layout: Layout,
    position: Position,
    opened: Vec<Cell>,
    to_open: usize,
    exploded: Option<Cell>,
}

impl Game {
    /// A game with every cell hidden.
    pub fn new(layout: Layout) -> Self {
        let (grid, mines) = (layout.grid(), layout.mines());
        let (position, to_open) = (Position::hidden(grid, Some(mines)), grid.area() - mines);
        Self { layout, position, opened: Vec::with_capacity(to_open), to_open, exploded: None }
    }

    /// What the player sees.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The open cells, in the order in which they were opened.
    pub fn opened(&self) -> &[Cell] {
        &self.opened
    }

    /// Whether the game is over, and how.
    pub fn state(&self) -> GameState {
        match self.exploded {
            Some(cell) => GameState::Lost(cell),
            None if self.opened.len() == self.to_open => GameState::Won,
            None => GameState::Playing,
        }
    }

    /// Clicks a cell. A zero opens its neighbours too. A click on an open cell, or after the end
    /// of the game, does nothing.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn open(&mut self, cell: Cell) -> GameState {
        if self.state() != GameState::Playing {
            return self.state();
        }
        if self.layout.is_mine(cell) {
            self.exploded = Some(cell);
            return self.state();
        }
        let mut next = self.opened.len();
        self.reveal(cell);
        while let Some(&cell) = self.opened.get(next) {
            next += 1;
            if self.layout.clue(cell) == 0 {
                self.layout.grid().neighbours(cell).for_each(|neighbour| self.reveal(neighbour));
            }
        }
        self.state()
    }

    fn reveal(&mut self, cell: Cell) {
        if self.position.tile(cell) == Tile::Hidden {
            self.position.set(cell, Tile::Open(self.layout.clue(cell)));
            self.opened.push(cell);
        }
    }
}

//! What a player sees.

use std::fmt;

use crate::{Cell, Grid};

/// What a cell shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    /// Nothing yet.
    Hidden,
    /// A flag that is trusted to stand on a mine.
    Flag,
    /// A clue: the number of mines that touch the cell.
    Open(u8),
}

impl Tile {
    /// The tile's character in a `.mine` file.
    pub fn symbol(self) -> char {
        match self {
            Self::Hidden => 'H',
            Self::Flag => 'F',
            Self::Open(clue) => char::from(b'0' + clue),
        }
    }
}

/// The visible state of a game. It is displayed as a `.mine` file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    grid: Grid,
    mines: Option<usize>,
    tiles: Vec<Tile>,
}

impl Position {
    /// A position with every cell hidden.
    pub fn hidden(grid: Grid, mines: Option<usize>) -> Self {
        Self { grid, mines, tiles: vec![Tile::Hidden; grid.area()] }
    }

    /// The cells.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of mines, flagged ones included. A plain grid does not state it.
    pub fn mines(&self) -> Option<usize> {
        self.mines
    }

    /// What a cell shows.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles[self.grid.index(cell)]
    }

    /// Changes what a cell shows.
    ///
    /// # Panics
    /// If a clue is above 8.
    #[inline]
    pub fn set(&mut self, cell: Cell, tile: Tile) {
        assert!(!matches!(tile, Tile::Open(9..)), "a cell has at most eight neighbours");
        self.tiles[self.grid.index(cell)] = tile;
    }

    /// The cells that show `tile`, in reading order.
    pub fn cells_with(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        self.grid.cells().filter(move |&cell| self.tile(cell) == tile)
    }

    /// The neighbours of `cell` that show `tile`, in reading order.
    pub fn neighbours_with(&self, cell: Cell, tile: Tile) -> impl Iterator<Item = Cell> {
        self.grid.neighbours(cell).filter(move |&neighbour| self.tile(neighbour) == tile)
    }

    /// The open cells and their numbers, in reading order.
    pub fn clues(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.grid.cells().filter_map(|cell| match self.tile(cell) {
            Tile::Open(clue) => Some((cell, clue)),
            Tile::Hidden | Tile::Flag => None,
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mines) = self.mines {
            writeln!(f, "{}x{mines}", self.grid)?;
        }
        for row in self.tiles.chunks(self.grid.width()) {
            writeln!(f, "{}", row.iter().map(|tile| tile.symbol()).collect::<String>())?;
        }
        Ok(())
    }
}

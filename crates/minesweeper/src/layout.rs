//! Where the mines are.

use std::fmt;
use std::str::FromStr;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Board, BoardError, Cell, Grid};

/// What the first click is promised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Start {
    /// It is not a mine.
    #[default]
    Safe,
    /// Neither it nor any neighbour is a mine, so it opens an area.
    Opening,
}

impl Start {
    /// Where the players of this crate click first. A corner is the likeliest cell to open an
    /// area; when an area is promised, one away from the edges shows more.
    pub fn first_click(self, grid: Grid) -> Cell {
        let inset = |side: usize| if side < 16 { 2.min(side / 2) } else { 3 };
        match self {
            Self::Safe => Cell { x: 0, y: 0 },
            Self::Opening => Cell { x: inset(grid.width()), y: inset(grid.height()) },
        }
    }

    fn spares(self, click: Cell, cell: Cell) -> bool {
        let distance = click.x.abs_diff(cell.x).max(click.y.abs_diff(cell.y));
        distance <= usize::from(self == Self::Opening)
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Safe => "safe",
            Self::Opening => "opening",
        })
    }
}

impl FromStr for Start {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        match text.to_lowercase().as_str() {
            "safe" => Ok(Self::Safe),
            "opening" => Ok(Self::Opening),
            _ => Err(BoardError::spelling(text, "safe or opening")),
        }
    }
}

/// The mines of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    grid: Grid,
    mined: Vec<bool>,
    clues: Vec<u8>,
}

impl Layout {
    /// The layout with mines on these cells.
    pub fn new(grid: Grid, mines: impl IntoIterator<Item = Cell>) -> Result<Self, BoardError> {
        let (mut mined, mut clues) = (vec![false; grid.area()], vec![0; grid.area()]);
        for mine in mines {
            if !std::mem::replace(&mut mined[grid.index(grid.check(mine)?)], true) {
                grid.neighbours(mine).for_each(|cell| clues[grid.index(cell)] += 1);
            }
        }
        Ok(Self { grid, mined, clues })
    }

    /// Layout number `game` of the series `seed`, drawn uniformly from those that keep the
    /// promise of `start` to a first click on `click`.
    pub fn random(
        board: Board,
        start: Start,
        click: Cell,
        seed: u64,
        game: u64,
    ) -> Result<Self, BoardError> {
        let (grid, mines) = (board.grid(), board.mines());
        grid.check(click)?;
        let mut room = Vec::with_capacity(grid.area());
        grid.cells().filter(|&cell| !start.spares(click, cell)).for_each(|cell| room.push(cell));
        if mines > room.len() {
            return Err(BoardError::Crowded { mines, room: room.len() });
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(game);
        for placed in 0..mines {
            let drawn = random.random_range(placed..room.len());
            room.swap(placed, drawn);
        }
        Self::new(grid, room[..mines].iter().copied())
    }

    /// The cells.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of mines.
    pub fn mines(&self) -> usize {
        self.mined.iter().filter(|&&mined| mined).count()
    }

    /// Whether a cell holds a mine.
    #[inline]
    pub fn is_mine(&self, cell: Cell) -> bool {
        self.mined[self.grid.index(cell)]
    }

    /// The number of mines that touch a cell.
    #[inline]
    pub fn clue(&self, cell: Cell) -> u8 {
        self.clues[self.grid.index(cell)]
    }
}

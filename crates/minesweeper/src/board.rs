//! Cells, and the size and mine count of a board.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 1_000_000;

/// A cell, counted from 0 at the top left. It is serialised as `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Cell {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

impl From<[usize; 2]> for Cell {
    fn from([x, y]: [usize; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for [usize; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

impl FromStr for Cell {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let parse = || {
            let (x, y) = text.trim().trim_matches(['(', ')']).split_once(',')?;
            Some(Self { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? })
        };
        parse().ok_or_else(|| BoardError::spelling(text, "X,Y, counted from 0, such as 3,4"))
    }
}

/// Why a board, or a cell or rule for one, is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// Text that does not have the expected form.
    #[error("cannot read {text:?}: expected {expected}")]
    Spelling {
        /// What was written.
        text: String,
        /// The forms that are understood.
        expected: &'static str,
    },
    /// A width and a height that give no cell, or too many.
    #[error("a board has from 1 to {MAX_CELLS} cells, not {0} x {1}")]
    Size(usize, usize),
    /// More mines than cells that may hold one.
    #[error("{mines} mines do not fit in the {room} cells that may hold one")]
    Crowded {
        /// The mines asked for.
        mines: usize,
        /// The cells that may hold one.
        room: usize,
    },
    /// A cell that the board does not have.
    #[error("{0} is outside the {1} board; cells are counted from 0")]
    Outside(Cell, Grid),
}

impl BoardError {
    pub(crate) fn spelling(text: &str, expected: &'static str) -> Self {
        Self::Spelling { text: text.to_owned(), expected }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: usize,
    height: usize,
}

impl Grid {
    /// A grid of 1 to [`MAX_CELLS`] cells.
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        match width.checked_mul(height) {
            Some(1..=MAX_CELLS) => Ok(Self { width, height }),
            _ => Err(BoardError::Size(width, height)),
        }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The cell, if the grid has it.
    pub fn check(self, cell: Cell) -> Result<Cell, BoardError> {
        let inside = cell.x < self.width && cell.y < self.height;
        if inside { Ok(cell) } else { Err(BoardError::Outside(cell, self)) }
    }

    /// Where a cell stands in reading order.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        assert!(cell.x < self.width && cell.y < self.height, "the cell is outside the grid");
        cell.y * self.width + cell.x
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The cells that touch `cell`, in reading order.
    #[inline]
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        const STEPS: [(isize, isize); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        STEPS.iter().filter_map(move |&(dx, dy)| {
            let (x, y) = (cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy));
            (x < self.width && y < self.height).then_some(Cell { x, y })
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A grid and its number of mines, written `30x16x99` or as the name of a preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    grid: Grid,
    mines: usize,
}

impl Board {
    /// 9 x 9 with 10 mines.
    pub const BEGINNER: Self = Self { grid: Grid { width: 9, height: 9 }, mines: 10 };
    /// 16 x 16 with 40 mines.
    pub const INTERMEDIATE: Self = Self { grid: Grid { width: 16, height: 16 }, mines: 40 };
    /// 30 x 16 with 99 mines.
    pub const EXPERT: Self = Self { grid: Grid { width: 30, height: 16 }, mines: 99 };

    /// A board with at most one mine a cell.
    pub fn new(width: usize, height: usize, mines: usize) -> Result<Self, BoardError> {
        let grid = Grid::new(width, height)?;
        if mines > grid.area() {
            return Err(BoardError::Crowded { mines, room: grid.area() });
        }
        Ok(Self { grid, mines })
    }

    /// A board on which the share `density` of the cells, rounded, hold a mine.
    pub fn with_density(width: usize, height: usize, density: f64) -> Result<Self, BoardError> {
        if !(0.0..=1.0).contains(&density) {
            return Err(BoardError::spelling(&density.to_string(), "a density from 0 to 1"));
        }
        let area = Grid::new(width, height)?.area();
        Self::new(width, height, (area as f64 * density).round() as usize)
    }

    /// The cells.
    pub fn grid(self) -> Grid {
        self.grid
    }

    /// The number of mines.
    pub fn mines(self) -> usize {
        self.mines
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.grid, self.mines)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        const EXPECTED: &str = "WIDTHxHEIGHTxMINES, beginner, intermediate or expert";
        match text.trim().to_lowercase().as_str() {
            "beginner" => Ok(Self::BEGINNER),
            "intermediate" => Ok(Self::INTERMEDIATE),
            "expert" => Ok(Self::EXPERT),
            _ => match dimensions(text) {
                Some([width, height, mines]) => Self::new(width, height, mines),
                None => Err(BoardError::spelling(text, EXPECTED)),
            },
        }
    }
}

/// The three numbers of `WxHxM`, or of `WxH/M` as players also write it.
pub(crate) fn dimensions(text: &str) -> Option<[usize; 3]> {
    let mut numbers = text.split(['x', 'X', '×', '/']).map(|number| number.trim().parse().ok());
    let found = [numbers.next()??, numbers.next()??, numbers.next()??];
    numbers.next().is_none().then_some(found)
}

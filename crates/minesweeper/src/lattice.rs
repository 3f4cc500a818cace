//! Cells as single numbers, for the inner loops.

use crate::{Cell, Grid};

/// A cell of a [`Lattice`], or of its border.
pub(crate) type Spot = usize;

/// Some of the eight neighbours of a spot: bit `i` stands for the `i`th in reading order.
pub(crate) type Around = u8;

/// A grid with a border one cell wide, so that every cell has eight neighbours at fixed steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub grid: Grid,
    pub stride: usize,
    steps: [isize; 8],
}

impl Lattice {
    pub fn new(grid: Grid) -> Self {
        let stride = grid.width() + 2;
        let row = stride as isize;
        Self { grid, stride, steps: [-row - 1, -row, -row + 1, -1, 1, row - 1, row, row + 1] }
    }

    /// The number of spots, those of the border included.
    pub fn spots(&self) -> usize {
        self.stride * (self.grid.height() + 2)
    }

    #[inline]
    pub fn spot(&self, cell: Cell) -> Spot {
        (cell.y + 1) * self.stride + cell.x + 1
    }

    #[inline]
    pub fn cell(&self, spot: Spot) -> Cell {
        Cell { x: spot % self.stride - 1, y: spot / self.stride - 1 }
    }

    /// The eight neighbours of a cell, each with the bit that stands for that cell around it.
    #[inline]
    pub fn neighbours(&self, spot: Spot) -> [(Spot, Around); 8] {
        std::array::from_fn(|i| (spot.wrapping_add_signed(self.steps[i]), 0x80 >> i))
    }

    /// The neighbours of a cell that are in `around`.
    #[inline]
    pub fn select(&self, spot: Spot, around: Around) -> impl Iterator<Item = Spot> {
        bits(around.into()).map(move |i| spot.wrapping_add_signed(self.steps[i % 8]))
    }

    /// Whether two spots are neighbours, or the same.
    #[inline]
    pub fn touch(&self, spot: Spot, other: Spot) -> bool {
        let distance = spot.abs_diff(other);
        distance <= 1 || distance.abs_diff(self.stride) <= 1
    }

    /// The bit that stands for `other` around `spot`, or none if they do not touch.
    #[inline]
    pub fn bit(&self, spot: Spot, other: Spot) -> Around {
        let step = other.wrapping_sub(spot) as isize;
        self.steps.iter().position(|&known| known == step).map_or(0, |i| 1 << i)
    }
}

/// The places of the ones of a word, from the lowest.
#[inline]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

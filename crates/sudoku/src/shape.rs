//! The geometry of a grid. Cells are numbered from 0, row by row.

use std::fmt;
use std::ops::RangeInclusive;

/// A value of a cell, from 1 to the side of the grid.
pub type Digit = u8;

/// A set of digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digits(u32);

impl Digits {
    /// The set of one digit.
    #[inline]
    pub fn only(digit: Digit) -> Self {
        Self(1 << digit)
    }

    /// Whether the set holds `digit`.
    #[inline]
    pub fn contains(self, digit: Digit) -> bool {
        self.0 >> digit & 1 == 1
    }

    /// The number of digits.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no digit.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The digit, if there is exactly one.
    #[inline]
    pub fn single(self) -> Option<Digit> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as Digit)
    }

    /// The digits that `other` holds too.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The digits that `other` does not hold.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The digits, in increasing order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Digit> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let digit = (rest != 0).then(|| rest.trailing_zeros() as Digit)?;
            rest &= rest - 1;
            Some(digit)
        })
    }
}

impl FromIterator<Digit> for Digits {
    fn from_iter<I: IntoIterator<Item = Digit>>(digits: I) -> Self {
        Self(digits.into_iter().fold(0, |set, digit| set | 1 << digit))
    }
}

/// A row, column or box, numbered from 0. It displays from 1, as "row 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Counted from the top.
    Row(usize),
    /// Counted from the left.
    Column(usize),
    /// Counted in reading order.
    Box(usize),
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Row(index) => write!(out, "row {}", index + 1),
            Self::Column(index) => write!(out, "column {}", index + 1),
            Self::Box(index) => write!(out, "box {}", index + 1),
        }
    }
}

/// The size of a grid and of its boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    box_height: usize,
    box_width: usize,
}

impl Shape {
    /// 9 x 9.
    pub const CLASSIC: Self = Self { box_height: 3, box_width: 3 };

    /// The side of the largest grid.
    pub const MAX_SIDE: usize = 25;

    /// The grid with this side, whose boxes are as near to square as can be, and never taller than
    /// wide. There is none for a prime, or past [`Shape::MAX_SIDE`].
    pub fn with_side(side: usize) -> Option<Self> {
        let heights = (2..=side.isqrt()).rev().take_while(|_| side <= Self::MAX_SIDE);
        let box_height = { heights }.find(|&height| side.is_multiple_of(height))?;
        Some(Self { box_height, box_width: side / box_height })
    }

    /// The grid with this many cells.
    pub(crate) fn with_cells(count: usize) -> Option<Self> {
        Self::with_side(count.isqrt()).filter(|shape| shape.cell_count() == count)
    }

    /// The number of rows, of columns, of boxes and of digits.
    #[inline]
    pub fn side(self) -> usize {
        self.box_height * self.box_width
    }

    /// The number of rows in a box.
    pub fn box_height(self) -> usize {
        self.box_height
    }

    /// The number of columns in a box.
    pub fn box_width(self) -> usize {
        self.box_width
    }

    /// The number of cells.
    #[inline]
    pub fn cell_count(self) -> usize {
        self.side() * self.side()
    }

    /// The digits, from 1.
    #[inline]
    pub fn digits(self) -> RangeInclusive<Digit> {
        1..=self.side() as Digit
    }

    /// The candidates of a blank cell.
    #[inline]
    pub fn all_digits(self) -> Digits {
        Digits((2 << self.side()) - 2)
    }

    /// The name of a cell, such as `r3c4`.
    pub fn cell_name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side() + 1, cell % self.side() + 1)
    }

    /// The rows, then the columns, then the boxes.
    pub fn units(self) -> impl Iterator<Item = Unit> {
        let kinds: [fn(usize) -> Unit; 3] = [Unit::Row, Unit::Column, Unit::Box];
        kinds.into_iter().flat_map(move |kind| (0..self.side()).map(kind))
    }

    /// The row, the column and the box of a cell, as positions in [`Shape::units`].
    #[inline]
    pub(crate) fn units_of(self, cell: usize) -> [usize; 3] {
        let side = self.side();
        let (row, column) = (cell / side, cell % side);
        let band = row - row % self.box_height;
        [row, side + column, 2 * side + band + column / self.box_width]
    }

    /// The cells of a unit, in increasing order.
    pub fn cells(self, unit: Unit) -> impl Iterator<Item = usize> + Clone {
        let Self { box_height: height, box_width: width } = self;
        let side = self.side();
        let (rows, columns) = match unit {
            Unit::Row(row) => (row..row + 1, 0..side),
            Unit::Column(column) => (0..side, column..column + 1),
            Unit::Box(index) => {
                let (top, left) = (index - index % height, index % height * width);
                (top..top + height, left..left + width)
            }
        };
        rows.flat_map(move |row| row * side + columns.start..row * side + columns.end)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{0} x {0}", self.side())
    }
}

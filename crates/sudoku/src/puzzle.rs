//! A grid with the candidates of each cell, and its text.

use std::fmt;

use crate::alphabet::Alphabet;
use crate::{Digit, Digits, Shape};

/// A grid with the candidates of each cell: one for a given, all for a blank, or pencil marks.
///
/// A solution is a puzzle whose every cell is given. It displays in line form, and `parse` reads
/// the first puzzle of a text in any form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    shape: Shape,
    alphabet: Alphabet,
    cells: Vec<Digits>,
}

impl Puzzle {
    /// The grid with no givens.
    pub fn blank(shape: Shape) -> Self {
        Self::new(shape, Alphabet::usual(shape), vec![shape.all_digits(); shape.cell_count()])
    }

    pub(crate) fn new(shape: Shape, alphabet: Alphabet, cells: Vec<Digits>) -> Self {
        debug_assert_eq!(cells.len(), shape.cell_count());
        Self { shape, alphabet, cells }
    }

    /// A puzzle of the same shape and spelling, with these candidates for each cell.
    pub fn with_cells(&self, candidates: impl FnMut(usize) -> Digits) -> Self {
        Self::new(self.shape, self.alphabet, (0..self.cells.len()).map(candidates).collect())
    }

    /// The size of the grid.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The candidates of each cell, row by row.
    #[inline]
    pub fn cells(&self) -> &[Digits] {
        &self.cells
    }

    /// Replaces the candidates of a cell.
    pub fn set(&mut self, cell: usize, candidates: Digits) {
        self.cells[cell] = candidates;
    }

    /// The number of cells that have exactly one candidate.
    pub fn given_count(&self) -> usize {
        self.cells.iter().filter(|cell| cell.single().is_some()).count()
    }

    /// The number of candidates in the other cells.
    pub fn open_candidates(&self) -> usize {
        self.cells.iter().map(|cell| cell.len()).filter(|&count| count > 1).sum()
    }

    /// A digit in the puzzle's own spelling, such as `b` in a 16 x 16 grid.
    pub fn spell(&self, digit: Digit) -> String {
        self.alphabet.spell(digit)
    }

    /// Whether `solution` is a full grid within these candidates, with no digit twice in a unit.
    pub fn is_solved_by(&self, solution: &Puzzle) -> bool {
        let (shape, filled) = (self.shape, &solution.cells);
        let fits = |(cell, own): (&Digits, &Digits)| cell.single().is_some_and(|d| own.contains(d));
        // A unit that holds every digit holds none twice.
        let is_full = |unit| {
            let mut missing = shape.all_digits();
            shape.cells(unit).for_each(|cell| missing = missing.without(filled[cell]));
            missing.is_empty()
        };
        shape == solution.shape
            && filled.iter().zip(&self.cells).all(fits)
            && shape.units().all(is_full)
    }

    /// A ruled grid that shows the givens, and the candidates of cells that have lost some.
    pub fn grid(&self) -> String {
        let shape = self.shape;
        let text = |cell: &Digits| match *cell {
            cell if cell == shape.all_digits() && !self.has_pencil_marks() => ".".to_owned(),
            cell if cell.is_empty() => "!".to_owned(),
            cell => {
                let digits: Vec<_> = cell.iter().map(|digit| self.spell(digit)).collect();
                digits.join(self.alphabet.joiner())
            }
        };
        let texts: Vec<_> = self.cells.iter().map(text).collect();
        let width = texts.iter().map(String::len).max().unwrap_or(1);
        let dashes = "-".repeat((width + 1) * shape.box_width() + 1);
        let rule = format!("+{}\n", format!("{dashes}+").repeat(shape.box_height()));
        let mut grid = rule.clone();
        for band in texts.chunks(shape.side() * shape.box_height()) {
            for row in band.chunks(shape.side()) {
                for part in row.chunks(shape.box_width()) {
                    grid += "| ";
                    grid.extend(part.iter().map(|text| format!("{text:>width$} ")));
                }
                grid += "|\n";
            }
            grid += &rule;
        }
        grid
    }

    /// Whether some cell is neither given nor blank.
    fn has_pencil_marks(&self) -> bool {
        let blank = self.shape.all_digits();
        self.cells.iter().any(|&cell| cell != blank && cell.single().is_none())
    }
}

/// One character a cell or, with pencil marks, one for each digit of each cell.
impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let symbol = |digit: Option<Digit>| digit.map_or('.', |digit| self.alphabet.symbol(digit));
        let line: String = if self.has_pencil_marks() {
            let marks =
                |&cell: &Digits| self.shape.digits().map(move |d| cell.contains(d).then_some(d));
            self.cells.iter().flat_map(marks).map(symbol).collect()
        } else {
            self.cells.iter().map(|cell| symbol(cell.single())).collect()
        };
        out.write_str(&line)
    }
}

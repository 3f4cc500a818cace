//! Sudoku as exact cover: an option for each digit of each cell, and an item for each cell and for
//! each digit of each unit.

use std::io::{self, Write};

use relsieve_cover::{Clue, Entry, Problem};
use relsieve_model::{Model, Value};

use crate::{Digit, Puzzle, Shape, Unit};

/// Words a Boolean such as `r3c4d7` as a digit in a cell, given the symbol of each digit.
pub(crate) fn speak_of_placements(model: &mut Model, symbols: impl Iterator<Item = String>) {
    // The Booleans' own values keep their names, so a digit's symbol is that of the next number.
    model.set_value_names(["0", "1"].map(String::from).into_iter().chain(symbols).collect());
    model.set_denial(|model, var, value| {
        let (cell, digit) = model.name(var).split_once('d').unwrap_or_default();
        let symbol = model.say(var, digit.parse::<Value>().unwrap_or(0) + 1);
        format!("{cell} {} {symbol}", if value == 0 { "is" } else { "is not" })
    });
}

impl Shape {
    /// The number of the option that puts `digit` in `cell`.
    #[inline]
    pub fn option(self, cell: usize, digit: Digit) -> usize {
        cell * self.side() + usize::from(digit) - 1
    }

    /// The cell and the digit of an option.
    #[inline]
    pub fn placement(self, option: usize) -> (usize, Digit) {
        (option / self.side(), (option % self.side() + 1) as Digit)
    }

    /// The blank grid as an exact-cover problem: for 9 x 9, 729 options over 324 items.
    pub fn cover(self) -> Problem {
        let in_unit = |unit, digit| match unit {
            Unit::Row(index) => format!("r{}d{digit}", index + 1),
            Unit::Column(index) => format!("c{}d{digit}", index + 1),
            Unit::Box(index) => format!("b{}d{digit}", index + 1),
        };
        let mut problem = Problem::new(self.item_names(|name| name, in_unit), Vec::new());
        for cell in 0..self.cell_count() {
            for offset in 0..self.side() {
                let [row, column, block] =
                    self.units_of(cell).map(|unit| self.cell_count() + unit * self.side() + offset);
                let entries = [cell, row, column, block].map(Entry::plain);
                problem.add_option(&entries).expect("the four items differ");
            }
        }
        problem
    }

    /// The name of each item in sentences.
    pub(crate) fn cover_labels(self, spell: impl Fn(Digit) -> String) -> Vec<String> {
        self.item_names(
            |name| format!("cell {name}"),
            |unit, d| format!("the {} of {unit}", spell(d)),
        )
    }

    /// [`Shape::cover`] as a network, in the puzzle's words.
    pub(crate) fn cover_model(self) -> Model {
        let labels = self.cover_labels(|digit| digit.to_string());
        let name = |option| {
            let (cell, digit) = self.placement(option);
            format!("{}d{digit}", self.cell_name(cell))
        };
        let mut model = self.cover().model_named(name, |item| labels[item].clone());
        speak_of_placements(&mut model, self.digits().map(|digit| digit.to_string()));
        model
    }

    fn item_names(
        self,
        cell: impl Fn(String) -> String,
        in_unit: impl Fn(Unit, Digit) -> String,
    ) -> Vec<String> {
        let mut names: Vec<_> = (0..self.cell_count()).map(|c| cell(self.cell_name(c))).collect();
        for unit in self.units() {
            names.extend(self.digits().map(|digit| in_unit(unit, digit)));
        }
        names
    }
}

impl Puzzle {
    /// What the puzzle says of each option of [`Shape::cover`] that it speaks of: `true` for a
    /// given, and `false` for a digit that pencil marks leave out.
    pub fn clues(&self) -> impl Iterator<Item = Clue> {
        let shape = self.shape();
        self.cells().iter().enumerate().flat_map(move |(cell, &candidates)| {
            let given = candidates.single().is_some();
            let digits = if given { candidates } else { shape.all_digits().without(candidates) };
            digits.iter().map(move |digit| (shape.option(cell, digit), given))
        })
    }

    /// Writes the SAT encoding of [`Shape::cover`] in DIMACS form, with the givens as unit clauses.
    pub fn write_dimacs(&self, out: &mut impl Write) -> io::Result<()> {
        let side = self.shape().side();
        writeln!(
            out,
            "c Sudoku: variable ((r - 1) * {side} + c - 1) * {side} + d puts d in row r, column c."
        )?;
        self.shape().cover().write_dimacs(self.clues(), out)
    }

    /// The puzzle as an exact-cover problem of its own, with one option for each candidate.
    pub fn cover(&self) -> Problem {
        let shape = self.shape();
        let blank = shape.cover();
        let mut problem = Problem::new(blank.items().to_vec(), Vec::new());
        for (cell, candidates) in self.cells().iter().enumerate() {
            for digit in candidates.iter() {
                let entries = blank.option(shape.option(cell, digit));
                problem.add_option(entries).expect("the items are the same");
            }
        }
        problem
    }
}

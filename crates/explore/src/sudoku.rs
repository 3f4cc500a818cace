//! The Sudoku view. Its items are the candidates.

use anyhow::Result;
use relsieve_model::{ConstraintId, Model};
use relsieve_solver::Deletion;
use relsieve_sudoku::{Digit, Digits, Encoding, Givens, Puzzle};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::stage::{Item, Items, Scene, Stage, View};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub text: String,
    pub model: String,
    #[serde(default)]
    pub struck: Items,
}

pub(crate) struct Grid {
    state: State,
    given: Puzzle,
    /// The candidates before any step.
    pencilled: Puzzle,
    now: Puzzle,
    encoding: Encoding,
    model: Model,
}

fn item(cell: usize, digit: Digit) -> Item {
    cell * 100 + usize::from(digit)
}

/// The candidates that a person would write in: none that a given in the same unit rules out.
fn pencil_in(puzzle: &Puzzle) -> Puzzle {
    let (shape, cells) = (puzzle.shape(), puzzle.cells());
    let mut pencilled = cells.to_vec();
    for unit in shape.units() {
        let givens: Digits = shape.cells(unit).filter_map(|cell| cells[cell].single()).collect();
        shape.cells(unit).for_each(|cell| pencilled[cell] = pencilled[cell].without(givens));
    }
    // A given keeps its digit. A blank with none left is for a level to find, and to explain.
    puzzle.with_cells(|cell| if pencilled[cell].is_empty() { cells[cell] } else { pencilled[cell] })
}

fn without(puzzle: &Puzzle, struck: &Items) -> Puzzle {
    puzzle.with_cells(|cell| {
        puzzle.cells()[cell].iter().filter(|&digit| !struck.contains(&item(cell, digit))).collect()
    })
}

impl Grid {
    pub fn new(state: &State) -> Result<Self> {
        let (given, encoding): (Puzzle, Encoding) = (state.text.parse()?, state.model.parse()?);
        let pencilled = pencil_in(&given);
        let now = without(&pencilled, &state.struck);
        let model = encoding.model(&now, Givens::Domains)?;
        Ok(Self { state: state.clone(), given, pencilled, now, encoding, model })
    }
}

impl Stage for Grid {
    fn model(&self) -> &Model {
        &self.model
    }

    fn picture(&self) -> serde_json::Value {
        let shape = self.now.shape();
        let cell = |cell: usize| {
            let left = self.now.cells()[cell];
            let candidate = |digit| {
                let (label, struck) = (self.now.spell(digit), !left.contains(digit));
                json!({ "item": item(cell, digit), "label": label, "struck": struck, "digit": digit })
            };
            json!({
                "name": shape.cell_name(cell),
                "given": self.given.cells()[cell].single().is_some(),
                "candidates": self.pencilled.cells()[cell].iter().map(candidate).collect::<Vec<_>>(),
            })
        };
        json!({
            "view": "sudoku",
            "boxWidth": shape.box_width(),
            "boxHeight": shape.box_height(),
            "cells": (0..shape.cell_count()).map(cell).collect::<Vec<_>>(),
            "caption": match self.now.open_candidates() {
                0 => "No cell has a choice left".to_owned(),
                open => format!("{} cells filled, {open} candidates left", self.now.given_count()),
            },
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let &Deletion::Value(var, value) = deletion else { return Vec::new() };
        let shape = self.now.shape();
        let cell = self.encoding.cell_of(shape, var);
        let literal = |digit| self.encoding.literal(shape, cell, digit);
        // A Boolean that loses 0 places its digit, which strikes the cell's other candidates.
        let places = self.encoding == Encoding::Cover && value == 0;
        let is_struck =
            |&d: &Digit| if places { literal(d).0 != var } else { literal(d) == (var, value) };
        self.now.cells()[cell].iter().filter(is_struck).map(|digit| item(cell, digit)).collect()
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        let scope = &self.model.constraint(constraint).scope;
        scope.iter().map(|&var| self.encoding.cell_of(self.now.shape(), var)).collect()
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let filled = without(&self.now, items).given_count();
        [items.len(), filled.saturating_sub(self.now.given_count())]
    }

    fn after(&self, items: &Items) -> Scene {
        Scene(View::Sudoku(State { struck: &self.state.struck | items, ..self.state.clone() }))
    }
}

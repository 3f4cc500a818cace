//! The Sudoku view. Its items are the candidates.

use anyhow::{Context, Result, bail, ensure};
use relsieve_model::{ConstraintId, Model, VarId};
use relsieve_solver::Deletion;
use relsieve_sudoku::{Digit, Digits, Encoding, Givens, Puzzle, Reader, Shape};
use serde_json::json;

use crate::scene::{Item, Items, Move, Scene};
use crate::stage::{Remark, Stage, Struck, pick};

/// An item is a cell times this, plus a digit.
const ITEMS_A_CELL: usize = 100;

pub(crate) struct Grid {
    given: Puzzle,
    /// How many puzzles the text holds.
    count: usize,
    /// The candidates before any move, and the digits that the user has placed.
    pencilled: Puzzle,
    placed: Vec<usize>,
    struck: Struck,
    now: Puzzle,
    encoding: Encoding,
    model: Model,
}

fn item(cell: usize, digit: Digit) -> Item {
    cell * ITEMS_A_CELL + usize::from(digit)
}

fn candidate(puzzle: &Puzzle, item: Item) -> Option<(usize, Digit)> {
    let (cell, digit) = (item / ITEMS_A_CELL, (item % ITEMS_A_CELL) as Digit);
    (cell < puzzle.cells().len() && puzzle.shape().digits().contains(&digit))
        .then_some((cell, digit))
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

fn without(puzzle: &Puzzle, is_struck: impl Fn(Item) -> bool) -> Puzzle {
    puzzle.with_cells(|cell| {
        puzzle.cells()[cell].iter().filter(|&digit| !is_struck(item(cell, digit))).collect()
    })
}

/// The other cells of a cell's units.
fn peers(shape: Shape, cell: usize) -> impl Iterator<Item = usize> {
    let units = shape.units().filter(move |&unit| shape.cells(unit).any(|own| own == cell));
    units.flat_map(move |unit| shape.cells(unit)).filter(move |&other| other != cell)
}

/// What placing a digit strikes: the cell's other candidates, and the digit in its open peers.
fn rivals(now: &Puzzle, cell: usize, digit: Digit) -> Vec<Item> {
    let cells = now.cells();
    let is_rival = |&peer: &usize| cells[peer].len() > 1 && cells[peer].contains(digit);
    let own = cells[cell].iter().filter(|&other| other != digit).map(|other| item(cell, other));
    own.chain(peers(now.shape(), cell).filter(is_rival).map(|peer| item(peer, digit))).collect()
}

impl Grid {
    pub fn new(scene: &Scene) -> Result<Self> {
        let entries = Reader::new(scene.text.as_bytes()).collect::<Result<_, _>>()?;
        let (entry, count) = pick(entries, scene.index)?;
        let given = entry.puzzle;
        let mut encoding = scene.model.as_deref().map_or(Ok(Encoding::default()), str::parse)?;
        let (mut pencilled, mut placed, mut struck) =
            (pencil_in(&given), Vec::new(), Struck::default());
        for (at, made) in scene.moves.iter().enumerate() {
            match made {
                Move::Deduce { items, .. } | Move::Suppose { items } => {
                    struck.add(items.iter().copied(), at);
                }
                &(Move::Place { item } | Move::Strike { item }) => {
                    let (cell, digit) = candidate(&given, item).context("no such candidate")?;
                    let now = without(&pencilled, |item| struck.has(item));
                    let (name, label) = (given.shape().cell_name(cell), given.spell(digit));
                    ensure!(given.cells()[cell].len() > 1, "{name} is a given");
                    ensure!(!placed.contains(&cell), "you have filled {name}: undo to change it");
                    ensure!(!struck.has(item), "{label} is struck from {name}: undo to restore it");
                    if matches!(made, Move::Strike { .. }) {
                        ensure!(
                            now.cells()[cell].contains(digit),
                            "{name} has no {label} to strike"
                        );
                        struck.add([item], at);
                    } else {
                        // A digit that a given rules out may be tried too, to see the clash.
                        pencilled
                            .set(cell, pencilled.cells()[cell].iter().chain([digit]).collect());
                        struck.add(rivals(&now, cell, digit), at);
                        placed.push(cell);
                    }
                }
                Move::Model { name } => encoding = name.parse()?,
                Move::Open { .. } | Move::Flag { .. } => bail!("that is no move in a Sudoku"),
            }
        }
        let now = without(&pencilled, |item| struck.has(item));
        let model = encoding.model(&now, Givens::Domains)?;
        Ok(Self { given, count, pencilled, placed, struck, now, encoding, model })
    }
}

impl Stage for Grid {
    fn model(&self) -> &Model {
        &self.model
    }

    fn struck(&self) -> &Struck {
        &self.struck
    }

    fn picture(&self) -> serde_json::Value {
        let shape = self.now.shape();
        let cell = |cell: usize| {
            let left = self.now.cells()[cell];
            let candidate = |digit| json!({ "digit": digit, "struck": !left.contains(digit) });
            json!({
                "name": shape.cell_name(cell),
                "firstItem": item(cell, 0),
                "given": self.given.cells()[cell].single().is_some(),
                "placed": self.placed.contains(&cell),
                "candidates": self.pencilled.cells()[cell].iter().map(candidate).collect::<Vec<_>>(),
            })
        };
        let (filled, open) = (self.now.given_count(), self.now.open_candidates());
        json!({
            "view": "sudoku",
            "count": self.count,
            "model": self.encoding.name(),
            "boxWidth": shape.box_width(),
            "boxHeight": shape.box_height(),
            "symbols": shape.digits().map(|digit| self.now.spell(digit)).collect::<Vec<_>>(),
            "cells": (0..shape.cell_count()).map(cell).collect::<Vec<_>>(),
            "outcome": self.given.is_solved_by(&self.now).then_some("Solved"),
            "caption": format!("{filled} cells filled, {open} candidates left"),
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let &Deletion::Value(var, value) = deletion else { return Vec::new() };
        let cell = self.spot(var);
        let literal = |digit| self.encoding.literal(self.now.shape(), cell, digit);
        // A Boolean that loses 0 places its digit, which strikes the cell's other candidates.
        let places = self.encoding == Encoding::Cover && value == 0;
        let is_struck =
            |&d: &Digit| if places { literal(d).0 != var } else { literal(d) == (var, value) };
        // A contradiction may deny anything, but a filled cell keeps its digit.
        let open = self.now.cells()[cell].len() > 1;
        let digits = self.now.cells()[cell].iter().filter(|digit| open && is_struck(digit));
        digits.map(|digit| item(cell, digit)).collect()
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        self.model.constraint(constraint).scope.iter().map(|&var| self.spot(var)).collect()
    }

    fn spot(&self, var: VarId) -> usize {
        self.encoding.cell_of(self.now.shape(), var)
    }

    fn name(&self, item: Item) -> Option<Remark> {
        let (cell, digit) = candidate(&self.now, item)?;
        let name = format!("{} = {}", self.now.shape().cell_name(cell), self.now.spell(digit));
        Some(Remark(name, vec![cell]))
    }

    fn forced(&self, item: Item) -> Option<Remark> {
        let (cell, digit) = candidate(&self.now, item)?;
        let (shape, cells) = (self.given.shape(), self.given.cells());
        let is_cause = |&peer: &usize| cells[peer].single().is_some();
        let (name, label) = (shape.cell_name(cell), self.now.spell(digit));
        let sentence = format!("The givens of its row, column and box leave {name} only {label}");
        let causes = peers(shape, cell).filter(is_cause).collect();
        (self.pencilled.cells()[cell].single() == Some(digit)).then_some(Remark(sentence, causes))
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let filled = without(&self.now, |item| items.contains(&item)).given_count();
        [items.len(), filled.saturating_sub(self.now.given_count())]
    }
}

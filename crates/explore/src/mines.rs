//! The Minesweeper view. A hidden cell has two items: the verdicts "safe" and "a mine".

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use relsieve_minesweeper::{
    Board, Cell, Encoding, Game, GameState, Grid, Layout, Position, ReadOptions, Start, Tile,
    probabilities, read,
};
use relsieve_model::{Constraint, ConstraintId, Model, Relation};
use relsieve_solver::Deletion;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::stage::{Item, Items, Scene, Stage, View};

const MAX_CELLS: usize = 10_000;

/// Cells are numbered in reading order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct State {
    /// A position, or with a `seed` the size of a board to play on.
    text: String,
    seed: Option<u64>,
    trust_flags: bool,
    clicks: Vec<usize>,
    /// The cells whose flag the player has set or cleared. The engine never relies on these.
    flags: BTreeSet<usize>,
    safe: BTreeSet<usize>,
    mines: BTreeSet<usize>,
}

pub(crate) struct Field {
    state: State,
    /// Its flags are the mines that are known.
    position: Position,
    /// `None` if this is a position and not a game.
    game: Option<GameState>,
    flags: BTreeSet<usize>,
    encoding: Encoding,
    model: Model,
}

fn item(cell: usize, is_mine: bool) -> Item {
    2 * cell + usize::from(is_mine)
}

fn cell_at(grid: Grid, index: usize) -> Result<Cell> {
    Ok(grid.check(Cell { x: index % grid.width(), y: index / grid.width() })?)
}

fn check_size(grid: Grid) -> Result<()> {
    ensure!(
        grid.area() <= MAX_CELLS,
        "the page draws at most {MAX_CELLS} cells, and this has more"
    );
    Ok(())
}

impl State {
    pub fn position(text: String) -> Self {
        Self { text, trust_flags: true, ..Self::default() }
    }

    pub fn opened(mut self, cell: usize) -> Self {
        self.clicks.push(cell);
        self
    }

    pub fn flagged(self, cell: usize) -> Self {
        Self { flags: &self.flags ^ &BTreeSet::from([cell]), ..self }
    }

    fn read(&self, trust_flags: bool) -> Result<Position> {
        let options = ReadOptions { trust_flags, ..ReadOptions::default() };
        let position = read(self.text.as_bytes(), &options)?.swap_remove(0);
        check_size(position.grid())?;
        Ok(position)
    }

    fn replay(&self, seed: u64) -> Result<(Position, GameState)> {
        let board: Board = self.text.parse()?;
        let grid = board.grid();
        check_size(grid)?;
        let Some(&first) = self.clicks.first() else {
            return Ok((Position::hidden(grid, Some(board.mines())), GameState::Playing));
        };
        let layout = Layout::random(board, Start::Opening, cell_at(grid, first)?, seed, 0)?;
        let mut game = Game::new(layout);
        for &click in &self.clicks {
            game.open(cell_at(grid, click)?);
        }
        Ok((game.position().clone(), game.state()))
    }
}

impl Field {
    pub fn new(state: &State) -> Result<Self> {
        let (mut position, game, flags) = if let Some(seed) = state.seed {
            let (position, game) = state.replay(seed)?;
            (position, Some(game), state.flags.clone())
        } else {
            let written = state.read(true)?;
            let flags = written.cells_with(Tile::Flag).map(|cell| written.grid().index(cell));
            (state.read(state.trust_flags)?, None, &state.flags ^ &flags.collect())
        };
        let grid = position.grid();
        for &mine in &state.mines {
            position.set(cell_at(grid, mine)?, Tile::Flag);
        }
        let encoding = Encoding::new(&position);
        let mut model = encoding.model().clone();
        for &safe in &state.safe {
            if let Some(var) = encoding.var(cell_at(grid, safe)?) {
                let is_safe = Constraint::table([var], Relation::allowed([[0]]));
                model.post(is_safe.labelled("an earlier step"))?;
            }
        }
        Ok(Self { state: state.clone(), position, game, flags, encoding, model })
    }

    /// The exact chance of a mine on each cell that is not open.
    pub fn probabilities(&self) -> Result<Vec<Option<f64>>> {
        self.position.mines().context("probabilities need a first line such as 9x9x10")?;
        Ok(probabilities(&self.position)?.rows().concat())
    }

    fn tile(&self, index: usize, cell: Cell) -> String {
        match (self.position.tile(cell), self.game) {
            (Tile::Open(clue), _) => return clue.to_string(),
            (_, Some(GameState::Lost(at))) if at == cell => "exploded",
            (Tile::Flag, _) | (_, Some(GameState::Won)) => "mine",
            _ if self.state.safe.contains(&index) => "safe",
            _ if self.flags.contains(&index) => "flag",
            _ => "hidden",
        }
        .to_owned()
    }
}

impl Stage for Field {
    fn model(&self) -> &Model {
        &self.model
    }

    fn picture(&self) -> serde_json::Value {
        let grid = self.position.grid();
        let cell = |(index, cell): (usize, Cell)| {
            json!({
                "name": cell.to_string(),
                "tile": self.tile(index, cell),
                "safeItem": item(index, false),
                "mineItem": item(index, true),
            })
        };
        let found = self.position.cells_with(Tile::Flag).count();
        json!({
            "view": "mines",
            "width": grid.width(),
            "cells": grid.cells().enumerate().map(cell).collect::<Vec<_>>(),
            "playable": self.game == Some(GameState::Playing),
            "caption": match (self.game, self.position.mines()) {
                (Some(GameState::Won), _) => "Won: every safe cell is open".to_owned(),
                (Some(GameState::Lost(cell)), _) => format!("Lost: {cell} is a mine"),
                (Some(_), _) if self.state.clicks.is_empty() => "Open any cell to start".to_owned(),
                (_, Some(mines)) => format!("{found} of {mines} mines known"),
                (_, None) => format!("Mines known: {found}"),
            },
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let &Deletion::Value(var, value) = deletion else { return Vec::new() };
        let is_over = self.game.is_some_and(|game| game != GameState::Playing);
        let cell = self.position.grid().index(self.encoding.cell(var));
        let is_known = value == 1 && self.state.safe.contains(&cell);
        if is_over || is_known { Vec::new() } else { vec![item(cell, value == 0)] }
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        let hidden = self.model.constraint(constraint).scope.iter().map(|&v| self.encoding.cell(v));
        let is_clue = constraint.index() < self.encoding.model().constraints().len();
        let cells = hidden.chain(is_clue.then(|| self.encoding.clue(constraint)));
        cells.map(|cell| self.position.grid().index(cell)).collect()
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let mines = items.iter().filter(|&item| item % 2 == 1).count();
        [items.len() - mines, mines]
    }

    /// In a game, a safe cell is opened. In a position, its number is unknown, so it is marked.
    fn after(&self, items: &Items) -> Scene {
        let mut state = self.state.clone();
        let cells = |is_mine| items.iter().filter(move |&i| i % 2 == is_mine).map(|item| item / 2);
        state.mines.extend(cells(1));
        if self.game.is_some() {
            state.clicks.extend(cells(0));
        } else {
            state.safe.extend(cells(0));
        }
        Scene(View::Mines(state))
    }
}

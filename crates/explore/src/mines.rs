//! The Minesweeper view. A hidden cell has two items: the verdicts "safe" and "a mine".

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use relsieve_minesweeper::{
    Analysis, Board, Cell, Clash, Dot, Encoding, Error, Game, GameState, Grid, Layout, Position,
    ReadOptions, Start, Tile, probabilities, read,
};
use relsieve_model::{ConstraintId, Model, VarId};
use relsieve_solver::Deletion;
use serde_json::json;

use crate::scene::{Item, Items, Move, Scene};
use crate::stage::{Remark, Stage, Struck, pick};

const MAX_CELLS: usize = 10_000;

pub(crate) struct Field {
    /// A position as it was read. `None` for a game.
    written: Option<Position>,
    /// How many positions the text holds.
    count: usize,
    /// Its flags are the mines that are known.
    position: Position,
    /// `None` if this is a position and not a game.
    game: Option<GameState>,
    flags: BTreeSet<usize>,
    verdicts: Struck,
    encoding: Encoding,
    model: Model,
}

fn item(cell: usize, is_mine: bool) -> Item {
    2 * cell + usize::from(is_mine)
}

fn verdict(item: Item) -> (usize, bool) {
    (item / 2, item % 2 == 1)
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

/// The scene's position, and how many its text holds.
fn read_position(scene: &Scene, trust_flags: bool) -> Result<(Position, usize)> {
    let with = |dot| {
        read(scene.text.as_bytes(), &ReadOptions { trust_flags, dot, ..ReadOptions::default() })
    };
    let positions = with(scene.dot);
    if positions.is_err() && [Dot::Hidden, Dot::Zero].into_iter().all(|dot| with(Some(dot)).is_ok())
    {
        bail!("a dot could be a hidden cell or a zero: say which under \"A dot is\"");
    }
    let (position, count) = pick(positions?, scene.index)?;
    check_size(position.grid())?;
    Ok((position, count))
}

fn replay(size: &str, seed: u64, clicks: &[usize]) -> Result<(Position, GameState)> {
    let board: Board = size.parse()?;
    let grid = board.grid();
    check_size(grid)?;
    let Some(&first) = clicks.first() else {
        return Ok((Position::hidden(grid, Some(board.mines())), GameState::Playing));
    };
    let mut game =
        Game::new(Layout::random(board, Start::Opening, cell_at(grid, first)?, seed, 0)?);
    for &click in clicks {
        game.open(cell_at(grid, click)?);
    }
    Ok((game.position().clone(), game.state()))
}

/// The encoding's network in the page's words, with no mine on the cells that are `safe`.
fn pose(encoding: &Encoding, safe: impl Fn(Cell) -> bool) -> Result<Model> {
    let mut model = Model::new();
    model.set_value_names(["safe", "mine"].map(String::from).into());
    model.set_denial(|model, var, value| {
        format!("{} is {}", model.name(var), if value == 0 { "a mine" } else { "safe" })
    });
    for cell in encoding.model().var_ids().map(|var| encoding.cell(var)) {
        model.variable(cell.to_string(), 0..=i32::from(!safe(cell)));
    }
    for constraint in encoding.model().constraints() {
        model.post(constraint.clone())?;
    }
    Ok(model)
}

impl Field {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (mut verdicts, mut clicks, mut flags) =
            (Struck::default(), Vec::new(), BTreeSet::new());
        for (at, made) in scene.moves.iter().enumerate() {
            match made {
                Move::Deduce { items, .. } => {
                    verdicts.add(items.iter().copied(), at);
                    let safe = items.iter().map(|&item| verdict(item)).filter(|verdict| !verdict.1);
                    clicks.extend(safe.map(|verdict| verdict.0));
                }
                Move::Suppose { items } => verdicts.add(items.iter().copied(), at),
                &Move::Open { cell } => clicks.push(cell),
                &Move::Flag { cell } => flags = &flags ^ &BTreeSet::from([cell]),
                _ => bail!("that is no move in Minesweeper"),
            }
        }
        // In a position the number on a safe cell is unknown, so the cell is marked and not opened.
        let (mut position, game, count) = if let Some(seed) = scene.seed {
            let (position, game) = replay(&scene.text, seed, &clicks)?;
            (position, Some(game), 1)
        } else {
            let (flagged, count) = read_position(scene, true)?;
            let noted = flagged.cells_with(Tile::Flag).map(|cell| flagged.grid().index(cell));
            flags = &flags ^ &noted.collect();
            (read_position(scene, scene.trust_flags)?.0, None, count)
        };
        let (grid, written) = (position.grid(), game.is_none().then(|| position.clone()));
        for cell in grid.cells() {
            let is_mine =
                verdicts.has(item(grid.index(cell), true)) || game == Some(GameState::Lost(cell));
            if is_mine && position.tile(cell) == Tile::Hidden {
                position.set(cell, Tile::Flag);
            }
        }
        let encoding = Encoding::new(&position);
        let model = pose(&encoding, |cell| verdicts.has(item(grid.index(cell), false)))?;
        Ok(Self { written, count, position, game, flags, verdicts, encoding, model })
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
            _ if self.verdicts.has(item(index, false)) => "safe",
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

    fn struck(&self) -> &Struck {
        &self.verdicts
    }

    fn picture(&self) -> serde_json::Value {
        let grid = self.position.grid();
        let cell = |(index, cell): (usize, Cell)| {
            let items = [item(index, false), item(index, true)];
            json!({
                "name": cell.to_string(),
                "tile": self.tile(index, cell),
                "safeItem": items[0],
                "mineItem": items[1],
                "deduced": items.into_iter().find(|&item| self.verdicts.has(item)),
            })
        };
        let found = self.position.cells_with(Tile::Flag).count();
        let is_untouched = self.position.clues().next().is_none();
        json!({
            "view": "mines",
            "count": self.count,
            "width": grid.width(),
            "cells": grid.cells().enumerate().map(cell).collect::<Vec<_>>(),
            "isGame": self.game.is_some(),
            "outcome": match self.game {
                Some(GameState::Won) => Some("Won"),
                Some(GameState::Lost(_)) => Some("Lost"),
                _ => None,
            },
            "caption": match (self.game, self.position.mines()) {
                (Some(GameState::Won), _) => "Every safe cell is open".to_owned(),
                (Some(GameState::Lost(cell)), _) => format!("{cell} is a mine"),
                (Some(_), _) if is_untouched => "Open any cell to start".to_owned(),
                (_, Some(mines)) => format!("{found} of {mines} mines known"),
                (_, None) => format!("Mines known: {found}"),
            },
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let &Deletion::Value(var, value) = deletion else { return Vec::new() };
        let is_over = self.game.is_some_and(|game| game != GameState::Playing);
        if is_over { Vec::new() } else { vec![item(self.spot(var), value == 0)] }
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        let hidden = self.model.constraint(constraint).scope.iter().map(|&var| self.spot(var));
        hidden.chain([self.position.grid().index(self.encoding.clue(constraint))]).collect()
    }

    fn spot(&self, var: VarId) -> usize {
        self.position.grid().index(self.encoding.cell(var))
    }

    fn name(&self, item: Item) -> Option<Remark> {
        let index = verdict(item).0;
        Some(Remark(cell_at(self.position.grid(), index).ok()?.to_string(), vec![index]))
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let mines = items.iter().filter(|&&item| verdict(item).1).count();
        [items.len() - mines, mines]
    }

    fn impossibility(&self) -> Option<Remark> {
        let written = self.written.as_ref()?;
        // An analysis needs no count of mines. With one, it would go on to look for a guess.
        let error = match written.mines() {
            Some(_) => probabilities(written).err(),
            None => Analysis::new(written.clone(), &[], None).err(),
        }?;
        let cells = match &error {
            Error::Impossible(Clash::Clues { clues, .. }) => clues.iter().map(|c| c.0).collect(),
            Error::Impossible(Clash::Total { .. }) => Vec::new(),
            _ => return None,
        };
        let spots = cells.into_iter().map(|cell| written.grid().index(cell));
        Some(Remark(error.to_string(), spots.collect()))
    }

    fn idle(&self) -> Vec<VarId> {
        let scopes = self.model.constraints().iter().flat_map(|constraint| &constraint.scope);
        let clued: BTreeSet<_> = scopes.collect();
        self.model.var_ids().filter(|var| !clued.contains(var)).collect()
    }
}

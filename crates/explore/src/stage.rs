//! What the three views have in common.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use relsieve_instances::{Content, Instance};
use relsieve_model::{ConstraintId, Model};
use relsieve_solver::Deletion;
use relsieve_sudoku::Encoding;
use serde::{Deserialize, Serialize};

use crate::server::MAX_BODY;
use crate::{mines, network, sudoku};

/// The number of something that a deduction can strike: a candidate, a value or a tuple. In
/// Minesweeper it is a verdict on a cell.
pub(crate) type Item = usize;
pub(crate) type Items = BTreeSet<Item>;

/// A puzzle or a network, with the deductions applied to it so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scene(pub(crate) View);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "view", rename_all = "lowercase")]
pub(crate) enum View {
    Sudoku(sudoku::State),
    Mines(mines::State),
    Network(network::State),
}

/// A scene, made ready for the engine and for the page.
pub(crate) trait Stage {
    /// The network, less what is struck.
    fn model(&self) -> &Model;

    /// What the page draws. `page/types.d.ts` gives the shapes.
    fn picture(&self) -> serde_json::Value;

    /// The live items that a deletion strikes.
    fn strikes(&self, deletion: &Deletion) -> Vec<Item>;

    /// Whether tuples are items. If not, deleting one strikes nothing.
    fn draws_tuples(&self) -> bool {
        false
    }

    /// The cells or tables to light up for a constraint.
    fn spots(&self, constraint: ConstraintId) -> Vec<usize>;

    /// Two counts that sum up what striking `items` achieves.
    fn tally(&self, items: &Items) -> [usize; 2];

    /// The scene with `items` struck too.
    fn after(&self, items: &Items) -> Scene;
}

impl Scene {
    /// The scene that shows an instance, before any deduction.
    pub fn of(instance: &Instance) -> Result<Self> {
        let network = |model: &Model| {
            network::check_size(model)?;
            let mut text = Vec::new();
            relsieve_xcsp::write(model, &mut text)?;
            anyhow::Ok(Self::network(String::from_utf8(text)?))
        };
        let scene = match instance.content()? {
            Content::Sudoku(puzzle) => Self::sudoku(puzzle.to_string(), instance.options.model),
            Content::Mines(position) => Self::mines(position.to_string()),
            Content::Network(model) => network(&model)?,
            Content::Cover(problem) => network(&problem.model())?,
        };
        scene.stage()?;
        let fits = serde_json::to_vec(&scene)?.len() <= MAX_BODY / 2;
        ensure!(fits, "the input is too large to explore: try `relsieve explain`");
        Ok(scene)
    }

    pub(crate) fn sudoku(text: String, model: Encoding) -> Self {
        Self(View::Sudoku(sudoku::State { text, model: model.to_string(), struck: Items::new() }))
    }

    /// The position's flags are taken for mines.
    pub(crate) fn mines(text: String) -> Self {
        Self(View::Mines(mines::State::position(text)))
    }

    pub(crate) fn network(text: String) -> Self {
        Self(View::Network(network::State { text, struck: Items::new() }))
    }

    pub(crate) fn stage(&self) -> Result<Box<dyn Stage>> {
        Ok(match &self.0 {
            View::Sudoku(state) => Box::new(sudoku::Grid::new(state)?),
            View::Mines(state) => Box::new(mines::Field::new(state)?),
            View::Network(state) => Box::new(network::Tables::new(state)?),
        })
    }
}

//! Chooses the view for an instance, and for a scene.

use anyhow::{Result, ensure};
use relsieve_instances::{Content, Instance};
use relsieve_model::Model;

use crate::scene::{MAX_BYTES, Scene, View};
use crate::stage::Stage;
use crate::{mines, network, sudoku};

impl Scene {
    /// The scene that shows an instance, before any move.
    pub fn of(instance: &Instance) -> Result<Self> {
        let network = |model: &Model| {
            network::check_size(model)?;
            let mut text = Vec::new();
            relsieve_xcsp::write(model, &mut text)?;
            anyhow::Ok(Self::new(View::Network, String::from_utf8(text)?))
        };
        let scene = match instance.content()? {
            Content::Sudoku(puzzle) => Self {
                model: Some(instance.options.model.to_string()),
                ..Self::new(View::Sudoku, puzzle.to_string())
            },
            Content::Mines(position) => Self::new(View::Mines, position.to_string()),
            Content::Network(model) => network(&model)?,
            Content::Cover(problem) => network(&problem.model())?,
        };
        stage(&scene)?;
        let fits = serde_json::to_vec(&scene)?.len() <= MAX_BYTES / 2;
        ensure!(fits, "the input is too large to draw");
        Ok(scene)
    }
}

pub(crate) fn stage(scene: &Scene) -> Result<Box<dyn Stage>> {
    Ok(match scene.view {
        View::Sudoku => Box::new(sudoku::Grid::new(scene)?),
        View::Mines => Box::new(mines::Field::new(scene)?),
        View::Network => Box::new(network::Tables::new(scene)?),
    })
}

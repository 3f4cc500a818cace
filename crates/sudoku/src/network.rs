//! One constraint solver that serves many puzzles.

use std::sync::OnceLock;
use std::time::Instant;

use relsieve_model::Model;
use relsieve_solver::{Config, Solver};

use crate::{Encoding, Error, Puzzle, Shape, TooLarge};

/// [`Encoding::blank_model`], built once for all threads.
pub fn shared_model(encoding: Encoding, shape: Shape) -> Result<&'static Model, TooLarge> {
    type BySide = [OnceLock<Result<Model, TooLarge>>; Shape::MAX_SIDE + 1];
    static MODELS: [BySide; Encoding::ALL.len()] = [const { [const { OnceLock::new() }; _] }; _];
    let model = MODELS[encoding as usize][shape.side()].get_or_init(|| encoding.blank_model(shape));
    model.as_ref().map_err(|&error| error)
}

/// A solver of the blank model, which is kept while the puzzles have one shape.
pub struct Network {
    pub encoding: Encoding,
    pub config: Config,
    solver: Option<(Shape, Solver<'static>)>,
}

impl Network {
    pub fn new(encoding: Encoding, config: Config) -> Self {
        Self { encoding, config, solver: None }
    }

    /// The solver, with the givens of `puzzle` assumed.
    pub fn load(
        &mut self,
        puzzle: &Puzzle,
        deadline: Option<Instant>,
    ) -> Result<&mut Solver<'static>, Error> {
        let shape = puzzle.shape();
        let solver = match self.solver.take() {
            Some((built_for, solver)) if built_for == shape => solver,
            _ => Solver::new(shared_model(self.encoding, shape)?, &self.config)?,
        };
        let (_, solver) = self.solver.insert((shape, solver));
        solver.set_deadline(deadline);
        solver.assume(&self.encoding.assumptions(puzzle));
        Ok(solver)
    }
}

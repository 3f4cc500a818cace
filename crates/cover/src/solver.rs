//! The front door: pick an engine, set it up once, and solve under any clues.

use std::ops::ControlFlow;

use crate::matrix::{Bitsets, Lanes, Links};
use crate::method::{Clue, Limits, Method, Outcome};
use crate::problem::Problem;
use crate::sat::Sat;
use crate::search::Search;

/// How to solve. The first two walk the same tree, and find the same solutions in the same order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Algorithm X on bitsets. A problem too large for their tables gets [`Engine::Links`].
    #[default]
    Bitsets,
    /// Algorithm X on Knuth's Dancing Links.
    Links,
    /// A clause-learning solver on the SAT encoding.
    Sat,
}

/// An engine that is set up for one problem.
pub struct Solver {
    method: Box<dyn Method>,
    clues: Vec<Clue>,
}

impl Solver {
    /// Builds the engine's tables.
    pub fn new(problem: &Problem, engine: Engine) -> Self {
        let method: Box<dyn Method> = match engine {
            Engine::Sat => Box::new(Sat::new(problem)),
            Engine::Bitsets if Lanes::fits(problem) => Box::new(Search::new(Lanes::new(problem))),
            Engine::Bitsets if Bitsets::fits(problem) => {
                Box::new(Search::new(Bitsets::new(problem)))
            }
            Engine::Bitsets | Engine::Links => Box::new(Search::new(Links::new(problem))),
        };
        Self { method, clues: Vec::new() }
    }

    /// Counts the solutions that agree with the clues.
    ///
    /// # Panics
    /// May, if a clue names an option that the problem does not have.
    pub fn solve(&mut self, clues: impl IntoIterator<Item = Clue>, limits: Limits) -> Outcome {
        self.solve_with(clues, limits, |_| ControlFlow::Continue(()))
    }

    /// [`Solver::solve`], which shows `visit` the options of each solution, in no particular order.
    pub fn solve_with(
        &mut self,
        clues: impl IntoIterator<Item = Clue>,
        limits: Limits,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Outcome {
        self.clues.clear();
        clues.into_iter().for_each(|clue| self.clues.push(clue));
        self.method.run(&self.clues, &limits, &mut visit)
    }
}

//! The front door: pick an engine, set it up once, and solve under any clues.

use std::ops::ControlFlow;
use std::time::Instant;

use crate::Problem;
use crate::matrix::{Bitsets, Lanes, Links};
use crate::sat::Sat;
use crate::search::Search;

/// An option, and whether a solution must hold it (`true`) or must not.
pub type Clue = (usize, bool);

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

/// When to stop before the search is complete.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// At this many solutions.
    pub solutions: Option<u64>,
    /// At this many failures.
    pub failures: Option<u64>,
    /// At this time.
    pub deadline: Option<Instant>,
}

impl Limits {
    /// Stops at this many solutions, and for nothing else.
    pub fn solutions(count: u64) -> Self {
        Self { solutions: Some(count), ..Self::default() }
    }

    pub(crate) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// How many solutions were found.
    pub solutions: u64,
    /// Whether the search was exhausted, which makes `solutions` the exact count.
    pub complete: bool,
    /// The options of the first solution, in increasing order.
    pub solution: Option<Vec<usize>>,
    /// Options tried for an item that had more than one. For SAT, the solver's decisions.
    pub decisions: u64,
    /// How often an item was left with no option. For SAT, the solver's conflicts.
    pub failures: u64,
}

/// Is shown the options of each solution, in no particular order, and may stop the search.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>;

impl Outcome {
    /// Counts a solution, and says whether to look for more.
    #[inline]
    pub(crate) fn record(&mut self, options: &[usize], limits: &Limits, visit: Visitor) -> bool {
        self.solutions += 1;
        self.solution.get_or_insert_with(|| {
            let mut sorted = options.to_vec();
            sorted.sort_unstable();
            sorted
        });
        visit(options).is_continue() && limits.solutions.is_none_or(|limit| self.solutions < limit)
    }
}

/// What each engine offers.
pub(crate) trait Method: Send {
    fn run(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome;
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

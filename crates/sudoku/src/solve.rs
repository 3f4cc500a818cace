//! Counts a puzzle's solutions with any of the general engines.

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, Instant};

use relsieve_cover::{self as cover, Limits};
use relsieve_solver::{Config, Outcome};

use crate::names::named;
use crate::network::{Network, shared_model};
use crate::{Digit, Digits, Encoding, Error, Givens, Puzzle, Shape};

/// The failures for each solution after which Algorithm X is thrashing, and learning pays.
///
/// A failure is some 70 times cheaper than a SAT conflict on a small grid, where learning seldom
/// makes up for that. On a large one, a search that is not short is hopeless.
fn patience(shape: Shape) -> u64 {
    if shape.side() <= 9 { 1_000_000 } else { 1_000 }
}

/// What solves a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// [`Engine::Dlx`], and [`Engine::Sat`] for a puzzle on which that thrashes.
    #[default]
    Auto,
    /// The constraint solver, on any model and at any level.
    Csp,
    /// Exact cover, by Algorithm X on bitsets.
    Dlx,
    /// Exact cover, by the same search on Knuth's Dancing Links.
    Links,
    /// The SAT encoding of the exact cover.
    Sat,
}

named!(Engine { Auto = "auto", Csp = "csp", Dlx = "dlx", Links = "links", Sat = "sat" });

/// How to solve. The last three fields are for [`Engine::Csp`].
#[derive(Clone, Debug)]
pub struct SolveOptions {
    /// What solves.
    pub engine: Engine,
    /// Counting stops at this many solutions. The default, 2, proves uniqueness.
    pub solutions: u64,
    /// For each puzzle.
    pub timeout: Option<Duration>,
    /// The model.
    pub encoding: Encoding,
    /// As constraints, the givens need a new model for each puzzle.
    pub givens: Givens,
    /// The level and the search.
    pub config: Config,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            solutions: 2,
            timeout: None,
            encoding: Encoding::default(),
            givens: Givens::default(),
            config: Config::default(),
        }
    }
}

/// What a search found. It displays as "no solution", "one solution", "several solutions" and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// How many solutions were found.
    pub solutions: u64,
    /// Whether the search was exhausted, which makes `solutions` the exact count.
    pub complete: bool,
    /// The first solution, checked against the puzzle.
    pub solution: Option<Puzzle>,
    /// Guesses, as the engine counts them.
    pub decisions: u64,
    /// Dead ends, as the engine counts them.
    pub failures: u64,
}

impl Answer {
    /// Whether the puzzle is proved to have exactly one solution.
    pub fn is_unique(&self) -> bool {
        self.solutions == 1 && self.complete
    }

    fn from_csp(puzzle: &Puzzle, encoding: Encoding, outcome: Outcome) -> Self {
        let Outcome { solutions, complete, solution, decisions, failures, .. } = outcome;
        let solution = solution
            .map(|values| encoding.decode(puzzle, |var, value| values[var.index()] == value));
        Self { solutions, complete, solution, decisions, failures }
    }

    fn from_cover(puzzle: &Puzzle, outcome: cover::Outcome) -> Self {
        let cover::Outcome { solutions, complete, solution, decisions, failures } = outcome;
        // In increasing order, the options are those of each cell in turn.
        let digit = |cell, option: usize| (option - puzzle.shape().option(cell, 1) + 1) as Digit;
        let fill =
            |options: Vec<_>| puzzle.with_cells(|cell| Digits::only(digit(cell, options[cell])));
        let solution = solution.map(fill);
        Self { solutions, complete, solution, decisions, failures }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.solutions, self.complete) {
            (0, true) => out.write_str("no solution"),
            (0, false) => out.write_str("unknown: out of time"),
            (1, true) => out.write_str("one solution"),
            (1, false) => out.write_str("at least one solution"),
            (count, true) => write!(out, "several solutions (exactly {count})"),
            (count, false) => write!(out, "several solutions (at least {count})"),
        }
    }
}

/// Solves one puzzle after another. What depends only on the shape is built once.
pub struct Solver {
    options: SolveOptions,
    network: Network,
    covers: HashMap<(Shape, cover::Engine), cover::Solver>,
}

impl Solver {
    /// A solver that has built nothing yet.
    pub fn new(options: SolveOptions) -> Self {
        let network = Network::new(options.encoding, options.config.clone());
        Self { options, network, covers: HashMap::new() }
    }

    /// Counts solutions up to the limit of the options.
    pub fn solve(&mut self, puzzle: &Puzzle) -> Result<Answer, Error> {
        let deadline = self.options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let limits = Limits { deadline, ..Limits::solutions(self.options.solutions) };
        let answer = match self.options.engine {
            Engine::Auto => self.by_cover_then_sat(puzzle, limits),
            Engine::Csp => self.by_network(puzzle, limits)?,
            Engine::Dlx => self.by_cover(puzzle, cover::Engine::Bitsets, limits),
            Engine::Links => self.by_cover(puzzle, cover::Engine::Links, limits),
            Engine::Sat => self.by_cover(puzzle, cover::Engine::Sat, limits),
        };
        match &answer.solution {
            Some(solution) if !puzzle.is_solved_by(solution) => Err(Error::Unsound),
            _ => Ok(answer),
        }
    }

    pub(crate) fn by_cover(
        &mut self,
        puzzle: &Puzzle,
        engine: cover::Engine,
        limits: Limits,
    ) -> Answer {
        let shape = puzzle.shape();
        let build = || cover::Solver::new(&shape.cover(), engine);
        let solver = self.covers.entry((shape, engine)).or_insert_with(build);
        Answer::from_cover(puzzle, solver.solve(puzzle.clues(), limits))
    }

    fn by_cover_then_sat(&mut self, puzzle: &Puzzle, limits: Limits) -> Answer {
        let patient = Limits {
            failures: Some(patience(puzzle.shape()).saturating_mul(self.options.solutions)),
            ..limits
        };
        let first = self.by_cover(puzzle, cover::Engine::Bitsets, patient);
        if first.complete || Some(first.failures) < patient.failures {
            return first;
        }
        let second = self.by_cover(puzzle, cover::Engine::Sat, limits);
        let (decisions, failures) =
            (first.decisions + second.decisions, first.failures + second.failures);
        // A deadline can stop the second short of what the first found.
        let further = if first.solutions > second.solutions { first } else { second };
        Answer { decisions, failures, ..further }
    }

    fn by_network(&mut self, puzzle: &Puzzle, limits: Limits) -> Result<Answer, Error> {
        let SolveOptions { encoding, givens, ref config, .. } = self.options;
        let outcome = match givens {
            Givens::Domains => {
                self.network.load(puzzle, limits.deadline)?.solve(limits.solutions)?
            }
            Givens::Constraints => {
                let model =
                    encoding.add_givens(shared_model(encoding, puzzle.shape())?, puzzle, givens);
                let config = Config { deadline: limits.deadline, ..config.clone() };
                relsieve_solver::Solver::new(&model, &config)?.solve(limits.solutions)?
            }
        };
        Ok(Answer::from_csp(puzzle, encoding, outcome))
    }
}

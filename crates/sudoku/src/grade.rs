//! Which levels solve a puzzle without search.

use std::time::{Duration, Instant};

use relsieve_solver::{Config, Level, Search, Status};

use crate::network::Network;
use crate::{Digits, Encoding, Error, Puzzle};

/// What a level makes of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every cell has one candidate.
    Solved,
    /// The level holds, and some cell has several candidates.
    Stuck,
    /// The level shows that there is no solution.
    Wipeout,
    /// Time ran out.
    Unknown,
}

impl Verdict {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Stuck => "stuck",
            Self::Wipeout => "wipeout",
            Self::Unknown => "unknown",
        }
    }
}

/// One level's closure of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Closure {
    /// The level.
    pub level: Level,
    /// What it makes of the puzzle.
    pub verdict: Verdict,
    /// The candidates that are left: none after a wipe-out, and after a time-out those that the
    /// weaker levels left.
    pub left: Puzzle,
}

/// The closures of a puzzle, in the order in which the levels were named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grading(pub Vec<Closure>);

pub(crate) fn is_weaker(level: &Level, other: &Level) -> bool {
    other.implies(level) && !level.implies(other)
}

impl Grading {
    /// The levels that solve the puzzle.
    pub fn solving(&self) -> impl Iterator<Item = &Level> {
        let solved = self.0.iter().filter(|closure| closure.verdict == Verdict::Solved);
        solved.map(|closure| &closure.level)
    }

    /// The levels that solve the puzzle, while no weaker one does.
    pub fn weakest(&self) -> impl Iterator<Item = &Level> {
        self.solving().filter(|level| !self.solving().any(|other| is_weaker(other, level)))
    }
}

struct Stage {
    /// The level's place among those named.
    place: usize,
    /// The earlier stages whose levels this one implies.
    implied: Vec<usize>,
    network: Network,
}

/// Grades one puzzle after another.
///
/// A level's closure lies within that of each level that it implies. So the weaker levels run
/// first, a level starts from what they left, and it does not run if they have settled the puzzle.
pub struct Grader {
    stages: Vec<Stage>,
    timeout: Option<Duration>,
}

impl Grader {
    /// `timeout` is for each level on each puzzle. A level that is named twice counts once.
    pub fn new(encoding: Encoding, levels: &[Level], timeout: Option<Duration>) -> Self {
        let is_first = |(index, level): &(usize, &Level)| !levels[..*index].contains(level);
        let distinct = levels.iter().enumerate().filter(is_first).map(|(_, level)| level);
        let mut order: Vec<_> = distinct.enumerate().collect();
        order.sort_by_key(|(_, level)| levels.iter().filter(|other| level.implies(other)).count());
        let stage = |(index, &(place, level)): (usize, &(usize, &Level))| Stage {
            place,
            implied: (0..index).filter(|&earlier| level.implies(order[earlier].1)).collect(),
            network: Network::new(encoding, Config::new(level.clone(), Search::Lex)),
        };
        Self { stages: order.iter().enumerate().map(stage).collect(), timeout }
    }

    /// The closure of `puzzle` at each level.
    pub fn grade(&mut self, puzzle: &Puzzle) -> Result<Grading, Error> {
        let mut done: Vec<(usize, Closure)> = Vec::with_capacity(self.stages.len());
        for Stage { place, implied, network } in &mut self.stages {
            let weaker = || implied.iter().map(|&stage| &done[stage].1);
            let settled =
                weaker().find(|c| matches!(c.verdict, Verdict::Solved | Verdict::Wipeout));
            let (verdict, left) = match settled {
                Some(closure) => (closure.verdict, closure.left.clone()),
                None => {
                    let start = puzzle.with_cells(|cell| {
                        let left = weaker().map(|closure| closure.left.cells()[cell]);
                        left.fold(puzzle.cells()[cell], Digits::intersection)
                    });
                    enforce(network, start, self.timeout)?
                }
            };
            done.push((*place, Closure { level: network.config.level.clone(), verdict, left }));
        }
        done.sort_by_key(|(place, _)| *place);
        Ok(Grading(done.into_iter().map(|(_, closure)| closure).collect()))
    }
}

fn enforce(
    network: &mut Network,
    puzzle: Puzzle,
    timeout: Option<Duration>,
) -> Result<(Verdict, Puzzle), Error> {
    let encoding = network.encoding;
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let solver = network.load(&puzzle, deadline)?;
    Ok(match solver.propagate()? {
        Status::Unknown => (Verdict::Unknown, puzzle),
        Status::Wipeout => (Verdict::Wipeout, puzzle.with_cells(|_| Digits::default())),
        Status::Consistent => {
            let left =
                encoding.decode(&puzzle, |var, value| solver.values(var).any(|v| v == value));
            (if left.open_candidates() == 0 { Verdict::Solved } else { Verdict::Stuck }, left)
        }
    })
}

/// One level's totals over a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The level.
    pub level: Level,
    /// The puzzles that it solves.
    pub solved: u64,
    /// Those that it solves, while no weaker level does.
    pub weakest: u64,
    /// Those that it shows to have no solution.
    pub wipeouts: u64,
    /// Those on which time ran out.
    pub unknown: u64,
    /// The candidates that it leaves in unsolved cells.
    pub candidates: u64,
}

impl Grading {
    /// Counts this puzzle in the tally of each level. `tallies` starts empty.
    pub fn add_to(&self, tallies: &mut Vec<Tally>) {
        let empty = |closure: &Closure| {
            let level = closure.level.clone();
            Tally { level, solved: 0, weakest: 0, wipeouts: 0, unknown: 0, candidates: 0 }
        };
        tallies.extend(self.0.iter().skip(tallies.len()).map(empty));
        let weakest: Vec<_> = self.weakest().collect();
        for (tally, Closure { level, verdict, left }) in tallies.iter_mut().zip(&self.0) {
            tally.solved += u64::from(*verdict == Verdict::Solved);
            tally.weakest += u64::from(weakest.contains(&level));
            tally.wipeouts += u64::from(*verdict == Verdict::Wipeout);
            tally.unknown += u64::from(*verdict == Verdict::Unknown);
            tally.candidates += left.open_candidates() as u64;
        }
    }
}

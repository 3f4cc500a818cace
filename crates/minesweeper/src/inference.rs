//! How far deduction goes, and what it decides.

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use relsieve_solver::{Config, Level, NameError, Search, Solver, Status};
use serde::Serialize;

use crate::{Cell, Clash, Encoding, Error, Position, probability};

/// A consistency level, which uses the clues only, or everything that can be known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Inference {
    /// The closure of a level on the [`Encoding`].
    Level(Level),
    /// Whatever holds in every layout, given the clues and the number of mines.
    Exact,
}

/// The hidden cells that are known, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Decided {
    /// Those without a mine.
    pub safe: Vec<Cell>,
    /// Those with one.
    pub mines: Vec<Cell>,
}

impl Decided {
    /// The safe cells, then the mines.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.safe.iter().chain(&self.mines).copied()
    }
}

impl Inference {
    /// Reads names that are separated by commas, as [`Level::parse_list`] does.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, NameError> {
        let pieces: Vec<_> = text.split(',').collect();
        let mut list = Vec::new();
        for run in pieces.chunk_by(|a, b| !is_exact(a) && !is_exact(b)) {
            if is_exact(run[0]) {
                list.push(Self::Exact);
            } else {
                list.extend(Level::parse_list(&run.join(","))?.into_iter().map(Self::Level));
            }
        }
        Ok(list)
    }

    /// Whether this decides every cell that `other` does, in every position.
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Exact, _) => true,
            (Self::Level(_), Self::Exact) => false,
            (Self::Level(level), Self::Level(other)) => level.implies(other),
        }
    }

    /// The cells that this decides. A level gives up at the deadline.
    pub fn decide(&self, position: &Position, deadline: Option<Instant>) -> Result<Decided, Error> {
        match self {
            Self::Exact => Ok(probability::weigh(position)?.forced()),
            Self::Level(level) => enforce(&Encoding::new(position), level, deadline)?
                .ok_or_else(|| Error::Impossible(Clash::of(position, Some(level)))),
        }
    }
}

fn is_exact(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("exact")
}

/// The cells that the closure of `level` fixes, unless it is a wipe-out.
pub(crate) fn enforce(
    encoding: &Encoding,
    level: &Level,
    deadline: Option<Instant>,
) -> Result<Option<Decided>, Error> {
    let config = Config { deadline, ..Config::new(level.clone(), Search::Lex) };
    let mut solver = Solver::new(encoding.model(), &config)?;
    match solver.propagate()? {
        Status::Wipeout => Ok(None),
        Status::Unknown => Err(Error::Timeout(Inference::Level(level.clone()))),
        Status::Consistent => {
            let fixed_to = |value| {
                let vars = encoding.model().var_ids().filter(|&var| solver.values(var).eq([value]));
                let mut cells: Vec<_> = vars.map(|var| encoding.cell(var)).collect();
                cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
                cells
            };
            Ok(Some(Decided { safe: fixed_to(0), mines: fixed_to(1) }))
        }
    }
}

impl FromStr for Inference {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        if is_exact(text) { Ok(Self::Exact) } else { text.parse().map(Self::Level) }
    }
}

impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.fmt(f),
            Self::Exact => f.pad("exact"),
        }
    }
}

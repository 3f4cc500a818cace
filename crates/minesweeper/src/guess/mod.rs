//! What to click when no cell is known to be safe.

mod branch;
mod coin_flips;
mod endgame;
pub(crate) mod local;
mod lookahead;
mod outlook;
mod pocket;

use std::fmt;
use std::str::FromStr;

pub(crate) use outlook::Outlook;
use serde::{Serialize, Serializer};

use crate::count::Counter;
use crate::knowledge::Fact;
use crate::lattice::Spot;
use crate::{BoardError, Cell, Error, Position, probability};

/// How a player guesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Policy {
    /// Any cell that is not known to be a mine.
    Random,
    /// The cell of least risk, and the first in reading order of those that tie.
    Safest,
    /// The cell with the best mix of safety and of what it may reveal.
    #[default]
    Lookahead,
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Random => "random",
            Self::Safest => "safest",
            Self::Lookahead => "lookahead",
        })
    }
}

impl FromStr for Policy {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut all = [Self::Random, Self::Safest, Self::Lookahead].into_iter();
        all.find(|policy| policy.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| BoardError::spelling(text, "random, safest or lookahead"))
    }
}

/// A cell to click, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guess {
    /// The cell.
    pub cell: Cell,
    /// The exact chance that it is a mine.
    pub risk: f64,
    /// Why it is the one to click.
    pub reason: Reason,
}

/// Why a cell is the one to click. It is displayed and serialised as a clause.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// It is safe.
    Safe,
    /// Every line of play was searched, and none wins more of the layouts that remain.
    Endgame {
        /// The layouts that best play wins.
        wins: usize,
        /// The layouts that remain.
        layouts: usize,
    },
    /// As `Endgame`, for an area that nothing outside can tell anything about.
    Pocket {
        /// The layouts of the area that best play clears.
        wins: usize,
        /// The layouts of the area.
        layouts: usize,
    },
    /// Whenever it is a mine, it is part of a 50/50 that no clue can ever settle.
    CoinFlip,
    /// It scores best two moves ahead.
    Lookahead {
        /// The chance that it is safe and proves a useful cell safe.
        progress: f64,
    },
    /// No cell that was tried could reveal anything, and it is the safest.
    Safest,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Safe => write!(f, "it is safe in every layout, so no guess is needed"),
            Self::Endgame { wins, layouts } => write!(
                f,
                "best play from here wins {wins} of the {layouts} layouts that remain, \
                 and no other click wins more"
            ),
            Self::Pocket { wins, layouts } => write!(
                f,
                "no clue outside its area can ever help, and best play from here clears \
                 {wins} of the area's {layouts} layouts"
            ),
            Self::CoinFlip => write!(
                f,
                "it is safe or part of a 50/50 that no clue can ever settle, \
                 so nothing is gained by waiting"
            ),
            Self::Lookahead { progress } => write!(
                f,
                "it has the best mix of safety and progress two moves ahead, \
                 with a {:.1}% chance of proving another cell safe",
                100.0 * progress
            ),
            Self::Safest => write!(f, "it is the safest, and no cell near that risk tells more"),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The click that the default player would make, unless only mines are hidden.
pub fn best_guess(position: &Position) -> Result<Option<Guess>, Error> {
    position.mines().ok_or(Error::NoMineCount)?;
    let mut counter = Counter::default();
    let (mut knowledge, census) = probability::survey(position, &mut counter)?;
    knowledge.decide_forced(&counter, &census);
    let lattice = knowledge.lattice;
    if let Some(spot) = (0..lattice.spots()).find(|&spot| knowledge.fact(spot) == Fact::Safe) {
        return Ok(Some(Guess { cell: lattice.cell(spot), risk: 0.0, reason: Reason::Safe }));
    }
    let outlook = Outlook::new(&mut knowledge, &counter, &census);
    Ok((!outlook.unknown.is_empty()).then(|| {
        let (spot, reason) = outlook.best(&mut counter);
        Guess { cell: lattice.cell(spot), risk: outlook.risks[spot], reason }
    }))
}

/// The work of the counter after which a stage of a guess makes do with what it has found. Only a
/// very large or tangled frontier reaches it.
const STAGE_WORK: u64 = 30_000_000;

/// Scores this close differ by rounding only.
const TIE: f64 = 1e-10;

/// The first of the cells with the highest score. There is at least one cell.
fn first_best(cells: impl Iterator<Item = Spot>, score: impl Fn(Spot) -> f64) -> Spot {
    let scored = cells.map(|spot| (spot, score(spot)));
    let best = scored.reduce(|best, next| if next.1 > best.1 + TIE { next } else { best });
    best.expect("an unfinished game has an unknown cell").0
}

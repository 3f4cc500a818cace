//! Why no layout fits a position.

use std::fmt;
use std::ops::RangeInclusive;

use relsieve_solver::Level;

use crate::count::{Counter, Tangled};
use crate::inference::enforce;
use crate::knowledge::{Fact, Knowledge};
use crate::{Cell, Encoding, Position, Tile};

/// What makes a position impossible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// These clues cannot all hold. Without any one of them, the others could.
    Clues {
        /// The open cells and their numbers, in reading order.
        clues: Vec<(Cell, u8)>,
        /// Whether a trusted flag touches one of them.
        flagged: bool,
    },
    /// The clues agree with each other, but not with the number of mines.
    Total {
        /// The number of mines that the position states.
        mines: usize,
        /// The least and the most that the clues allow.
        allowed: RangeInclusive<usize>,
    },
}

/// An open cell and its number.
type Clue = (Cell, u8);

impl Clash {
    /// The cause, for a position that is known to be impossible. `found_by` is the level that
    /// showed it, if one did.
    pub(crate) fn of(position: &Position, found_by: Option<&Level>) -> Self {
        let mut clues: Vec<_> = position.clues().collect();
        let mut counter = Counter::default();
        let mut count = |clues: &[Clue]| allowed_mines(position, clues, &mut counter);
        let knowledge = |clues: &[Clue]| Knowledge::of_clues(position, None, clues.iter().copied());
        // A cheap test narrows the search first, so that the counts are small.
        if let Some(&clue) = clues.iter().find(|&&clue| fails_alone(position, clue)) {
            clues = vec![clue];
        } else if !knowledge(&clues).propagate() {
            clues = shrink(&clues, |clues| !knowledge(clues).propagate());
        } else {
            match (count(&clues), position.mines(), found_by) {
                (Ok(Some(allowed)), Some(mines), _) => return Self::Total { mines, allowed },
                (Err(Tangled), _, Some(level)) => {
                    let model =
                        |clues: &[Clue]| Encoding::of_frontier(&knowledge(clues).frontier());
                    clues = shrink(&clues, |clues| {
                        matches!(enforce(&model(clues), level, None), Ok(None))
                    });
                }
                _ => {}
            }
        }
        let clues = shrink(&clues, |clues| matches!(count(clues), Ok(None)));
        let has_flag = |&(cell, _): &Clue| position.neighbours_with(cell, Tile::Flag).count() > 0;
        Self::Clues { flagged: clues.iter().any(has_flag), clues }
    }
}

/// Some of `clues`, which clash, that still do and have none to spare.
fn shrink(clues: &[Clue], mut clash: impl FnMut(&[Clue]) -> bool) -> Vec<Clue> {
    let lengths: Vec<_> = (0..clues.len()).collect();
    let (mut core, mut suspects) = (Vec::new(), clues.len());
    // The clue that ends the shortest prefix that clashes with the core belongs to the core.
    while suspects > 0 && !clash(&core) {
        let holds = |&length: &usize| !clash(&[&core, &clues[..length]].concat());
        suspects = lengths[1..suspects].partition_point(holds);
        core.insert(0, clues[suspects]);
    }
    core
}

fn fails_alone(position: &Position, (cell, clue): Clue) -> bool {
    let count = |tile| position.neighbours_with(cell, tile).count();
    !(count(Tile::Flag)..=count(Tile::Flag) + count(Tile::Hidden)).contains(&clue.into())
}

/// The least and the most mines on the board under some of its clues, unless these clash.
fn allowed_mines(
    position: &Position,
    clues: &[Clue],
    counter: &mut Counter,
) -> Result<Option<RangeInclusive<usize>>, Tangled> {
    let mut knowledge = Knowledge::of_clues(position, None, clues.iter().copied());
    if !knowledge.propagate() {
        return Ok(None);
    }
    let census = counter.census(&knowledge.frontier())?;
    let spots = 0..knowledge.lattice.spots();
    let known = spots.filter(|&spot| knowledge.fact(spot) == Fact::Mine).count();
    Ok(census.mines.map(|rest| known + rest.start()..=known + rest.end()))
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clues { clues, flagged } => {
                let names: Vec<_> =
                    clues.iter().map(|(cell, clue)| format!("the {clue} at {cell}")).collect();
                match names.as_slice() {
                    [others @ .., last] if !others.is_empty() => {
                        write!(f, "{} and {last} clash", others.join(", "))?;
                    }
                    _ => write!(f, "{} cannot have that many mines around it", names.concat())?,
                }
                f.write_str(if *flagged { ", given the flags" } else { "" })
            }
            Self::Total { mines, allowed } => {
                write!(f, "its mine count is {mines}, but ")?;
                if mines < allowed.start() {
                    write!(f, "it needs at least {}", allowed.start())
                } else if mines > allowed.end() {
                    write!(f, "it has room for at most {}", allowed.end())
                } else {
                    f.write_str("every layout that fits the clues has more or fewer")
                }
            }
        }
    }
}

//! Why no layout fits a position.

use std::fmt;
use std::ops::RangeInclusive;

use crate::count::{Counter, Tangled};
use crate::knowledge::{Fact, Knowledge};
use crate::{Cell, Position, Tile};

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

impl Clash {
    /// The cause, for a position that is known to be impossible.
    pub(crate) fn of(position: &Position) -> Self {
        let clues: Vec<_> = position.clues().collect();
        let mut counter = Counter::default();
        let mut allowed = |clues: &[&[(Cell, u8)]]| allowed_mines(position, clues, &mut counter);
        if let (Ok(Some(allowed)), Some(mines)) = (allowed(&[&clues]), position.mines()) {
            return Self::Total { mines, allowed };
        }
        let mut core =
            Vec::from_iter(clues.iter().copied().find(|&clue| fails_alone(position, clue)));
        // The clue that ends the shortest prefix that clashes with the core belongs to the core.
        let mut suspects = clues.len();
        let lengths: Vec<_> = (0..=suspects).collect();
        while suspects > 0 && !matches!(allowed(&[&core]), Ok(None)) {
            let holds = |&length: &usize| !matches!(allowed(&[&core, &clues[..length]]), Ok(None));
            suspects = lengths[..suspects].partition_point(holds) - 1;
            core.push(clues[suspects]);
        }
        core.reverse();
        let has_flag =
            |&(cell, _): &(Cell, u8)| position.neighbours_with(cell, Tile::Flag).count() > 0;
        Self::Clues { flagged: core.iter().any(has_flag), clues: core }
    }
}

fn fails_alone(position: &Position, (cell, clue): (Cell, u8)) -> bool {
    let count = |tile| position.neighbours_with(cell, tile).count();
    !(count(Tile::Flag)..=count(Tile::Flag) + count(Tile::Hidden)).contains(&clue.into())
}

/// The least and the most mines on the board under some of its clues, unless these clash.
fn allowed_mines(
    position: &Position,
    clues: &[&[(Cell, u8)]],
    counter: &mut Counter,
) -> Result<Option<RangeInclusive<usize>>, Tangled> {
    let mut knowledge = Knowledge::of_clues(position, None, clues.concat().into_iter());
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

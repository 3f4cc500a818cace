//! Guesses for a player whose deduction stops at a level.
//!
//! Exact risks would show such a player every safe cell that its level missed. These estimates
//! read each clue alone and never use the number of mines left, so they are 0 or 1 only where
//! arc consistency decides the cell.

use super::first_best;
use crate::knowledge::{Fact, Knowledge};
use crate::lattice::Spot;

/// The highest share of mines that a clue next to `spot` needs, or else the board's `density`.
fn risk(knowledge: &Knowledge, spot: Spot, density: f64) -> f64 {
    let neighbours = knowledge.lattice.neighbours(spot).into_iter().map(|(neighbour, _)| neighbour);
    let share = |clue| {
        f64::from(knowledge.need(clue)) / f64::from(knowledge.unknown_around(clue).count_ones())
    };
    let clues = neighbours.filter(|&neighbour| knowledge.fact(neighbour) == Fact::Open);
    clues.map(share).reduce(f64::max).unwrap_or(density)
}

/// The first cell of least estimated risk.
pub(crate) fn safest(knowledge: &Knowledge, density: f64) -> Spot {
    first_best(knowledge.unknown(), |spot| 1.0 - risk(knowledge, spot, density))
}

/// As [`safest`], with a bonus for the estimated chance that every unknown neighbour is safe too.
pub(crate) fn lookahead(knowledge: &Knowledge, density: f64) -> Spot {
    const OPENING_BONUS: f64 = 0.2;
    let mut safeties = vec![0.0; knowledge.lattice.spots()];
    knowledge.unknown().for_each(|spot| safeties[spot] = 1.0 - risk(knowledge, spot, density));
    first_best(knowledge.unknown(), |spot| {
        let around = knowledge.unknown_neighbours(spot).map(|neighbour| safeties[neighbour]);
        safeties[spot] * (1.0 + OPENING_BONUS * around.reduce(|a, b| a * b).unwrap_or(0.0))
    })
}

//! 50/50s that no clue can ever settle.
//!
//! Suppose that moving the mines of some cells onto as many others changes the number of no cell
//! outside them, except of cells that are mines themselves. Then the two layouts look the same
//! until one of those cells is clicked, and half of them are lost whatever the player does. To
//! die there now costs less than it seems.

use super::{Outlook, TIE};
use crate::count::{Counter, Weight};
use crate::knowledge::Fact;
use crate::lattice::Spot;

/// Witnesses that are less likely than this to be all mines are not worth a count.
const NEGLIGIBLE: f64 = 0.015;

/// What the possible 50/50s of a position mean for its guesses.
pub(super) struct CoinFlips {
    /// A cell that is part of a 50/50 whenever it is a mine. It is right to click it at once.
    pub unavoidable: Option<Spot>,
    /// For each spot, the share of the layouts that are lost anyway to 50/50s which it takes part
    /// in or could prevent.
    pub excused: Vec<f64>,
}

/// Two sets of cells, of which one would hold mines and the other none.
type Swap = [Vec<Spot>; 2];

impl CoinFlips {
    pub fn find(outlook: &Outlook, counter: &mut Counter) -> Self {
        let mut flips = Self { unavoidable: None, excused: vec![0.0; outlook.risks.len()] };
        for swap in blocks(outlook).into_iter().chain(chains(outlook)) {
            let Some(witnesses) = witnesses(outlook, &swap) else { continue };
            if witnesses.iter().map(|&spot| outlook.risks[spot]).product::<f64>() < NEGLIGIBLE {
                continue;
            }
            let chance = chance(outlook, &swap, &witnesses, counter);
            let cells = || swap.iter().flatten().copied();
            flips.unavoidable = cells().find(|&spot| chance >= outlook.risks[spot] * (1.0 - TIE));
            if flips.unavoidable.is_some() {
                break;
            }
            cells().chain(witnesses).for_each(|spot| flips.excused[spot] += chance);
        }
        flips
    }
}

/// Two cells side by side, and the diagonals of four in a square.
fn blocks(outlook: &Outlook) -> Vec<Swap> {
    let down = outlook.frontier.lattice.stride;
    let mut swaps = Vec::new();
    let mut consider = |first: &[Spot], second: &[Spot]| {
        let cells = || first.iter().chain(second);
        if cells().any(|&spot| outlook.constrained[spot])
            && cells().all(|&spot| outlook.knowledge.fact(spot) == Fact::Unknown)
        {
            swaps.push([first.to_vec(), second.to_vec()]);
        }
    };
    for &spot in &outlook.unknown {
        consider(&[spot], &[spot + 1]);
        consider(&[spot], &[spot + down]);
        consider(&[spot, spot + down + 1], &[spot + 1, spot + down]);
    }
    swaps
}

/// Other runs of cells, in which clues make mines and safe cells alternate.
fn chains(outlook: &Outlook) -> Vec<Swap> {
    let lattice = &outlook.frontier.lattice;
    let halves = outlook.frontier.clues.iter().filter(|clue| clue.around.count_ones() == 2);
    let mut links: Vec<Vec<Spot>> =
        halves.map(|clue| lattice.select(clue.spot, clue.around).collect()).collect();
    let mut swaps = Vec::new();
    while let Some(first) = links.pop() {
        let mut swap = [vec![first[0]], vec![first[1]]];
        let side_of = |swap: &Swap, spot| swap.iter().position(|side| side.contains(&spot));
        while let Some(next) =
            links.iter().position(|link| link.iter().any(|&spot| side_of(&swap, spot).is_some()))
        {
            let link = links.swap_remove(next);
            match (side_of(&swap, link[0]), side_of(&swap, link[1])) {
                (Some(side), None) => swap[1 - side].push(link[1]),
                (None, Some(side)) => swap[1 - side].push(link[0]),
                _ => {}
            }
        }
        if swap[0].len() == swap[1].len() && !is_block(&swap, lattice.stride) {
            swaps.push(swap);
        }
    }
    swaps
}

/// Whether every cell of one side shares an edge with every cell of the other.
fn is_block([first, second]: &Swap, stride: usize) -> bool {
    first.iter().all(|&a| second.iter().all(|&b| [1, stride].contains(&a.abs_diff(b))))
}

/// The unknown cells that could tell the two sides apart, unless a clue already does.
fn witnesses(outlook: &Outlook, swap: &Swap) -> Option<Vec<Spot>> {
    let knowledge = outlook.knowledge;
    let lattice = &knowledge.lattice;
    let touched =
        |spot, side: &[Spot]| side.iter().filter(|&&cell| lattice.touch(spot, cell)).count();
    let mut found = Vec::new();
    for (spot, _) in swap.iter().flatten().flat_map(|&cell| lattice.neighbours(cell)) {
        let fact = knowledge.fact(spot);
        if matches!(fact, Fact::Mine | Fact::Border)
            || touched(spot, &swap[0]) == touched(spot, &swap[1])
            || swap.iter().chain([&found]).any(|cells| cells.contains(&spot))
        {
            continue;
        }
        if fact != Fact::Unknown {
            return None;
        }
        found.push(spot);
    }
    Some(found)
}

/// The chance of mines on the first side and on every witness, and of none on the second side.
fn chance(outlook: &Outlook, swap: &Swap, witnesses: &[Spot], counter: &mut Counter) -> f64 {
    let mut frontier = outlook.frontier.clone();
    swap[0].iter().chain(witnesses).for_each(|&spot| frontier.assume(spot, true));
    swap[1].iter().for_each(|&spot| frontier.assume(spot, false));
    counter.census(&frontier).map_or(0.0, |census| census.layouts.share_of(outlook.layouts))
}

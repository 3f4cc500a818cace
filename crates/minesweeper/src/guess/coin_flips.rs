//! 50/50s that no clue can ever settle.
//!
//! Suppose that moving the mines of some cells onto as many others changes the number of no cell
//! outside them, except of cells that are mines themselves. Then the two layouts look the same
//! until one of those cells is clicked, and half of them are lost whatever the player does. To
//! die there now costs less than it seems.

use super::{Outlook, STAGE_WORK, TIE};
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
type Swap<'a> = [&'a [Spot]; 2];

impl CoinFlips {
    pub fn find(outlook: &Outlook, counter: &mut Counter) -> Self {
        let mut flips = Self { unavoidable: None, excused: vec![0.0; outlook.risks.len()] };
        let (down, constrained) = (outlook.frontier.lattice.stride, &outlook.constrained);
        let limit = counter.work() + STAGE_WORK;
        let mut consider = |swap: Swap| {
            if flips.unavoidable.is_none() && counter.work() < limit {
                flips.consider(outlook, swap, counter);
            }
        };
        // Two cells side by side, and the diagonals of four in a square.
        for &spot in &outlook.unknown {
            let (right, below, across) = (spot + 1, spot + down, spot + down + 1);
            if [spot, right, below, across].iter().any(|&spot| constrained[spot]) {
                consider([&[spot], &[right]]);
                consider([&[spot], &[below]]);
                consider([&[spot, across], &[right, below]]);
            }
        }
        for [first, second] in chains(outlook) {
            consider([&first, &second]);
        }
        flips
    }

    fn consider(&mut self, outlook: &Outlook, swap: Swap, counter: &mut Counter) {
        let cells = || swap[0].iter().chain(swap[1]).copied();
        if cells().any(|spot| outlook.knowledge.fact(spot) != Fact::Unknown) {
            return;
        }
        if let Some(witnesses) = witnesses(outlook, swap) {
            let chance = chance(outlook, swap, &witnesses, counter);
            self.unavoidable = cells().find(|&spot| chance >= outlook.risks[spot] * (1.0 - TIE));
            cells().chain(witnesses).for_each(|spot| self.excused[spot] += chance);
        }
    }
}

/// Other runs of cells, in which clues make mines and safe cells alternate.
fn chains(outlook: &Outlook) -> Vec<[Vec<Spot>; 2]> {
    let lattice = &outlook.frontier.lattice;
    let halves = outlook.frontier.clues.iter().filter(|clue| clue.around.count_ones() == 2);
    let mut links: Vec<Vec<Spot>> =
        halves.map(|clue| lattice.select(clue.spot, clue.around).collect()).collect();
    let mut swaps = Vec::new();
    while let Some(first) = links.pop() {
        let mut swap = [vec![first[0]], vec![first[1]]];
        let side_of = |swap: &[Vec<Spot>], spot| swap.iter().position(|side| side.contains(&spot));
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
        if swap[0].len() == swap[1].len() && !is_block([&swap[0], &swap[1]], lattice.stride) {
            swaps.push(swap);
        }
    }
    swaps
}

/// Whether every cell of one side shares an edge with every cell of the other.
fn is_block([first, second]: Swap, stride: usize) -> bool {
    first.iter().all(|&a| second.iter().all(|&b| [1, stride].contains(&a.abs_diff(b))))
}

/// The unknown cells that could tell the two sides apart, unless a clue already does or they are
/// unlikely to be all mines.
fn witnesses(outlook: &Outlook, swap: Swap) -> Option<Vec<Spot>> {
    let lattice = &outlook.frontier.lattice;
    let touched =
        |spot, side: &[Spot]| side.iter().filter(|&&cell| lattice.touch(spot, cell)).count();
    let (mut found, mut all_mines) = (Vec::new(), 1.0);
    for &cell in swap[0].iter().chain(swap[1]) {
        for (spot, _) in lattice.neighbours(cell) {
            let fact = outlook.knowledge.fact(spot);
            if matches!(fact, Fact::Mine | Fact::Border)
                || touched(spot, swap[0]) == touched(spot, swap[1])
                || [swap[0], swap[1], &found].iter().any(|cells| cells.contains(&spot))
            {
                continue;
            }
            all_mines *= outlook.risks[spot];
            if fact != Fact::Unknown || all_mines < NEGLIGIBLE {
                return None;
            }
            found.push(spot);
        }
    }
    Some(found)
}

/// The chance of mines on the first side and on every witness, and of none on the second side.
fn chance(outlook: &Outlook, swap: Swap, witnesses: &[Spot], counter: &mut Counter) -> f64 {
    let mut frontier = outlook.frontier.clone();
    swap[0].iter().chain(witnesses).for_each(|&spot| frontier.assume(spot, true));
    swap[1].iter().for_each(|&spot| frontier.assume(spot, false));
    counter.census(&frontier).map_or(0.0, |census| census.layouts.share_of(outlook.layouts))
}

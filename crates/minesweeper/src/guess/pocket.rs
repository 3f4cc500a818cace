//! Areas with so few layouts that they can be listed, and played perfectly.

use super::endgame::{self, Cells, MAX_CELLS};
use super::{Outlook, Reason};
use crate::knowledge::Fact;
use crate::lattice::{Spot, bits};

/// The most layouts for which best play is searched.
const MAX_LAYOUTS: usize = 1000;

/// Listing gives up after this many steps.
const MAX_STEPS: usize = 200_000;

/// Best play for the whole board, if few layouts remain.
pub(super) fn play_last(outlook: &Outlook) -> Option<(Spot, Reason)> {
    if outlook.unknown.len() > MAX_CELLS || outlook.layouts.to_f64() > MAX_LAYOUTS as f64 {
        return None;
    }
    let mut cells: Vec<_> = areas(outlook).flatten().collect();
    cells.extend(outlook.unknown.iter().filter(|&&spot| !outlook.constrained[spot]));
    let mines = u32::try_from(outlook.frontier.mines?).ok()?;
    let layouts = list(outlook, &cells, Some(mines))?;
    let (spot, wins) = play(outlook, &cells, &layouts)?;
    Some((spot, Reason::Endgame { wins, layouts: layouts.len() }))
}

/// Best play for an area that touches no other unknown cell and holds a known number of mines. It
/// is a game of its own, which must be won sooner or later.
pub(super) fn play_closed(outlook: &Outlook) -> Option<(Spot, Reason)> {
    let is_closed = |cells: &Vec<Spot>| {
        let mut around = cells.iter().flat_map(|&spot| outlook.knowledge.unknown_neighbours(spot));
        around.all(|spot| outlook.constrained[spot])
    };
    let small = |cells: &Vec<Spot>| cells.len() <= MAX_CELLS && cells.len() < outlook.unknown.len();
    areas(outlook).filter(small).filter(is_closed).find_map(|cells| {
        let layouts = list(outlook, &cells, None)?;
        if layouts.iter().any(|mines| mines.count_ones() != layouts[0].count_ones()) {
            return None;
        }
        let (spot, wins) = play(outlook, &cells, &layouts)?;
        Some((spot, Reason::Pocket { wins, layouts: layouts.len() }))
    })
}

/// The cells that touch a clue, split into areas that neither touch nor share a clue. Cells that
/// share one come close together in the order, so that listing meets dead ends early.
fn areas(outlook: &Outlook) -> impl Iterator<Item = Vec<Spot>> {
    let knowledge = outlook.knowledge;
    let mut waiting = outlook.constrained.clone();
    outlook.unknown.iter().filter_map(move |&first| {
        let mut area = std::mem::take(&mut waiting[first]).then(|| vec![first])?;
        let mut next = 0;
        while let Some(&spot) = area.get(next) {
            next += 1;
            let around = knowledge.lattice.neighbours(spot).into_iter().map(|(spot, _)| spot);
            for centre in around.filter(|&spot| knowledge.fact(spot) == Fact::Open).chain([spot]) {
                let linked = knowledge.unknown_neighbours(centre);
                area.extend(linked.filter(|&other| std::mem::take(&mut waiting[other])));
            }
        }
        Some(area)
    })
}

/// Those of `cells` that touch `spot`.
fn around(outlook: &Outlook, cells: &[Spot], spot: Spot) -> Cells {
    let place = |neighbour| cells.iter().position(|&cell| cell == neighbour);
    outlook.knowledge.unknown_neighbours(spot).filter_map(place).map(|place| 1 << place).sum()
}

fn play(outlook: &Outlook, cells: &[Spot], layouts: &[Cells]) -> Option<(Spot, usize)> {
    let neighbours: Vec<_> = cells.iter().map(|&spot| around(outlook, cells, spot)).collect();
    endgame::solve(layouts, &neighbours).map(|(cell, wins)| (cells[cell], wins))
}

/// The layouts of `cells` that meet their clues and have `mines` in all, unless they are too many.
fn list(outlook: &Outlook, cells: &[Spot], mines: Option<u32>) -> Option<Vec<Cells>> {
    let clues = outlook.frontier.clues.iter();
    let clues = clues.map(|clue| (around(outlook, cells, clue.spot), clue.need as u32));
    let total = mines.map(|mines| (Cells::MAX >> (MAX_CELLS - cells.len()), mines));
    let mut sums_on = vec![Vec::new(); cells.len()];
    for (scope, need) in clues.chain(total) {
        bits(scope).for_each(|cell| sums_on[cell].push((scope, need)));
    }
    let (mut layouts, mut partial) = (Vec::new(), vec![(0, 0)]);
    for _ in 0..MAX_STEPS {
        let Some((cell, placed)): Option<(usize, Cells)> = partial.pop() else {
            return Some(layouts);
        };
        let Some(sums) = sums_on.get(cell) else {
            if layouts.len() == MAX_LAYOUTS {
                break;
            }
            layouts.push(placed);
            continue;
        };
        let (mut may_be_safe, mut may_be_mine) = (true, true);
        for &(scope, need) in sums {
            let found = (scope & placed).count_ones();
            may_be_mine &= found < need;
            may_be_safe &= found + (scope >> cell).count_ones() > need;
        }
        partial.extend(may_be_safe.then_some((cell + 1, placed)));
        partial.extend(may_be_mine.then_some((cell + 1, placed | 1 << cell)));
    }
    None
}

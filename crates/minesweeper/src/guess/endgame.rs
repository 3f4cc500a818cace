//! Best play over a short list of layouts, by search of the whole game tree.

use std::cmp::Reverse;
use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::lattice::bits;

/// A set of the cells in play, one bit each.
pub(super) type Cells = u64;

/// The most cells in play.
pub(super) const MAX_CELLS: usize = Cells::BITS as usize;

/// The search gives up after it has looked at this many layouts.
const BUDGET: usize = 300_000;

/// A layout, and what the player would see of it.
struct World {
    mines: Cells,
    /// The four binary digits of the number that each safe cell shows.
    digits: [Cells; 4],
    /// The sum of these names a set of layouts. A collision could only cost a worse guess.
    key: u64,
}

impl World {
    fn shows(&self, cell: usize) -> usize {
        self.digits.iter().rev().fold(0, |number, digit| 2 * number + (digit >> cell & 1) as usize)
    }
}

/// What is known of the number of layouts that best play wins.
#[derive(Clone, Copy)]
enum Known {
    Exactly(usize),
    AtMost(usize),
}

struct Search {
    worlds: Vec<World>,
    /// Sets of layouts, as ranges of this stack of their numbers.
    stack: Vec<u32>,
    known: FxHashMap<u64, Known>,
    budget: usize,
}

/// The best cell to click and the number of `layouts` that it wins, unless the search is too long.
/// `neighbours` has the cells around each cell. No cell is safe in every layout.
pub(super) fn solve(layouts: &[Cells], neighbours: &[Cells]) -> Option<(usize, usize)> {
    let mut keys = ChaCha8Rng::seed_from_u64(0);
    let world = |&mines: &Cells| {
        let mut digits = [0; 4];
        // Adds one to the numbers of all the neighbours of a mine at once.
        for mut carry in bits(mines).map(|mine| neighbours[mine] & !mines) {
            digits.iter_mut().for_each(|digit| (*digit, carry) = (*digit ^ carry, *digit & carry));
        }
        World { mines, digits, key: keys.random() }
    };
    let mut search = Search {
        worlds: layouts.iter().map(world).collect(),
        stack: (0..layouts.len() as u32).collect(),
        known: FxHashMap::default(),
        budget: BUDGET,
    };
    let all = 0..layouts.len();
    match search.informative(all.clone()).0 {
        0 => {
            let mines_on =
                |cell: &usize| layouts.iter().filter(|&mines| mines >> cell & 1 == 1).count();
            Some(((0..neighbours.len()).min_by_key(mines_on)?, 1))
        }
        cells => search.best_guess(all, cells, 0),
    }
}

impl Search {
    fn worlds(&self, set: Range<usize>) -> impl Iterator<Item = &World> {
        self.stack[set].iter().map(|&world| &self.worlds[world as usize])
    }

    /// The cells that can show two different numbers, and the cells that can be a mine. A cell
    /// that is not informative can be left to the end at no loss.
    fn informative(&self, set: Range<usize>) -> (Cells, Cells) {
        let (mut ones, mut zeros, mut risky) = ([0; 4], [0; 4], 0);
        for world in self.worlds(set) {
            risky |= world.mines;
            for place in 0..4 {
                ones[place] |= world.digits[place];
                zeros[place] |= !(world.digits[place] | world.mines);
            }
        }
        ((0..4).fold(0, |cells, place| cells | ones[place] & zeros[place]), risky)
    }

    /// The layouts of `set` that best play wins, if that is above `floor`; otherwise some bound on
    /// it that is at most `floor`.
    fn wins(&mut self, set: Range<usize>, floor: usize) -> Option<usize> {
        if set.len() <= floor.max(1) {
            return Some(set.len());
        }
        self.budget = self.budget.checked_sub(set.len())?;
        let (informative, risky) = self.informative(set.clone());
        if informative == 0 {
            return Some(1);
        }
        if let Some(cell) = bits(informative & !risky).next() {
            return self.click(set, cell, floor);
        }
        let key = self.worlds(set.clone()).fold(0, |key, world| world.key ^ key);
        match self.known.get(&key) {
            Some(&Known::Exactly(wins)) => return Some(wins),
            Some(&Known::AtMost(bound)) if bound <= floor => return Some(bound),
            _ => {}
        }
        let (_, wins) = self.best_guess(set, informative, floor)?;
        self.known
            .insert(key, if wins > floor { Known::Exactly(wins) } else { Known::AtMost(wins) });
        Some(wins)
    }

    /// The best of `cells` and its wins, or `floor` if none wins more.
    fn best_guess(
        &mut self,
        set: Range<usize>,
        cells: Cells,
        floor: usize,
    ) -> Option<(usize, usize)> {
        let mut deaths = [0; MAX_CELLS];
        // A cell that is a mine whenever another is can be no better a guess than that other.
        let mut no_better = [Cells::MAX; MAX_CELLS];
        for world in self.worlds(set.clone()) {
            for cell in bits(world.mines & cells) {
                deaths[cell] += 1;
                no_better[cell] &= world.mines;
            }
        }
        let (mut best, mut untried) = ((0, floor), cells);
        while let Some(cell) = bits(untried).min_by_key(|&cell| deaths[cell]) {
            if set.len() - deaths[cell] <= best.1 {
                break;
            }
            untried &= !no_better[cell];
            let wins = self.click(set.clone(), cell, best.1)?;
            if wins > best.1 {
                best = (cell, wins);
            }
        }
        Some(best)
    }

    /// As `wins`, when the next click is on `cell`.
    fn click(&mut self, set: Range<usize>, cell: usize, floor: usize) -> Option<usize> {
        let shown = |world: &World| (world.mines >> cell & 1 == 0).then(|| world.shows(cell));
        let mut sizes = [0; 9];
        self.worlds(set.clone()).filter_map(shown).for_each(|number| sizes[number] += 1);
        let base = self.stack.len();
        let mut top = base;
        let mut parts = sizes.map(|size| {
            top += size;
            top - size..top - size
        });
        self.stack.resize(top, 0);
        for at in set {
            let world = self.stack[at];
            if let Some(number) = shown(&self.worlds[world as usize]) {
                self.stack[parts[number].end] = world;
                parts[number].end += 1;
            }
        }
        parts.sort_unstable_by_key(|part| Reverse(part.len()));
        // Each part starts as won in full, and gives back what its search loses.
        let mut bound = top - base;
        for part in parts.into_iter().take_while(|part| part.len() > 1) {
            if bound <= floor {
                break;
            }
            bound -= part.len();
            bound += self.wins(part, floor.saturating_sub(bound))?;
        }
        self.stack.truncate(base);
        Some(bound)
    }
}

//! Exact counts of the layouts that fit a position.
//!
//! Cells that touch the same clues form a *group*, and groups linked by clues form a *component*.
//! A component is counted by dynamic programming along an order of its groups; the state is what
//! each half-counted clue still needs. The components and the *free* cells, which touch no clue,
//! meet only in the total number of mines. One pass back then gives the risk of every group.

mod groups;
mod plan;
mod tally;
mod weight;

use groups::Groups;
use plan::Plan;
pub(crate) use tally::Census;
use tally::Tally;
use weight::NARROW_CELLS;
pub(crate) use weight::{Weight, Wide};

use crate::lattice::{Around, Lattice, Spot};

/// A clue, with the decided cells taken out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clue {
    pub spot: Spot,
    /// Its unknown neighbours.
    pub around: Around,
    /// The mines among them.
    pub need: i8,
}

/// What a layout of the unknown cells must satisfy.
#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    pub lattice: Lattice,
    pub clues: Vec<Clue>,
    /// The number of unknown cells, free ones included.
    pub unknown: usize,
    /// The mines among them. Without it the risks tell only which cells are forced.
    pub mines: Option<isize>,
}

impl Frontier {
    /// Takes an unknown cell out, as a mine or as safe.
    pub fn assume(&mut self, spot: Spot, mine: bool) {
        self.unknown -= 1;
        self.mines = self.mines.map(|mines| mines - isize::from(mine));
        for clue in &mut self.clues {
            if self.lattice.touch(clue.spot, spot) {
                let bit = self.lattice.bit(clue.spot, spot);
                clue.around &= !bit;
                clue.need -= i8::from(mine && bit != 0);
            }
        }
    }
}

/// The count would take more time or memory than its budget.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tangled;

/// Counts one frontier after another in the same memory.
#[derive(Default)]
pub(crate) struct Counter {
    groups: Groups,
    plan: Plan,
    narrow: Tally<f64>,
    wide: Tally<Wide>,
    /// The risk of each group, after `weigh`.
    risks: Vec<f64>,
}

impl Counter {
    /// Counts the layouts of `frontier`, and finds the risks if there is one.
    pub fn survey(&mut self, frontier: &Frontier) -> Result<Census, Tangled> {
        let census = self.census(frontier)?;
        if census.is_possible() {
            self.weigh(frontier);
        }
        Ok(census)
    }

    /// Counts the layouts of `frontier`, and no more.
    pub fn census(&mut self, frontier: &Frontier) -> Result<Census, Tangled> {
        self.prepare(frontier)?;
        self.count(frontier)
    }

    /// Does the work that depends on where the clues are, and not on their numbers.
    pub fn prepare(&mut self, frontier: &Frontier) -> Result<(), Tangled> {
        self.groups.build(frontier);
        self.narrow.forget();
        self.wide.forget();
        self.plan.build(&self.groups)
    }

    /// Counts the layouts of the prepared frontier. Between calls, its last clue may change its
    /// need: only the component of that clue is counted again.
    pub fn count(&mut self, frontier: &Frontier) -> Result<Census, Tangled> {
        let free = self.free_cells(frontier);
        if frontier.unknown <= NARROW_CELLS {
            self.narrow.count(&self.plan, frontier, free)
        } else {
            self.wide.count(&self.plan, frontier, free)
        }
    }

    /// Finds the risks, once after a count that found a layout.
    pub fn weigh(&mut self, frontier: &Frontier) {
        self.risks.resize(self.groups.groups.len(), 0.0);
        if frontier.unknown <= NARROW_CELLS {
            self.narrow.weigh(&self.plan, &mut self.risks);
        } else {
            self.wide.weigh(&self.plan, &mut self.risks);
        }
    }

    /// A measure of the work done so far that is the same on every machine.
    pub fn work(&self) -> u64 {
        self.narrow.work + self.wide.work
    }

    /// The number of unknown cells that touch no clue.
    pub fn free_cells(&self, frontier: &Frontier) -> usize {
        frontier.unknown - self.groups.cells.len()
    }

    /// The cells that touch a clue, each with its chance of being a mine. A chance is exactly 0 or
    /// 1 only if the cell is forced.
    pub fn risks(&self) -> impl Iterator<Item = (Spot, f64)> {
        self.groups.cells.iter().map(|&spot| (spot, self.risks[self.groups.group_of(spot)]))
    }

    /// The chance that a cell is a mine, if it touches a clue.
    pub fn risk(&self, spot: Spot) -> Option<f64> {
        let group = self.groups.group_of(spot);
        (group != groups::FREE).then(|| self.risks[group])
    }
}

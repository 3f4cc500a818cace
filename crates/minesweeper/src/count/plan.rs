//! The order in which groups are counted.
//!
//! A clue is *open* from its first group to its last. The number of states grows exponentially
//! with the number of open clues, so the order keeps that small.

use std::ops::Range;

use super::Tangled;
use super::groups::Groups;

/// What the open clues still need, each in its slot. A slot that is not in use holds zero.
pub(super) type State = u128;

/// The bits of a slot.
pub(super) const SLOT_BITS: u32 = 4;

/// The part that a clue has in a step.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub clue: u32,
    /// Whether the clue opens here.
    pub opens: bool,
    /// The lowest bit of its slot.
    pub shift: u8,
    /// Its cells in later steps.
    pub room: u8,
}

/// The choice of how many mines one group holds.
pub(super) struct Step {
    pub group: usize,
    pub size: u8,
    pub links: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// Whether the clue's component has been found.
    reached: bool,
    groups_left: u8,
    room: u8,
    slot: Option<u8>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    pub links: Vec<Link>,
    /// The steps of each component. The first component is that of the last clue, if it has one.
    pub components: Vec<Range<usize>>,
    /// The clues that touch no unknown cell.
    pub lone_clues: Vec<usize>,
    progress: Vec<Progress>,
    /// Whether each group has been a candidate in this sweep.
    offered: Vec<bool>,
    members: Vec<usize>,
    candidates: Vec<usize>,
}

/// How one sweep over a component begins and breaks ties.
#[derive(Clone, Copy)]
struct Sweep {
    first_clue: usize,
    /// Following the newest candidate suits a frontier that branches; the oldest, a mesh.
    depth_first: bool,
}

impl Plan {
    pub fn build(&mut self, groups: &Groups) -> Result<(), Tangled> {
        self.steps.clear();
        self.links.clear();
        self.components.clear();
        self.lone_clues.clear();
        self.progress.clear();
        self.progress.resize(groups.of_clue.len(), Progress::default());
        self.offered.resize(groups.groups.len(), false);
        for clue in (0..groups.of_clue.len()).rev() {
            if groups.of_clue[clue].len() == 0 {
                self.lone_clues.push(clue);
            } else if !self.progress[clue].reached {
                self.find_members(groups, clue);
                let start = self.steps.len();
                self.order_members(groups)?;
                self.components.push(start..self.steps.len());
            }
        }
        Ok(())
    }

    /// Lists the clues of a component by their distance from `first`.
    fn find_members(&mut self, groups: &Groups, first: usize) {
        self.members.clear();
        self.members.push(first);
        self.progress[first].reached = true;
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            next += 1;
            for group in groups.of_clue[member].iter() {
                for clue in groups.groups[group].clues.iter() {
                    if !std::mem::replace(&mut self.progress[clue].reached, true) {
                        self.members.push(clue);
                    }
                }
            }
        }
    }

    /// Sweeps from a far end of the component. If that looks costly, tries other sweeps too.
    fn order_members(&mut self, groups: &Groups) -> Result<(), Tangled> {
        const CHEAP_PER_CLUE: f64 = 2000.0;
        const STARTS: usize = 24;
        let (steps, links, clues) = (self.steps.len(), self.links.len(), self.members.len());
        let attempt = |plan: &mut Self, sweep| {
            plan.steps.truncate(steps);
            plan.links.truncate(links);
            plan.sweep(groups, sweep)
        };
        let mut best = Sweep { first_clue: self.members[clues - 1], depth_first: false };
        let mut least = attempt(self, best);
        if least > CHEAP_PER_CLUE * clues as f64 {
            for member in (0..clues).rev().step_by(clues.div_ceil(STARTS)) {
                for depth_first in [false, true] {
                    let sweep = Sweep { first_clue: self.members[member], depth_first };
                    let cost = attempt(self, sweep);
                    if cost < least {
                        (best, least) = (sweep, cost);
                    }
                }
            }
            attempt(self, best);
        }
        if least.is_finite() { Ok(()) } else { Err(Tangled) }
    }

    /// Appends the steps of the component, each time choosing the group that does most to close
    /// clues. Returns an estimate of the number of states, infinite if the slots run out.
    fn sweep(&mut self, groups: &Groups, sweep: Sweep) -> f64 {
        for &clue in &self.members {
            let mut room = 0;
            for group in groups.of_clue[clue].iter() {
                self.offered[group] = false;
                room += groups.groups[group].size;
            }
            let groups_left = groups.of_clue[clue].len();
            self.progress[clue] = Progress { reached: true, groups_left, room, slot: None };
        }
        self.candidates.clear();
        self.offer(groups, sweep.first_clue);
        let (mut slots_in_use, mut cost) = (0_u32, 0);
        while let Some(group) = self.take_candidate(groups, sweep.depth_first) {
            let (size, first_link) = (groups.groups[group].size, self.links.len());
            let mut closed = 0;
            for clue in groups.groups[group].clues.iter() {
                let opens = self.progress[clue].slot.is_none();
                if opens {
                    self.offer(groups, clue);
                }
                let progress = &mut self.progress[clue];
                let slot =
                    u32::from(*progress.slot.get_or_insert(slots_in_use.trailing_ones() as u8));
                if slot == State::BITS / SLOT_BITS {
                    return f64::INFINITY;
                }
                slots_in_use |= 1 << slot;
                progress.room -= size;
                progress.groups_left -= 1;
                closed |= u32::from(progress.room == 0) << slot;
                let shift = (slot * SLOT_BITS) as u8;
                self.links.push(Link { clue: clue as u32, opens, shift, room: progress.room });
            }
            slots_in_use &= !closed;
            cost += 1_u64 << slots_in_use.count_ones();
            self.steps.push(Step { group, size, links: first_link..self.links.len() });
        }
        cost as f64
    }

    fn offer(&mut self, groups: &Groups, clue: usize) {
        for group in groups.of_clue[clue].iter() {
            if !std::mem::replace(&mut self.offered[group], true) {
                self.candidates.push(group);
            }
        }
    }

    fn take_candidate(&mut self, groups: &Groups, depth_first: bool) -> Option<usize> {
        // Opening a clue costs as much as closing one earns; nearly closing one earns a part.
        const GAIN: [i32; 9] = [0, 24, 12, 8, 6, 5, 4, 3, 3];
        let gain = |clue: usize| {
            let progress = self.progress[clue];
            GAIN[usize::from(progress.groups_left)] - GAIN[1] * i32::from(progress.slot.is_none())
        };
        let mut best = (i32::MIN, None);
        for (index, &group) in self.candidates.iter().enumerate() {
            let total: i32 = groups.groups[group].clues.iter().map(gain).sum();
            if total + i32::from(depth_first) > best.0 {
                best = (total, Some(index));
            }
        }
        best.1.map(|index| self.candidates.remove(index))
    }
}

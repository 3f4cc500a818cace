//! Cells that touch the same clues are interchangeable, and are counted together.

use super::Frontier;
use crate::lattice::Spot;

/// The group of the cells that touch no clue. Its size is kept at zero.
pub(super) const FREE: usize = 0;

/// Up to eight numbers: the clues of a group, or the groups of a clue.
#[derive(Clone, Copy, Default)]
pub(super) struct Few {
    items: [u32; 8],
    len: u8,
}

impl Few {
    #[inline]
    fn push(&mut self, item: usize) {
        self.items[usize::from(self.len)] = item as u32;
        self.len += 1;
    }

    #[inline]
    pub fn len(&self) -> u8 {
        self.len
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.items[..usize::from(self.len)].iter().map(|&item| item as usize)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub clues: Few,
    /// The number of cells, which is zero if later clues took them all.
    pub size: u8,
    /// The group to which the latest clue that touched this one moved cells.
    heir: u32,
}

#[derive(Default)]
pub(super) struct Groups {
    pub groups: Vec<Group>,
    /// The groups that each clue touches.
    pub of_clue: Vec<Few>,
    /// The cells that touch a clue.
    pub cells: Vec<Spot>,
    of_spot: Vec<u32>,
}

impl Groups {
    /// Starts from one group and lets each clue split the groups that it touches.
    pub fn build(&mut self, frontier: &Frontier) {
        self.cells.drain(..).for_each(|spot| self.of_spot[spot] = FREE as u32);
        self.of_spot.resize(frontier.lattice.spots(), FREE as u32);
        self.groups.clear();
        self.groups.push(Group::default());
        for (index, clue) in frontier.clues.iter().enumerate() {
            let first_new = self.groups.len() as u32;
            for spot in frontier.lattice.select(clue.spot, clue.around) {
                let old = self.group_of(spot);
                if self.groups[old].heir < first_new {
                    self.groups[old].heir = self.groups.len() as u32;
                    self.groups.push(Group { clues: self.groups[old].clues, size: 0, heir: 0 });
                    let heir = self.groups[old].heir as usize;
                    self.groups[heir].clues.push(index);
                }
                if old == FREE {
                    self.cells.push(spot);
                } else {
                    self.groups[old].size -= 1;
                }
                let heir = self.groups[old].heir;
                self.groups[heir as usize].size += 1;
                self.of_spot[spot] = heir;
            }
        }
        self.of_clue.clear();
        self.of_clue.resize(frontier.clues.len(), Few::default());
        for (index, group) in self.groups.iter().enumerate().filter(|(_, group)| group.size > 0) {
            group.clues.iter().for_each(|clue| self.of_clue[clue].push(index));
        }
    }

    #[inline]
    pub fn group_of(&self, spot: Spot) -> usize {
        self.of_spot[spot] as usize
    }
}

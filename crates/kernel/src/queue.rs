//! Which instance runs next: the lowest priority first, and round robin within a priority.
//!
//! Pending instances are bits, so one event wakes up to 64 of them with no branch. An instance is
//! known here by its *place*, the number of its bit, and an event by its *signal*, a number too.

use relsieve_model::VarId;

use crate::RowsId;

/// A change that wakes the instances that watch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The variable lost a value.
    Narrowed(VarId),
    /// The variable has one value left.
    Fixed(VarId),
    /// The table lost a row.
    RowsDeleted(RowsId),
}

impl Event {
    #[inline(always)]
    pub(crate) fn signal(self) -> usize {
        match self {
            Self::Narrowed(var) => 3 * var.index(),
            Self::Fixed(var) => 3 * var.index() + 1,
            Self::RowsDeleted(rows) => 3 * rows.0 as usize + 2,
        }
    }
}

/// An instance runs only once every instance of a lower priority is at its fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(u8);

impl Priority {
    /// A few word operations.
    pub const CHEAP: Self = Self(0);
    /// A pass over a table or a sum.
    pub const TABLE: Self = Self(1);
    /// A matching, or a walk over an expression.
    pub const GLOBAL: Self = Self(2);
    const COUNT: usize = 32;

    /// Work on this many constraints at once: after all of `gac`, and after smaller combinations.
    pub fn combination(members: usize) -> Self {
        Self((members.max(2) + 1).min(Self::COUNT - 1) as u8)
    }
}

/// 64 instances of one priority.
#[derive(Clone, Copy, Default)]
struct Block {
    pending: u64,
    /// The block after this one in its lane.
    next: u32,
    lane: u32,
}

/// The blocks of one priority that have a pending instance, as a linked list.
#[derive(Clone, Copy, Default)]
struct Lane {
    head: u32,
    tail: u32,
    /// The instances of the head that have had their turn in this round.
    passed: u64,
}

#[derive(Default)]
pub(crate) struct Queue {
    blocks: Vec<Block>,
    lanes: [Lane; Priority::COUNT],
    busy_lanes: u32,
    /// For each signal, where its watchers start.
    starts: Vec<u32>,
    watchers: Vec<(u32, u64)>,
}

impl Queue {
    /// A queue over blocks of these priorities. `watches` holds each (signal, instance), in the order
    /// of the instances.
    pub fn new(priorities: &[Priority], signals: usize, watches: &[(u32, u32)]) -> Self {
        let mut ends = vec![0; signals + 1];
        watches.iter().for_each(|&(signal, _)| ends[signal as usize + 1] += 1);
        (0..signals).for_each(|signal| ends[signal + 1] += ends[signal]);
        let mut instances = vec![0; watches.len()];
        for &(signal, instance) in watches {
            instances[ends[signal as usize]] = instance;
            ends[signal as usize] += 1;
        }
        let (mut starts, mut watchers, mut start) = (vec![0], Vec::new(), 0);
        for &end in &ends[..signals] {
            for block in instances[start..end].chunk_by(|a, b| a / 64 == b / 64) {
                let mask = block.iter().fold(0, |mask, instance| mask | 1 << (instance % 64));
                watchers.push((block[0] / 64, mask));
            }
            starts.push(watchers.len() as u32);
            start = end;
        }
        let block = |priority: &Priority| Block { lane: priority.0.into(), ..Block::default() };
        Self { blocks: priorities.iter().map(block).collect(), starts, watchers, ..Self::default() }
    }

    /// Schedules the watchers of a signal. `awake` has a word for each block.
    #[inline(always)]
    pub fn wake(&mut self, signal: usize, awake: &[u64]) {
        for watcher in self.starts[signal]..self.starts[signal + 1] {
            let (block, mask) = self.watchers[watcher as usize];
            self.schedule(block, mask & awake[block as usize]);
        }
    }

    #[inline(always)]
    pub fn schedule(&mut self, block: u32, instances: u64) {
        let entry = &mut self.blocks[block as usize];
        let was_idle = entry.pending == 0;
        entry.pending |= instances;
        if was_idle & (instances != 0) {
            let number = entry.lane as usize % Priority::COUNT;
            let lane = &mut self.lanes[number];
            if self.busy_lanes >> number & 1 == 0 {
                (lane.head, lane.passed) = (block, 0);
                self.busy_lanes |= 1 << number;
            } else {
                self.blocks[lane.tail as usize].next = block;
            }
            lane.tail = block;
        }
    }

    /// Schedules every instance of a higher priority.
    pub fn wake_above(&mut self, priority: Priority, awake: &[u64]) {
        let first = self.blocks.partition_point(|block| block.lane <= priority.0.into());
        (first..self.blocks.len()).for_each(|block| self.schedule(block as u32, awake[block]));
    }

    #[inline(always)]
    pub fn has_pending_up_to(&self, priority: Priority) -> bool {
        self.busy_lanes.trailing_zeros() <= priority.0.into()
    }

    /// The instance whose turn it is. It stays pending until `finish`, so it cannot wake itself.
    #[inline(always)]
    pub fn peek(&self) -> Option<usize> {
        let lane = self.lanes.get(self.busy_lanes.trailing_zeros() as usize)?;
        let waiting = self.blocks[lane.head as usize].pending & !lane.passed;
        Some(lane.head as usize * 64 + waiting.trailing_zeros() as usize)
    }

    /// Ends the turn of the instance that `peek` gave.
    #[inline(always)]
    pub fn finish(&mut self, instance: usize) {
        let bit = 1 << (instance % 64);
        let block = &mut self.blocks[instance / 64];
        block.pending &= !bit;
        let Block { pending, next, lane: number } = *block;
        let lane = &mut self.lanes[number as usize % Priority::COUNT];
        let passed = bit | (bit - 1);
        let round_goes_on = pending & !passed != 0;
        lane.passed = if round_goes_on { passed } else { 0 };
        if lane.head == lane.tail {
            self.busy_lanes &= !(u32::from(pending == 0) << number);
        } else if !round_goes_on {
            if pending != 0 {
                self.blocks[lane.tail as usize].next = lane.head;
                lane.tail = lane.head;
            }
            lane.head = next;
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        for number in crate::bits::Ones(std::mem::take(&mut self.busy_lanes).into()) {
            let Lane { mut head, tail, .. } = self.lanes[number];
            self.blocks[tail as usize].pending = 0;
            while head != tail {
                self.blocks[head as usize].pending = 0;
                head = self.blocks[head as usize].next;
            }
        }
    }
}

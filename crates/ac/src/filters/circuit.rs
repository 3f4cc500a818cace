//! The nodes that are not their own successor form one cycle. It relies on an allDifferent.
//!
//! A path may not close while a node that must be visited is outside it (Caseau and Laburthe,
//! 1997), and a node that cannot be reached from such a node is its own successor.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::value_sets::{Union, ValueSets};
use super::{Filter, Term, variables};

pub struct Circuit {
    /// Each numbers a node from 0.
    successors: Vec<Term>,
    sets: ValueSets,
    /// The place of node 0 in the sets.
    first: usize,
    /// Each node's successor, if that is fixed and is another node.
    next: Vec<Option<usize>>,
    has_predecessor: Vec<bool>,
    is_needed: Vec<bool>,
    reached: Vec<u64>,
    pending: Vec<usize>,
}

impl Circuit {
    pub fn new(successors: Vec<Term>) -> Self {
        let nodes = successors.len();
        let union = Union::of(&successors, &Vec::from_iter(0..nodes as i64));
        Self {
            sets: ValueSets::new(&union, &successors),
            first: union.place(0).unwrap_or(0),
            successors,
            next: vec![None; nodes],
            has_predecessor: vec![false; nodes],
            is_needed: vec![false; nodes],
            reached: vec![0; union.words()],
            pending: Vec::new(),
        }
    }

    #[inline(always)]
    fn keep_paths_open(&self, store: &mut Store) -> Result<(), Halt> {
        let needed = self.is_needed.iter().filter(|&&is_needed| is_needed).count();
        for start in (0..self.next.len()).filter(|&node| !self.has_predecessor[node]) {
            let (mut end, mut inside) = (start, usize::from(self.is_needed[start]));
            while let Some(next) = self.next[end] {
                (end, inside) = (next, inside + usize::from(self.is_needed[next]));
            }
            if end != start && inside < needed {
                self.successors[end].remove(store, start as i64)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn drop_unreachable(&mut self, root: usize, store: &mut Store) -> Result<(), Halt> {
        self.sets.read(store);
        self.reached.fill(0);
        self.pending.push(root);
        while let Some(node) = self.pending.pop() {
            for (at, (reached, set)) in self.reached.iter_mut().zip(self.sets.set(node)).enumerate()
            {
                self.pending
                    .extend(bits::Ones(set & !*reached).map(|bit| 64 * at + bit - self.first));
                *reached |= set;
            }
        }
        let is_lost = |node: &usize| !bits::contains(&self.reached, self.first + node);
        let mut lost = (0..self.next.len()).filter(is_lost);
        lost.try_for_each(|node| self.successors[node].assign(store, node as i64))
    }
}

impl Filter for Circuit {
    const PRIORITY: Priority = Priority::TABLE;

    fn vars(&self) -> Vec<VarId> {
        variables(&self.successors)
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let (last, mut open) = (self.successors.len() as i64 - 1, 0);
        store.meter.count(4 * self.next.len());
        self.has_predecessor.fill(false);
        for (node, successor) in self.successors.iter().enumerate() {
            successor.keep_between(store, 0, last)?;
            let value = successor.value(store);
            open += usize::from(value.is_none());
            self.is_needed[node] = !successor.contains(store, node as i64);
            self.next[node] = value.map(|next| next as usize).filter(|&next| next != node);
            if let Some(next) = self.next[node]
                && std::mem::replace(&mut self.has_predecessor[next], true)
            {
                return Err(Halt::Wipeout);
            }
        }
        match self.is_needed.iter().position(|&is_needed| is_needed) {
            Some(root) => {
                self.keep_paths_open(store).and_then(|()| self.drop_unreachable(root, store))?
            }
            None if open < 2 => return Err(Halt::Wipeout),
            None => {}
        }
        Ok(Progress::Stable)
    }
}

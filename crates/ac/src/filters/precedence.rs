//! Value precedence on a whole chain of values, after Walsh (2006). Exact.
//!
//! The *rank* of a value is its place in the chain, from 1, or 0 outside it. An item's rank is at
//! most one more than the greatest before it. A greater rank so far never does harm, so one
//! number each way sums up all prefixes and all suffixes.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;
use rustc_hash::FxHashMap;

use super::{Filter, Term, variables};

pub struct Precedence {
    items: Vec<Term>,
    /// For each item, the rank of each value index.
    ranks: Vec<Vec<u32>>,
    /// The rank that the whole list must reach.
    goal: u32,
    top: u32,
    /// For each item, the least rank that must have been reached after it.
    needs: Vec<u32>,
}

impl Precedence {
    pub fn new(items: Vec<Term>, values: &[i64], covered: bool) -> Self {
        let rank: FxHashMap<i64, u32> = values.iter().copied().zip(1..).collect();
        let of_item =
            |item: &Term| item.universe().map(|v| rank.get(&v).map_or(0, |&r| r)).collect();
        let (ranks, top) = (items.iter().map(of_item).collect(), values.len() as u32);
        Self { needs: vec![0; items.len()], items, ranks, goal: if covered { top } else { 0 }, top }
    }
}

impl Filter for Precedence {
    const PRIORITY: Priority = Priority::GLOBAL;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        variables(&self.items)
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let mut need = self.goal;
        for at in (0..self.items.len()).rev() {
            self.needs[at] = need;
            let ranks = bits::members(store.domain(self.items[at].var)).map(|v| self.ranks[at][v]);
            let before = |rank: u32| if rank >= need { rank.saturating_sub(1) } else { need };
            need = ranks.map(before).min().unwrap_or(0);
        }
        if need > 0 {
            return Err(Halt::Wipeout);
        }
        let (mut reach, mut is_settled) = (0, true);
        for ((item, ranks), &need) in self.items.iter().zip(&self.ranks).zip(&self.needs) {
            if is_settled && reach == self.top {
                return Ok(Progress::Entailed);
            }
            let before = reach;
            store.retain_each(item.var, |index| {
                let (rank, after) = (ranks[index], ranks[index].max(before));
                let fits = rank <= before + 1 && after >= need;
                reach = if fits { reach.max(after) } else { reach };
                fits
            })?;
            is_settled &= store.is_fixed(item.var);
        }
        Ok(Progress::Stable)
    }
}

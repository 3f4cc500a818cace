//! `result` is the greatest, or the least, of the items. Exact.
//!
//! The comments speak of the greatest. For the least, the terms are negated.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::value_sets::{Union, ValueSets, intersect};
use super::{Filter, Term, variables};

pub struct Extremum {
    /// The items, and then the result, times `sign`.
    terms: Vec<Term>,
    sign: i64,
    /// The same as they were given, since ranges that rise are quicker to copy.
    sets: ValueSets,
    union: Union,
    results: Vec<u64>,
    scratch: Vec<u64>,
}

impl Extremum {
    pub fn new(greatest: bool, mut terms: Vec<Term>, result: Term) -> Self {
        terms.push(result);
        let (union, sign) = (Union::of(&terms, &[]), if greatest { 1 } else { -1 });
        let (sets, scratch) = (ValueSets::new(&union, &terms), vec![0; union.words()]);
        let terms = terms.into_iter().map(|term| term.times(sign)).collect();
        Self { terms, sign, sets, union, results: scratch.clone(), scratch }
    }
}

impl Filter for Extremum {
    const PRIORITY: Priority = Priority::TABLE;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        variables(&self.terms)
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { terms, sign, sets, union, results, scratch } = self;
        let (result, items) = terms.split_last().expect("the result is there");
        let floor = items.iter().map(|item| item.min(store)).max().unwrap_or(i64::MAX);
        result.keep_between(store, floor, i64::MAX)?;
        if store.is_fixed(result.var) && result.min(store) == floor {
            items.iter().try_for_each(|item| item.keep_between(store, i64::MIN, floor))?;
            return Ok(Progress::Entailed);
        }
        sets.read(store);
        // The two items that can equal the greatest results, each after that result.
        let (mut best, mut second) = (None, None);
        results.fill(0);
        for item in 0..items.len() {
            scratch.copy_from_slice(sets.set(item));
            intersect(scratch, sets.set(items.len()));
            bits::unite(results, scratch);
            let top = if *sign > 0 { bits::last(scratch) } else { bits::first(scratch) };
            let entry = top.map(|place| (*sign * union.value(place), item));
            (best, second) = (best.max(entry), second.max(best.min(entry)));
        }
        let (ceiling, leader) = best.ok_or(Halt::Wipeout)?;
        sets.members[items.len()].keep(store, results)?;
        items.iter().try_for_each(|item| item.keep_between(store, i64::MIN, ceiling))?;
        // Above what another item can make the result, the leader must be the result itself.
        let covered = second.map_or(i64::MIN, |second| second.0);
        if covered < ceiling {
            let is_result =
                |value| union.place(*sign * value).is_some_and(|at| bits::contains(results, at));
            items[leader].retain(store, |value| value <= covered || is_result(value))?;
        }
        Ok(Progress::Stable)
    }
}

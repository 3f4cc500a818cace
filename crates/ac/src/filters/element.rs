//! A term that is one of a list.

use relsieve_kernel::{Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::literal::keep_values_of;
use super::value_sets::{Union, ValueSets};
use super::{Filter, Term, variables};

struct Item {
    term: Term,
    /// Whether its value indexes are those of the result, so that whole words compare.
    is_aligned: bool,
}

/// `items[index] = result`. Exact.
pub struct Element {
    index: Term,
    /// The item of each value index of `index`, if it is in range.
    items: Vec<Option<Item>>,
    result: Term,
    found: Vec<u64>,
    reachable: Vec<u64>,
}

impl Element {
    pub fn new(index: Term, items: &[Term], result: Term) -> Self {
        let item = |number: i64| {
            let term = items.get(usize::try_from(number).ok()?)?.clone();
            Some(Item { is_aligned: term.is_aligned_with(&result), term })
        };
        let items = index.universe().map(item).collect();
        let (found, reachable) = (vec![0; result.len().div_ceil(64)], Vec::new());
        Self { index, items, result, found, reachable }
    }
}

impl Filter for Element {
    const PRIORITY: Priority = Priority::TABLE;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        let items = self.items.iter().flatten().map(|item| &item.term);
        variables(items.chain([&self.result, &self.index]))
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { index, items, result, found, reachable } = self;
        let (wanted, only) = (store.domain(result.var), result.value(store));
        store.domain(index.var).clone_into(reachable);
        found.fill(0);
        for number in bits::members(store.domain(index.var)) {
            let fits = match (&items[number], only) {
                (None, _) => false,
                (Some(item), _) if item.is_aligned => {
                    bits::unite(found, store.domain(item.term.var));
                    bits::meet(store.domain(item.term.var), wanted)
                }
                (Some(item), Some(value)) => item.term.contains(store, value),
                (Some(item), None) => {
                    let places = item.term.values(store).filter_map(|value| result.index_of(value));
                    let places = places.filter(|&place| bits::contains(wanted, place));
                    places.map(|place| bits::insert(found, place)).count() > 0
                }
            };
            reachable[number / 64] ^= u64::from(!fits) << (number % 64);
        }
        store.meter.count(store.size(index.var) * (1 + found.len()));
        store.intersect(index.var, reachable)?;
        if only.is_none() {
            store.intersect(result.var, found)?;
        }
        if store.is_fixed(index.var)
            && let Some(item) = &items[store.min(index.var)]
        {
            match result.value(store) {
                Some(value) => return item.term.assign(store, value).map(|()| Progress::Entailed),
                None if item.is_aligned => {
                    found.copy_from_slice(store.domain(result.var));
                    store.intersect(item.term.var, found)?;
                }
                None => keep_values_of(store, result, &item.term, false)?,
            }
        }
        Ok(Progress::Stable)
    }
}

/// Once `count` is positive, some item equals `value`. It only prunes `value`, which the count's
/// own sum of equalities leaves alone until one of them is forced.
pub struct Membership {
    vars: Vec<VarId>,
    /// The items, and then the value.
    sets: ValueSets,
    count: Term,
    found: Vec<u64>,
}

impl Membership {
    pub fn new(mut items: Vec<Term>, value: Term, count: Term) -> Self {
        items.push(value);
        let sets = ValueSets::new(&Union::of(&items, &[]), &items);
        Self {
            vars: variables(items.iter().chain([&count])),
            found: vec![0; sets.words],
            sets,
            count,
        }
    }
}

impl Filter for Membership {
    const PRIORITY: Priority = Priority::TABLE;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        self.vars.clone()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let value = self.sets.len() - 1;
        if store.is_fixed(self.sets.members[value].var) {
            return Ok(Progress::Entailed);
        }
        if self.count.min(store) > 0 {
            self.sets.read(store);
            self.found.fill(0);
            (0..value).for_each(|item| bits::unite(&mut self.found, self.sets.set(item)));
            self.sets.members[value].keep(store, &self.found)?;
        }
        Ok(Progress::Stable)
    }
}

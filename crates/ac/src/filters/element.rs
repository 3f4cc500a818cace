//! A term that is one of a list.

use relsieve_kernel::{Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::value_sets::{Member, Union, ValueSets};
use super::{Filter, Term, variables};

/// `items[index] = result`. Exact.
pub struct Element {
    vars: Vec<VarId>,
    index: VarId,
    /// The item of each value index of `index`, if it is in range.
    items: Vec<Option<Member>>,
    result: Member,
    /// Sets of places: the result's values, one item's, and those of all items in reach.
    wanted: Vec<u64>,
    offered: Vec<u64>,
    found: Vec<u64>,
    reachable: Vec<u64>,
}

impl Element {
    pub fn new(index: Term, items: &[Term], result: Term) -> Self {
        let item = |number: i64| items.get(usize::try_from(number).ok()?);
        let terms = Vec::from_iter(index.universe().filter_map(item).chain([&result]).cloned());
        let union = Union::of(&terms, &[]);
        let (mut members, set) = (union.members(&terms).into_iter(), vec![0; union.words()]);
        Self {
            vars: variables(terms.iter().chain([&index])),
            index: index.var,
            items: index
                .universe()
                .map(|number| item(number).and_then(|_| members.next()))
                .collect(),
            result: members.next().expect("the result comes last"),
            wanted: set.clone(),
            offered: set.clone(),
            found: set,
            reachable: Vec::new(),
        }
    }
}

impl Filter for Element {
    const PRIORITY: Priority = Priority::TABLE;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        self.vars.clone()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { index, items, result, wanted, offered, found, reachable, .. } = self;
        result.read(store, wanted);
        store.domain(*index).clone_into(reachable);
        found.fill(0);
        for (at, word) in reachable.iter_mut().enumerate() {
            for bit in bits::Ones(*word) {
                let fits = match (&items[64 * at + bit], &mut found[..]) {
                    (None, _) => false,
                    (Some(item), [found]) => {
                        let offered = item.word(store);
                        *found |= offered;
                        offered & wanted[0] != 0
                    }
                    (Some(item), found) => {
                        item.read(store, offered);
                        bits::unite(found, offered);
                        bits::meet(offered, wanted)
                    }
                };
                *word ^= u64::from(!fits) << bit;
            }
        }
        store.meter.count(store.size(*index) * (1 + found.len()));
        store.intersect(*index, reachable)?;
        if !bits::within(wanted, found) {
            result.keep(store, found)?;
        }
        if store.is_fixed(*index)
            && let Some(item) = &items[store.min(*index)]
        {
            item.keep(store, wanted)?;
            if bits::count(wanted) == 1 {
                return Ok(Progress::Entailed);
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

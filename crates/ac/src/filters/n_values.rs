//! How many different values the items take. Arc consistency is NP-hard, so this bounds the count:
//! below by items whose ranges are disjoint, and above by those that can bring a new value.

use relsieve_kernel::{Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::value_sets::{Union, ValueSets, intersect};
use super::{Filter, Term, variables};

pub struct NValues {
    vars: Vec<VarId>,
    sets: ValueSets,
    count: Term,
    except: Vec<u64>,
    /// The values that add nothing to the count: the excepted ones, and those that are taken.
    free: Vec<u64>,
    /// The values that all the items that must bring a new one have in common.
    common: Vec<u64>,
    possible: Vec<u64>,
    /// The items that can bring a new value.
    bringers: Vec<usize>,
    /// The last and the first place of each item that has no exception.
    ranges: Vec<(usize, usize)>,
}

impl NValues {
    pub fn new(items: &[Term], except: &[i64], count: Term) -> Self {
        let union = Union::of(items, &[]);
        let (sets, except) = (ValueSets::new(&union, items), union.set(except));
        let [free, common, possible] = [(); 3].map(|()| except.clone());
        let vars = variables(items.iter().chain([&count]));
        Self {
            vars,
            sets,
            count,
            except,
            free,
            common,
            possible,
            bringers: Vec::new(),
            ranges: Vec::new(),
        }
    }
}

/// How many of the ranges, each given as its end and its start, can be disjoint.
fn most_disjoint(ranges: &mut [(usize, usize)]) -> i64 {
    ranges.sort_unstable();
    let mut free_from = 0;
    let fits = |&&(last, first): &&(usize, usize)| {
        (first >= free_from).then(|| free_from = last + 1).is_some()
    };
    ranges.iter().filter(fits).count() as i64
}

impl Filter for NValues {
    const PRIORITY: Priority = Priority::GLOBAL;

    fn vars(&self) -> Vec<VarId> {
        self.vars.clone()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { sets, count, except, free, common, possible, bringers, ranges, .. } = self;
        sets.read(store);
        free.copy_from_slice(except);
        for item in (0..sets.len()).filter(|&item| store.is_fixed(sets.members[item].var)) {
            bits::unite(free, sets.set(item));
        }
        common.fill(!0);
        possible.copy_from_slice(free);
        bringers.clear();
        bringers.extend((0..sets.len()).filter(|&item| !bits::within(sets.set(item), free)));
        let taken = (bits::count(free) - bits::count(except)) as i64;
        let mut needed = taken;
        for &item in &*bringers {
            bits::unite(possible, sets.set(item));
            if !bits::meet(sets.set(item), free) {
                intersect(common, sets.set(item));
                needed = taken + if bits::first(common).is_some() { 1 } else { 2 };
            }
        }
        let counted =
            (0..sets.len()).map(|item| sets.set(item)).filter(|set| !bits::meet(set, except));
        ranges.clear();
        ranges.extend(counted.filter_map(|set| bits::last(set).zip(bits::first(set))));
        let least = needed.max(most_disjoint(ranges));
        let new_values = bits::count(possible) - bits::count(free);
        count.keep_between(store, least, taken + new_values.min(bringers.len()) as i64)?;
        let (min, max) = count.bounds(store);
        if max == needed && needed <= taken + 1 {
            common
                .iter_mut()
                .zip(&*free)
                .for_each(|(word, free)| *word = free | if needed > taken { *word } else { 0 });
            bringers.iter().try_for_each(|&item| sets.members[item].keep(store, common))?;
        }
        if min == taken + bringers.len() as i64 {
            bits::subtract(possible, free);
            bringers.iter().try_for_each(|&item| sets.members[item].keep(store, possible))?;
        }
        Ok(if bringers.is_empty() { Progress::Entailed } else { Progress::Stable })
    }
}

//! How often each value occurs, by a flow (Régin, AAAI 1996) on bitsets. Exact for fixed bounds.
//!
//! Give each item a value, its *mate*, so that all counts are within their bounds. A mate leads to
//! every value of its item, and a value that has room leads to every value that has some to spare.
//! An item may take a value if and only if that leads back to its mate.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::VarId;

use super::value_sets::{Union, ValueSets, intersect};
use super::{Filter, Term, variables};

/// How often a value may occur.
pub enum Occurrences {
    Between(i64, i64),
    Equal(Term),
}

pub struct Cardinality {
    vars: Vec<VarId>,
    sets: ValueSets,
    /// The listed values, by their places.
    listed: Vec<(usize, Occurrences)>,
    /// For each place, the bounds on its count.
    bounds: Vec<(i64, i64)>,
    /// The flow. It is only a hint, so a backtrack need not restore it.
    mates: Vec<usize>,
    counts: Vec<i64>,
    has_room: Vec<u64>,
    has_spare: Vec<u64>,
    /// The unfixed items.
    open: Vec<usize>,
    /// Scratch: items that a search has not reached, and the item by which it reached each value.
    unreached: Vec<usize>,
    reached_by: Vec<usize>,
    reached: Vec<u64>,
    component: Vec<u64>,
}

impl Cardinality {
    /// The `values` must all differ.
    pub fn new(items: &[Term], values: &[i64], occurs: Vec<Occurrences>, closed: bool) -> Self {
        let union = Union::of(items, values);
        let counts = occurs.iter().filter_map(|occurs| match occurs {
            Occurrences::Equal(term) => Some(term),
            Occurrences::Between(..) => None,
        });
        let (vars, set) = (variables(items.iter().chain(counts)), vec![0; union.words()]);
        let mut cardinality = Self {
            vars,
            sets: ValueSets::new(&union, items),
            listed: values.iter().filter_map(|&value| union.place(value)).zip(occurs).collect(),
            bounds: vec![(0, if closed { 0 } else { i64::MAX }); union.len()],
            mates: vec![0; items.len()],
            counts: vec![0; union.len()],
            has_room: set.clone(),
            has_spare: set.clone(),
            open: Vec::new(),
            unreached: Vec::new(),
            reached_by: vec![0; union.len()],
            reached: set.clone(),
            component: set,
        };
        cardinality.counts[0] = items.len() as i64;
        (0..union.len()).for_each(|place| cardinality.recount(place, 0));
        cardinality
    }

    #[inline(always)]
    fn recount(&mut self, place: usize, change: i64) {
        self.counts[place] += change;
        let (count, (least, most)) = (self.counts[place], self.bounds[place]);
        for (set, is_in) in
            [(&mut self.has_room, count < most), (&mut self.has_spare, count > least)]
        {
            set[place / 64] =
                set[place / 64] & !(1 << (place % 64)) | u64::from(is_in) << (place % 64);
        }
    }

    #[inline(always)]
    fn rematch(&mut self, item: usize, place: usize) -> usize {
        let old = std::mem::replace(&mut self.mates[item], place);
        self.recount(old, -1);
        self.recount(place, 1);
        old
    }

    /// Keeps each count that is a variable between the items that must and that may add to it.
    #[inline(always)]
    fn read_bounds(&mut self, store: &mut Store) -> Result<(), Halt> {
        for at in 0..self.listed.len() {
            let (place, ref occurs) = self.listed[at];
            self.bounds[place] = match occurs {
                &Occurrences::Between(least, most) => (least, most),
                Occurrences::Equal(count) => {
                    let (mut may, mut must) = (self.counts[place], self.counts[place]);
                    for &item in &self.open {
                        let is_mate = i64::from(self.mates[item] == place);
                        may += i64::from(bits::contains(self.sets.set(item), place)) - is_mate;
                        must -= is_mate;
                    }
                    store.meter.count(self.open.len());
                    count.keep_between(store, must, may)?;
                    count.bounds(store)
                }
            };
            if self.bounds[place].0 > self.bounds[place].1 {
                return Err(Halt::Wipeout);
            }
            self.recount(place, 0);
        }
        Ok(())
    }

    /// Moves one occurrence from a value of `reached` to one of `component`.
    fn augment(&mut self) -> Result<(), Halt> {
        const SOURCE: usize = usize::MAX;
        bits::members(&self.reached).for_each(|place| self.reached_by[place] = SOURCE);
        self.unreached.clone_from(&self.open);
        let common = |a: &[u64], b: &[u64]| {
            let at = a.iter().zip(b).position(|(a, b)| a & b != 0)?;
            Some(64 * at + (a[at] & b[at]).trailing_zeros() as usize)
        };
        let (mut at, mut has_grown) = (0, false);
        let mut place = loop {
            let Some(&item) = self.unreached.get(at) else {
                if !std::mem::take(&mut has_grown) {
                    return Err(Halt::Wipeout);
                }
                at = 0;
                continue;
            };
            if !bits::contains(&self.reached, self.mates[item]) {
                at += 1;
                continue;
            }
            self.unreached.swap_remove(at);
            if let Some(target) = common(self.sets.set(item), &self.component) {
                self.reached_by[target] = item;
                break target;
            }
            for (word, (reached, set)) in
                self.reached.iter_mut().zip(self.sets.set(item)).enumerate()
            {
                bits::Ones(set & !*reached).for_each(|bit| self.reached_by[64 * word + bit] = item);
                (has_grown, *reached) = (has_grown || set & !*reached != 0, *reached | set);
            }
        };
        while self.reached_by[place] != SOURCE {
            place = self.rematch(self.reached_by[place], place);
        }
        Ok(())
    }

    /// Brings the count of a value within its bounds.
    #[inline(always)]
    fn repair(&mut self, place: usize, store: &mut Store) -> Result<(), Halt> {
        let (least, most) = self.bounds[place];
        while !(least..=most).contains(&self.counts[place]) {
            let (own, others, wanted) = match self.counts[place] > most {
                true => (&mut self.reached, &mut self.component, &self.has_room),
                false => (&mut self.component, &mut self.reached, &self.has_spare),
            };
            own.fill(0);
            bits::insert(own, place);
            others.copy_from_slice(wanted);
            store.meter.spend(self.open.len() * self.sets.words)?;
            self.augment()?;
        }
        Ok(())
    }

    /// Sets `reached` to the values that `place` leads to, or that lead to it.
    #[inline(always)]
    fn reach<const FORWARD: bool>(&mut self, place: usize) {
        let Self { sets, mates, reached, unreached, has_room, has_spare, .. } = self;
        let (entries, exits) = if FORWARD { (has_room, has_spare) } else { (has_spare, has_room) };
        reached.fill(0);
        bits::insert(reached, place);
        unreached.clone_from(&self.open);
        loop {
            if bits::meet(reached, entries) {
                bits::unite(reached, exits);
            }
            let before = unreached.len();
            unreached.retain(|&item| {
                let (set, mate) = (sets.set(item), mates[item]);
                let joins =
                    if FORWARD { bits::contains(reached, mate) } else { bits::meet(reached, set) };
                match (joins, FORWARD) {
                    (true, true) => bits::unite(reached, set),
                    (true, false) => bits::insert(reached, mate),
                    (false, _) => {}
                }
                !joins
            });
            if unreached.len() == before {
                return;
            }
        }
    }
}

impl Filter for Cardinality {
    const PRIORITY: Priority = Priority::GLOBAL;

    fn vars(&self) -> Vec<VarId> {
        self.vars.clone()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        self.sets.read(store);
        self.open.clear();
        for item in 0..self.sets.len() {
            let set = self.sets.set(item);
            if !store.is_fixed(self.sets.members[item].var) {
                self.open.push(item);
            }
            if !bits::contains(set, self.mates[item]) {
                let roomy = bits::members(set).find(|&place| bits::contains(&self.has_room, place));
                self.rematch(item, roomy.or(bits::first(set)).unwrap_or(0));
            }
        }
        self.read_bounds(store)?;
        (0..self.listed.len()).try_for_each(|at| self.repair(self.listed[at].0, store))?;
        (0..self.mates.len()).try_for_each(|item| self.repair(self.mates[item], store))?;
        // A path that leaves a component never comes back, so its items can be dropped.
        while let Some(&pivot) = self.open.last() {
            store.meter.spend(3 * self.open.len() * self.sets.words)?;
            self.reach::<true>(self.mates[pivot]);
            self.component.copy_from_slice(&self.reached);
            self.reach::<false>(self.mates[pivot]);
            intersect(&mut self.component, &self.reached);
            let Self { open, sets, mates, component, .. } = self;
            for item in open.extract_if(.., |item| bits::contains(component, mates[*item])) {
                if !bits::within(sets.set(item), component) {
                    sets.members[item].keep(store, component)?;
                }
            }
        }
        Ok(Progress::Stable)
    }
}

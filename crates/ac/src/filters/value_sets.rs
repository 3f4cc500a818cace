//! The domains of several terms as bitsets over one list of values, so that whole words compare.

use std::sync::Arc;

use relsieve_kernel::{Halt, Store, bits};
use relsieve_model::VarId;

use super::Term;

/// Sorted values, among them all that some terms started with. A value's *place* is its index.
pub struct Union(Vec<i64>);

/// Where the value indexes of a term are in a [`Union`].
#[derive(Clone)]
pub enum Places {
    /// Side by side from this place on.
    Shifted(usize),
    Listed(Arc<[u32]>),
}

/// A term's variable, with its places.
pub struct Member {
    pub var: VarId,
    /// False for a number.
    pub is_variable: bool,
    pub places: Places,
}

impl Union {
    pub fn of<'t>(terms: impl IntoIterator<Item = &'t Term>, more: &[i64]) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.dedup_by(|a, b| a.is_aligned_with(b));
        let extents = terms.iter().map(|term| term.extent()).chain(more.iter().map(|&v| (v, v)));
        let (least, most) = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        // A few values that no term has cost less than sorting, and keep ranges side by side.
        let largest = terms.iter().map(|term| term.len()).max().unwrap_or(0);
        if most.abs_diff(least) < (2 * largest).max(64) as u64 {
            return Self((least..=most).collect());
        }
        let mut values = Vec::from_iter(terms.into_iter().flat_map(Term::universe));
        values.extend(more);
        values.sort_unstable();
        values.dedup();
        Self(values)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The words of a set of places.
    pub fn words(&self) -> usize {
        self.0.len().div_ceil(64)
    }

    pub fn value(&self, place: usize) -> i64 {
        self.0[place]
    }

    pub fn place(&self, value: i64) -> Option<usize> {
        self.0.binary_search(&value).ok()
    }

    /// The places of those of `values` that it has.
    pub fn set(&self, values: &[i64]) -> Vec<u64> {
        let mut set = vec![0; self.words()];
        values
            .iter()
            .filter_map(|&v| self.place(v))
            .for_each(|place| bits::insert(&mut set, place));
        set
    }

    pub fn members(&self, terms: &[Term]) -> Vec<Member> {
        let place = |value| self.place(value).expect("the union was made of these terms");
        let places = |term: &Term| {
            let (first, last) = (place(term.at(0)), place(term.at(term.len() - 1)));
            if last == first + term.len() - 1 {
                return Places::Shifted(first);
            }
            Places::Listed(term.universe().map(|value| place(value) as u32).collect())
        };
        let runs = terms.chunk_by(Term::is_aligned_with).map(|run| (run, places(&run[0])));
        runs.flat_map(|(run, places)| {
            run.iter().map(move |term| Member {
                var: term.var,
                is_variable: term.len() > 1,
                places: places.clone(),
            })
        })
        .collect()
    }
}

impl Member {
    /// The places of the values that are left, if the union is one word.
    #[inline(always)]
    pub fn word(&self, store: &Store) -> u64 {
        let own = store.domain(self.var)[0];
        match &self.places {
            Places::Shifted(first) => own << first,
            Places::Listed(places) => bits::Ones(own).fold(0, |word, at| word | 1 << places[at]),
        }
    }

    /// Writes the places of the values that are left to `set`.
    #[inline(always)]
    pub fn read(&self, store: &Store, set: &mut [u64]) {
        let own = store.domain(self.var);
        match &self.places {
            _ if set.len() == 1 => set[0] = self.word(store),
            Places::Shifted(0) if set.len() == own.len() => set.copy_from_slice(own),
            Places::Shifted(first) => {
                let word = |at: usize| own.get(at.wrapping_sub(first / 64)).copied().unwrap_or(0);
                for (at, target) in set.iter_mut().enumerate() {
                    let pair = u128::from(word(at)) << 64 | u128::from(word(at.wrapping_sub(1)));
                    *target = (pair << (first % 64) >> 64) as u64;
                }
            }
            Places::Listed(places) => {
                set.fill(0);
                bits::members(own).for_each(|index| bits::insert(set, places[index] as usize));
            }
        }
    }

    /// Keeps the values whose places are in `set`.
    #[inline(always)]
    pub fn keep(&self, store: &mut Store, set: &[u64]) -> Result<(), Halt> {
        match &self.places {
            Places::Shifted(first) => store.retain(self.var, |at, _| {
                let word = |at: usize| u128::from(set.get(at + first / 64).copied().unwrap_or(0));
                ((word(at + 1) << 64 | word(at)) >> (first % 64)) as u64
            }),
            Places::Listed(places) => {
                store.retain_each(self.var, |index| bits::contains(set, places[index] as usize))
            }
        }
    }
}

/// Members, each with room for its set.
pub struct ValueSets {
    pub members: Vec<Member>,
    pub words: usize,
    sets: Vec<u64>,
}

impl ValueSets {
    pub fn new(union: &Union, terms: &[Term]) -> Self {
        let words = union.words();
        Self { members: union.members(terms), words, sets: vec![0; words * terms.len()] }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Copies every domain.
    #[inline(always)]
    pub fn read(&mut self, store: &mut Store) {
        store.meter.count(2 * self.sets.len());
        for (member, set) in self.members.iter().zip(self.sets.chunks_exact_mut(self.words)) {
            member.read(store, set);
        }
    }

    /// The copy of one domain.
    #[inline(always)]
    pub fn set(&self, member: usize) -> &[u64] {
        &self.sets[member * self.words..][..self.words]
    }
}

/// Keeps the members of `set` that `other` has.
#[inline(always)]
pub fn intersect(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}

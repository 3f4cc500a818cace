//! Truth values that are read straight off one or two domains.

use std::sync::Arc;

use relsieve_kernel::{Halt, SmallDomain, Store, bits};
use relsieve_model::VarId;

use super::Term;
use super::term::variables;

#[derive(Clone)]
enum Test {
    /// The variable takes one of the value indexes of this word.
    InWord(VarId, SmallDomain, u64),
    /// It takes one of this set.
    InSet(VarId, Arc<[u64]>),
    /// It takes this one.
    Is(VarId, usize),
    /// Two small domains are equal, once each is shifted up by this many bits.
    SameWord([(VarId, SmallDomain, u32); 2]),
    /// Two terms are equal, and whether they are aligned.
    Same(Box<[Term; 2]>, bool),
    /// The first term is at most the second.
    AtMost(Box<[Term; 2]>),
}

/// A test or its negation. Both what it can be and what enforcing it deletes are exact.
#[derive(Clone)]
pub struct Literal {
    test: Test,
    is_positive: bool,
}

/// What a [`Literal`] can still be.
#[derive(Clone, Copy)]
pub struct Truth {
    pub may_hold: bool,
    pub may_fail: bool,
}

impl Literal {
    fn positive(test: Test) -> Self {
        Self { test, is_positive: true }
    }

    /// The variable takes a value index of this set.
    pub fn among(store: &Store, var: VarId, set: Arc<[u64]>) -> Self {
        Self::positive(match store.small_domain(var) {
            Some(domain) => Test::InWord(var, domain, set[0]),
            None => Test::InSet(var, set),
        })
    }

    /// The term has this value.
    pub fn is(store: &Store, term: &Term, value: i64) -> Self {
        Self::positive(match (store.small_domain(term.var), term.index_of(value)) {
            (Some(domain), index) => Test::InWord(term.var, domain, index.map_or(0, |at| 1 << at)),
            (None, Some(index)) => Test::Is(term.var, index),
            (None, None) => Test::InSet(term.var, vec![0; store.domain(term.var).len()].into()),
        })
    }

    pub fn same(store: &Store, a: Term, b: Term) -> Self {
        let is_aligned = a.is_aligned_with(&b);
        let (first, last) = (a.at(0).min(b.at(0)), a.extent().1.max(b.extent().1));
        let shift = |term: &Term| if is_aligned { 0 } else { (term.at(0) - first) as u32 };
        let share_a_word = is_aligned || (a.is_range() && b.is_range() && last - first < 64);
        Self::positive(match (store.small_domain(a.var), store.small_domain(b.var)) {
            (Some(x), Some(y)) if share_a_word => {
                Test::SameWord([(a.var, x, shift(&a)), (b.var, y, shift(&b))])
            }
            _ => Test::Same(Box::new([a, b]), is_aligned),
        })
    }

    pub fn at_most(a: Term, b: Term) -> Self {
        Self::positive(Test::AtMost(Box::new([a, b])))
    }

    /// The literal itself if `truth`, and else its negation.
    pub fn being(self, truth: bool) -> Self {
        Self { is_positive: self.is_positive == truth, ..self }
    }

    pub fn vars(&self) -> Vec<VarId> {
        match &self.test {
            Test::InWord(var, ..) | Test::InSet(var, _) | Test::Is(var, _) => vec![*var],
            Test::SameWord(pair) => vec![pair[0].0, pair[1].0],
            Test::Same(pair, _) | Test::AtMost(pair) => variables(&pair[..]),
        }
    }

    #[inline(always)]
    pub fn truth(&self, store: &Store) -> Truth {
        let (passes, fails) = match &self.test {
            Test::InWord(_, domain, set) => {
                (store.small(*domain) & set != 0, store.small(*domain) & !set != 0)
            }
            Test::SameWord([a, b]) => {
                let (a, b) = (store.small(a.1) << a.2, store.small(b.1) << b.2);
                (a & b != 0, !(a | b).is_power_of_two())
            }
            test => test.outcomes(store),
        };
        let (may_hold, may_fail) = if self.is_positive { (passes, fails) } else { (fails, passes) };
        Truth { may_hold, may_fail }
    }

    /// Deletes the values with which the literal cannot have this truth.
    #[inline(always)]
    pub fn enforce(&self, store: &mut Store, truth: bool) -> Result<(), Halt> {
        match (&self.test, truth == self.is_positive) {
            (Test::InWord(_, domain, set), passes) => {
                store.intersect_small(*domain, if passes { *set } else { !set })
            }
            (Test::SameWord([a, b]), passes) => {
                [(a, b), (b, a)].into_iter().try_for_each(|(from, to)| {
                    match store.small(from.1) << from.2 {
                        left if passes => store.intersect_small(to.1, left >> to.2),
                        left if left.is_power_of_two() => {
                            store.intersect_small(to.1, !(left >> to.2))
                        }
                        _ => Ok(()),
                    }
                })
            }
            (test, passes) => test.enforce(store, passes),
        }
    }
}

/// The tests on wider domains.
impl Test {
    /// Whether it can pass, and whether it can fail.
    #[inline(always)]
    fn outcomes(&self, store: &Store) -> (bool, bool) {
        match self {
            Self::InSet(var, set) => {
                (bits::meet(store.domain(*var), set), !bits::within(store.domain(*var), set))
            }
            Self::Is(var, index) => {
                let passes = store.contains(*var, *index);
                (passes, !passes || !store.is_fixed(*var))
            }
            Self::Same(pair, is_aligned) => {
                let [a, b] = &**pair;
                let (few, many) =
                    if store.size(a.var) <= store.size(b.var) { (a, b) } else { (b, a) };
                let passes = match is_aligned {
                    true => bits::meet(store.domain(a.var), store.domain(b.var)),
                    false => few.values(store).any(|value| many.contains(store, value)),
                };
                (passes, !passes || !store.is_fixed(many.var))
            }
            Self::AtMost(pair) => {
                let (a, b) = (pair[0].bounds(store), pair[1].bounds(store));
                (a.0 <= b.1, a.1 > b.0)
            }
            Self::InWord(..) | Self::SameWord(_) => {
                unreachable!("the literal reads one word itself")
            }
        }
    }

    fn enforce(&self, store: &mut Store, passes: bool) -> Result<(), Halt> {
        match self {
            Self::InSet(var, set) => {
                store.retain(*var, |at, _| if passes { set[at] } else { !set[at] })
            }
            Self::Is(var, index) if passes => store.assign(*var, *index),
            Self::Is(var, index) => store.remove(*var, *index),
            Self::Same(pair, is_aligned) => {
                [(0, 1), (1, 0)].into_iter().try_for_each(|(from, to)| {
                    let (from, to) = (&pair[from], &pair[to]);
                    match from.value(store) {
                        Some(value) if passes => to.assign(store, value),
                        Some(value) => to.remove(store, value),
                        None if passes => keep_values_of(store, from, to, *is_aligned),
                        None => Ok(()),
                    }
                })
            }
            Self::AtMost(pair) => {
                let (low, high, gap) =
                    if passes { (&pair[0], &pair[1], 0) } else { (&pair[1], &pair[0], 1) };
                low.keep_between(store, i64::MIN, high.max(store) - gap)?;
                high.keep_between(store, low.min(store) + gap, i64::MAX)
            }
            Self::InWord(..) | Self::SameWord(_) => {
                unreachable!("the literal writes one word itself")
            }
        }
    }
}

/// Leaves `to` only values that `from` has.
fn keep_values_of(store: &mut Store, from: &Term, to: &Term, is_aligned: bool) -> Result<(), Halt> {
    let mut kept = vec![0; store.domain(to.var).len()];
    if is_aligned {
        kept.copy_from_slice(store.domain(from.var));
    } else {
        from.values(store)
            .filter_map(|v| to.index_of(v))
            .for_each(|at| bits::insert(&mut kept, at));
        store.meter.count(store.size(from.var));
    }
    store.intersect(to.var, &kept)
}

//! A variable seen through a linear function, at no cost in state.

use std::ops::Range;

use relsieve_kernel::{Halt, Store, bits};
use relsieve_model::{Domain, VarId};

/// `scale * variable + offset`. A number is a view of a variable that has one value.
#[derive(Clone)]
pub struct Term {
    pub var: VarId,
    domain: Domain,
    scale: i64,
    offset: i64,
}

impl Term {
    pub fn new(var: VarId, domain: Domain) -> Self {
        Self { var, domain, scale: 1, offset: 0 }
    }

    /// The term times a factor, which is not 0.
    pub fn times(self, factor: i64) -> Self {
        Self { scale: self.scale * factor, offset: self.offset * factor, ..self }
    }

    pub fn plus(self, amount: i64) -> Self {
        Self { offset: self.offset + amount, ..self }
    }

    /// How many values it started with.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.domain.len()
    }

    /// Its variable, unless it is a number.
    pub fn variable(&self) -> Option<VarId> {
        (self.len() > 1).then_some(self.var)
    }

    /// The value of an index of its variable.
    #[inline(always)]
    pub fn at(&self, index: usize) -> i64 {
        self.scale * i64::from(self.domain.values()[index]) + self.offset
    }

    /// The values that it started with, by index.
    pub fn universe(&self) -> impl Iterator<Item = i64> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The least and the greatest of them.
    #[inline(always)]
    pub fn extent(&self) -> (i64, i64) {
        self.ends(0, self.len() - 1)
    }

    /// Whether each index stands for one more than the index before it.
    pub fn is_range(&self) -> bool {
        self.at(self.len() - 1) - self.at(0) == self.len() as i64 - 1
    }

    /// Whether each index stands for the same value in both.
    pub fn is_aligned_with(&self, other: &Self) -> bool {
        if self.is_range() && other.is_range() {
            return self.extent() == other.extent();
        }
        (self.scale, self.offset, &self.domain) == (other.scale, other.offset, &other.domain)
    }

    #[inline(always)]
    fn ends(&self, first: usize, last: usize) -> (i64, i64) {
        let (a, b) = (self.at(first), self.at(last));
        (a.min(b), a.max(b))
    }

    #[inline(always)]
    pub fn index_of(&self, value: i64) -> Option<usize> {
        let scaled = value.checked_sub(self.offset)?;
        let own = match self.scale {
            1 => scaled,
            scale if scaled.checked_rem(scale)? == 0 => scaled / scale,
            _ => return None,
        };
        self.domain.index_of(own.try_into().ok()?)
    }

    /// The indexes of the values from `least` to `most`.
    #[inline(always)]
    fn indexes(&self, least: i64, most: i64) -> Range<usize> {
        let (first, last) = self.extent();
        if least.max(first) > most.min(last) {
            return 0..0;
        }
        let (least, most) = (least.max(first) - self.offset, most.min(last) - self.offset);
        let (least, most) = if self.scale > 0 { (least, most) } else { (-most, -least) };
        let (least, most) = match self.scale.abs() {
            1 => (least, most),
            step => (-(-least).div_euclid(step), most.div_euclid(step)),
        };
        let values = self.domain.values();
        let start = i64::from(values[0]);
        if i64::from(values[values.len() - 1]) - start == values.len() as i64 - 1 {
            return (least - start) as usize..(most - start + 1) as usize;
        }
        let below = |limit: i64| values.partition_point(|&value| i64::from(value) < limit);
        below(least)..below(most + 1)
    }

    /// The least and the greatest value that it has left.
    #[inline(always)]
    pub fn bounds(&self, store: &Store) -> (i64, i64) {
        self.ends(store.min(self.var), store.max(self.var))
    }

    #[inline(always)]
    pub fn min(&self, store: &Store) -> i64 {
        self.at(if self.scale > 0 { store.min(self.var) } else { store.max(self.var) })
    }

    #[inline(always)]
    pub fn max(&self, store: &Store) -> i64 {
        self.at(if self.scale > 0 { store.max(self.var) } else { store.min(self.var) })
    }

    /// Its value, if it has one left.
    #[inline(always)]
    pub fn value(&self, store: &Store) -> Option<i64> {
        store.is_fixed(self.var).then(|| self.at(store.min(self.var)))
    }

    /// The values that it has left, in no promised order.
    #[inline(always)]
    pub fn values(&self, store: &Store) -> impl Iterator<Item = i64> {
        bits::members(store.domain(self.var)).map(|index| self.at(index))
    }

    #[inline(always)]
    pub fn contains(&self, store: &Store, value: i64) -> bool {
        self.index_of(value).is_some_and(|index| store.contains(self.var, index))
    }

    /// The greatest value that it has left from `least` to `most`.
    #[inline(always)]
    pub fn greatest_between(&self, store: &Store, least: i64, most: i64) -> Option<i64> {
        let (range, domain) = (self.indexes(least, most), store.domain(self.var));
        let inside = |at: usize| Some((at, domain[at] & window(&range, at))).filter(|w| w.1 != 0);
        let mut words = (range.start / 64..range.end.div_ceil(64)).filter_map(inside);
        Some(self.at(if self.scale > 0 {
            words.next_back().map(|(at, word)| 64 * at + word.ilog2() as usize)?
        } else {
            words.next().map(|(at, word)| 64 * at + word.trailing_zeros() as usize)?
        }))
    }

    #[inline(always)]
    pub fn keep_between(&self, store: &mut Store, least: i64, most: i64) -> Result<(), Halt> {
        let (min, max) = self.bounds(store);
        if least <= min && max <= most {
            return Ok(());
        }
        let Range { start, end } = self.indexes(least, most);
        store.keep_range(self.var, start, end)
    }

    #[inline(always)]
    pub fn remove_between(&self, store: &mut Store, least: i64, most: i64) -> Result<(), Halt> {
        let range = self.indexes(least, most);
        if range.is_empty() { Ok(()) } else { store.retain(self.var, |at, _| !window(&range, at)) }
    }

    #[inline(always)]
    pub fn assign(&self, store: &mut Store, value: i64) -> Result<(), Halt> {
        store.assign(self.var, self.index_of(value).ok_or(Halt::Wipeout)?)
    }

    #[inline(always)]
    pub fn remove(&self, store: &mut Store, value: i64) -> Result<(), Halt> {
        match self.index_of(value) {
            Some(index) if store.contains(self.var, index) => store.remove(self.var, index),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn retain(&self, store: &mut Store, mut keep: impl FnMut(i64) -> bool) -> Result<(), Halt> {
        store.retain_each(self.var, |index| keep(self.at(index)))
    }
}

/// One word of the set of the indexes in a range.
#[inline(always)]
fn window(range: &Range<usize>, at: usize) -> u64 {
    let below = |limit: usize| bits::low(limit.saturating_sub(64 * at));
    below(range.end) & !below(range.start)
}

/// The variables of some terms, repeats included.
pub fn variables<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<VarId> {
    terms.into_iter().filter_map(Term::variable).collect()
}

//! Sets of variable-value pairs.

use relsieve_model::VarId;

use crate::{DomainWord, Store, bits};

/// A set of values of the model's variables, laid out as the domains of one [`Store`] are.
#[derive(Clone, Default)]
pub struct ValueSet(Vec<u64>);

impl ValueSet {
    /// The empty set.
    pub fn empty(store: &Store) -> Self {
        Self(vec![0; store.model_words().len()])
    }

    /// The values that are left.
    pub fn of_domains(store: &Store) -> Self {
        Self(store.model_words().to_vec())
    }

    /// The words that it takes.
    pub fn words(&self) -> usize {
        self.0.len()
    }

    /// Empties the set.
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Adds every value that is left.
    #[inline(always)]
    pub fn add_domains(&mut self, store: &Store) {
        bits::unite(&mut self.0, store.model_words());
    }

    /// The values of one variable.
    #[inline(always)]
    pub fn of(&self, store: &Store, var: VarId) -> &[u64] {
        &self.0[store.domain_word(var, 0).address()..][..store.domain(var).len()]
    }

    /// The values of one variable, to be changed.
    #[inline(always)]
    pub fn of_mut(&mut self, store: &Store, var: VarId) -> &mut [u64] {
        &mut self.0[store.domain_word(var, 0).address()..][..store.domain(var).len()]
    }

    /// Whether it has a value of the variable whose domain starts at `first`.
    #[inline(always)]
    pub fn contains(&self, first: DomainWord, value: usize) -> bool {
        bits::contains(&self.0, 64 * first.address() + value)
    }

    /// Takes such a value out. Returns whether it was there.
    #[inline(always)]
    pub fn remove(&mut self, first: DomainWord, value: usize) -> bool {
        let was_there = self.contains(first, value);
        bits::remove(&mut self.0, 64 * first.address() + value);
        was_there
    }
}

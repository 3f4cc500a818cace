//! Goods and nogoods: what lies below a separator, for each assignment of it.

use relsieve_kernel::Store;
use relsieve_model::VarId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::count::Count;

type Key = SmallVec<[u64; 2]>;

/// What a record takes in a hash table that has just doubled, beside the table before it.
const RECORD_BYTES: usize = 3 * size_of::<(Key, Count)>();

/// Two generations of records. When the young one fills its half of the budget, the old one is
/// forgotten, which only repeats work. A record that is used becomes young again.
pub struct Records {
    young: FxHashMap<Key, Count>,
    old: FxHashMap<Key, Count>,
    young_bytes: usize,
    budget: usize,
    /// The record that [`Records::get`] and [`Records::insert`] work on.
    key: Key,
}

impl Records {
    pub fn new(budget: usize) -> Self {
        let (young, old, key) = Default::default();
        Self { young, old, young_bytes: 0, budget, key }
    }

    /// Turns to the record of a question, for the values that its separator is fixed to.
    pub fn select(&mut self, question: [u64; 2], separator: &[VarId], store: &Store) {
        self.key.clear();
        self.key.push(question[0]);
        let (mut word, mut radix) = (0, 1u64);
        for &var in separator {
            let size = store.universe(var).len() as u64;
            radix = radix.checked_mul(size).unwrap_or_else(|| {
                self.key.push(std::mem::take(&mut word));
                size
            });
            word = word * size + store.min(var) as u64;
        }
        self.key.push(word);
        self.key.extend(Some(question[1]).filter(|&rest| rest > 0));
    }

    pub fn get(&mut self) -> Option<&Count> {
        if !self.old.is_empty()
            && let Some(count) = self.old.remove(&self.key)
        {
            self.insert(count);
        }
        self.young.get(&self.key)
    }

    pub fn insert(&mut self, count: Count) {
        let bytes = RECORD_BYTES + 8 * (self.key.len() + count.words());
        if bytes > self.budget / 2 {
            return;
        }
        if self.young_bytes + bytes > self.budget / 2 {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += bytes;
        self.young.insert(self.key.clone(), count);
    }
}

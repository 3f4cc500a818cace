//! Reversible words that can be allocated in the middle of a search, as the store's cannot.
//!
//! The store keeps only how long the words and their log were. After a backtrack those lengths are
//! the old ones again, and the next [`Trail::rewind`] undoes whatever lies beyond them.

use relsieve_kernel::{Builder, Halt, Reversible, Store};

pub struct Trail {
    words: Vec<u64>,
    /// The address and the old value of each write that a backtrack may undo.
    log: Vec<(usize, u64)>,
    is_logging: bool,
    /// How many words there were before the engine ran.
    first_words: usize,
    /// The length of the log, and the number of words since.
    lengths: Reversible,
    budget: usize,
}

impl Trail {
    /// A trail on these words, to which later words and the log may add `budget` bytes.
    pub fn new(builder: &mut Builder, words: Vec<u64>, budget: usize) -> Self {
        let (first_words, lengths) = (words.len(), builder.reversible([0, 0]));
        Self { words, log: Vec::new(), is_logging: false, first_words, lengths, budget }
    }

    /// Catches up with the store. Call it before any other use, and after the engine has run.
    #[inline(always)]
    pub fn rewind(&mut self, store: &Store) {
        let lengths = store.read(self.lengths);
        let (logged, later_words) = (lengths[0] as usize, lengths[1] as usize);
        if logged < self.log.len() {
            for (address, old) in self.log.drain(logged..).rev() {
                self.words[address] = old;
            }
        }
        self.words.truncate(self.first_words + later_words);
        self.is_logging = store.can_backtrack();
    }

    /// Makes the changes so far part of the store's present state.
    #[inline(always)]
    pub fn commit(&self, store: &mut Store) -> Result<(), Halt> {
        let later_words = self.words.len() - self.first_words;
        store.write(self.lengths, 0, &[self.log.len() as u64, later_words as u64]);
        self.has_room(0)
    }

    #[inline(always)]
    fn has_room(&self, words: usize) -> Result<(), Halt> {
        let used = self.words.len() - self.first_words + 2 * self.log.len();
        if used.saturating_add(words) <= self.budget / 8 { Ok(()) } else { Err(Halt::OverBudget) }
    }

    /// The words, for up to `count` more to be pushed.
    pub fn grow(&mut self, count: usize) -> Result<&mut Vec<u64>, Halt> {
        self.has_room(count).map(|()| &mut self.words)
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn set(&mut self, address: usize, word: u64) {
        let old = std::mem::replace(&mut self.words[address], word);
        if self.is_logging && old != word {
            self.log.push((address, old));
        }
    }

    /// Clears these bits of a word.
    #[inline(always)]
    pub fn clear(&mut self, address: usize, bits: u64) {
        self.set(address, self.words[address] & !bits);
    }
}

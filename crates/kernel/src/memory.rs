//! Words that go back to their old values on a backtrack.

/// Where a word is in the memory.
pub(crate) type Address = usize;

/// Some words of a propagator's own, which a backtrack restores.
#[derive(Clone, Copy, Debug)]
pub struct Reversible {
    first: u32,
    len: u32,
}

impl Reversible {
    #[inline(always)]
    pub(crate) fn first(self) -> Address {
        self.first as usize
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len as usize
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    words: Vec<u64>,
    /// While the state is small: a copy of it for each saved state.
    copies: Vec<u64>,
    /// While the state is large: the address and old value of each write.
    trail: Vec<(Address, u64)>,
    saved_starts: Vec<usize>,
    trailing: bool,
    /// `take_written` has reported the trail up to here.
    reported: usize,
    /// Reported writes that have been undone since.
    undone: Vec<Address>,
}

impl Memory {
    pub fn allocate(&mut self, initial: impl IntoIterator<Item = u64>) -> Reversible {
        debug_assert!(self.saved_starts.is_empty(), "state is allocated at the root");
        let first = self.words.len() as u32;
        self.words.extend(initial);
        Reversible { first, len: self.words.len() as u32 - first }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn set(&mut self, address: Address, word: u64) {
        let old = std::mem::replace(&mut self.words[address], word);
        if self.trailing && old != word {
            self.trail.push((address, old));
        }
    }

    #[inline(always)]
    pub fn set_all(&mut self, first: Address, words: &[u64]) {
        if self.trailing {
            words.iter().enumerate().for_each(|(at, &word)| self.set(first + at, word));
        } else {
            self.words[first..first + words.len()].copy_from_slice(words);
        }
    }

    #[inline]
    pub fn save_state(&mut self, most_words_to_copy: usize) {
        self.trailing = self.words.len() > most_words_to_copy;
        if self.trailing {
            self.saved_starts.push(self.trail.len());
        } else {
            self.saved_starts.push(self.copies.len());
            self.copies.extend_from_slice(&self.words);
        }
    }

    #[inline(always)]
    pub fn has_saved_state(&self) -> bool {
        !self.saved_starts.is_empty()
    }

    #[inline]
    pub fn restore_state(&mut self) {
        let start = self.saved_starts.pop().expect("a state was saved");
        if !self.trailing {
            self.words.copy_from_slice(&self.copies[start..]);
            return self.copies.truncate(start);
        }
        if start < self.reported {
            self.undone.extend(self.trail[start..self.reported].iter().map(|write| write.0));
            self.reported = start;
        }
        for (address, old) in self.trail.drain(start..).rev() {
            self.words[address] = old;
        }
    }

    /// The addresses written or restored since the last call, or `None` while no log is kept.
    pub fn take_written(&mut self) -> Option<impl Iterator<Item = Address>> {
        let from = std::mem::replace(&mut self.reported, self.trail.len());
        let written = self.trail[from..].iter().map(|write| write.0);
        self.trailing.then_some(written.chain(self.undone.drain(..)))
    }
}

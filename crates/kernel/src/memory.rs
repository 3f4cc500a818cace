//! Words that go back to their old values on a backtrack.

/// The address of a reversible word.
pub type Slot = usize;

/// Up to this many words, copying them all at a decision beats logging each write.
const MOST_WORDS_TO_COPY: usize = 768;

#[derive(Default)]
pub(crate) struct Memory {
    words: Vec<u64>,
    /// While the state is small: a copy of it for each level.
    copies: Vec<u64>,
    /// While the state is large: the slot and old value of each write.
    trail: Vec<(Slot, u64)>,
    level_starts: Vec<usize>,
    trailing: bool,
    /// `take_written` has reported the trail up to here.
    reported: usize,
    /// Reported writes that have been undone since.
    undone: Vec<Slot>,
}

impl Memory {
    pub fn allocate(&mut self, initial: impl IntoIterator<Item = u64>) -> Slot {
        debug_assert!(self.level_starts.is_empty(), "state is allocated at the root");
        let slot = self.words.len();
        self.words.extend(initial);
        slot
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, word: u64) {
        let old = std::mem::replace(&mut self.words[slot], word);
        if self.trailing && old != word {
            self.trail.push((slot, old));
        }
    }

    #[inline(always)]
    pub fn set_all(&mut self, first: Slot, words: &[u64]) {
        if self.trailing {
            words.iter().enumerate().for_each(|(at, &word)| self.set(first + at, word));
        } else {
            self.words[first..first + words.len()].copy_from_slice(words);
        }
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.trailing = self.words.len() > MOST_WORDS_TO_COPY;
        if self.trailing {
            self.level_starts.push(self.trail.len());
        } else {
            self.level_starts.push(self.copies.len());
            self.copies.extend_from_slice(&self.words);
        }
    }

    #[inline]
    pub fn pop_level(&mut self) {
        let start = self.level_starts.pop().expect("a level was pushed");
        if !self.trailing {
            self.words.copy_from_slice(&self.copies[start..]);
            return self.copies.truncate(start);
        }
        if start < self.reported {
            self.undone.extend(self.trail[start..self.reported].iter().map(|write| write.0));
            self.reported = start;
        }
        for (slot, old) in self.trail.drain(start..).rev() {
            self.words[slot] = old;
        }
    }

    /// The slots written or restored since the last call, or `None` while no log is kept.
    pub fn take_written(&mut self) -> Option<impl Iterator<Item = Slot>> {
        let from = std::mem::replace(&mut self.reported, self.trail.len());
        let written = self.trail[from..].iter().map(|write| write.0);
        self.trailing.then_some(written.chain(self.undone.drain(..)))
    }
}

//! Remembers which rows the solutions so far vouch for.

use relsieve_kernel::Chunk;

use crate::{Joiner, Next};

/// A set of rows for each seat of the open combination.
#[derive(Default)]
pub struct Marks {
    words: Vec<u64>,
    starts: Vec<usize>,
    unmarked: Vec<usize>,
}

impl Marks {
    /// Unmarks every candidate. It takes time for the candidates only, however large the tables.
    #[inline(always)]
    pub fn reset(&mut self, joiner: &Joiner) {
        self.starts.clear();
        self.unmarked.clear();
        let mut start = 0;
        for seat in joiner.seats() {
            let end = start + joiner.member(seat).index.tuples().len().div_ceil(64);
            if self.words.len() < end {
                self.words.resize(end, 0);
            }
            joiner.candidates(seat).iter().for_each(|chunk| self.words[start + chunk.at] = 0);
            self.starts.push(std::mem::replace(&mut start, end));
            self.unmarked.push(joiner.candidate_count(seat));
        }
    }

    /// Marks some candidates, and returns those that were not marked before.
    #[inline(always)]
    pub fn mark(&mut self, seat: usize, chunk: Chunk) -> Chunk {
        let word = &mut self.words[self.starts[seat] + chunk.at];
        let fresh = chunk.bits & !*word;
        *word |= fresh;
        self.unmarked[seat] -= fresh.count_ones() as usize;
        Chunk { bits: fresh, ..chunk }
    }

    /// Marks the rows that a solution vouches for in the first `seats`. Returns whether any is new.
    #[inline(always)]
    pub fn mark_solution(&mut self, joiner: &Joiner, seats: usize) -> bool {
        let mut fresh = 0;
        for seat in 0..seats {
            joiner.candidates(seat).iter().for_each(|&chunk| fresh |= self.mark(seat, chunk).bits);
        }
        fresh != 0
    }

    /// The marked rows of a chunk's word.
    #[inline(always)]
    pub fn marked(&self, seat: usize, chunk: Chunk) -> u64 {
        self.words[self.starts[seat] + chunk.at]
    }

    /// How many candidates of a seat are not marked.
    #[inline(always)]
    pub fn unmarked(&self, seat: usize) -> usize {
        self.unmarked[seat]
    }
}

/// Decides how long to enumerate solutions before turning to one search for each item left.
///
/// On tight constraints nearly every solution supports something new, and enumeration ends the
/// job. On loose ones it soon repeats itself.
pub struct Patience(i64);

impl Patience {
    /// Never gives up.
    pub const ENDLESS: Self = Self(i64::MAX / 2);

    /// Gives up once the solutions that added nothing outnumber the others by `slack`.
    pub fn with_slack(slack: usize) -> Self {
        Self(slack as i64)
    }

    /// Where to go after a solution that was `fruitful` or not, and that may have `finished` the job.
    #[inline(always)]
    pub fn after(&mut self, fruitful: bool, finished: bool) -> Next {
        self.0 += if fruitful { 1 } else { -1 };
        if finished || self.0 < 0 { Next::Stop } else { Next::Solution }
    }
}

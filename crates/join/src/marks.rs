//! Remembers which rows the solutions so far vouch for.

use relsieve_kernel::Chunk;

use crate::JoinSearch;

/// A set of rows for each member of the loaded combination.
#[derive(Default)]
pub struct Marks {
    words: Vec<u64>,
    starts: Vec<usize>,
    unmarked: Vec<usize>,
}

impl Marks {
    /// Unmarks every candidate. It takes time for the candidates only, however large the tables.
    #[inline(always)]
    pub fn reset(&mut self, join: &JoinSearch) {
        self.starts.clear();
        self.unmarked.clear();
        let mut start = 0;
        for member in join.members() {
            let end = start + join.table(member).index.tuples().len().div_ceil(64);
            if self.words.len() < end {
                self.words.resize(end, 0);
            }
            join.candidates(member).iter().for_each(|chunk| self.words[start + chunk.at] = 0);
            self.starts.push(std::mem::replace(&mut start, end));
            self.unmarked.push(join.candidate_count(member));
        }
    }

    /// Marks some candidates, and returns those that were not marked before.
    #[inline(always)]
    pub fn mark(&mut self, member: usize, chunk: Chunk) -> Chunk {
        let word = &mut self.words[self.starts[member] + chunk.at];
        let fresh = chunk.bits & !*word;
        *word |= fresh;
        self.unmarked[member] -= fresh.count_ones() as usize;
        Chunk { bits: fresh, ..chunk }
    }

    /// Marks the rows that a solution vouches for in the first `members`. Returns whether any is new.
    #[inline(always)]
    pub fn mark_solution(&mut self, join: &JoinSearch, members: usize) -> bool {
        let mut fresh = 0;
        for member in 0..members {
            join.candidates(member)
                .iter()
                .for_each(|&chunk| fresh |= self.mark(member, chunk).bits);
        }
        fresh != 0
    }

    /// The marked rows of a chunk's word.
    #[inline(always)]
    pub fn marked(&self, member: usize, chunk: Chunk) -> u64 {
        self.words[self.starts[member] + chunk.at]
    }

    /// How many candidates of a member are not marked.
    #[inline(always)]
    pub fn unmarked(&self, member: usize) -> usize {
        self.unmarked[member]
    }
}

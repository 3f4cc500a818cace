//! Shared words that start on a cache line, so that no packed row of up to a line straddles two.

use std::ops::Deref;
use std::sync::Arc;

const LINE_WORDS: usize = 8;

#[derive(Clone)]
pub struct Aligned {
    words: Arc<[u64]>,
    start: usize,
    len: usize,
}

impl Aligned {
    /// This many words, which `fill` is given as zeros.
    pub fn new(len: usize, fill: impl FnOnce(&mut [u64])) -> Self {
        let mut words: Arc<[u64]> = std::iter::repeat_n(0, len + LINE_WORDS).collect();
        let start = words.as_ptr().align_offset(LINE_WORDS * size_of::<u64>()).min(LINE_WORDS);
        fill(&mut Arc::get_mut(&mut words).expect("it is new")[start..][..len]);
        Self { words, start, len }
    }
}

impl Deref for Aligned {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[self.start..][..self.len]
    }
}

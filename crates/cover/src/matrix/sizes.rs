//! How [`Bitsets`](super::Bitsets) counts the options of each primary item.

use super::block::{Block, at, get};
use crate::problem::{Entry, Problem};

/// An item's key holds, from the top: whether it is covered, its live options, and its number.
pub const COVERED: u32 = 1 << 31;
pub const ONE_OPTION: u32 = 1 << 16;
pub const SIZE: u32 = COVERED - ONE_OPTION;

/// The keys in one block.
pub const WIDTH: usize = 16;

/// The keys of some items.
pub type Keys = Block<u32, WIDTH>;

/// A bit for each of 512 options.
pub type Words = Block<u64, 8>;

/// Up to this many primary items, counting a word against all of them beats visiting its options.
const MOST_DENSE_ITEMS: usize = 8 * WIDTH;

/// A list for each option, laid end to end.
pub struct Lists {
    values: Vec<u32>,
    starts: Vec<usize>,
}

impl Lists {
    pub fn new(problem: &Problem, mut value: impl FnMut(Entry) -> Option<u32>) -> Self {
        let (mut values, mut starts) = (Vec::new(), vec![0]);
        for option in 0..problem.option_count() {
            values.extend(problem.option(option).iter().filter_map(|&entry| value(entry)));
            starts.push(values.len());
        }
        Self { values, starts }
    }

    #[inline(always)]
    pub fn of(&self, option: usize) -> &[u32] {
        &self.values[self.starts[option]..self.starts[option + 1]]
    }
}

/// For a block of items, their options among the low and among the high half of one word.
type Holders = [Block<u32, WIDTH>; 2];

/// Adds sets of options to the keys, or takes them away.
pub struct Counter {
    /// The primary items of each option.
    pub items: Lists,
    /// For each word, each block of items. It is empty if the items are many.
    dense: Vec<Holders>,
}

impl Counter {
    pub fn new(problem: &Problem) -> Self {
        let items = Lists::new(problem, |entry| problem.is_primary(&entry).then_some(entry.item));
        let mut dense = Vec::new();
        if problem.primary_count() <= MOST_DENSE_ITEMS {
            let blocks = problem.primary_count().div_ceil(WIDTH);
            dense.resize(problem.option_count().div_ceil(64) * blocks, [Block::splat(0); 2]);
            for option in 0..problem.option_count() {
                for item in items.of(option).iter().map(|&item| item as usize) {
                    let halves = &mut dense[option / 64 * blocks + item / WIDTH];
                    halves[option / 32 % 2].0[item % WIDTH] |= 1 << (option % 32);
                }
            }
        }
        Self { items, dense }
    }

    /// Counts each of `options` in the keys of its items: upwards if `UP`, and else downwards.
    #[inline(always)]
    pub fn count<const UP: bool>(&self, keys: &mut [Keys], options: &[Words]) {
        let step = |key: u32, count: u32| {
            if UP { key + count * ONE_OPTION } else { key - count * ONE_OPTION }
        };
        for (group, blocks) in options.chunks(8).enumerate() {
            let mut occupied = occupied_words(blocks);
            let mut word = 0;
            while occupied != 0 {
                let index = group * 64 + occupied.trailing_zeros() as usize;
                if self.dense.is_empty() {
                    word = if word == 0 { get(options, index) } else { word };
                    for &item in self.items.of(index * 64 + word.trailing_zeros() as usize) {
                        let key = at(keys, item as usize);
                        *key = step(*key, 1);
                    }
                    word &= word - 1;
                    occupied &= occupied - u64::from(word == 0);
                } else {
                    let word = get(options, index);
                    let held = |low: u32, high: u32| {
                        (low & word as u32).count_ones() + (high & (word >> 32) as u32).count_ones()
                    };
                    let row = &self.dense[index * keys.len()..];
                    for (block, [lows, highs]) in keys.iter_mut().zip(row) {
                        *block = block.zip(&lows.zip(highs, held), step);
                    }
                    occupied &= occupied - 1;
                }
            }
        }
    }
}

/// A bit for each word that is not empty, of up to 64. Most are empty, and skipping them by bits
/// spares a mispredicted branch for each.
#[inline(always)]
fn occupied_words(blocks: &[Words]) -> u64 {
    let mut bits: Words = Block(std::array::from_fn(|position| 1 << position));
    let mut occupied = Words::splat(0);
    for block in blocks {
        let own = block.zip(&bits, |word, bit| if word == 0 { 0 } else { bit });
        occupied = occupied.zip(&own, |a, b| a | b);
        bits = Block(bits.0.map(|bit| bit << 8));
    }
    occupied.0.into_iter().fold(0, |a, b| a | b)
}

//! For problems whose items have many options, such as the pentominoes.
//!
//! The live options are one bitset, and each primary item has a counter. Choosing an option ANDs
//! the bitset with one mask for each of its items. The counters are then corrected from the options
//! that went, or made afresh from those that are left, whichever are fewer.

use rustc_hash::FxHashMap;

use super::snapshots::Snapshots;
use super::{Matrix, Smallest};
use crate::{Entry, Problem};

/// An item's key holds, from the top: whether it is covered, its live options, and its number.
const COVERED: u32 = 1 << 31;
const ONE_OPTION: u32 = 1 << 16;
const SIZE: u32 = COVERED - ONE_OPTION;

/// For the masks, and again for the saved states of the deepest search.
const MOST_BYTES: usize = 64 << 20;

/// A list for each option, laid end to end.
struct Lists {
    values: Vec<u32>,
    starts: Vec<usize>,
}

impl Lists {
    fn new(problem: &Problem, mut value: impl FnMut(Entry) -> Option<u32>) -> Self {
        let (mut values, mut starts) = (Vec::new(), vec![0]);
        for option in 0..problem.option_count() {
            values.extend(problem.option(option).iter().filter_map(|&entry| value(entry)));
            starts.push(values.len());
        }
        Self { values, starts }
    }

    #[inline(always)]
    fn of(&self, option: usize) -> &[u32] {
        &self.values[self.starts[option]..self.starts[option + 1]]
    }
}

/// See the module's documentation.
pub struct Bitsets {
    live: Snapshots<u64>,
    keys: Snapshots<u32>,
    /// The rivals of each primary item, and then of each secondary item in each of its colours.
    masks: Vec<u64>,
    mask_numbers: Lists,
    primary_items: Lists,
    /// The options that the current choice removes.
    gone: Vec<u64>,
}

/// The number of the mask of each entry.
fn number_masks(problem: &Problem) -> FxHashMap<Entry, u32> {
    let primary = (0..problem.primary_count()).map(Entry::plain);
    let entries = (0..problem.option_count()).flat_map(|option| problem.option(option)).copied();
    let mut numbers = FxHashMap::default();
    for entry in primary.chain(entries) {
        let next = numbers.len() as u32;
        numbers.entry(entry).or_insert(next);
    }
    numbers
}

fn insert(words: &mut [u64], option: usize) {
    words[option / 64] |= 1 << (option % 64);
}

impl Bitsets {
    /// Whether the problem is small enough.
    pub fn fits(problem: &Problem) -> bool {
        let (items, bitset_bytes) = (problem.primary_count(), problem.option_count().div_ceil(8));
        items * (bitset_bytes + items * size_of::<u32>()) <= MOST_BYTES
            && number_masks(problem).len() * bitset_bytes <= MOST_BYTES
            && (0..items).all(|item| problem.holders(item).len() <= (SIZE / ONE_OPTION) as usize)
    }

    pub fn new(problem: &Problem) -> Self {
        let words = problem.option_count().div_ceil(64);
        let numbers = number_masks(problem);
        let mut masks = vec![0; numbers.len() * words];
        for (&entry, &number) in &numbers {
            let mask = &mut masks[number as usize * words..];
            problem.rivals(entry).for_each(|option| insert(mask, option));
        }
        let mut live = vec![0; words];
        let choosable = (0..problem.option_count()).filter(|&option| problem.can_choose(option));
        choosable.for_each(|option| insert(&mut live, option));
        let key = |item| problem.holders(item).len() as u32 * ONE_OPTION + item as u32;
        Self {
            live: Snapshots::new(live),
            keys: Snapshots::new((0..problem.primary_count()).map(key).collect()),
            masks,
            mask_numbers: Lists::new(problem, |entry| Some(numbers[&entry])),
            primary_items: Lists::new(problem, |e| problem.is_primary(&e).then_some(e.item)),
            gone: vec![0; words],
        }
    }
}

/// Adds `change`, which may wrap, to the key of each primary item of each of `options`.
#[inline(always)]
fn count(keys: &mut [u32], items: &Lists, options: &[u64], change: u32) {
    for (group, words) in options.chunks(64).enumerate() {
        // Most words are empty, and skipping them by bits spares a mispredicted branch for each.
        let bit = |(index, &word): (usize, &u64)| u64::from(word != 0) << index;
        let mut occupied = words.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit);
        let mut word = 0;
        while occupied != 0 {
            let index = occupied.trailing_zeros() as usize;
            word = if word == 0 { words[index] } else { word };
            let option = (group * 64 + index) * 64 + word.trailing_zeros() as usize;
            word &= word - 1;
            occupied &= occupied - u64::from(word == 0);
            for &item in items.of(option) {
                keys[item as usize] = keys[item as usize].wrapping_add(change);
            }
        }
    }
}

impl Matrix for Bitsets {
    #[inline(always)]
    fn reset(&mut self) {
        self.live.reset();
        self.keys.reset();
    }

    #[inline(always)]
    fn is_live(&self, option: usize) -> bool {
        self.live.current[option / 64] >> (option % 64) & 1 == 1
    }

    #[inline(always)]
    fn exclude(&mut self, option: usize) {
        self.live.current[option / 64] &= !(1 << (option % 64));
        for &item in self.primary_items.of(option) {
            self.keys.current[item as usize] -= ONE_OPTION;
        }
    }

    #[inline(always)]
    fn choose(&mut self, option: usize) {
        let (live, keys, gone) =
            (&mut *self.live.current, &mut *self.keys.current, &mut *self.gone);
        gone.fill(0);
        for &number in self.mask_numbers.of(option) {
            let mask = &self.masks[number as usize * live.len()..];
            gone.iter_mut().zip(mask).for_each(|(gone, mask)| *gone |= mask);
        }
        let mut more_left = 0;
        for (live, gone) in live.iter_mut().zip(&mut *gone) {
            *gone &= *live;
            *live ^= *gone;
            more_left += i64::from(live.count_ones()) - i64::from(gone.count_ones());
        }
        if more_left > 0 {
            count(keys, &self.primary_items, gone, ONE_OPTION.wrapping_neg());
        } else {
            keys.iter_mut().for_each(|key| *key &= !SIZE);
            count(keys, &self.primary_items, live, ONE_OPTION);
        }
        self.primary_items.of(option).iter().for_each(|&item| keys[item as usize] |= COVERED);
    }

    #[inline(always)]
    fn smallest(&self) -> Option<Smallest> {
        let key = self.keys.current.iter().fold(u32::MAX, |least, &key| least.min(key));
        let (item, size) = ((key % ONE_OPTION) as usize, (key / ONE_OPTION) as usize);
        (key < COVERED).then_some(Smallest { item, size })
    }

    #[inline(always)]
    fn next_option(&self, item: usize, cursor: &mut usize) -> usize {
        let live = &self.live.current;
        let holders = &self.masks[item * live.len()..];
        let mut index = *cursor / 64;
        let mut word = live[index] & holders[index] & (!0 << (*cursor % 64));
        while word == 0 {
            index += 1;
            word = live[index] & holders[index];
        }
        let option = index * 64 + word.trailing_zeros() as usize;
        *cursor = option + 1;
        option
    }

    #[inline(always)]
    fn save(&mut self, _: usize) {
        self.live.save();
        self.keys.save();
    }

    #[inline(always)]
    fn restore(&mut self) {
        self.live.restore();
        self.keys.restore();
    }

    #[inline(always)]
    fn forget(&mut self) {
        self.live.forget();
        self.keys.forget();
    }
}

//! For problems whose items have many options, such as the pentominoes.
//!
//! The live options are one bitset, and each primary item has a counter. Choosing an option ANDs
//! the bitset with one mask for each of its items. The counters are then corrected from the options
//! that went, or made afresh from those that are left, whichever are fewer.

use rustc_hash::FxHashMap;

use super::block::{at, get};
use super::interface::{Matrix, Smallest};
use super::sizes::{COVERED, Counter, Keys, Lists, ONE_OPTION, SIZE, WIDTH, Words};
use super::snapshots::Snapshots;
use crate::problem::{Entry, Problem};

/// For the masks, and again for the saved states of the deepest search.
const MOST_BYTES: usize = 64 << 20;

/// See the module's documentation.
pub struct Bitsets {
    live: Snapshots<Words>,
    keys: Snapshots<Keys>,
    /// The rivals of each primary item, and then of each secondary item in each of its colours.
    masks: Vec<Words>,
    mask_numbers: Lists,
    counter: Counter,
    /// The options that the current choice removes.
    gone: Vec<Words>,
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

fn insert(words: &mut [Words], option: usize) {
    *at(words, option / 64) |= 1 << (option % 64);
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
        let blocks = problem.option_count().div_ceil(8 * size_of::<Words>());
        let numbers = number_masks(problem);
        let mut masks = vec![Words::splat(0); numbers.len() * blocks];
        for (&entry, &number) in &numbers {
            let mask = &mut masks[number as usize * blocks..];
            problem.rivals(entry).for_each(|option| insert(mask, option));
        }
        let mut live = vec![Words::splat(0); blocks];
        let choosable = (0..problem.option_count()).filter(|&option| problem.can_choose(option));
        choosable.for_each(|option| insert(&mut live, option));
        let mut keys = vec![Keys::splat(COVERED); problem.primary_count().div_ceil(WIDTH)];
        for item in 0..problem.primary_count() {
            *at(&mut keys, item) = problem.holders(item).len() as u32 * ONE_OPTION + item as u32;
        }
        Self {
            live: Snapshots::new(live),
            keys: Snapshots::new(keys),
            masks,
            mask_numbers: Lists::new(problem, |entry| Some(numbers[&entry])),
            counter: Counter::new(problem),
            gone: vec![Words::splat(0); blocks],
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
        get(&self.live.current, option / 64) >> (option % 64) & 1 == 1
    }

    #[inline(always)]
    fn exclude(&mut self, option: usize) {
        *at(&mut self.live.current, option / 64) &= !(1 << (option % 64));
        for &item in self.counter.items.of(option) {
            *at(&mut self.keys.current, item as usize) -= ONE_OPTION;
        }
    }

    #[inline(always)]
    fn choose(&mut self, option: usize) {
        let (live, keys, gone) =
            (&mut *self.live.current, &mut *self.keys.current, &mut *self.gone);
        gone.copy_from_slice(live);
        for &number in self.mask_numbers.of(option) {
            let mask = &self.masks[number as usize * live.len()..];
            for (live, rivals) in live.iter_mut().zip(mask) {
                *live = live.zip(rivals, |live, rivals| live & !rivals);
            }
        }
        // How many more options are left than gone, which may wrap.
        let mut balance = Words::splat(0);
        for (left, gone) in live.iter().zip(&mut *gone) {
            *gone = gone.zip(left, |before, left| before ^ left);
            let count = |word: u64| u64::from(word.count_ones());
            let more = left.zip(gone, |left, gone| count(left).wrapping_sub(count(gone)));
            balance = balance.zip(&more, u64::wrapping_add);
        }
        if balance.0.into_iter().fold(0, u64::wrapping_add).cast_signed() > 0 {
            self.counter.count::<false>(keys, gone);
        } else {
            keys.iter_mut()
                .for_each(|block| *block = block.zip(&Keys::splat(!SIZE), |key, kept| key & kept));
            self.counter.count::<true>(keys, live);
        }
        self.counter.items.of(option).iter().for_each(|&item| *at(keys, item as usize) |= COVERED);
    }

    #[inline(always)]
    fn smallest(&self) -> Option<Smallest> {
        let mut least = Keys::splat(u32::MAX);
        for block in &self.keys.current {
            least = least.zip(block, u32::min);
        }
        let key = least.0.into_iter().fold(u32::MAX, u32::min);
        let (item, size) = ((key % ONE_OPTION) as usize, (key / ONE_OPTION) as usize);
        (key < COVERED).then_some(Smallest { item, size })
    }

    #[inline(always)]
    fn next_option(&self, item: usize, cursor: &mut usize) -> usize {
        let live = &self.live.current;
        let holders = &self.masks[item * live.len()..];
        let mut index = *cursor / 64;
        let mut word = get(live, index) & get(holders, index) & (!0 << (*cursor % 64));
        while word == 0 {
            index += 1;
            word = get(live, index) & get(holders, index);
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

//! For problems whose items have few options each, such as Sudoku and the queens.
//!
//! Each primary item is a 16-bit lane with a bit for each of its live options. Choosing an option
//! ANDs all lanes with one precomputed row, and the same pass finds the smallest item. Nothing
//! branches on the data.

use super::block::{Block, at, get};
use super::interface::{Matrix, Smallest};
use super::snapshots::Snapshots;
use crate::problem::Problem;

/// The lanes in one cache line.
const WIDTH: usize = 32;

/// The bit of a lane that is set while its item is not covered. The others stand for options.
const OPEN: u16 = 1 << MOST_OPTIONS;
const MOST_OPTIONS: usize = 15;

/// A key holds, from the top: whether the item is covered, its lane's set bits, and its number.
const ITEM_BITS: u32 = 10;

/// The rows are read at random, so they pay only while they stay in the cache.
const MOST_ROW_BYTES: usize = 2 << 20;

type Line = Block<u16, WIDTH>;

/// The bit that stands for an option in the lane of one of its items.
#[derive(Clone, Copy)]
struct Place {
    item: usize,
    bit: u16,
}

fn clear(blocks: &mut [Line], Place { item, bit }: Place) {
    *at(blocks, item) &= !bit;
}

/// See the module's documentation.
pub struct Lanes {
    lanes: Snapshots<Line>,
    /// The number of the item in each lane.
    numbers: Vec<Line>,
    /// For each option, the bits that are left after choosing it.
    rows: Vec<Line>,
    /// For each item, the option that each bit stands for.
    options: Vec<[u16; MOST_OPTIONS + 1]>,
    places: Vec<Vec<Place>>,
    /// The least key, if the last change was a choice.
    least_key: Option<u16>,
}

impl Lanes {
    /// Whether the problem is narrow and small enough.
    pub fn fits(problem: &Problem) -> bool {
        let items = problem.primary_count();
        let row_bytes = problem.option_count() * items.div_ceil(WIDTH) * size_of::<Line>();
        (1..=1 << ITEM_BITS).contains(&items)
            && row_bytes <= MOST_ROW_BYTES
            && (0..items).all(|item| problem.holders(item).len() <= MOST_OPTIONS)
    }

    pub fn new(problem: &Problem) -> Self {
        let blocks = problem.primary_count().div_ceil(WIDTH);
        let mut lanes = vec![Line::splat(0); blocks];
        let mut options = vec![[0; _]; problem.primary_count()];
        let mut places = vec![Vec::new(); problem.option_count()];
        for (item, options) in options.iter_mut().enumerate() {
            let holders = problem.holders(item);
            *at(&mut lanes, item) = OPEN | ((1 << holders.len()) - 1);
            for (position, holder) in holders.iter().enumerate() {
                options[position] = holder.option as u16;
                places[holder.option as usize].push(Place { item, bit: 1 << position });
            }
        }
        let mut rows = vec![Line::splat(!0); blocks * problem.option_count()];
        for (option, row) in rows.chunks_mut(blocks).enumerate() {
            places[option].iter().for_each(|&place| clear(row, Place { bit: OPEN, ..place }));
            for rival in problem.option(option).iter().flat_map(|&entry| problem.rivals(entry)) {
                places[rival].iter().for_each(|&place| clear(row, place));
            }
        }
        let numbered = |block| Block(std::array::from_fn(|lane| (block * WIDTH + lane) as u16));
        let numbers = (0..blocks).map(numbered).collect();
        Self { lanes: Snapshots::new(lanes), numbers, rows, options, places, least_key: None }
    }

    #[inline(always)]
    fn lane(&self, item: usize) -> u16 {
        get(&self.lanes.current, item)
    }
}

/// Lowers each of the `least` keys to that of the lane in its position.
#[inline(always)]
fn lower(least: Line, lanes: Line, numbers: &Line) -> Line {
    let key = |lane: u16, number| (!lane & OPEN) | (lane.count_ones() as u16) << ITEM_BITS | number;
    least.zip(&lanes.zip(numbers, key), u16::min)
}

impl Matrix for Lanes {
    #[inline(always)]
    fn reset(&mut self) {
        self.lanes.reset();
        self.least_key = None;
    }

    #[inline(always)]
    fn is_live(&self, option: usize) -> bool {
        self.places[option].first().is_some_and(|place| self.lane(place.item) & place.bit != 0)
    }

    #[inline(always)]
    fn exclude(&mut self, option: usize) {
        self.places[option].iter().for_each(|&place| clear(&mut self.lanes.current, place));
        self.least_key = None;
    }

    #[inline(always)]
    fn choose(&mut self, option: usize) {
        let row = &self.rows[option * self.numbers.len()..][..self.numbers.len()];
        let mut keys = Line::splat(u16::MAX);
        for ((block, kept), numbers) in self.lanes.current.iter_mut().zip(row).zip(&self.numbers) {
            *block = block.zip(kept, |lane, kept| lane & kept);
            keys = lower(keys, *block, numbers);
        }
        self.least_key = Some(keys.0.into_iter().fold(u16::MAX, u16::min));
    }

    #[inline(always)]
    fn smallest(&self) -> Option<Smallest> {
        let key = self.least_key.unwrap_or_else(|| {
            let mut keys = Line::splat(u16::MAX);
            let blocks = self.lanes.current.iter().zip(&self.numbers);
            blocks.for_each(|(block, numbers)| keys = lower(keys, *block, numbers));
            keys.0.into_iter().fold(u16::MAX, u16::min)
        });
        let (item, bits) = (usize::from(key) % (1 << ITEM_BITS), usize::from(key) >> ITEM_BITS);
        (key & OPEN == 0).then(|| Smallest { item, size: bits - 1 })
    }

    #[inline(always)]
    fn next_option(&self, item: usize, cursor: &mut usize) -> usize {
        let position = *cursor + (self.lane(item) >> *cursor).trailing_zeros() as usize;
        *cursor = position + 1;
        self.options[item][position].into()
    }

    #[inline(always)]
    fn save(&mut self, _: usize) {
        self.lanes.save();
    }

    #[inline(always)]
    fn restore(&mut self) {
        self.lanes.restore();
        self.least_key = None;
    }

    #[inline(always)]
    fn forget(&mut self) {
        self.lanes.forget();
    }
}

//! The live rows of tables.
//!
//! A table's live rows are a packed list of words that are not zero. Each node of the search writes
//! its own list on top of a stack, so a backtrack restores one pointer a table and no word is ever logged.

use crate::memory::Address;
use crate::{Store, bits};

/// The live rows of one table in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowsId(pub(crate) u32, u32);

impl RowsId {
    /// The start and the length of the list. The number of rows is in the word after it.
    #[inline(always)]
    fn address(self) -> Address {
        self.1 as usize
    }
}

/// Some of the 64 rows from `64 * at` on. A list of chunks is sorted, and `at` may repeat in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chunk {
    /// One bit a row; never zero in a list.
    pub bits: u64,
    /// The number of the word.
    pub at: usize,
}

impl Chunk {
    /// The chunk that holds just this row.
    #[inline(always)]
    pub fn of(row: usize) -> Self {
        Self { bits: 1 << (row % 64), at: row / 64 }
    }

    /// The first row.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.at * 64 + self.bits.trailing_zeros() as usize
    }

    /// Its rows, in order.
    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        bits::Ones(self.bits).map(move |bit| self.at * 64 + bit)
    }

    /// The bits of the rows that pass the test.
    #[inline(always)]
    pub fn filter(self, mut keep: impl FnMut(usize) -> bool) -> u64 {
        let mut kept = 0;
        for bit in bits::Ones(self.bits) {
            kept |= u64::from(keep(self.at * 64 + bit)) << bit;
        }
        kept
    }
}

#[derive(Default)]
pub(crate) struct Arena {
    /// Never shrinks: what lies above `top` is free.
    chunks: Vec<Chunk>,
    top: usize,
    /// Lists from here on belong to the present node, which may overwrite them.
    floor: usize,
    lower_floors: Vec<usize>,
    pub tables: u32,
}

impl Arena {
    #[inline]
    pub fn save_state(&mut self) {
        self.lower_floors.push(std::mem::replace(&mut self.floor, self.top));
    }

    #[inline]
    pub fn restore_state(&mut self) {
        self.top = self.floor;
        self.floor = self.lower_floors.pop().expect("a state was saved");
    }

    /// The lists in use, and room for a new one.
    #[inline(always)]
    fn split(&mut self, room: usize) -> (&[Chunk], &mut [Chunk]) {
        if self.chunks.len() < self.top + room {
            self.chunks.resize(self.top + room, Chunk::default());
        }
        let (used, free) = self.chunks.split_at_mut(self.top);
        (used, &mut free[..room])
    }
}

impl Store {
    pub(crate) fn add_rows(&mut self, count: usize) -> RowsId {
        let len = count.div_ceil(64);
        let list = self.arena.split(len).1;
        for (at, bits) in bits::full(count).enumerate() {
            list[at] = Chunk { bits, at };
        }
        let address = self.memory.allocate([pack(self.arena.top, len), count as u64]).first();
        self.arena.top += len;
        self.arena.tables += 1;
        RowsId(self.arena.tables - 1, address as u32)
    }

    #[inline(always)]
    fn list(&self, rows: RowsId) -> (usize, usize) {
        let word = self.memory.words()[rows.address()];
        ((word >> 32) as usize, word as u32 as usize)
    }

    /// The live rows of a table.
    #[inline(always)]
    pub fn chunks(&self, rows: RowsId) -> &[Chunk] {
        let (start, len) = self.list(rows);
        &self.arena.chunks[start..start + len]
    }

    /// The numbers of the live rows of a table, in order.
    #[inline(always)]
    pub fn live_rows(&self, rows: RowsId) -> impl Iterator<Item = usize> {
        self.chunks(rows).iter().flat_map(|chunk| chunk.rows())
    }

    /// Calls `visit` on each of those, which is quicker than iterating.
    #[inline(always)]
    pub fn for_each_live_row(&self, rows: RowsId, mut visit: impl FnMut(usize)) {
        let chunks = self.chunks(rows);
        if chunks.len() == self.row_count(rows) {
            for chunk in chunks {
                visit(chunk.first());
            }
        } else {
            for &Chunk { bits, at } in chunks {
                for bit in bits::Ones(bits) {
                    visit(at * 64 + bit);
                }
            }
        }
    }

    /// How many rows of a table are live.
    #[inline(always)]
    pub fn row_count(&self, rows: RowsId) -> usize {
        self.memory.words()[rows.address() + 1] as usize
    }

    /// Keeps the rows of each chunk that `keep` has, and returns how many are left.
    /// Every deletion of a tuple goes through here.
    #[inline(always)]
    pub fn retain_chunks(&mut self, rows: RowsId, mut keep: impl FnMut(Chunk) -> u64) -> usize {
        let (start, len) = self.list(rows);
        let to = if start >= self.arena.floor { start } else { self.arena.top };
        self.arena.split(len);
        let chunks = &mut self.arena.chunks[..];
        let (mut end, mut count) = (to, 0);
        for from in start..start + len {
            let chunk = chunks[from];
            let bits = chunk.bits & keep(chunk);
            chunks[end] = Chunk { bits, at: chunk.at };
            end += usize::from(bits != 0);
            count += bits.count_ones() as usize;
        }
        self.meter.count(len);
        if count < self.row_count(rows) {
            self.arena.top = self.arena.top.max(end);
            self.memory.set_all(rows.address(), &[pack(to, end - to), count as u64]);
            self.rows_deleted(rows);
        }
        count
    }

    /// Keeps the rows that pass the test, and returns how many are left.
    #[inline(always)]
    pub fn retain_rows(&mut self, rows: RowsId, mut keep: impl FnMut(usize) -> bool) -> usize {
        let (count, (start, len)) = (self.row_count(rows), self.list(rows));
        self.meter.count(count);
        if count > self.tuning().most_rows_to_spread {
            return self.retain_chunks(
                rows,
                #[inline(always)]
                |chunk| chunk.filter(&mut keep),
            );
        }
        let (used, free) = self.arena.split(count + 1);
        let (list, mut kept) = (&used[start..start + len], 0);
        let mut try_row = inline(
            #[inline(always)]
            |row: usize| {
                free[kept] = Chunk::of(row);
                kept += usize::from(keep(row));
            },
        );
        if len == count {
            for chunk in list {
                try_row(chunk.first());
            }
        } else {
            for &Chunk { bits, at } in list {
                for bit in bits::Ones(bits) {
                    try_row(at * 64 + bit);
                }
            }
        }
        if kept < count || len < count {
            self.memory.set_all(rows.address(), &[pack(self.arena.top, kept), kept as u64]);
            self.arena.top += kept;
        }
        if kept < count {
            self.rows_deleted(rows);
        }
        kept
    }
}

/// Stable Rust takes an attribute on a closure only where that is an argument.
#[inline(always)]
fn inline<F>(closure: F) -> F {
    closure
}

#[inline(always)]
fn pack(start: usize, len: usize) -> u64 {
    (start as u64) << 32 | len as u64
}

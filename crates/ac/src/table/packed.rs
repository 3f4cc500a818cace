//! Simple tabular reduction (Ullmann, 2007) on packed rows: once a table's live rows are few, one
//! vectorised pass over copies of them is the whole revision.

use relsieve_kernel::{Builder, Chunk, Halt, Progress, Propagator, Reversible, Revision, Store};
use relsieve_model::ConstraintId;

use super::columns::Columns;
use super::compact::CompactTable;
use super::planes::{self, Lane, Planes, STRIDE};

/// The numbers of the rows that are about to be copied.
struct Chosen<'a> {
    rows: &'a mut [u32],
    len: usize,
}

impl<'a> Chosen<'a> {
    /// Numbers are written this many at a time, wanted or not, which spares most branches.
    const AT_A_TIME: usize = 4;

    #[inline(always)]
    fn new(scratch: &'a mut Vec<u32>, most: usize) -> Self {
        if scratch.len() < most + Self::AT_A_TIME {
            scratch.resize(most + Self::AT_A_TIME, 0);
        }
        Self { rows: scratch, len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, Chunk { mut bits, at }: Chunk) {
        let end = self.len + bits.count_ones() as usize;
        loop {
            for place in &mut self.rows[self.len..][..Self::AT_A_TIME] {
                *place = 64 * at as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            self.len += Self::AT_A_TIME;
            if self.len >= end {
                return self.len = end;
            }
        }
    }
}

/// Copies the chosen rows from `start` on, given what lies below. Returns where they are.
#[inline(always)]
fn copy<L: Lane, const K: usize>(
    copies: &mut Vec<L>,
    store: &mut Store,
    start: usize,
    chosen: Chosen,
    lane: impl Fn(&[L], usize, usize) -> L,
) -> u64 {
    let end = start + K * planes::padded(chosen.len);
    if copies.len() < end {
        copies.resize(end, L::default());
    }
    let (below, above) = copies[..end].split_at_mut(start);
    planes::lay_out(
        above,
        &chosen.rows[..chosen.len],
        #[inline(always)]
        |row, at| lane(below, row, at),
    );
    store.meter.count(K * chosen.len);
    (start as u64) << 32 | end as u64
}

/// Compact-Table until few rows live, and from there down tabular reduction on copies of them.
/// Its live rows in the store then go stale, so nobody else may read them.
pub struct CompactThenPacked<L, const K: usize> {
    table: CompactTable<[u64; K]>,
    /// Where the copies in use start and end, which is 0 and 0 until the rows are few.
    /// A shorter list goes just above the one in use, so a backtrack finds the old one intact.
    in_use: Reversible,
    copies: Vec<L>,
}

impl<L: Lane, const K: usize> CompactThenPacked<L, K> {
    pub fn new(builder: &mut Builder, columns: Columns) -> Self {
        let table = CompactTable::new(builder, columns, false);
        Self { table, in_use: builder.reversible([0]), copies: Vec::new() }
    }

    #[inline(always)]
    fn copy_live_rows(&mut self, store: &mut Store, scratch: &mut Vec<u32>) {
        let mut chosen = Chosen::new(scratch, store.row_count(self.table.rows));
        for &chunk in store.chunks(self.table.rows) {
            chosen.add(chunk);
        }
        let packed = &*self.table.columns.packed_rows;
        let in_use = copy::<L, K>(&mut self.copies, store, 0, chosen, |_, row, at| {
            L::narrow(packed[row * K + at])
        });
        store.write(self.in_use, 0, &[in_use]);
    }
}

impl<L: Lane, const K: usize> Propagator for CompactThenPacked<L, K> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        /// Masks stay ahead for longer where live rows lie close together, in few chunks.
        const WORDS_A_CHUNK: usize = 3;
        let stateless = store.tuning().stateless_table_words;
        if store.read(self.in_use)[0] == 0 {
            let most = store.tuning().packed_table_words;
            let are_few = |rows, chunks| {
                planes::words::<L, K>(rows) <= most.min(stateless + WORDS_A_CHUNK * chunks)
            };
            if self.table.revise_unless(store, are_few)? {
                return Ok(Progress::Stable);
            }
            store.with_scratch(
                #[inline(always)]
                |store, scratch| self.copy_live_rows(store, scratch),
            );
        }
        let in_use = store.read(self.in_use)[0];
        let (start, end) = ((in_use >> 32) as usize, in_use as u32 as usize);
        let planes = Planes::<L, K>::new(&self.copies[start..end]);
        let (columns, rows) = (&self.table.columns, planes.rows);
        let mut left: [u64; K] = columns.gather(store);
        let (supported, valid) = planes.supports(&left);
        store.meter.count(planes::words::<L, K>(rows) / 16);
        if supported == [0; K] {
            return Err(Halt::Wipeout);
        }
        columns.scatter(store, &mut left, &supported)?;
        if planes::words::<L, K>(rows) > stateless && valid * store.tuning().repack_ratio <= rows {
            store.with_scratch(
                #[inline(always)]
                |store, scratch| {
                    let mut chosen = Chosen::new(scratch, valid);
                    let planes = Planes::<L, K>::new(&self.copies[start..end]);
                    for first in (0..rows).step_by(STRIDE) {
                        let bits = u64::from(planes.valid_rows(first, &left)) << (first % 64);
                        chosen.add(Chunk { bits, at: first / 64 });
                    }
                    let lane = |below: &[L], row: usize, at: usize| below[start + at * rows + row];
                    let in_use = copy::<L, K>(&mut self.copies, store, end, chosen, lane);
                    store.write(self.in_use, 0, &[in_use]);
                },
            );
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.table.columns.blame
    }
}

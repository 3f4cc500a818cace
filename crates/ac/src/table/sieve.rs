//! Tables with few rows and short signatures: one vectorised pass over them all is the revision.

use relsieve_kernel::{Chunk, Halt, Progress, Propagator, Revision, Slot, Store};
use relsieve_model::ConstraintId;

use super::compact::CompactTable;
use super::view::View;

/// The widest signature that is sieved, in words.
pub const WIDEST: usize = 4;
/// Up to this many words of signatures, a table needs no state at all.
pub const STATELESS_WORDS: usize = 256;
/// From this many words of live signatures down, the pass beats masks.
const PACKED_WORDS: usize = 2048;
/// Rows are packed anew once only one in this many is valid.
const REPACK_RATIO: usize = 8;

/// Packed rows come in multiples of this, so that the vector loops have no remainder.
const STRIDE: usize = 32;

/// The rows of a packed list that holds this many.
#[inline(always)]
pub fn padded(rows: usize) -> usize {
    rows.next_multiple_of(STRIDE)
}

/// Lays signatures out for the pass: the first word of each row, then the second, and so on.
/// Copies of the last row fill what is left of each such *plane*.
#[inline(always)]
pub fn pack(to: &mut [u64], rows: &[u32], word: impl Fn(usize, usize) -> u64) {
    for (at, plane) in to.chunks_exact_mut(padded(rows.len())).enumerate() {
        let (used, rest) = plane.split_at_mut(rows.len());
        for (place, &row) in used.iter_mut().zip(rows) {
            *place = word(row as usize, at);
        }
        rest.fill(used[rows.len() - 1]);
    }
}

/// The planes of a packed list.
struct Planes<'a, const K: usize> {
    planes: [&'a [u64]; K],
    rows: usize,
}

impl<'a, const K: usize> Planes<'a, K> {
    #[inline(always)]
    fn new(packed: &'a [u64]) -> Self {
        let rows = packed.len() / (K * STRIDE) * STRIDE;
        Self { planes: std::array::from_fn(|at| &packed[at * rows..][..rows]), rows }
    }

    #[inline(always)]
    fn is_valid(&self, row: usize, left: &[u64; K]) -> bool {
        (0..K).fold(0, |outside, at| outside | (self.planes[at][row] & !left[at])) == 0
    }

    /// Filters the variables. Returns how many rows are valid, and the values that are left.
    #[inline(always)]
    fn sieve(&self, view: &View, store: &mut Store) -> Result<(usize, [u64; K]), Halt> {
        let mut left: [u64; K] = view.gather(store);
        let (mut supported, mut count) = ([0; K], 0);
        for row in 0..self.rows {
            let valid = u64::from(self.is_valid(row, &left));
            (0..K).for_each(|at| supported[at] |= self.planes[at][row] & valid.wrapping_neg());
            count += valid;
        }
        store.meter.count(K * self.rows / 16);
        if supported == [0; K] {
            return Err(Halt::Wipeout);
        }
        view.scatter(store, &mut left, &supported)?;
        Ok((count as usize, left))
    }
}

/// The numbers of the rows that are about to be packed.
struct Chosen {
    rows: Vec<u32>,
    len: usize,
}

impl Chosen {
    /// Borrows the store's scratch space, which `repack` gives back.
    #[inline(always)]
    fn new(store: &mut Store) -> Self {
        let mut rows = std::mem::take(&mut store.scratch);
        rows.resize(PACKED_WORDS + STRIDE, 0);
        Self { rows, len: 0 }
    }

    /// Writes four numbers at a time, wanted or not, which spares most hard-to-predict branches.
    #[inline(always)]
    fn add(&mut self, Chunk { mut bits, at }: Chunk) {
        let end = self.len + bits.count_ones() as usize;
        loop {
            for place in &mut self.rows[self.len..][..4] {
                *place = 64 * at as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            self.len += 4;
            if self.len >= end {
                return self.len = end;
            }
        }
    }

    #[inline(always)]
    fn add_valid<const K: usize>(&mut self, planes: &Planes<K>, left: &[u64; K]) {
        for first in (0..planes.rows).step_by(STRIDE) {
            let part = Planes::<K> {
                planes: planes.planes.map(|plane| &plane[first..][..STRIDE]),
                rows: STRIDE,
            };
            let bits =
                (0..STRIDE).fold(0, |bits, row| bits | u32::from(part.is_valid(row, left)) << row);
            self.add(Chunk { bits: u64::from(bits) << (first % 64), at: first / 64 });
        }
    }
}

/// A table that is small from the start.
pub struct Sieve<const K: usize>(pub View);

impl<const K: usize> Propagator for Sieve<K> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        Planes::<K>::new(&self.0.index.packed).sieve(&self.0, store).map(|_| Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.0.blame
    }
}

/// Compact-Table until few rows live, and from there down a sieve over copies of their signatures.
/// Its live rows in the store then go stale, so nobody else may read them.
pub struct Shrinking<const K: usize> {
    table: CompactTable<[u64; K]>,
    /// Where the rows in use start and end among `packed`, which is 0 and 0 until they are few.
    /// A shorter list goes just above the one in use, so a backtrack finds the old one intact.
    range: Slot,
    packed: Vec<u64>,
}

impl<const K: usize> Shrinking<K> {
    pub fn new(table: CompactTable<[u64; K]>, range: Slot) -> Self {
        Self { table, range, packed: Vec::new() }
    }

    /// Packs the chosen rows from `start` on, given what lies below, and makes them those in use.
    #[inline(always)]
    fn repack(
        &mut self,
        store: &mut Store,
        start: usize,
        chosen: Chosen,
        word: impl Fn(&View, &[u64], usize, usize) -> u64,
    ) {
        let end = start + K * padded(chosen.len);
        if self.packed.len() < end {
            self.packed.resize(end, 0);
        }
        let (below, above) = self.packed[..end].split_at_mut(start);
        pack(
            above,
            &chosen.rows[..chosen.len],
            #[inline(always)]
            |row, at| word(&self.table.view, below, row, at),
        );
        store.meter.count(K * chosen.len);
        store.set_word(self.range, (start as u64) << 32 | end as u64);
        store.scratch = chosen.rows;
    }
}

impl<const K: usize> Propagator for Shrinking<K> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        if store.words()[self.range] == 0 {
            // Masks stay ahead for longer where live rows lie close together.
            let are_few = |rows: usize, chunks: usize| {
                K * rows <= PACKED_WORDS.min(STATELESS_WORDS + 3 * chunks)
            };
            if self.table.revise_unless(store, are_few)? {
                return Ok(Progress::Stable);
            }
            let mut chosen = Chosen::new(store);
            for &chunk in store.chunks(self.table.rows) {
                chosen.add(chunk);
            }
            self.repack(store, 0, chosen, |view, _, row, at| view.index.signatures[row * K + at]);
        }
        let range = store.words()[self.range];
        let (start, end) = ((range >> 32) as usize, range as u32 as usize);
        let planes = Planes::<K>::new(&self.packed[start..end]);
        let (rows, (valid, left)) = (planes.rows, planes.sieve(&self.table.view, store)?);
        if K * rows > STATELESS_WORDS && valid * REPACK_RATIO <= rows {
            let mut chosen = Chosen::new(store);
            chosen.add_valid(&planes, &left);
            self.repack(store, end, chosen, |_, below, row, at| below[start + at * rows + row]);
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.table.view.blame
    }
}

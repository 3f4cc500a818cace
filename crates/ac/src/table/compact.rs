//! Compact-Table (Demeulenaere et al., CP 2016), with a second way through each of its two steps.
//!
//! While many rows live, masks deal with 64 of them at a time. Once few do, a pass over the rows
//! themselves drops the invalid ones and collects the supported values.

use std::marker::PhantomData;

use relsieve_kernel::bits::{self, Ones, Words};
use relsieve_kernel::{
    Builder, Chunk, Halt, Progress, Propagator, Reversible, Revision, RowsId, Store, Tuning,
};
use relsieve_model::ConstraintId;

use super::columns::{Column, Columns};

/// Each sampled row is sought this many bits on from the last, which avoids the bias of sorted rows.
const SAMPLE_STEP: u32 = 27;
/// A value that the sample missed is expected to take a scan of one part in this many of its mask.
const EXPECTED_SCAN: usize = 8;
/// The words of the widest vector register.
const WORDS_A_VECTOR: usize = 8;

pub struct CompactTable<W> {
    pub columns: Columns,
    pub rows: RowsId,
    /// The number of live rows when the variables were last filtered, then the vector of values
    /// for which the rows are up to date.
    seen: Reversible,
    /// Forward checking: do nothing while two variables are unfixed.
    forward_checks: bool,
    /// The time to take one row's values, where that for one word of a mask is 2.
    row_cost: usize,
    /// Where the masks of one column's values start.
    offsets: Vec<usize>,
    words: PhantomData<W>,
}

impl<W: Words> CompactTable<W> {
    pub fn new(builder: &mut Builder, columns: Columns, forward_checks: bool) -> Self {
        let rows = builder.rows(columns.index.tuples.len());
        let values: W = columns.gather(builder.store());
        let seen = builder.reversible([u64::MAX].iter().chain(values.as_ref()).copied());
        let row_cost =
            if W::IS_ARRAY { 3 + columns.index.width / 4 } else { 2 * columns.list.len() };
        Self {
            columns,
            rows,
            seen,
            forward_checks,
            row_cost,
            offsets: Vec::new(),
            words: PhantomData,
        }
    }

    /// Revises the table, unless its rows and chunks become so that they `are_few`. Then it returns
    /// false, and leaves the rest to the caller: some of the live rows may still be invalid.
    #[inline(always)]
    pub fn revise_unless(
        &mut self,
        store: &mut Store,
        are_few: impl Fn(usize, usize) -> bool,
    ) -> Result<bool, Halt> {
        let mut left: W = self.columns.gather(store);
        let mut lost = left.clone();
        let seen = &store.read(self.seen)[..=left.as_ref().len()];
        lost.as_mut().iter_mut().zip(&seen[1..]).for_each(|(word, seen)| *word = seen & !*word);
        // Others delete rows too, so this is what tells whether the variables need filtering.
        let filtered_at = seen[0] as usize;
        let updated = self.update_rows(store, &left, lost.as_mut(), &are_few);
        let supported = match store.row_count(self.rows) {
            0 => return Err(Halt::Wipeout),
            count if are_few(count, store.chunks(self.rows).len()) => return Ok(false),
            count if updated && count == filtered_at => left.clone(),
            _ => match if updated { self.supports_by_masks(store, &left) } else { None } {
                Some(supported) => supported,
                None => self.supports_by_rows(store, &left),
            },
        };
        if store.row_count(self.rows) == 0 {
            return Err(Halt::Wipeout);
        }
        self.columns.scatter(store, &mut left, &supported)?;
        store.write(self.seen, 0, &[store.row_count(self.rows) as u64]);
        store.write(self.seen, 1, left.as_ref());
        Ok(true)
    }

    /// Drops the rows that hold a lost value, one column at a time. Returns false if it stopped
    /// because the rows `are_few`, or because a pass over their packed rows is the cheaper way.
    #[inline(always)]
    fn update_rows(
        &mut self,
        store: &mut Store,
        left: &W,
        lost: &mut [u64],
        are_few: impl Fn(usize, usize) -> bool,
    ) -> bool {
        let (columns, left, tuples) = (&self.columns, left.as_ref(), &*self.columns.index.tuples);
        for at in 0..lost.len() {
            while let Some(column) = columns.column_in(lost, at) {
                let (count, chunks) = (store.row_count(self.rows), store.chunks(self.rows).len());
                if are_few(count, chunks) || (is_short::<W>(left) && count <= 2 * chunks) {
                    return false;
                }
                let keep = choose_masks(columns, column, left, lost, &mut self.offsets);
                column.clear(lost);
                if columns.index.has_masks
                    && self.offsets.len() * chunks
                        <= if is_short::<W>(left) { 4 * count } else { count }
                {
                    store.meter.count(self.offsets.len() * chunks / 2);
                    let (masks, flip) = (columns.index.masks(), if keep { 0 } else { !0 });
                    let offsets = &self.offsets[..];
                    let any = |chunk: Chunk| {
                        offsets.iter().fold(0, |any, offset| any | masks[offset + chunk.at])
                    };
                    match *offsets {
                        [only] => {
                            store.retain_chunks(self.rows, |chunk| masks[only + chunk.at] ^ flip)
                        }
                        _ => store.retain_chunks(
                            self.rows,
                            #[inline(always)]
                            |chunk| any(chunk) ^ flip,
                        ),
                    };
                } else if is_short::<W>(left) {
                    return false;
                } else {
                    let (first, number) =
                        (column.field.first, columns.index.columns[column.field.first] as usize);
                    store.retain_rows(self.rows, |row| {
                        bits::contains(left, first + tuples.cell(row, number))
                    });
                }
            }
        }
        true
    }

    /// The values of the valid rows. With short packed rows, it drops the invalid rows on the way.
    #[inline(always)]
    fn supports_by_rows(&self, store: &mut Store, left: &W) -> W {
        let index = &*self.columns.index;
        let mut supported = W::empty(index.width);
        let (left, marks) = (left.as_ref(), supported.as_mut());
        if !W::IS_ARRAY {
            store.meter.count(store.row_count(self.rows) * index.fields.len());
            for chunk in store.chunks(self.rows) {
                for row in chunk.rows() {
                    index.bits_of(row).for_each(|bit| bits::insert(marks, bit));
                }
            }
            return supported;
        }
        let packed_rows = &*self.columns.packed_rows;
        let packed = |row: usize| &packed_rows[row * left.len()..][..left.len()];
        store.meter.count(store.row_count(self.rows) * left.len() / 4);
        if is_short::<W>(left) {
            store.retain_rows(
                self.rows,
                #[inline(always)]
                |row| bits::within(packed(row), left),
            );
        }
        for chunk in store.chunks(self.rows) {
            for row in chunk.rows() {
                bits::unite(marks, packed(row));
            }
        }
        supported
    }

    /// The values that some live row holds, or `None` if a pass over the rows finds them sooner.
    #[inline(always)]
    fn supports_by_masks(&self, store: &mut Store, left: &W) -> Option<W> {
        let (index, chunks) = (&*self.columns.index, store.chunks(self.rows));
        let Tuning { sampled_rows, mask_look_cost, .. } = *store.tuning();
        let pass_cost = store.row_count(self.rows) * self.row_cost / 2;
        let values = if self.columns.starred { 0 } else { bits::count(left.as_ref()) };
        // At best, the masks take the sample, a look for each value, and one scan of the chunks.
        let least_cost = sampled_rows + mask_look_cost * (values + 1) + chunks.len();
        if !index.has_masks || pass_cost <= least_cost {
            return None;
        }
        let (mut supported, mut doubtful) = (W::empty(index.width), left.clone());
        let (left, marks) = (left.as_ref(), supported.as_mut());
        for turn in 0..sampled_rows {
            let (chunk, skip) =
                (chunks[turn * chunks.len() / sampled_rows], turn as u32 * SAMPLE_STEP);
            let row = chunk.at * 64
                + (chunk.bits.rotate_right(skip).trailing_zeros() + skip) as usize % 64;
            if W::IS_ARRAY {
                bits::unite(marks, &self.columns.packed_rows[row * left.len()..][..left.len()]);
            } else {
                index.bits_of(row).for_each(|bit| bits::insert(marks, bit));
            }
        }
        bits::subtract(doubtful.as_mut(), marks);
        if self.columns.starred {
            self.columns.clear_starred(doubtful.as_mut(), marks);
        }
        if bits::count(doubtful.as_ref()) * (mask_look_cost + chunks.len() / EXPECTED_SCAN)
            > pass_cost
        {
            return None;
        }
        let (masks, len) = (index.masks(), index.mask_len());
        let mut spent = 0;
        for (at, &values) in doubtful.as_ref().iter().enumerate() {
            for bit in Ones(values) {
                let mask = &masks[(at * 64 + bit) * len..][..len];
                let hit = chunks.iter().position(|chunk| chunk.bits & mask[chunk.at] != 0);
                marks[at] |= u64::from(hit.is_some()) << bit;
                spent += hit.unwrap_or(chunks.len());
                if spent > pass_cost {
                    return None;
                }
            }
        }
        store.meter.count(spent / 2 + sampled_rows);
        Some(supported)
    }
}

/// Whether testing a row's whole packed row is as quick as testing one of its cells.
#[inline(always)]
fn is_short<W: Words>(vector: &[u64]) -> bool {
    W::IS_ARRAY && vector.len() <= WORDS_A_VECTOR
}

/// Lists the masks of a column's lost values, or of those that are left if they are fewer.
/// Returns whether the masks are of rows to keep.
#[inline(always)]
fn choose_masks(
    columns: &Columns,
    column: &Column,
    left: &[u64],
    lost: &[u64],
    offsets: &mut Vec<usize>,
) -> bool {
    let (field, len) = (column.field, columns.index.mask_len());
    let words = 0..field.size.div_ceil(64);
    let count = |vector| words.clone().map(|at| column.word(vector, at).count_ones()).sum::<u32>();
    let keep = count(left) < count(lost);
    offsets.clear();
    for at in words.clone() {
        let values = column.word(if keep { left } else { lost }, at);
        Ones(values).for_each(|bit| offsets.push((field.first + 64 * at + bit) * len));
    }
    if keep && let Some(star) = columns.star_of(column) {
        offsets.push(star * len);
    }
    keep
}

impl<W: Words> Propagator for CompactTable<W> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        if !self.forward_checks
            || self.columns.list.iter().filter(|c| !store.is_fixed(c.var)).count() < 2
        {
            self.revise_unless(store, |_, _| false)?;
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.columns.blame
    }
}

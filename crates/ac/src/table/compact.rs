//! Compact-Table (Demeulenaere et al., CP 2016), with a second way through each of its two steps.
//!
//! While many rows live, masks deal with 64 of them at a time. Once few do, one pass over their
//! signatures drops the invalid rows and collects the supported values together.

use std::marker::PhantomData;

use relsieve_kernel::bits::{self, Ones, Words};
use relsieve_kernel::{Halt, Progress, Propagator, Revision, RowsId, Slot, Store};
use relsieve_model::ConstraintId;

use super::view::{Column, View};

/// How many rows are looked at before masks are, since a few rows support most values.
const SAMPLED_ROWS: usize = 24;

pub struct CompactTable<W> {
    view: View,
    rows: RowsId,
    /// The number of live rows at the end of the last revision, then the vector of values.
    seen: Slot,
    /// Forward checking: do nothing while two variables are unfixed.
    waits: bool,
    /// The time for one row, where that for one word of a mask is 2.
    row_cost: usize,
    /// Where the masks of one column's values start.
    offsets: Vec<usize>,
    words: PhantomData<W>,
}

impl<W: Words> CompactTable<W> {
    pub fn new(view: View, rows: RowsId, seen: Slot, waits: bool) -> Self {
        let index = &view.index;
        let row_cost =
            if index.signatures.is_empty() { 4 * view.columns.len() } else { 2 + index.width / 2 };
        Self { view, rows, seen, waits, row_cost, offsets: Vec::new(), words: PhantomData }
    }

    /// Whether a pass over the live rows beats masks, which take at least a look for each value.
    #[inline(always)]
    fn has_few_rows(&self, store: &Store, left: &W) -> bool {
        let by_masks = 4 * store.chunks(self.rows).len() + 4 * bits::count(left.as_ref()) + 64;
        !self.view.index.has_masks || store.row_count(self.rows) * self.row_cost <= by_masks
    }

    /// Drops the invalid rows, and returns the values of the others.
    #[inline(always)]
    fn sift_rows(&self, store: &mut Store, left: &W) -> W {
        let index = &*self.view.index;
        let mut supported = W::empty(index.width);
        let (left, marks) = (left.as_ref(), supported.as_mut());
        if !W::IS_ARRAY {
            store.meter.count(store.row_count(self.rows) * index.fields.len() / 2);
            store.retain_rows(
                self.rows,
                #[inline(always)]
                |row| {
                    let valid = index
                        .bits_of(row)
                        .fold(true, |valid, bit| valid & bits::contains(left, bit));
                    if valid {
                        index.bits_of(row).for_each(|bit| bits::insert(marks, bit));
                    }
                    valid
                },
            );
            return supported;
        }
        let signatures = &index.signatures[..];
        store.retain_rows(
            self.rows,
            #[inline(always)]
            |row| {
                let signature = &signatures[row * left.len()..][..left.len()];
                let valid = bits::within(signature, left);
                let all = u64::from(valid).wrapping_neg();
                marks.iter_mut().zip(signature).for_each(|(marks, word)| *marks |= word & all);
                valid
            },
        );
        supported
    }

    /// Drops the rows that hold a lost value, one column at a time.
    /// Returns false as soon as a pass over the rows is the cheaper way to finish.
    #[inline(always)]
    fn update_by_masks(&mut self, store: &mut Store, left: &W, mut lost: W) -> bool {
        let (view, lost) = (&self.view, lost.as_mut());
        for at in 0..lost.len() {
            while let Some(column) = view.column_in(lost, at) {
                if self.has_few_rows(store, left) {
                    return false;
                }
                let keep = choose_masks(view, column, left.as_ref(), lost, &mut self.offsets);
                column.clear(lost);
                let by_masks = 2 * self.offsets.len() * store.chunks(self.rows).len();
                if by_masks > 2 * store.row_count(self.rows) * self.row_cost {
                    return false;
                }
                store.meter.count(by_masks / 4);
                let (masks, flip) = (view.index.masks(), if keep { 0 } else { !0 });
                match self.offsets[..] {
                    [only] => store.retain_chunks(self.rows, |chunk| masks[only + chunk.at] ^ flip),
                    _ => store.retain_chunks(
                        self.rows,
                        #[inline(always)]
                        |chunk| {
                            self.offsets
                                .iter()
                                .fold(0, |rows, offset| rows | masks[offset + chunk.at])
                                ^ flip
                        },
                    ),
                };
            }
        }
        true
    }

    /// The values that some live row holds, or `None` if a pass over the rows finds them sooner.
    #[inline(always)]
    fn supports_by_masks(&self, store: &mut Store, left: &W) -> Option<W> {
        if self.has_few_rows(store, left) {
            return None;
        }
        let (index, chunks) = (&*self.view.index, store.chunks(self.rows));
        let mut supported = W::empty(index.width);
        let (left, marks) = (left.as_ref(), supported.as_mut());
        let stride = chunks.len().div_ceil(SAMPLED_ROWS).max(1);
        for (turn, chunk) in chunks.iter().step_by(stride).enumerate() {
            // Starting at a different bit each time avoids the bias of sorted rows.
            let skip = turn as u32 * 27;
            let row = chunk.at * 64
                + (chunk.bits.rotate_right(skip).trailing_zeros() + skip) as usize % 64;
            if W::IS_ARRAY {
                bits::unite(marks, &index.signatures[row * left.len()..][..left.len()]);
            } else {
                index.bits_of(row).for_each(|bit| bits::insert(marks, bit));
            }
        }
        let (masks, len) = (index.masks(), index.mask_len());
        let affordable = store.row_count(self.rows) * self.row_cost;
        let mut spent = 0;
        for at in 0..left.len() {
            for bit in Ones(left[at] & !marks[at]) {
                let mask = &masks[(at * 64 + bit) * len..][..len];
                let hit = chunks.iter().position(|chunk| chunk.bits & mask[chunk.at] != 0);
                marks[at] |= u64::from(hit.is_some()) << bit;
                spent += hit.unwrap_or(chunks.len());
                if spent > affordable {
                    return None;
                }
            }
        }
        store.meter.count(spent / 2 + SAMPLED_ROWS);
        Some(supported)
    }
}

/// Lists the masks of a column's lost values, or of those that are left if they are fewer.
/// Returns whether the masks are of rows to keep.
#[inline(always)]
fn choose_masks(
    view: &View,
    column: &Column,
    left: &[u64],
    lost: &[u64],
    offsets: &mut Vec<usize>,
) -> bool {
    let (field, len) = (column.field, view.index.mask_len());
    let words = 0..field.size.div_ceil(64);
    let count = |vector| words.clone().map(|at| column.word(vector, at).count_ones()).sum::<u32>();
    let keep = count(left) < count(lost);
    offsets.clear();
    for at in words.clone() {
        let values = column.word(if keep { left } else { lost }, at);
        Ones(values).for_each(|bit| offsets.push((field.first + 64 * at + bit) * len));
    }
    if keep && let Some(star) = view.star_of(column) {
        offsets.push(star * len);
    }
    keep
}

impl<W: Words> Propagator for CompactTable<W> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        if self.waits && self.view.columns.iter().filter(|c| !store.is_fixed(c.var)).count() > 1 {
            return Ok(Progress::Stable);
        }
        let mut left: W = self.view.gather(store);
        let mut supported = None;
        if !self.has_few_rows(store, &left) {
            let mut lost = left.clone();
            let seen = &store.words()[self.seen..][..=left.as_ref().len()];
            lost.as_mut().iter_mut().zip(&seen[1..]).for_each(|(word, seen)| *word = seen & !*word);
            // Others delete rows too, so this is compared with the count that was last filtered.
            let filtered_at = seen[0] as usize;
            if self.update_by_masks(store, &left, lost) {
                let unchanged = store.row_count(self.rows) == filtered_at;
                supported = if unchanged {
                    Some(left.clone())
                } else {
                    self.supports_by_masks(store, &left)
                };
            }
        }
        let supported = match supported {
            Some(supported) => supported,
            None => self.sift_rows(store, &left),
        };
        let count = store.row_count(self.rows);
        if count == 0 {
            return Err(Halt::Wipeout);
        }
        self.view.scatter(store, &mut left, &supported)?;
        // Few rows stay few below this node, and `sift_rows` reads nothing of the last revision.
        if count * self.row_cost > 64 {
            store.set_word(self.seen, count as u64);
            store.set_words(self.seen + 1, left.as_ref());
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.view.blame
    }
}

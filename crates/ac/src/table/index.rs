//! A table's rows as bits, both ways round.
//!
//! Each value of each column has one bit in a short vector. A *packed row* is the vector of a
//! row's values; a value's *mask* is the set of rows that hold it. A star is one more value of its
//! column, which is never deleted.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use relsieve_kernel::{Chunk, Halt, RowsId, Store, Tuning, bits};
use relsieve_model::VarId;

use super::aligned::Aligned;
use crate::Tuples;

/// Rows are packed only if that takes at most this many words for each of their cells.
const WORDS_A_CELL: usize = 4;

/// A column's bits in the vector. It lies inside one word, or starts one.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub first: usize,
    pub size: usize,
}

/// What propagators look up about some rows. Tables with the same rows share it.
pub struct Index {
    pub(crate) tuples: Arc<Tuples>,
    pub(crate) fields: Vec<Field>,
    /// The words of a vector.
    pub(crate) width: usize,
    /// The column of each bit.
    pub(crate) columns: Vec<u32>,
    /// The vector of the stars, which is empty if there is none.
    pub(crate) stars: Vec<u64>,
    /// Whether rows are packed, which they are not where that would outweigh their cells.
    pub(crate) is_packed: bool,
    pub(crate) has_masks: bool,
    /// These three are built on first use, since most tables need only some of them.
    packed_rows: OnceLock<Aligned>,
    masks: OnceLock<Vec<u64>>,
    pub(crate) planes: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Index {
    /// The index of some rows. [`Network::index`](crate::Network::index) shares one instead.
    pub fn new(tuples: Arc<Tuples>, tuning: &Tuning) -> Self {
        let mut fields = Vec::with_capacity(tuples.arity());
        let mut columns = Vec::with_capacity(tuples.sizes().iter().sum::<usize>() + 64);
        for (column, &size) in tuples.sizes().iter().enumerate() {
            let (end, len) = (columns.len(), size + usize::from(tuples.is_starred(column)));
            let first = if end % 64 + len > 64 { end.next_multiple_of(64) } else { end };
            let end = if len > 64 { (first + len).next_multiple_of(64) } else { first + len };
            columns.resize(end, column as u32);
            fields.push(Field { first, size });
        }
        let words = columns.len().div_ceil(64);
        let is_packed = words <= tuning.widest_packed_row.min(WORDS_A_CELL * tuples.arity());
        let width = if is_packed { words.next_power_of_two() } else { words };
        let mut stars = vec![0; if tuples.has_stars() { width } else { 0 }];
        for (_, field) in fields.iter().enumerate().filter(|field| tuples.is_starred(field.0)) {
            bits::insert(&mut stars, field.first + field.size);
        }
        let has_masks = columns.len() <= tuning.most_values_for_masks * tuples.arity();
        let (packed_rows, masks, planes) = Default::default();
        Self {
            tuples,
            fields,
            width,
            columns,
            stars,
            is_packed,
            has_masks,
            packed_rows,
            masks,
            planes,
        }
    }

    /// The packed rows, end to end, if it has them.
    #[inline(always)]
    pub(crate) fn packed_rows(&self) -> &Aligned {
        self.packed_rows.get_or_init(|| {
            let len = if self.is_packed { self.width * self.tuples.len() } else { 0 };
            Aligned::new(len, |words| {
                for (words, row) in
                    words.chunks_exact_mut(self.width.max(1)).zip(self.tuples.rows())
                {
                    match words {
                        [word] => *word = self.bits_in(row).fold(0, |word, bit| word | 1 << bit),
                        _ => self.bits_in(row).for_each(|bit| bits::insert(words, bit)),
                    }
                }
            })
        })
    }

    /// Deletes the values of `vars`, its first columns, that no live row that passes the test
    /// holds. The rows must have no stars.
    #[inline(always)]
    pub fn keep_values_of(
        &self,
        store: &mut Store,
        vars: &[VarId],
        rows: RowsId,
        held: &mut Vec<u64>,
        mut passes: impl FnMut(usize) -> bool,
    ) -> Result<(), Halt> {
        held.clear();
        held.resize(self.width, 0);
        store.meter.count(store.row_count(rows));
        if self.packed_width() == Some(1) {
            let (packed, mut word) = (&self.packed_rows()[..], 0);
            store.for_each_live_row(
                rows,
                #[inline(always)]
                |row| word |= packed[row] & u64::from(passes(row)).wrapping_neg(),
            );
            held[0] = word;
        } else {
            for row in store.live_rows(rows).filter(|&row| passes(row)) {
                self.bits_of(row).for_each(|bit| bits::insert(held, bit));
            }
        }
        for (&var, Field { first, .. }) in vars.iter().zip(&self.fields) {
            store.retain(var, |at, _| held[first / 64 + at] >> (first % 64))?;
        }
        Ok(())
    }

    /// The most bytes that rows of this shape take, with their index.
    pub fn bytes(sizes: &[usize], rows: usize) -> usize {
        let Tuning { most_values_for_masks, widest_packed_row, .. } = Tuning::default();
        let values = sizes.iter().sum::<usize>().min(most_values_for_masks * sizes.len());
        let packed = values.div_ceil(64).next_power_of_two().min(widest_packed_row) * 8;
        rows.saturating_mul(4 * sizes.len() + values.div_ceil(8) + packed)
    }

    /// The rows.
    #[inline(always)]
    pub fn tuples(&self) -> &Arc<Tuples> {
        &self.tuples
    }

    /// The words of a packed row, if the rows have them.
    pub(crate) fn packed_width(&self) -> Option<usize> {
        (self.is_packed && !self.tuples.is_empty()).then_some(self.width)
    }

    /// The bits of a row's values.
    #[inline(always)]
    pub(crate) fn bits_of(&self, row: usize) -> impl Iterator<Item = usize> {
        self.bits_in(self.tuples.row(row))
    }

    #[inline(always)]
    fn bits_in(&self, cells: &[u32]) -> impl Iterator<Item = usize> {
        self.fields.iter().zip(cells).map(|(field, &cell)| field.first + cell as usize)
    }

    /// The words of one mask.
    #[inline(always)]
    pub(crate) fn mask_len(&self) -> usize {
        self.tuples.len().div_ceil(64)
    }

    /// The mask of each bit, end to end.
    #[inline(always)]
    pub(crate) fn masks(&self) -> &[u64] {
        self.masks.get_or_init(|| {
            let len = self.mask_len();
            let mut masks = vec![0; self.columns.len() * len];
            for row in 0..self.tuples.len() {
                self.bits_of(row).for_each(|bit| masks[bit * len + row / 64] |= 1 << (row % 64));
            }
            masks
        })
    }

    /// Gives, for a chunk, those of its rows that hold `value` in `column`.
    #[inline(always)]
    pub fn holding(&self, column: usize, value: usize) -> impl Fn(Chunk) -> u64 {
        let len = self.mask_len();
        let mask =
            self.has_masks.then(|| &self.masks()[(self.fields[column].first + value) * len..]);
        #[inline(always)]
        move |chunk: Chunk| match mask {
            Some(mask) => chunk.bits & mask[chunk.at],
            None => chunk.filter(|row| self.tuples.cell(row, column) == value),
        }
    }
}

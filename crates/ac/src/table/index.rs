//! A table's rows as bits, both ways round.
//!
//! Each value of each column has one bit in a short vector. A *packed row* is the vector of a
//! row's values; a value's *mask* is the set of rows that hold it. A star is one more value of its
//! column, which is never deleted.

use std::sync::{Arc, OnceLock};

use relsieve_kernel::{Chunk, Tuning, bits};

use super::planes;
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
    /// The vector of the stars.
    pub(crate) stars: Vec<u64>,
    /// Empty where they would outweigh the cells.
    pub(crate) packed_rows: Vec<u64>,
    /// The packed rows again, as planes, if the table is so small that it needs no state.
    pub(crate) planes: Vec<u64>,
    pub(crate) has_masks: bool,
    masks: OnceLock<Vec<u64>>,
}

impl Index {
    /// The index of some rows. [`Network::index`](crate::Network::index) shares one instead.
    pub fn new(tuples: Arc<Tuples>, tuning: &Tuning) -> Self {
        let (mut fields, mut columns) = (Vec::with_capacity(tuples.arity()), Vec::new());
        for (column, &size) in tuples.sizes().iter().enumerate() {
            let (end, len) = (columns.len(), size + usize::from(tuples.is_starred(column)));
            let first = if end % 64 + len > 64 { end.next_multiple_of(64) } else { end };
            let end = if len > 64 { (first + len).next_multiple_of(64) } else { first + len };
            columns.resize(end, column as u32);
            fields.push(Field { first, size });
        }
        let words = columns.len().div_ceil(64);
        let is_packed = words <= tuning.widest_packed_row && words <= WORDS_A_CELL * tuples.arity();
        let width = if is_packed { words.next_power_of_two() } else { words };
        let mut stars = vec![0; width];
        for (_, field) in fields.iter().enumerate().filter(|field| tuples.is_starred(field.0)) {
            bits::insert(&mut stars, field.first + field.size);
        }
        let mut packed_rows = vec![0; if is_packed { width * tuples.len() } else { 0 }];
        for (packed, row) in packed_rows.chunks_exact_mut(width).zip(tuples.rows()) {
            let places = fields.iter().zip(row).map(|(field, &cell)| field.first + cell as usize);
            match packed {
                [word] => *word = places.fold(0, |word, place| word | 1 << place),
                _ => places.for_each(|place| bits::insert(packed, place)),
            }
        }
        let mut planes = Vec::new();
        if width <= planes::WIDEST
            && (1..=tuning.stateless_table_words).contains(&packed_rows.len())
        {
            planes.resize(width * planes::padded(tuples.len()), 0);
            let rows = Vec::from_iter(0..tuples.len() as u32);
            planes::lay_out(&mut planes, &rows, |row, at| packed_rows[row * width + at]);
        }
        let has_masks = columns.len() <= tuning.most_values_for_masks * tuples.arity();
        Self {
            tuples,
            fields,
            width,
            columns,
            stars,
            packed_rows,
            planes,
            has_masks,
            masks: OnceLock::new(),
        }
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
        (!self.packed_rows.is_empty()).then_some(self.width)
    }

    /// The bits of a row's values.
    #[inline(always)]
    pub(crate) fn bits_of(&self, row: usize) -> impl Iterator<Item = usize> {
        self.fields
            .iter()
            .zip(self.tuples.row(row))
            .map(|(field, &cell)| field.first + cell as usize)
    }

    /// The words of one mask.
    #[inline(always)]
    pub(crate) fn mask_len(&self) -> usize {
        self.tuples.len().div_ceil(64)
    }

    /// The mask of each bit, end to end. They are built on first use: many tables never need them.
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

//! The domains of a table's variables as one vector, laid out as its packed rows are.

use std::sync::Arc;

use relsieve_kernel::bits::{self, Words};
use relsieve_kernel::{DomainWord, Halt, SmallDomain, Store};
use relsieve_model::{ConstraintId, VarId};

use smallvec::SmallVec;

use super::aligned::Aligned;
use super::index::{Field, Index};

/// One word of a domain, and the bit of the vector where it goes.
struct Piece {
    word: DomainWord,
    first: u32,
}

pub struct Column {
    pub var: VarId,
    small: Option<SmallDomain>,
    pub field: Field,
}

impl Column {
    /// The word `at` of this column's part of a vector.
    #[inline(always)]
    pub fn word(&self, vector: &[u64], at: usize) -> u64 {
        let Field { first, size } = self.field;
        vector[word_of(first + 64 * at, vector)] >> (first % 64) & bits::low(size - 64 * at)
    }

    /// Clears this column's part of a vector.
    #[inline(always)]
    pub fn clear(&self, vector: &mut [u64]) {
        let Field { first, size } = self.field;
        if self.small.is_some() {
            vector[word_of(first, vector)] &= !(bits::low(size) << (first % 64));
        } else {
            vector[first / 64..][..size.div_ceil(64)].fill(0);
        }
    }
}

/// Lets a vector of one word stay in a register.
#[inline(always)]
fn word_of(bit: usize, vector: &[u64]) -> usize {
    if vector.len() == 1 { 0 } else { bit / 64 }
}

pub struct Columns {
    pieces: SmallVec<[Piece; 10]>,
    pub list: Vec<Column>,
    pub starred: bool,
    pub index: Arc<Index>,
    /// Those of the index, a pointer nearer.
    pub packed_rows: Aligned,
    pub blame: SmallVec<[ConstraintId; 4]>,
}

impl Columns {
    pub fn new(store: &Store, vars: &[VarId], index: Arc<Index>, blame: &[ConstraintId]) -> Self {
        let column = |(&var, &field)| Column { var, small: store.small_domain(var), field };
        let list: Vec<Column> = vars.iter().zip(&index.fields).map(column).collect();
        let pieces = list.iter().flat_map(|&Column { var, field, .. }| {
            let piece = move |at| Piece {
                word: store.domain_word(var, at),
                first: (field.first + 64 * at) as u32,
            };
            (0..field.size.div_ceil(64)).map(piece)
        });
        let starred = index.tuples.has_stars();
        Self {
            pieces: pieces.collect(),
            list,
            starred,
            packed_rows: index.packed_rows().clone(),
            index,
            blame: blame.into(),
        }
    }

    /// The values that are left, and the stars.
    #[inline(always)]
    pub fn gather<W: Words>(&self, store: &Store) -> W {
        let mut left = W::empty(self.index.width);
        let vector = left.as_mut();
        for &Piece { word, first } in &self.pieces {
            vector[word_of(first as usize, vector)] |= store.word(word) << (first % 64);
        }
        if self.starred {
            bits::unite(vector, &self.index.stars);
        }
        left
    }

    /// The bit of a column's star, if some row has one.
    #[inline(always)]
    pub fn star_of(&self, column: &Column) -> Option<usize> {
        let Field { first, size } = column.field;
        let starred =
            self.starred && self.index.tuples.is_starred(self.index.columns[first] as usize);
        starred.then_some(first + size)
    }

    /// The column that has the first bit of word `at` of a vector, if that word has any.
    #[inline(always)]
    pub fn column_in(&self, vector: &[u64], at: usize) -> Option<&Column> {
        let bit = (vector[at] != 0).then(|| at * 64 + vector[at].trailing_zeros() as usize)?;
        Some(&self.list[self.index.columns[bit] as usize])
    }

    /// Clears the columns whose star is supported, since that supports all their values.
    #[inline(always)]
    pub fn clear_starred(&self, vector: &mut [u64], supported: &[u64]) {
        for column in &self.list {
            if self.star_of(column).is_some_and(|star| bits::contains(supported, star)) {
                column.clear(vector);
            }
        }
    }

    /// Deletes the values of `left` that are not `supported`, from the store and from `left`.
    /// Some row must be live, so that no domain becomes empty.
    #[inline(always)]
    pub fn scatter<W: Words>(
        &self,
        store: &mut Store,
        left: &mut W,
        supported: &W,
    ) -> Result<(), Halt> {
        if bits::within(left.as_ref(), supported.as_ref()) {
            return Ok(());
        }
        let mut lost = left.clone();
        let (left, lost, supported) = (left.as_mut(), lost.as_mut(), supported.as_ref());
        bits::subtract(lost, supported);
        if self.starred {
            bits::subtract(lost, &self.index.stars);
            self.clear_starred(lost, supported);
        }
        bits::subtract(left, lost);
        for at in 0..lost.len() {
            while let Some(column) = self.column_in(lost, at) {
                column.clear(lost);
                if let Some(domain) = column.small {
                    store.intersect_small(domain, column.word(left, 0))?;
                } else {
                    store.intersect(column.var, &left[column.field.first / 64..])?;
                }
            }
        }
        Ok(())
    }
}

//! A table so small that it keeps no state: each revision is one vectorised pass over all its rows.

use std::sync::Arc;

use relsieve_kernel::bits::{self, Ones};
use relsieve_kernel::{Builder, Halt, Progress, Propagator, Revision, SmallDomain, Store};
use relsieve_model::{ConstraintId, VarId};
use smallvec::SmallVec;

use super::index::Index;
use super::planes::{self, Lane, Planes};

/// A column, as bits of one word of a packed row.
#[derive(Clone, Copy)]
struct Column {
    domain: SmallDomain,
    word: u32,
    shift: u32,
    /// The bits of its values, before the shift.
    values: u64,
    /// The bit of its star after the shift, if a row has one.
    star: u64,
}

/// The distinct rows of an index, as planes.
struct Rows<L> {
    lanes: Arc<[L]>,
    /// How many only fill the last stride.
    filler: usize,
}

pub struct SmallTable<L, const K: usize> {
    /// Inline, since a revision is so short that following a pointer shows.
    columns: SmallVec<[Column; 4]>,
    lanes: Arc<[L]>,
    /// The valid rows that stand for no tuple. With stars, rows cannot be counted as tuples.
    filler: Option<usize>,
    blame: SmallVec<[ConstraintId; 4]>,
}

/// Whether each column of an index, with its star, lies in one word.
pub fn suits(index: &Index) -> bool {
    let bits =
        |column: usize| index.fields[column].size + usize::from(index.tuples.is_starred(column));
    index.fields.len() <= 64 && (0..index.fields.len()).all(|column| bits(column) <= 64)
}

impl<L: Lane, const K: usize> SmallTable<L, K> {
    pub fn new(builder: &Builder, vars: &[VarId], index: &Index, blame: &[ConstraintId]) -> Self {
        let column = |(number, &var)| {
            let field: super::index::Field = index.fields[number];
            let (word, shift) = (field.first as u32 / 64, field.first as u32 % 64);
            let star = if index.tuples.is_starred(number) { 1 << field.size << shift } else { 0 };
            let domain = builder.store().small_domain(var).expect("the table suits");
            Column { domain, word, shift, values: bits::low(field.size), star }
        };
        let rows = index.planes.get_or_init(|| Box::new(Self::distinct_rows(index)));
        let Rows { lanes, filler } = rows.downcast_ref().expect("an index has one kind of lane");
        Self {
            columns: vars.iter().enumerate().map(column).collect(),
            lanes: Arc::clone(lanes),
            filler: (!index.tuples.has_stars()).then_some(*filler),
            blame: blame.into(),
        }
    }

    fn distinct_rows(index: &Index) -> Rows<L> {
        let packed = index.packed_rows().as_chunks::<K>().0;
        let mut rows = Vec::from_iter(0..packed.len() as u32);
        if !index.tuples.rows().is_sorted_by(|a, b| a < b) {
            rows.sort_unstable_by_key(|&row| packed[row as usize]);
            rows.dedup_by_key(|row| packed[*row as usize]);
        }
        let mut lanes = vec![L::default(); K * planes::padded(rows.len())];
        planes::lay_out(&mut lanes, &rows, |row, at| L::narrow(packed[row][at]));
        Rows { lanes: lanes.into(), filler: planes::padded(rows.len()) - rows.len() }
    }
}

impl<L: Lane, const K: usize> Propagator for SmallTable<L, K> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let (columns, mut left) = (&self.columns[..], [0; K]);
        for column in columns {
            left[column.word as usize % K] |=
                store.small(column.domain) << column.shift | column.star;
        }
        let planes = Planes::<L, K>::new(&self.lanes);
        let (supported, valid) = planes.supports(&left);
        store.meter.count(planes::words::<L, K>(planes.rows) / 16);
        if supported == [0; K] {
            return Err(Halt::Wipeout);
        }
        let (mut losers, mut product) = (0, 1usize);
        for (number, column) in columns.iter().enumerate() {
            let (left, supported) =
                (left[column.word as usize % K], supported[column.word as usize % K]);
            let lost = (left & !supported) >> column.shift & column.values;
            losers |= u64::from((lost != 0) & (supported & column.star == 0)) << number;
            product = product
                .saturating_mul((supported >> column.shift & column.values).count_ones() as usize);
        }
        for column in Ones(losers).map(|number| &columns[number]) {
            store.intersect_small(
                column.domain,
                supported[column.word as usize % K] >> column.shift,
            )?;
        }
        // Once it allows every tuple of the domains, nothing can make it prune.
        let allows_all = self.filler.is_some_and(|filler| valid - filler == product);
        Ok(if allows_all { Progress::Entailed } else { Progress::Stable })
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}

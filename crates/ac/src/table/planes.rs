//! Packed rows laid out for vectors: the first word of each row, then the second, and so on.
//! Each such run of words is a *plane*.

use std::ops::{BitAnd, BitOr, Not};

/// Planes come in multiples of this many rows, so that the vector loops have no remainder.
/// Rows of no values fill the rest: they are always valid, and support nothing.
pub const STRIDE: usize = 16;

/// A word of a packed row. Where rows have at most 32 values, a vector holds twice as many.
pub trait Lane:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + 'static
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    /// The low bits of a word.
    fn narrow(word: u64) -> Self;

    /// `self - other`, modulo the lane's range.
    fn minus(self, other: Self) -> Self;
}

macro_rules! lane {
    ($($lane:ty)+) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn narrow(word: u64) -> Self {
                word as Self
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )+};
}

lane!(u32 u64);

/// The length of a plane that holds this many rows.
#[inline(always)]
pub fn padded(rows: usize) -> usize {
    rows.next_multiple_of(STRIDE)
}

/// What this many rows of `K` lanes take, in words of 64 bits.
#[inline(always)]
pub fn words<L, const K: usize>(rows: usize) -> usize {
    K * rows * size_of::<L>() / size_of::<u64>()
}

/// Lays out these rows, given the lanes of each.
#[inline(always)]
pub fn lay_out<L: Lane>(to: &mut [L], rows: &[u32], lane: impl Fn(usize, usize) -> L) {
    for (at, plane) in to.chunks_exact_mut(padded(rows.len())).enumerate() {
        let last = plane.len() - STRIDE;
        plane[last..].copy_from_slice(&[L::default(); STRIDE]);
        for (place, &row) in plane.iter_mut().zip(rows) {
            *place = lane(row as usize, at);
        }
    }
}

/// Rows of `K` lanes, for `K` up to 4.
pub struct Planes<'a, L, const K: usize> {
    lanes: &'a [L],
    /// How many there are, with those that only fill the last stride.
    pub rows: usize,
}

impl<'a, L: Lane, const K: usize> Planes<'a, L, K> {
    #[inline(always)]
    pub fn new(lanes: &'a [L]) -> Self {
        Self { lanes, rows: lanes.len() / (K * STRIDE) * STRIDE }
    }

    /// Calls `visit` with each of `len` rows from `first` on, and whether it lies within `left`.
    /// Iterators need no check of bounds, which would leave the end of each loop scalar.
    #[inline(always)]
    fn for_each(
        &self,
        first: usize,
        len: usize,
        left: &[u64; K],
        mut visit: impl FnMut(&[L], bool),
    ) {
        let plane = |at: usize| &self.lanes[at % K * self.rows + first..][..len];
        for (((&a, &b), &c), &d) in plane(0).iter().zip(plane(1)).zip(plane(2)).zip(plane(3)) {
            let (row, mut outside) = ([a, b, c, d], L::default());
            for at in 0..K {
                outside = outside | row[at] & !L::narrow(left[at]);
            }
            visit(&row[..K], outside == L::default());
        }
    }

    /// The values of the rows that lie within `left`, and how many those rows are.
    #[inline(always)]
    pub fn supports(&self, left: &[u64; K]) -> ([u64; K], usize) {
        let zero = L::default();
        let (mut supported, mut count) = ([zero; K], zero);
        self.for_each(
            0,
            self.rows,
            left,
            #[inline(always)]
            |row, is_valid| {
                let valid = if is_valid { !zero } else { zero };
                for at in 0..K {
                    supported[at] = supported[at] | row[at] & valid;
                }
                count = count.minus(valid);
            },
        );
        (supported.map(Into::into), count.into() as usize)
    }

    /// Which of the [`STRIDE`] rows from `first` on have values, all within `left`.
    #[inline(always)]
    pub fn valid_rows(&self, first: usize, left: &[u64; K]) -> u16 {
        let (mut valid, mut number) = (0, 0);
        self.for_each(
            first,
            STRIDE,
            left,
            #[inline(always)]
            |row, is_valid| {
                let any = row.iter().fold(L::default(), |any, &lane| any | lane);
                valid |= u16::from(is_valid & (any != L::default())) << number;
                number += 1;
            },
        );
        valid
    }
}

//! Packed rows laid out for vectors: the first word of each row, then the second, and so on.
//! Each such run of words is a *plane*.

/// The widest packed row that is laid out so, in words.
pub const WIDEST: usize = 4;
/// Planes come in multiples of this many rows, so that the vector loops have no remainder.
pub const STRIDE: usize = 32;

/// The length of a plane that holds this many rows.
#[inline(always)]
pub fn padded(rows: usize) -> usize {
    rows.next_multiple_of(STRIDE)
}

/// Lays out these rows, given the words of each. Copies of the last fill the rest of each plane.
#[inline(always)]
pub fn lay_out(to: &mut [u64], rows: &[u32], word: impl Fn(usize, usize) -> u64) {
    for (at, plane) in to.chunks_exact_mut(padded(rows.len())).enumerate() {
        let (used, rest) = plane.split_at_mut(rows.len());
        for (place, &row) in used.iter_mut().zip(rows) {
            *place = word(row as usize, at);
        }
        rest.fill(used[rows.len() - 1]);
    }
}

/// Rows of `K` words.
pub struct Planes<'a, const K: usize> {
    planes: [&'a [u64]; K],
    pub rows: usize,
}

impl<'a, const K: usize> Planes<'a, K> {
    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Self {
        let rows = words.len() / (K * STRIDE) * STRIDE;
        Self { planes: std::array::from_fn(|at| &words[at * rows..][..rows]), rows }
    }

    #[inline(always)]
    fn is_valid(&self, row: usize, left: &[u64; K]) -> bool {
        (0..K).fold(0, |outside, at| outside | (self.planes[at][row] & !left[at])) == 0
    }

    /// The values of the rows that lie within `left`, and how many those rows are.
    #[inline(always)]
    pub fn supports(&self, left: &[u64; K]) -> ([u64; K], usize) {
        let (mut supported, mut count) = ([0; K], 0);
        for row in 0..self.rows {
            let valid = u64::from(self.is_valid(row, left));
            (0..K).for_each(|at| supported[at] |= self.planes[at][row] & valid.wrapping_neg());
            count += valid;
        }
        (supported, count as usize)
    }

    /// Which of the [`STRIDE`] rows from `first` on lie within `left`.
    #[inline(always)]
    pub fn valid_rows(&self, first: usize, left: &[u64; K]) -> u32 {
        let planes = self.planes.map(|plane| &plane[first..][..STRIDE]);
        let part = Planes::<K> { planes, rows: STRIDE };
        (0..STRIDE).fold(0, |bits, row| bits | u32::from(part.is_valid(row, left)) << row)
    }
}

//! A cache line of equal integers. Loops over one have a fixed length, so each is a few vector
//! instructions with no remainder to handle.

/// `N` values that fill 64 bytes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<T, const N: usize>(pub [T; N]);

impl<T: Copy, const N: usize> Block<T, N> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; N])
    }

    /// Combines the values at each position.
    #[inline(always)]
    pub fn zip(mut self, other: &Self, combine: impl Fn(T, T) -> T) -> Self {
        for position in 0..N {
            self.0[position] = combine(self.0[position], other.0[position]);
        }
        // Without this barrier the compiler vectorises the caller's loop across blocks, with
        // gathers and scatters that are several times slower.
        std::hint::black_box(());
        self
    }
}

/// The value at `index`, counting through the blocks.
#[inline(always)]
pub fn get<T: Copy, const N: usize>(blocks: &[Block<T, N>], index: usize) -> T {
    blocks[index / N].0[index % N]
}

/// As [`get`], to change it.
#[inline(always)]
pub fn at<T, const N: usize>(blocks: &mut [Block<T, N>], index: usize) -> &mut T {
    &mut blocks[index / N].0[index % N]
}

//! Sets of small numbers as slices of words.

/// The positions of the set bits of one word, lowest first.
#[derive(Clone, Copy)]
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0;
        self.0 &= word.wrapping_sub(1);
        (word != 0).then(|| word.trailing_zeros() as usize)
    }
}

/// The members of a set, in increasing order.
#[inline(always)]
pub fn members(set: &[u64]) -> impl Iterator<Item = usize> + Clone {
    set.iter().enumerate().flat_map(|(at, &word)| Ones(word).map(move |bit| at * 64 + bit))
}

/// The least member.
#[inline(always)]
pub fn first(set: &[u64]) -> Option<usize> {
    let at = set.iter().position(|&word| word != 0)?;
    Some(at * 64 + set[at].trailing_zeros() as usize)
}

/// The greatest member.
#[inline(always)]
pub fn last(set: &[u64]) -> Option<usize> {
    let at = set.iter().rposition(|&word| word != 0)?;
    Some(at * 64 + 63 - set[at].leading_zeros() as usize)
}

/// The number of members.
#[inline(always)]
pub fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// Whether `member` is in the set.
#[inline(always)]
pub fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 != 0
}

/// Adds a member.
#[inline(always)]
pub fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

/// Takes a member out.
#[inline(always)]
pub fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

/// Adds the members of `other`.
#[inline(always)]
pub fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Takes the members of `other` out.
#[inline(always)]
pub fn subtract(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
}

/// Whether the sets have a member in common. It has no branch, so it vectorises.
#[inline(always)]
pub fn meet(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |common, (a, b)| common | (a & b)) != 0
}

/// Whether `b` holds every member of `a`. It has no branch, so it vectorises.
#[inline(always)]
pub fn within(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |outside, (a, b)| outside | (a & !b)) == 0
}

/// The word whose lowest `len` bits are set; all 64 for a greater `len`.
#[inline(always)]
pub fn low(len: usize) -> u64 {
    if len >= 64 { !0 } else { (1 << len) - 1 }
}

/// The words of the set `0..len`.
pub fn full(len: usize) -> impl Iterator<Item = u64> {
    (0..len.div_ceil(64)).map(move |at| low(len - at * 64))
}

/// Storage for a set: an array, so that loops unroll, or a `Vec` for any width.
pub trait Words: AsRef<[u64]> + AsMut<[u64]> + Clone + Send + 'static {
    /// Whether the width is known at compile time.
    const IS_ARRAY: bool;

    /// The empty set. An array ignores `words`.
    fn empty(words: usize) -> Self;
}

impl<const N: usize> Words for [u64; N] {
    const IS_ARRAY: bool = true;

    #[inline(always)]
    fn empty(_: usize) -> Self {
        [0; N]
    }
}

impl Words for Vec<u64> {
    const IS_ARRAY: bool = false;

    #[inline(always)]
    fn empty(words: usize) -> Self {
        vec![0; words]
    }
}

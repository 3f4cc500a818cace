//! A state that is small enough to copy at each branch, so that nothing has to be undone.

/// A slice, its first contents, and a stack of saved copies.
pub struct Snapshots<T> {
    pub current: Box<[T]>,
    /// The first contents and then each saved copy. Space past `end` is kept for reuse.
    copies: Vec<T>,
    end: usize,
}

impl<T: Copy> Snapshots<T> {
    pub fn new(first: Vec<T>) -> Self {
        Self { current: first.clone().into(), end: first.len(), copies: first }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.end = self.current.len();
        self.restore();
    }

    #[inline(always)]
    pub fn save(&mut self) {
        match self.copies.get_mut(self.end..self.end + self.current.len()) {
            Some(copy) => copy.copy_from_slice(&self.current),
            None => self.copies.extend_from_slice(&self.current),
        }
        self.end += self.current.len();
    }

    #[inline(always)]
    pub fn restore(&mut self) {
        self.current.copy_from_slice(&self.copies[self.end - self.current.len()..self.end]);
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        self.end -= self.current.len();
    }
}

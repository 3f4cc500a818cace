//! What the search asks of a matrix.

/// A primary item that is not covered, and the number of its live options.
pub struct Smallest {
    pub item: usize,
    pub size: usize,
}

/// The uncovered items, and the live options: those that fit with all that were chosen.
pub trait Matrix {
    /// Goes back to the whole problem, with nothing saved.
    fn reset(&mut self);

    /// Whether `option` is live.
    fn is_live(&self, option: usize) -> bool;

    /// Removes a live option.
    fn exclude(&mut self, option: usize);

    /// Covers the items of a live option, and removes it and its rivals.
    fn choose(&mut self, option: usize);

    /// The first item with the fewest options, or none if all are covered. Any item with at most
    /// one option will do, since the order of forced moves does not change where they lead.
    fn smallest(&self) -> Option<Smallest>;

    /// The next live option of `item`, which has one. `cursor` starts at 0.
    fn next_option(&self, item: usize, cursor: &mut usize) -> usize;

    /// Saves the state, in order to try each option of `item`.
    fn save(&mut self, item: usize);

    /// Goes back to the state that was saved last, which stays saved.
    fn restore(&mut self);

    /// Drops the state that was saved last.
    fn forget(&mut self);
}

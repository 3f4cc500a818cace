//! Skips ever more matchings of allDifferent while they find nothing that cheaper filtering has not.

#[derive(Default)]
pub struct Backoff {
    fruitless: u32,
    skips_left: u32,
}

impl Backoff {
    /// This many fruitless matchings in a row add one skip between two.
    const PATIENCE: u32 = 2;
    const MOST_SKIPS: u32 = 64;

    #[inline(always)]
    pub fn skips(&mut self) -> bool {
        self.skips_left.checked_sub(1).map(|left| self.skips_left = left).is_some()
    }

    #[inline(always)]
    pub fn note(&mut self, was_fruitful: bool) {
        self.fruitless = if was_fruitful { 0 } else { self.fruitless.saturating_add(1) };
        self.skips_left = Self::MOST_SKIPS.min(self.fruitless / Self::PATIENCE);
    }
}

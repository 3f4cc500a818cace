//! What a run is asked to do.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use relsieve_kernel::{Meter, Tuning};

use crate::{Level, Search, When};

/// The level, the search and the limits of a run.
#[derive(Clone, Debug)]
pub struct Config {
    /// Enforced at the root, and at the nodes that [`Config::when`] says.
    pub level: Level,
    /// One of [`Level::algorithms`]; `None` for the default.
    pub algorithm: Option<String>,
    /// Enforced once, at the root. The values and tuples that it deletes stay deleted.
    pub preprocess: Option<Level>,
    /// Where in the tree the level runs, with `gac` elsewhere.
    pub when: When,
    /// How to branch.
    pub search: Search,
    /// Breaks ties in [`Search::Fast`], and draws the values of `+random`.
    pub seed: u64,
    /// When to give up, in set-up, propagation or search.
    pub deadline: Option<Instant>,
    /// Gives up as soon as another thread sets it.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Stops search at this many failures.
    pub max_failures: Option<u64>,
    /// Gives up at this effort, a count of steps that is the same on every machine.
    pub max_effort: Option<u64>,
    /// The bytes that tabulated constraints, combinations, goods and nogoods may take.
    pub memory_budget: usize,
    /// The thresholds at which the engine changes method.
    pub tuning: Tuning,
}

impl Config {
    /// The default of [`Config::memory_budget`].
    pub const MEMORY_BUDGET: usize = 768 << 20;

    /// A level and a search, with no limit on time or failures.
    pub fn new(level: Level, search: Search) -> Self {
        Self {
            level,
            algorithm: None,
            preprocess: None,
            when: When::Always,
            search,
            seed: 0,
            deadline: None,
            cancel: None,
            max_failures: None,
            memory_budget: Self::MEMORY_BUDGET,
            max_effort: None,
            tuning: Tuning::default(),
        }
    }

    /// Counters at zero, with this run's limits.
    pub(crate) fn meter(&self) -> Meter {
        Meter::new(self.deadline, self.max_effort, self.cancel.clone())
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new(Level::auto(), Search::Fast)
    }
}

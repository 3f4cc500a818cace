//! What a run is asked to do.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use relsieve_kernel::{Meter, Tuning};

use crate::{Level, NameError};

/// How search picks its next variable. Each branches on `x = min`, then `x != min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Search {
    /// The first unfixed variable.
    Lex,
    /// The smallest domain.
    Dom,
    /// The least domain size over dynamic degree.
    DomDdeg,
    /// The least domain size over weighted degree.
    DomWdeg,
    /// Conflict weights, last-conflict, and restarts with nogoods.
    Fast,
}

impl Search {
    /// Every search.
    pub const ALL: [Self; 5] = [Self::Lex, Self::Dom, Self::DomDdeg, Self::DomWdeg, Self::Fast];

    /// The name that `--search` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lex => "lex",
            Self::Dom => "dom",
            Self::DomDdeg => "dom-ddeg",
            Self::DomWdeg => "dom-wdeg",
            Self::Fast => "fast",
        }
    }

    /// What it does, in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Lex => "the first unfixed variable; the same tree in every solver",
            Self::Dom => "the smallest domain",
            Self::DomDdeg => "the least domain size over dynamic degree",
            Self::DomWdeg => "the least domain size over weighted degree",
            Self::Fast => "conflict weights, last-conflict, and restarts with nogoods",
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Search {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = text.trim().to_lowercase().replace(['/', '_'], "-");
        let found = Self::ALL.into_iter().find(|search| search.name() == name);
        found.ok_or_else(|| NameError::unknown("search", text, Self::ALL.map(Self::name)))
    }
}

/// The level, the search and the limits of a run.
#[derive(Clone, Debug)]
pub struct Config {
    /// Enforced at the root and at every node.
    pub level: Level,
    /// One of [`Level::algorithms`]; `None` for the default.
    pub algorithm: Option<String>,
    /// Enforced once, at the root. The values and tuples that it deletes stay deleted.
    pub preprocess: Option<Level>,
    /// How to branch.
    pub search: Search,
    /// Breaks ties in [`Search::Fast`].
    pub seed: u64,
    /// When to give up, in set-up, propagation or search.
    pub deadline: Option<Instant>,
    /// Gives up as soon as another thread sets it.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Stops search at this many failures.
    pub max_failures: Option<u64>,
    /// Gives up at this effort, a count of steps that is the same on every machine.
    pub max_effort: Option<u64>,
    /// The bytes that tabulated constraints and combinations may take.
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

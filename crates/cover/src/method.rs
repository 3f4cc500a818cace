//! What every engine is told, and what it answers.

use std::ops::ControlFlow;
use std::time::Instant;

/// An option, and whether a solution must hold it (`true`) or must not.
pub type Clue = (usize, bool);

/// When to stop before the search is complete.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// At this many solutions.
    pub solutions: Option<u64>,
    /// At this many failures.
    pub failures: Option<u64>,
    /// At this time.
    pub deadline: Option<Instant>,
}

impl Limits {
    /// Stops at this many solutions, and for nothing else.
    pub fn solutions(count: u64) -> Self {
        Self { solutions: Some(count), ..Self::default() }
    }

    /// Whether the deadline has passed.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// How many solutions were found.
    pub solutions: u64,
    /// Whether the search was exhausted, which makes `solutions` the exact count.
    pub complete: bool,
    /// The options of the first solution, in increasing order.
    pub solution: Option<Vec<usize>>,
    /// Options tried for an item that had more than one. For SAT, the solver's decisions.
    pub decisions: u64,
    /// How often an item was left with no option. For SAT, the solver's conflicts.
    pub failures: u64,
}

/// Is shown the options of each solution, in no particular order, and may stop the search.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>;

impl Outcome {
    /// Counts a solution, and says whether to look for more.
    #[inline]
    pub(crate) fn record(&mut self, options: &[usize], limits: &Limits, visit: Visitor) -> bool {
        self.solutions += 1;
        self.solution.get_or_insert_with(|| {
            let mut sorted = options.to_vec();
            sorted.sort_unstable();
            sorted
        });
        visit(options).is_continue() && limits.solutions.is_none_or(|limit| self.solutions < limit)
    }
}

/// What each engine offers.
pub(crate) trait Method: Send {
    fn run(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome;
}

//! Counts work, and says when time is up.

use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// Counters that do not depend on the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// Calls of a propagator, on one constraint, variable or combination.
    pub revisions: u64,
    /// Combinations that the level keeps.
    pub combinations: u64,
    /// Searches for a joint solution of a combination.
    pub join_searches: u64,
    /// Values that were assigned on trial.
    pub probes: u64,
    /// Times that a long search moved to an engine with more set-up.
    #[serde(default)]
    pub rebuilds: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.revisions += other.revisions;
        self.combinations += other.combinations;
        self.join_searches += other.join_searches;
        self.probes += other.probes;
        self.rebuilds += other.rebuilds;
    }
}

/// The deadline passed, the effort is spent, or the run was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupted;

/// The counters and the limits of a run.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    /// The counters that users see.
    pub work: Work,
    effort: u64,
    next_look: u64,
    max_effort: Option<u64>,
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
}

impl Meter {
    /// The effort between two looks at the clock: well under a millisecond.
    const BETWEEN_LOOKS: u64 = 1 << 15;

    /// A meter that interrupts at the deadline or the effort, or once the flag is set.
    pub fn new(
        deadline: Option<Instant>,
        max_effort: Option<u64>,
        cancel: Option<Arc<AtomicBool>>,
    ) -> Self {
        Self { deadline, max_effort, cancel, ..Self::default() }
    }

    /// The effort at which it interrupts.
    pub fn max_effort(&self) -> Option<u64> {
        self.max_effort
    }

    /// Moves the effort at which it interrupts: the same point on every machine.
    pub fn set_max_effort(&mut self, max_effort: Option<u64>) {
        (self.max_effort, self.next_look) = (max_effort, 0);
    }

    /// Moves the deadline.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        (self.deadline, self.next_look) = (deadline, 0);
    }

    /// The effort so far, in steps of a few nanoseconds. Budgets use it, so that runs repeat.
    #[inline]
    pub fn effort(&self) -> u64 {
        self.effort
    }

    /// Counts effort, and leaves looking at the clock to the next [`Meter::spend`].
    #[inline(always)]
    pub fn count(&mut self, effort: usize) {
        self.effort += effort as u64;
    }

    /// Counts effort, and now and then looks at the clock.
    #[inline(always)]
    pub fn spend(&mut self, effort: usize) -> Result<(), Interrupted> {
        self.count(effort);
        if self.effort >= self.next_look { self.check() } else { Ok(()) }
    }

    /// Looks at the clock now.
    #[cold]
    pub fn check(&mut self) -> Result<(), Interrupted> {
        let cancelled = self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        let max_effort = self.max_effort.unwrap_or(u64::MAX);
        if cancelled
            || self.effort >= max_effort
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Interrupted);
        }
        self.next_look = max_effort.min(self.effort + Self::BETWEEN_LOOKS);
        Ok(())
    }
}

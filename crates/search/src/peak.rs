//! Finds where search thrashes, after PrePeak+ (Woodward et al., 2018).
//!
//! Failures are counted by depth. Once one depth has had many, it is the *peak*, and stronger
//! reasoning runs on the nodes above it for as long as that refutes them.

use relsieve_kernel::{Engine, Halt, Tuning, bits};
use relsieve_model::VarId;

use crate::refutes;

/// Probes may take one part in this many of all effort, and so may a level.
const PROBE_SHARE: u64 = 16;
const LEVEL_SHARE: u64 = 2;
/// How the threshold moves after each attempt.
const STEP: f64 = 1.2;

pub struct Peaks {
    failures: Vec<u32>,
    threshold: f64,
    /// The depth at which search thrashes, if it does.
    peak: Option<usize>,
    spent: u64,
    /// The variable with which the next round of probes starts.
    next: usize,
}

impl Peaks {
    pub fn new(tuning: &Tuning) -> Self {
        let threshold = tuning.thrashing_failures.max(1) as f64;
        Self { failures: Vec::new(), threshold, peak: None, spent: 0, next: 0 }
    }

    #[inline]
    pub fn note_failure(&mut self, depth: usize) {
        if self.failures.len() <= depth {
            self.failures.resize(depth + 1, 0);
        }
        self.failures[depth] += 1;
        if self.peak.is_none() && f64::from(self.failures[depth]) >= self.threshold {
            self.peak = Some(depth);
        }
    }

    /// Whether the level is to run on an arc consistent node.
    #[inline]
    pub fn wants_level(&self, engine: &Engine, depth: usize) -> bool {
        self.peak.is_some_and(|peak| depth <= peak)
            && self.spent <= engine.store.meter.effort() / LEVEL_SHARE
    }

    /// Enforces the level on an arc consistent node.
    pub fn enforce_level(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let values = |engine: &Engine| -> usize {
            engine.store.variables().map(|var| engine.store.size(var)).sum()
        };
        self.attempt(engine, |_, engine| {
            let before = values(engine);
            engine.wake_level();
            engine.enforce().map(|()| values(engine) < before)
        })
    }

    /// Probes a consistent node if it lies well above the peak, where a refutation saves the most.
    #[inline]
    pub fn probe(&mut self, engine: &mut Engine, depth: usize) -> Result<(), Halt> {
        if self.peak.is_none_or(|peak| depth > peak / 2) {
            return Ok(());
        }
        let start = engine.store.meter.effort();
        let until = start + (start / PROBE_SHARE).saturating_sub(self.spent);
        self.attempt(engine, |peaks, engine| peaks.probe_until(engine, until))
    }

    /// Runs `reasoning`, which returns whether it deleted a value, and learns from how it went.
    fn attempt(
        &mut self,
        engine: &mut Engine,
        reasoning: impl FnOnce(&mut Self, &mut Engine) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        let start = engine.store.meter.effort();
        let result = reasoning(self, engine);
        self.spent += engine.store.meter.effort() - start;
        if result == Err(Halt::Wipeout) {
            self.threshold = (self.threshold / STEP).max(1.0);
        } else {
            self.threshold *= if result == Ok(true) { STEP } else { STEP * STEP };
            self.peak = None;
            self.failures.clear();
        }
        result.map(drop)
    }

    /// One pass of singleton probes, cut off at an effort. Returns whether it deleted a value.
    fn probe_until(&mut self, engine: &mut Engine, until: u64) -> Result<bool, Halt> {
        let (variables, mut deleted) = (engine.store.variables().len(), false);
        for _ in 0..variables {
            self.next = (self.next + 1) % variables;
            let var = VarId(self.next as u32);
            for value in Vec::from_iter(bits::members(engine.store.domain(var))) {
                engine.store.meter.count(1);
                if engine.store.meter.effort() >= until {
                    return Ok(deleted);
                }
                if !engine.store.is_fixed(var)
                    && engine.store.contains(var, value)
                    && refutes(engine, var, value)?
                {
                    engine.store.remove(var, value)?;
                    engine.propagate()?;
                    deleted = true;
                }
            }
        }
        Ok(deleted)
    }
}

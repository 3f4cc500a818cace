//! Depth-first search with binary branching: `x = min`, then `x != min`.

use std::ops::ControlFlow;

use relsieve_kernel::{Engine, Halt, Handle, Store};
use relsieve_model::{Constraint, Value, VarId};

use crate::last_conflict::LastConflict;
use crate::order::Order;
use crate::peak::PeakProbing;
use crate::{Heuristic, Nogoods, Probe, enforce};

/// The failures before the first restart, and how that number grows.
const FIRST_RUN: f64 = 10.0;
const RUN_GROWTH: f64 = 1.1;
/// A search with fewer leaves is a dive, however long it takes, and is never suspended.
const FEW_LEAVES: u64 = 32;

/// How to search.
#[derive(Clone, Debug, Default)]
pub struct Strategy {
    /// `None` for the first unfixed variable.
    pub heuristic: Option<Heuristic>,
    /// Enforced around the engine's level at every node.
    pub probes: Vec<Probe>,
    /// Whether to add singleton probes where search thrashes.
    pub probes_at_peaks: bool,
    /// Stops at this many failures.
    pub max_failures: Option<u64>,
}

/// What a search has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// Solutions found.
    pub solutions: u64,
    /// Branches of the form `x = a`.
    pub decisions: u64,
    /// Wipe-outs.
    pub failures: u64,
    /// Returns to the root.
    pub restarts: u64,
}

/// Why [`Tree::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The whole tree has been searched.
    Exhausted,
    /// The caller has had enough solutions, or failures.
    Stopped,
    /// The given effort is spent. Another call goes on, on any engine of the same level.
    Suspended,
    /// Propagation could not finish.
    Halted(Halt),
}

#[derive(Clone, Copy)]
struct Branch {
    var: VarId,
    /// By value rather than by index, which differs from one engine to the next.
    value: Value,
    positive: bool,
}

impl Branch {
    #[inline(always)]
    fn index(self, store: &Store) -> usize {
        store.universe(self.var).index_of(self.value).expect("the root had this value")
    }
}

/// A search in progress. It holds the path to the current node, so depth takes no call stack.
pub struct Tree {
    /// What it has done so far.
    pub counters: Counters,
    strategy: Strategy,
    order: Option<Order>,
    peaks: Option<PeakProbing>,
    path: Vec<Branch>,
    /// The positive branches of the path. Each has a level in the store.
    depth: usize,
    run_length: f64,
    restart_at: u64,
    last_conflict: LastConflict,
}

impl Tree {
    /// A search at its root.
    pub fn new(strategy: Strategy, variables: usize, constraints: &[Constraint]) -> Self {
        Self {
            counters: Counters::default(),
            order: strategy
                .heuristic
                .map(|heuristic| Order::new(heuristic, variables, constraints)),
            peaks: strategy.probes_at_peaks.then(PeakProbing::new),
            strategy,
            path: Vec::new(),
            depth: 0,
            run_length: FIRST_RUN,
            restart_at: FIRST_RUN as u64,
            last_conflict: LastConflict::default(),
        }
    }

    /// Searches from the root closure that the engine is at, and leaves it there.
    /// With `nogoods`, it uses last-conflict, and restarts until the first solution.
    pub fn run(
        &mut self,
        engine: &mut Engine,
        nogoods: Option<Handle<Nogoods>>,
        suspend_at_effort: u64,
        on_solution: &mut dyn FnMut(&Store) -> ControlFlow<()>,
    ) -> Pause {
        engine.store.push_level();
        let pause = self.explore(engine, nogoods, suspend_at_effort, on_solution);
        self.unwind(engine);
        engine.store.pop_level();
        nogoods.inspect(|&nogoods| engine.propagator(nogoods).clear());
        pause
    }

    fn explore(
        &mut self,
        engine: &mut Engine,
        nogoods: Option<Handle<Nogoods>>,
        suspend_at_effort: u64,
        on_solution: &mut dyn FnMut(&Store) -> ControlFlow<()>,
    ) -> Pause {
        let mut result = std::mem::take(&mut self.path)
            .into_iter()
            .try_for_each(|branch| self.take(engine, branch));
        let mut anew = true;
        loop {
            match result {
                Ok(())
                    if engine.store.meter.effort() >= suspend_at_effort
                        && self.counters.failures + self.counters.solutions >= FEW_LEAVES =>
                {
                    return Pause::Suspended;
                }
                Ok(()) => {
                    // After a solution, a restart could count it twice once a nogood is forgotten.
                    if let Some(nogoods) = nogoods
                        && self.counters.failures >= self.restart_at
                        && self.counters.solutions == 0
                    {
                        self.restart(engine, nogoods);
                    }
                    if let Some(var) = self.choose(&mut engine.store, &mut anew) {
                        self.counters.decisions += 1;
                        result = self.take(
                            engine,
                            Branch { var, value: engine.store.value(var), positive: true },
                        );
                        continue;
                    }
                    self.counters.solutions += 1;
                    if on_solution(&engine.store).is_break() {
                        return if self.depth == 0 { Pause::Exhausted } else { Pause::Stopped };
                    }
                }
                Err(Halt::Wipeout) => {
                    self.note_failure(engine);
                    if self.depth > 0
                        && self
                            .strategy
                            .max_failures
                            .is_some_and(|most| self.counters.failures >= most)
                    {
                        return Pause::Stopped;
                    }
                }
                Err(halt) => return Pause::Halted(halt),
            }
            let Some(refuted) = self.backtrack(engine) else { return Pause::Exhausted };
            if nogoods.is_some() {
                self.last_conflict.note_refutation(refuted.var);
            }
            result = self.take(engine, Branch { positive: false, ..refuted });
        }
    }

    #[inline(always)]
    fn choose(&mut self, store: &mut Store, anew: &mut bool) -> Option<VarId> {
        let Some(order) = &mut self.order else {
            let start = self.path.last().map_or(0, |branch| branch.var.0);
            return (start..store.variables().len() as u32)
                .map(VarId)
                .find(|&var| !store.is_fixed(var));
        };
        let best = order.choose(store, std::mem::take(anew));
        self.last_conflict.choose(store).or(best)
    }

    #[inline(always)]
    fn take(&mut self, engine: &mut Engine, branch: Branch) -> Result<(), Halt> {
        let store = &mut engine.store;
        store.meter.spend(32)?;
        self.path.push(branch);
        if branch.positive {
            store.push_level();
            self.depth += 1;
            store.assign(branch.var, branch.index(store))?;
        } else {
            store.remove(branch.var, branch.index(store))?;
        }
        enforce(engine, &self.strategy.probes)?;
        self.peaks.as_mut().map_or(Ok(()), |peaks| peaks.visit(engine, self.depth))
    }

    /// Goes back to before the deepest positive branch, and returns it.
    #[inline(always)]
    fn backtrack(&mut self, engine: &mut Engine) -> Option<Branch> {
        self.depth = self.depth.checked_sub(1)?;
        engine.store.pop_level();
        std::iter::from_fn(|| self.path.pop()).find(|branch| branch.positive)
    }

    fn unwind(&mut self, engine: &mut Engine) {
        (0..std::mem::take(&mut self.depth)).for_each(|_| engine.store.pop_level());
    }

    #[inline(always)]
    fn note_failure(&mut self, engine: &Engine) {
        self.counters.failures += 1;
        if let Some(order) = &mut self.order {
            order.blame(&engine.store, engine.blame());
        }
        if let Some(peaks) = &mut self.peaks {
            peaks.note_failure(self.depth);
        }
    }

    /// Goes back to the root. Each refuted branch, with the positive ones above it, is a nogood.
    fn restart(&mut self, engine: &mut Engine, nogoods: Handle<Nogoods>) {
        self.unwind(engine);
        let first_positive =
            self.path.iter().position(|branch| branch.positive).unwrap_or(self.path.len());
        let mut positives = Vec::new();
        for branch in self.path.drain(first_positive..) {
            let assignment = (branch.var, branch.index(&engine.store) as u32);
            if branch.positive {
                positives.push(assignment);
            } else {
                engine
                    .propagator(nogoods)
                    .add([assignment].into_iter().chain(positives.iter().rev().copied()));
            }
        }
        self.counters.restarts += 1;
        self.run_length *= RUN_GROWTH;
        self.restart_at = self.counters.failures + self.run_length as u64;
        self.last_conflict = LastConflict::default();
    }
}

//! Depth-first search. Binary branching tries `x = a`, then `x != a`. D-way branching puts the same
//! refutation on the path, but goes on to the next value of `x` without propagating it.

mod detour;

use std::ops::ControlFlow::{self, Break, Continue};

use relsieve_kernel::{Engine, Halt, Handle, Store, Tuning};
use relsieve_model::{ConstraintId, VarId};

use crate::last_conflict::LastConflict;
use crate::nogoods::Learnt;
use crate::when::Schedule;
use crate::{Branch, Heuristic, Node, Nogoods, Observer, SearchEvent, When};
pub use detour::{Ascent, Detour};

/// How much longer each run between restarts is than the last.
const RUN_GROWTH: f64 = 1.1;
/// The effort of taking a branch, before it is propagated.
const BRANCH_EFFORT: usize = 32;
/// How many of the latest refuted variables are remembered.
const REFUTED: usize = 64;

/// How to search.
pub struct Strategy<'a> {
    /// What to branch on.
    pub heuristic: Box<dyn Heuristic + 'a>,
    /// Who watches.
    pub observer: Option<Box<Observer<'a>>>,
    /// Whether to branch on each value of a variable in turn. It rules out nogoods.
    pub is_d_way: bool,
    /// Where the level runs, or else the probes.
    pub when: When,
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

/// Called with the state of each solution.
pub type OnSolution<'a> = dyn FnMut(&Store) -> ControlFlow<()> + 'a;

/// A search in progress. It holds the path to the current node, so depth takes no call stack.
pub struct Tree<'a> {
    /// What it has done so far.
    pub counters: Counters,
    strategy: Strategy<'a>,
    schedule: Schedule,
    path: Vec<Branch>,
    /// The decisions of the path. Each has saved the state.
    depth: usize,
    is_first: bool,
    /// How many branches of the path were chosen before the last suspension.
    replayed: usize,
    run_length: f64,
    restart_at: u64,
    last_conflict: LastConflict,
    culprits: Vec<ConstraintId>,
    /// The nogoods, while the search is suspended.
    learnt: Learnt,
    /// A ring of the variables of the latest refutations, and how many there have been.
    refuted: [VarId; REFUTED],
    refutations: usize,
    /// Whether the observer has yet to hear how the latest node ended. It hears that once.
    is_node_open: bool,
    /// During a heat between two levels.
    ascent: Option<Ascent>,
}

impl<'a> Tree<'a> {
    /// A search at its root.
    pub fn new(strategy: Strategy<'a>, tuning: &Tuning) -> Self {
        let first_restart = tuning.first_restart.max(1);
        Self {
            counters: Counters::default(),
            schedule: Schedule::new(strategy.when, strategy.probes_at_peaks, tuning),
            strategy,
            path: Vec::new(),
            depth: 0,
            is_first: true,
            replayed: 0,
            run_length: first_restart as f64,
            restart_at: first_restart as u64,
            last_conflict: LastConflict::default(),
            culprits: Vec::new(),
            learnt: Learnt::default(),
            refuted: [VarId(0); REFUTED],
            refutations: 0,
            is_node_open: true,
            ascent: None,
        }
    }

    /// Searches from the root closure that the engine is at, and leaves it there.
    /// With `nogoods`, it uses last-conflict, and restarts until the first solution.
    pub fn run(
        &mut self,
        engine: &mut Engine,
        nogoods: Option<Handle<Nogoods>>,
        suspend_at_effort: u64,
        on_solution: &mut OnSolution,
    ) -> Pause {
        engine.store.save_state();
        (self.is_first, self.replayed) = (true, self.path.len());
        nogoods.inspect(|&nogoods| std::mem::take(&mut self.learnt).post(engine, nogoods));
        let Break(pause) = self.explore(engine, nogoods, suspend_at_effort, on_solution);
        self.unwind(engine);
        engine.store.restore_state();
        if let Some(nogoods) = nogoods {
            if pause == Pause::Suspended {
                self.learnt = Learnt::of(engine, nogoods);
            }
            engine.propagator(nogoods).clear();
        }
        pause
    }

    /// Ends the search with the wipe-out that the engine has had at the root.
    pub fn fail_at_root(&mut self, engine: &mut Engine) -> Pause {
        self.path.clear();
        self.note_failure(engine).break_value().unwrap_or(Pause::Exhausted)
    }

    fn explore(
        &mut self,
        engine: &mut Engine,
        nogoods: Option<Handle<Nogoods>>,
        suspend_at_effort: u64,
        on_solution: &mut OnSolution,
    ) -> ControlFlow<Pause, std::convert::Infallible> {
        let mut result = self.replay(engine);
        loop {
            let decision = match result {
                Ok(()) if self.is_due(&engine.store, suspend_at_effort) => {
                    self.tell(SearchEvent::Consistent, &mut engine.store)?;
                    return Break(Pause::Suspended);
                }
                Ok(()) => self.expand(engine, nogoods, on_solution)?,
                Err(Halt::Wipeout) => self.note_failure(engine).map_continue(|()| None)?,
                Err(halt) => return Break(Pause::Halted(halt)),
            };
            let branch = match decision {
                Some(decision) => decision,
                None if self.strategy.is_d_way => self.next_value(engine)?,
                None => self.backtrack(engine, nogoods.is_some())?,
            };
            self.enter(&mut engine.store, branch);
            self.tell(SearchEvent::Branch(branch), &mut engine.store)?;
            result = self.propagate(engine, branch);
        }
    }

    /// Takes a suspended search back to its node, by branches that the observer has seen already.
    fn replay(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        for branch in std::mem::take(&mut self.path) {
            let (value, store) = (index(branch, &engine.store), &mut engine.store);
            if self.strategy.is_d_way && !branch.is_decision {
                self.enter(store, branch);
                store.remove(branch.var, value)?;
            } else if self.strategy.is_d_way && !store.contains(branch.var, value) {
                // A stronger engine has refuted the value, so its parent is the node to go on from.
                return engine.enforce();
            } else {
                self.enter(store, branch);
                self.propagate(engine, branch)?;
            }
        }
        Ok(())
    }

    /// Whether the effort is spent, by a search that is more than a dive.
    #[inline(always)]
    fn is_due(&self, store: &Store, effort: u64) -> bool {
        let leaves = self.counters.failures + self.counters.solutions;
        store.meter.effort() >= effort && leaves >= store.tuning().leaves_before_rebuild as u64
    }

    /// The decision to take below a consistent node, or `None` if that is a solution.
    #[inline(always)]
    fn expand(
        &mut self,
        engine: &mut Engine,
        nogoods: Option<Handle<Nogoods>>,
        on_solution: &mut OnSolution,
    ) -> ControlFlow<Pause, Option<Branch>> {
        self.tell(SearchEvent::Consistent, &mut engine.store)?;
        // After a solution, a restart could count it twice once a nogood is forgotten.
        if let Some(nogoods) = nogoods
            && self.counters.failures >= self.restart_at
            && self.counters.solutions == 0
            && self.ascent.is_none()
        {
            self.restart(engine, nogoods);
            self.tell(SearchEvent::Restart, &mut engine.store)?;
        }
        let heuristic = &mut self.strategy.heuristic;
        let mut node = Node {
            store: &mut engine.store,
            path: &self.path,
            depth: self.depth,
            is_first: self.is_first,
        };
        let best = heuristic.variable(&mut node);
        self.is_first = false;
        if let Some(var) = self.last_conflict.choose(node.store).or(best) {
            self.counters.decisions += 1;
            return Continue(Some(Branch {
                var,
                value: heuristic.value(&node, var),
                is_decision: true,
            }));
        }
        self.note_solution(engine, on_solution).map_continue(|()| None)
    }

    #[inline(always)]
    pub(crate) fn note_solution(
        &mut self,
        engine: &mut Engine,
        on_solution: &mut OnSolution,
    ) -> ControlFlow<Pause> {
        self.counters.solutions += 1;
        let has_had_enough = on_solution(&engine.store).is_break();
        self.tell(SearchEvent::Solution, &mut engine.store)?;
        if has_had_enough && self.depth > 0 { Break(Pause::Stopped) } else { Continue(()) }
    }

    #[inline(always)]
    fn note_failure(&mut self, engine: &mut Engine) -> ControlFlow<Pause> {
        self.counters.failures += 1;
        self.culprits.clear();
        self.culprits.extend(engine.culprits());
        let Strategy { heuristic, observer, .. } = &mut self.strategy;
        let node = Node {
            store: &mut engine.store,
            path: &self.path,
            depth: self.depth,
            is_first: self.is_first,
        };
        heuristic.on_failure(&node, &self.culprits);
        self.schedule.note_failure(self.depth);
        self.is_node_open = false;
        let event = SearchEvent::Failure(&self.culprits);
        let stops = observer.as_mut().is_some_and(|observer| observer(event, &node).is_break())
            || self.has_failed_enough();
        if stops && self.depth > 0 { Break(Pause::Stopped) } else { Continue(()) }
    }

    #[inline(always)]
    fn has_failed_enough(&self) -> bool {
        self.strategy.max_failures.is_some_and(|most| self.counters.failures >= most)
    }

    #[inline(always)]
    pub(crate) fn tell(&mut self, event: SearchEvent, store: &mut Store) -> ControlFlow<Pause> {
        let Some(observer) = &mut self.strategy.observer else { return Continue(()) };
        let was_open =
            std::mem::replace(&mut self.is_node_open, matches!(event, SearchEvent::Branch(_)));
        if event == SearchEvent::Consistent && !was_open {
            return Continue(());
        }
        let node = Node { store, path: &self.path, depth: self.depth, is_first: self.is_first };
        observer(event, &node).map_break(|()| Pause::Stopped)
    }

    #[inline(always)]
    fn enter(&mut self, store: &mut Store, branch: Branch) {
        self.path.push(branch);
        if branch.is_decision {
            store.save_state();
            self.depth += 1;
        }
    }

    #[inline(always)]
    fn propagate(&mut self, engine: &mut Engine, branch: Branch) -> Result<(), Halt> {
        let store = &mut engine.store;
        store.meter.spend(BRANCH_EFFORT)?;
        if branch.is_decision {
            store.assign(branch.var, index(branch, store))?;
        } else {
            store.remove(branch.var, index(branch, store))?;
        }
        self.schedule.enforce(engine, self.depth, self.path.len())
    }

    /// Goes back to before the deepest decision, and returns its refutation.
    #[inline(always)]
    fn backtrack(
        &mut self,
        engine: &mut Engine,
        last_conflict: bool,
    ) -> ControlFlow<Pause, Branch> {
        if self.depth == 0 {
            return Break(Pause::Exhausted);
        }
        self.depth -= 1;
        engine.store.restore_state();
        let decision = std::iter::from_fn(|| self.path.pop()).find(|branch| branch.is_decision);
        let decision = decision.expect("the depth counts the decisions of the path");
        if self.path.len() < self.replayed {
            (self.is_first, self.replayed) = (true, self.path.len());
        }
        self.refuted[self.refutations % REFUTED] = decision.var;
        self.refutations += 1;
        if let Some(ascent) = &mut self.ascent {
            ascent.note(self.depth, engine.store.meter.effort());
        }
        if last_conflict {
            self.last_conflict.note_refutation(decision.var);
        }
        Continue(Branch { is_decision: false, ..decision })
    }

    /// Goes back to the deepest variable that has a value left to try, and returns that decision.
    /// Assigning it wakes all that the refutations before it would have.
    fn next_value(&mut self, engine: &mut Engine) -> ControlFlow<Pause, Branch> {
        loop {
            let refutation = self.backtrack(engine, false)?;
            let (store, var) = (&mut engine.store, refutation.var);
            if store.remove(var, index(refutation, store)).is_ok() {
                self.enter(store, refutation);
                self.counters.decisions += 1;
                let node = Node { store, path: &self.path, depth: self.depth, is_first: false };
                let value = self.strategy.heuristic.value(&node, var);
                return Continue(Branch { var, value, is_decision: true });
            }
        }
    }

    fn unwind(&mut self, engine: &mut Engine) {
        (0..std::mem::take(&mut self.depth)).for_each(|_| engine.store.restore_state());
    }

    /// Goes back to the root. Each refutation, with the decisions above it, is a nogood.
    fn restart(&mut self, engine: &mut Engine, nogoods: Handle<Nogoods>) {
        self.unwind(engine);
        let first_decision =
            self.path.iter().position(|branch| branch.is_decision).unwrap_or(self.path.len());
        let mut decisions = Vec::new();
        for branch in self.path.drain(first_decision..) {
            let assignment = (branch.var, index(branch, &engine.store) as u32);
            if branch.is_decision {
                decisions.push(assignment);
            } else {
                engine
                    .propagator(nogoods)
                    .add([assignment].into_iter().chain(decisions.iter().rev().copied()));
            }
        }
        self.counters.restarts += 1;
        self.run_length *= RUN_GROWTH;
        self.restart_at = self.counters.failures + self.run_length as u64;
        self.last_conflict = LastConflict::default();
    }
}

#[inline(always)]
fn index(branch: Branch, store: &Store) -> usize {
    store.universe(branch.var).index_of(branch.value).expect("the root had this value")
}

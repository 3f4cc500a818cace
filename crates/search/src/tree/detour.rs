//! What a suspended search can do before it goes on: search in another way, or on another engine.

use std::ops::ControlFlow::{self, Break, Continue};

use relsieve_kernel::{Engine, Halt};
use relsieve_model::VarId;

use super::Tree;
use crate::{Branch, Node, Pause, SearchEvent};

/// Where a search was before its detour.
pub struct Detour {
    path: Vec<Branch>,
    probes_down_to: Option<usize>,
}

/// How far up the tree a search has come back.
#[derive(Default)]
pub struct Ascent {
    start: u64,
    /// Each depth that was less than all before it, with the effort that it took to get there.
    milestones: Vec<(usize, u64)>,
}

impl Ascent {
    #[inline]
    pub(super) fn note(&mut self, depth: usize, effort: u64) {
        if self.milestones.last().is_none_or(|last| depth < last.0) {
            self.milestones.push((depth, effort - self.start));
        }
    }

    /// Whether it got as far as another that had the same `effort`, and this many times as fast.
    pub fn outruns(&self, other: &Self, effort: u64, factor: u64) -> bool {
        let (their_depth, theirs) =
            other.milestones.last().copied().unwrap_or((usize::MAX, effort));
        self.milestones.iter().any(|&(depth, ours)| {
            depth <= their_depth
                && factor * ours <= if depth < their_depth { effort } else { theirs }
        })
    }
}

impl Tree<'_> {
    /// Sets the path aside, so that a [`Btd`](crate::Btd) can search from the root. Until the first
    /// solution, what search has refuted at the root stays deleted.
    ///
    /// Whatever it returns, [`Tree::end_detour`] must follow.
    pub fn start_detour(&mut self, engine: &mut Engine) -> (Detour, Result<(), Halt>) {
        let (path, probes_down_to) =
            (std::mem::take(&mut self.path), self.schedule.probes_down_to.take());
        engine.store.save_state();
        let is_refuted = self.counters.solutions == 0;
        let mut refutations = path.iter().take_while(|branch| is_refuted && !branch.is_decision);
        let result = refutations.try_for_each(|&branch| {
            self.enter(&mut engine.store, branch);
            self.propagate(engine, branch)
        });
        (Detour { path, probes_down_to }, result)
    }

    /// Takes the engine back to the root closure, and the path up again.
    pub fn end_detour(&mut self, engine: &mut Engine, detour: Detour) {
        engine.store.restore_state();
        (self.path, self.schedule.probes_down_to) = (detour.path, detour.probes_down_to);
    }

    /// The variables of the latest decisions that were refuted.
    pub fn recently_refuted(&self) -> &[VarId] {
        &self.refuted[..self.refutations.min(self.refuted.len())]
    }

    /// Puts off restarts, and notes how the search comes back up, from this effort on.
    pub fn start_heat(&mut self, effort: u64) -> Vec<Branch> {
        self.ascent = Some(Ascent { start: effort, milestones: Vec::new() });
        self.path.clone()
    }

    /// Ends that. Returns the path that the search has reached too.
    pub fn end_heat(&mut self) -> (Ascent, Vec<Branch>) {
        (self.ascent.take().unwrap_or_default(), self.path.clone())
    }

    /// Goes on from a path that this search has had. No solution may have been found since.
    pub fn resume_from(&mut self, path: Vec<Branch>) {
        self.path = path;
    }
}

/// The steps of a search along a decomposition.
impl Tree<'_> {
    /// Returns the length of the path.
    pub(crate) fn start_walk(&mut self) -> usize {
        (self.is_first, self.replayed) = (true, 0);
        self.path.len()
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn path_len(&self) -> usize {
        self.path.len()
    }

    pub(crate) fn level_runs(&self) -> u64 {
        self.schedule.level_runs
    }

    pub(crate) fn latest_level_run(&mut self) -> u64 {
        self.schedule.latest_level_run(self.path.len())
    }

    /// One of these variables, which are sorted, unless all are fixed.
    pub(crate) fn choose_among(
        &mut self,
        engine: &mut Engine,
        vars: &[VarId],
    ) -> ControlFlow<Pause, Option<VarId>> {
        let store = &mut engine.store;
        if store.meter.spend(1).is_err() {
            return Break(Pause::Halted(Halt::Interrupted));
        }
        let mut unfixed = vars.iter().copied().filter(|&var| !store.is_fixed(var));
        let (first, second) = (unfixed.next(), unfixed.next());
        if first.is_some() && self.counters.failures > 0 && self.has_failed_enough() {
            return Break(Pause::Stopped);
        }
        if second.is_none() {
            return Continue(first);
        }
        store.meter.count(vars.len());
        let tested = self.last_conflict.choose_among(store, |var| vars.binary_search(&var).is_ok());
        let is_first = std::mem::take(&mut self.is_first);
        let mut node = Node { store, path: &self.path, depth: self.depth, is_first };
        let best = self.strategy.heuristic.variable_among(&mut node, vars);
        Continue(tested.or(best))
    }

    /// Assigns a variable, to the value with this index if it has that. Continues with whether the
    /// node is consistent.
    pub(crate) fn decide(
        &mut self,
        engine: &mut Engine,
        var: VarId,
        hint: Option<u32>,
    ) -> ControlFlow<Pause, bool> {
        let store = &mut engine.store;
        let value = match hint.filter(|&index| store.contains(var, index as usize)) {
            Some(index) => store.universe(var).values()[index as usize],
            None => {
                let node = Node { store, path: &self.path, depth: self.depth, is_first: false };
                self.strategy.heuristic.value(&node, var)
            }
        };
        self.counters.decisions += 1;
        self.take(engine, Branch { var, value, is_decision: true })
    }

    /// Takes a branch, and continues with whether the node is consistent.
    pub(crate) fn take(&mut self, engine: &mut Engine, branch: Branch) -> ControlFlow<Pause, bool> {
        self.enter(&mut engine.store, branch);
        self.tell(SearchEvent::Branch(branch), &mut engine.store)?;
        match self.propagate(engine, branch) {
            Ok(()) => self.tell(SearchEvent::Consistent, &mut engine.store).map_continue(|()| true),
            Err(Halt::Wipeout) => self.note_failure(engine).map_continue(|()| false),
            Err(halt) => Break(Pause::Halted(halt)),
        }
    }

    /// Goes back to before the deepest decision, and returns its refutation.
    pub(crate) fn undo_decision(&mut self, engine: &mut Engine) -> Branch {
        self.backtrack(engine, true).continue_value().expect("there is a decision")
    }

    /// Undoes the decisions past this depth, and cuts the path to this length.
    pub(crate) fn return_to(&mut self, engine: &mut Engine, depth: usize, path: usize) {
        (depth..self.depth).for_each(|_| engine.store.restore_state());
        self.depth = depth;
        self.path.truncate(path);
    }
}

//! Backtracking on a tree decomposition (BTD, of Jégou and Terrioux, 2003).
//!
//! Search assigns one cluster, and then solves what hangs from each child alone. The answer depends
//! only on the values of the child's separator, so it is recorded under them.
//!
//! The engine propagates the whole network all along, yet a record is true of its part alone. Once
//! a separator is fixed, the closure outside it and any solution inside it satisfy the level
//! together, so the level deletes no such solution. That needs a closure at every node: nogoods
//! from restarts and probes at peaks are left out, and under `When` a record holds only below the
//! latest node at which the level ran.

mod count;
mod records;
mod walk;

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};

use num_bigint::BigUint;
use relsieve_decomposition::Decomposition;
use relsieve_kernel::{Engine, Store};
use relsieve_model::VarId;

use crate::tree::OnSolution;
use crate::{Pause, SearchEvent, Tree};
use records::Records;
use walk::{Task, Walk};

/// Is called with each assignment of a cluster that is part of a solution.
pub type OnAssignment<'a> = dyn FnMut(usize, &Store) + 'a;

/// A cluster, as search goes through it.
#[derive(Default)]
struct Part {
    /// Its number in the decomposition.
    cluster: usize,
    separator: Vec<VarId>,
    own: Vec<VarId>,
    children: Vec<usize>,
}

/// The part above the root of each connected component. It has no variable.
const TOP: usize = 0;

/// A tree decomposition, with what search has learnt of it on one engine from one state.
pub struct Btd {
    parts: Vec<Part>,
    /// For each variable, whether each value that propagation leaves it completes a solution of its
    /// constraints, once all their other variables are fixed.
    is_exact: Vec<bool>,
    records: Records,
    /// For each variable, its value index in the latest solution of its part.
    hints: Vec<Option<u32>>,
}

/// How a count ended.
pub struct Counted {
    /// [`Pause::Exhausted`], if it is exact.
    pub pause: Pause,
    /// Otherwise, the solutions that had been counted by then.
    pub solutions: BigUint,
}

impl Btd {
    /// The decomposition must cover each constraint that the domains do not entail, as far as its
    /// variables are unfixed. Records take at most `bytes`.
    pub fn new(tree: &Decomposition, store: &Store, is_exact: Vec<bool>, bytes: usize) -> Self {
        let (mut parts, mut places) = (vec![Part::default()], Vec::new());
        for (number, cluster) in tree.clusters().iter().enumerate() {
            let mut place = cluster.parent.map_or(TOP, |parent| places[parent]);
            if !cluster.own.iter().all(|&var| store.is_fixed(var)) {
                let parent = std::mem::replace(&mut place, parts.len());
                parts[parent].children.push(place);
                let (separator, own) = (cluster.separator.clone(), cluster.own.clone());
                parts.push(Part { cluster: number, separator, own, children: Vec::new() });
            }
            places.push(place);
        }
        Self { parts, hints: vec![None; is_exact.len()], is_exact, records: Records::new(bytes) }
    }

    /// Lists solutions. It is suspended at the given effort if it has found none, and with
    /// `first_only`, after the first.
    pub fn list(
        &mut self,
        tree: &mut Tree,
        engine: &mut Engine,
        suspend_at_effort: u64,
        first_only: bool,
        on_solution: &mut OnSolution,
    ) -> Pause {
        let mut walk = Walk::new(self, tree, engine, suspend_at_effort);
        let Break(pause) = walk.list(first_only, on_solution);
        pause
    }

    /// Counts the solutions, without listing them.
    pub fn count(&mut self, tree: &mut Tree, engine: &mut Engine) -> Counted {
        let mut walk = Walk::new(self, tree, engine, u64::MAX);
        match walk.solve(TOP, Task::Count, &mut |_, _| {}) {
            Continue(count) => Counted { pause: Pause::Exhausted, solutions: count.into() },
            Break(pause) => Counted { pause, solutions: walk.counted_so_far().into() },
        }
    }

    /// Shows each assignment of each cluster that is part of a solution, at least once, bar the
    /// clusters that add no unfixed variable. Continues with whether there is a solution.
    pub fn visit(
        &mut self,
        tree: &mut Tree,
        engine: &mut Engine,
        suspend_at_effort: u64,
        on_assignment: &mut OnAssignment,
    ) -> ControlFlow<Pause, bool> {
        let mut walk = Walk::new(self, tree, engine, suspend_at_effort);
        walk.solve(TOP, Task::Visit, on_assignment).map_continue(|count| !count.is_zero())
    }
}

impl Walk<'_, '_> {
    /// Assigns the parts in order. It leaves one only once each child is known to have a solution,
    /// so it never comes back to a part empty-handed.
    fn list(
        &mut self,
        first_only: bool,
        on_solution: &mut OnSolution,
    ) -> ControlFlow<Pause, Infallible> {
        self.tree.tell(SearchEvent::Consistent, &mut self.engine.store)?;
        // The part of each decision on the path.
        let (mut decided_in, mut part) = (Vec::new(), TOP);
        loop {
            let mut nogood = None;
            if part == self.btd.parts.len() {
                self.suspend_at_effort = u64::MAX;
                self.tree.note_solution(self.engine, on_solution)?;
                if first_only {
                    return Break(Pause::Suspended);
                }
            } else if let Some(var) = self.choose(part)? {
                decided_in.push(part);
                if self.tree.decide(self.engine, var, self.btd.hints[var.index()])? {
                    continue;
                }
            } else {
                nogood = self.child_without_solution(part)?;
                if nogood.is_none() {
                    part += 1;
                    continue;
                }
            }
            if !self.backtrack(0, nogood)? {
                return Break(Pause::Exhausted);
            }
            part = decided_in[self.tree.depth()];
            decided_in.truncate(self.tree.depth());
        }
    }
}

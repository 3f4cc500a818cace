//! The search of one part and all that hangs from it. Its stack is on the heap, as a chain may have
//! a million parts.

use std::ops::ControlFlow::{self, Break, Continue};

use relsieve_kernel::Engine;
use relsieve_model::VarId;

use super::count::Count;
use super::{Btd, OnAssignment, Part, TOP};
use crate::{Pause, Tree};

/// The effort of finding a record, and of opening and closing a part.
const RECORD_EFFORT: usize = 24;
const PART_EFFORT: usize = 96;

/// What is asked of a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Whether it has a solution, as 1 or 0.
    Decide,
    /// How many it has.
    Count,
    /// As `Decide`, after showing each of its assignments that is in a solution.
    Visit,
}

/// A part that is being searched. It has saved the state.
struct Frame {
    part: usize,
    task: Task,
    /// These four are as of its opening.
    depth: usize,
    path: usize,
    waiting: usize,
    level_runs: u64,
    /// The solutions below the assignments that are done.
    sum: Count,
    /// Those of the children that are done, under the present assignment.
    product: Count,
}

enum Step {
    /// Branch, or turn to the children.
    Expand,
    /// Search the next child that has no record.
    Descend,
    /// Leave this node, perhaps because of a child with no solution.
    Backtrack(Option<usize>),
    Close,
}

/// One use of a [`Btd`]. Dropping it takes the engine back to where it was.
pub struct Walk<'w, 't> {
    pub btd: &'w mut Btd,
    pub tree: &'w mut Tree<'t>,
    pub engine: &'w mut Engine,
    pub suspend_at_effort: u64,
    frames: Vec<Frame>,
    /// The children that the frames have yet to search.
    waiting: Vec<usize>,
    path: usize,
}

impl<'w, 't> Walk<'w, 't> {
    pub fn new(
        btd: &'w mut Btd,
        tree: &'w mut Tree<'t>,
        engine: &'w mut Engine,
        suspend_at_effort: u64,
    ) -> Self {
        engine.store.save_state();
        let path = tree.start_walk();
        Self { btd, tree, engine, suspend_at_effort, frames: vec![], waiting: vec![], path }
    }

    /// Answers for a part whose separator is fixed, and leaves the state as it was.
    pub fn solve(
        &mut self,
        part: usize,
        task: Task,
        on_assignment: &mut OnAssignment,
    ) -> ControlFlow<Pause, Count> {
        let callers = self.frames.len();
        let mut step = self.open(part, task);
        loop {
            step = match step {
                Step::Expand => self.expand(on_assignment)?,
                Step::Descend => self.descend(),
                Step::Backtrack(nogood) => {
                    let Frame { depth, waiting, .. } = *self.frame();
                    self.waiting.truncate(waiting);
                    self.frame().product = Count::ZERO;
                    if self.backtrack(depth, nogood)? { Step::Expand } else { Step::Close }
                }
                Step::Close => match self.close() {
                    (_, count) if self.frames.len() == callers => return Continue(count),
                    (child, count) if count.is_zero() => Step::Backtrack(Some(child)),
                    (_, count) => {
                        self.frame().product *= &count;
                        Step::Descend
                    }
                },
            };
        }
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a part is open")
    }

    fn open(&mut self, part: usize, task: Task) -> Step {
        self.engine.store.meter.count(PART_EFFORT);
        self.engine.store.save_state();
        self.frames.push(Frame {
            part,
            task,
            depth: self.tree.depth(),
            path: self.tree.path_len(),
            waiting: self.waiting.len(),
            level_runs: self.tree.level_runs(),
            sum: Count::ZERO,
            product: Count::ZERO,
        });
        Step::Expand
    }

    fn close(&mut self) -> (usize, Count) {
        let Frame { part, task, depth, path, level_runs, sum, .. } =
            self.frames.pop().expect("a part is open");
        self.tree.return_to(self.engine, depth, path);
        self.engine.store.restore_state();
        self.engine.store.meter.count(sum.words());
        let sum = if task == Task::Count || sum.is_zero() { sum } else { Count::ONE };
        if level_runs == self.tree.level_runs() {
            self.select_record(part, task);
            self.btd.records.insert(sum.clone());
        }
        (part, sum)
    }

    fn select_record(&mut self, part: usize, task: Task) {
        let (separator, store) = (&self.btd.parts[part].separator, &mut self.engine.store);
        store.meter.count(RECORD_EFFORT + separator.len());
        let question = [(part as u64) << 2 | task as u64, self.tree.latest_level_run()];
        self.btd.records.select(question, separator, store);
    }

    /// The variable of a part to branch on, unless all are fixed.
    pub fn choose(&mut self, part: usize) -> ControlFlow<Pause, Option<VarId>> {
        if self.engine.store.meter.effort() >= self.suspend_at_effort {
            return Break(Pause::Suspended);
        }
        self.tree.choose_among(self.engine, &self.btd.parts[part].own)
    }

    fn expand(&mut self, on_assignment: &mut OnAssignment) -> ControlFlow<Pause, Step> {
        let Frame { part, task, .. } = *self.frame();
        if task == Task::Count
            && let Some(values) = self.last_values(part)
        {
            self.frame().sum += Count::Small(values as u64);
            return Continue(Step::Backtrack(None));
        }
        if let Some(var) = self.choose(part)? {
            let is_consistent = self.tree.decide(self.engine, var, None)?;
            return Continue(if is_consistent { Step::Expand } else { Step::Backtrack(None) });
        }
        if task == Task::Visit {
            if let Some(child) = self.child_without_solution(part)? {
                return Continue(Step::Backtrack(Some(child)));
            }
            if part != TOP {
                on_assignment(self.btd.parts[part].cluster, &self.engine.store);
            }
        }
        // Records go first, since one nogood saves searching any child.
        let mut product = Count::ONE;
        for at in (0..self.btd.parts[part].children.len()).rev() {
            let child = self.btd.parts[part].children[at];
            if task == Task::Count
                && let Some(values) = self.last_values(child)
            {
                product *= &Count::Small(values as u64);
                continue;
            }
            self.select_record(child, task);
            match self.btd.records.get() {
                Some(count) if count.is_zero() => return Continue(Step::Backtrack(Some(child))),
                Some(count) => product *= count,
                None => self.waiting.push(child),
            }
        }
        self.engine.store.meter.count(product.words());
        self.frame().product = product;
        Continue(Step::Descend)
    }

    /// The solutions of a leaf, where at most one variable is unfixed and propagation has found them.
    fn last_values(&self, part: usize) -> Option<usize> {
        let (Part { own, children, .. }, store) = (&self.btd.parts[part], &self.engine.store);
        let mut unfixed =
            children.is_empty().then(|| own.iter().filter(|&&v| !store.is_fixed(v)))?;
        match (unfixed.next(), unfixed.next()) {
            (None, _) => Some(1),
            (Some(&var), None) if self.btd.is_exact[var.index()] => Some(store.size(var)),
            _ => None,
        }
    }

    fn descend(&mut self) -> Step {
        let Frame { part, task, waiting, .. } = *self.frame();
        if let Some(&child) = self.waiting[waiting..].last() {
            self.waiting.pop();
            return self.open(child, task);
        }
        let frame = self.frame();
        frame.sum += std::mem::replace(&mut frame.product, Count::ZERO);
        if task != Task::Decide {
            return Step::Backtrack(None);
        }
        for &var in &self.btd.parts[part].own {
            self.btd.hints[var.index()] = Some(self.engine.store.min(var) as u32);
        }
        Step::Close
    }

    /// A child of an assigned part that has no solution, if there is one.
    pub fn child_without_solution(&mut self, part: usize) -> ControlFlow<Pause, Option<usize>> {
        for at in 0..self.btd.parts[part].children.len() {
            let child = self.btd.parts[part].children[at];
            self.select_record(child, Task::Decide);
            let count = match self.btd.records.get() {
                Some(count) => count.clone(),
                None => self.solve(child, Task::Decide, &mut |_, _| {})?,
            };
            if count.is_zero() {
                return Continue(Some(child));
            }
        }
        Continue(None)
    }

    /// Refutes decisions deeper than `depth` until one leaves a consistent node, and returns whether
    /// one did. It jumps over those that came after the separator of the `nogood` was fixed.
    pub fn backtrack(&mut self, depth: usize, nogood: Option<usize>) -> ControlFlow<Pause, bool> {
        // Where the level comes and goes, the fault may lie outside that child.
        let mut nogood = nogood.filter(|_| self.tree.level_runs() == 0);
        while self.tree.depth() > depth {
            let refutation = self.tree.undo_decision(self.engine);
            let is_fixed = |&var: &VarId| self.engine.store.is_fixed(var);
            nogood = nogood.filter(|&part| self.btd.parts[part].separator.iter().all(is_fixed));
            if nogood.is_none() && self.tree.take(self.engine, refutation)? {
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// The solutions that an unfinished count has seen whole.
    pub fn counted_so_far(&self) -> Count {
        let (mut below, mut waiting) = (Count::ZERO, self.waiting.len());
        for frame in self.frames.iter().rev() {
            // A child that is still waiting may have no solution.
            below *= if frame.waiting == waiting { &frame.product } else { &Count::ZERO };
            below += frame.sum.clone();
            waiting = frame.waiting;
        }
        below
    }
}

impl Drop for Walk<'_, '_> {
    fn drop(&mut self) {
        self.frames.iter().for_each(|_| self.engine.store.restore_state());
        self.tree.return_to(self.engine, 0, self.path);
        self.engine.store.restore_state();
    }
}

//! The steps of a level, and the state of the network before any one of them.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use relsieve_model::{ConstraintId, Model, Rule, Value, VarId};
use relsieve_solver::{Config, Deletion, Error, Status, Step, explain_with};
use rustc_hash::FxHashMap;

use crate::contradiction::{Contradiction, Emptied};
use crate::excerpt::{self, Excerpt};
use crate::hall::HallSet;

/// The steps may take this fraction of the memory budget, beside what the level itself takes.
const BUDGET_DIVISOR: usize = 8;
/// The longest table that is listed: the permutations of eight values fit.
const MAX_LISTED: usize = 50_000;
/// The most listed tuples that are kept for another question.
const MAX_KEPT: usize = 500_000;

/// A tuple that was valid at the start.
#[derive(Clone, Debug)]
pub struct Listed {
    /// By position in the scope.
    pub tuple: Vec<Value>,
    /// The first step that deletes it, or one of its values.
    pub lost_at: Option<usize>,
}

impl Listed {
    /// Whether it is live before the step with this number.
    pub fn is_live(&self, before: usize) -> bool {
        self.lost_at.is_none_or(|at| at >= before)
    }
}

/// The deletions of a level, numbered from 0, and how it ended.
pub struct Trace<'m> {
    model: &'m Model,
    config: Config,
    steps: Vec<Step>,
    /// The bytes left for steps. `None` once a step has had to be dropped.
    room: Option<usize>,
    status: Status,
    contradiction: Option<Contradiction>,
    /// The step that deletes each value.
    lost_values: FxHashMap<(VarId, Value), usize>,
    /// The steps that delete the tuples of each constraint.
    lost_tuples: FxHashMap<ConstraintId, Vec<usize>>,
    listings: RefCell<Listings>,
    /// The effort of the questions so far, in the solver's units. Limits use it, so that runs repeat.
    effort: Cell<u64>,
}

#[derive(Default)]
struct Listings {
    of: FxHashMap<ConstraintId, Option<Rc<[Listed]>>>,
    tuples: usize,
}

impl<'m> Trace<'m> {
    /// Enforces `config.level`. It is refused if the steps do not fit the memory budget.
    pub fn new(model: &'m Model, config: &Config) -> Result<Self, Error> {
        let trace = Self::run(model, config, &mut |_, is_kept| {
            if is_kept { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let (level, mib) = (&config.level, config.memory_budget >> 20);
        let cause =
            format!("{level} takes too many steps to keep in the memory budget of {mib} MiB");
        if trace.is_whole() { Ok(trace) } else { Err(Error::Refused(cause)) }
    }

    /// Shows each step to `on_step` as it is made. If that breaks off, the status is unknown.
    /// Past the memory budget, steps are still shown, but not kept.
    pub fn stream(
        model: &'m Model,
        config: &Config,
        mut on_step: impl FnMut(&Step) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        Self::run(model, config, &mut |step, _| on_step(step))
    }

    /// A trace of no steps. It has a contradiction if one shows without any: an empty domain, or
    /// a constraint that its fixed variables already break, as two equal givens do.
    pub fn at_a_glance(model: &'m Model, config: &Config) -> Self {
        let mut trace = Self {
            model,
            config: config.clone(),
            steps: Vec::new(),
            room: Some(config.memory_budget / BUDGET_DIVISOR),
            status: Status::Unknown,
            contradiction: None,
            lost_values: FxHashMap::default(),
            lost_tuples: FxHashMap::default(),
            listings: RefCell::default(),
            effort: Cell::default(),
        };
        let is_broken = |&id: &ConstraintId| {
            let scope = &model.constraint(id).scope;
            let fixed = scope.iter().filter(|&&var| model.domain(var).len() == 1).count();
            let is_blank =
                |rule: &Rule| matches!(rule, Rule::Table(rows) if rows.cells().is_empty());
            (fixed >= scope.len().min(2) || is_blank(&model.constraint(id).rule))
                && Excerpt::of_one(model, id).wipes_out(config)
        };
        if let Some(var) = model.var_ids().find(|&var| model.domain(var).is_empty()) {
            let (emptied, constraints) = (Emptied::Domain(var), Vec::new());
            trace.contradiction =
                Some(Contradiction { emptied, constraints, after: 0, hall_set: None });
        } else {
            // One wrong given breaks several constraints. The plainest has the fewest values in it.
            let size = |end: &Contradiction| match end.culprits() {
                [] => usize::MAX,
                culprits => culprits.iter().map(|&var| model.domain(var).len()).sum(),
            };
            let broken = model.constraint_ids().take_while(|_| trace.has_time()).filter(is_broken);
            trace.contradiction =
                broken.map(|id| trace.contradiction_of(vec![id])).min_by_key(size);
        }
        if trace.contradiction.is_some() {
            trace.status = Status::Wipeout;
        }
        trace
    }

    /// `on_step` is also told whether the step is kept.
    fn run(
        model: &'m Model,
        config: &Config,
        on_step: &mut dyn FnMut(&Step, bool) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let mut trace = Self::at_a_glance(model, config);
        if trace.status == Status::Wipeout {
            return Ok(trace);
        }
        let mut note = |trace: &mut Self, step: Step| {
            let cells =
                if let Deletion::Tuple(_, tuple) = &step.deletion { tuple.len() } else { 0 };
            // Twice, for the slack of growing lists and of the allocator.
            let bytes =
                2 * (size_of::<Step>() + size_of::<Value>() * (cells + step.constraints.len()));
            trace.room = trace.room.and_then(|room| room.checked_sub(bytes));
            let flow = on_step(&step, trace.is_whole());
            trace.keep(step);
            flow
        };
        let ending = explain_with(model, config, &mut |step| note(&mut trace, step))?;
        trace.status = ending.status;
        if ending.status == Status::Wipeout {
            let contradiction = trace.contradiction_of(ending.clash);
            if let Emptied::Domain(var) = contradiction.emptied {
                for value in trace.domain(var, usize::MAX) {
                    let step = Step::new(Deletion::Value(var, value), &contradiction.constraints);
                    if note(&mut trace, step).is_break() {
                        break;
                    }
                }
            }
            trace.contradiction = Some(contradiction);
        }
        Ok(trace)
    }

    fn keep(&mut self, step: Step) {
        match step.deletion {
            // The domains stay known even when the steps are not kept.
            Deletion::Value(var, value) => {
                self.lost_values.insert((var, value), self.steps.len());
            }
            Deletion::Tuple(id, _) if self.is_whole() => {
                self.lost_tuples.entry(id).or_default().push(self.steps.len());
            }
            Deletion::Tuple(..) => {}
        }
        if self.is_whole() {
            self.steps.push(step);
        }
    }

    /// Any variable of constraints that clash could be said to lose every value. Only one that was
    /// losing them already is chosen, so that a given is never denied.
    fn contradiction_of(&self, constraints: Vec<ConstraintId>) -> Contradiction {
        let left = |var| self.domain(var, usize::MAX);
        let hall_set = match constraints[..] {
            [only] => HallSet::find(self.model.constraint(only), left, None),
            _ => None,
        };
        let suspects = match &hall_set {
            Some(set) => set.vars.clone(),
            None => excerpt::variables(self.model, &constraints),
        };
        let narrowed = (suspects.into_iter().rev())
            .filter(|&var| left(var).len() < self.model.domain(var).len())
            .min_by_key(|&var| left(var).len());
        let emptied = narrowed.map_or_else(|| Emptied::Table(constraints[0]), Emptied::Domain);
        Contradiction { emptied, constraints, after: self.steps.len(), hall_set }
    }

    /// The network, as posted.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// Whether the run is still within its deadline, and not cancelled.
    pub fn has_time(&self) -> bool {
        !self.config.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            && self.config.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    pub(crate) fn spend(&self, effort: u64) {
        self.effort.update(|spent| spent + effort);
    }

    /// Makes a test of whether there is still time, and less than `effort` has been spent from now.
    pub(crate) fn allowance(&self, effort: u64) -> impl Fn() -> bool {
        let limit = self.effort.get() + effort;
        move || self.effort.get() < limit && self.has_time()
    }

    /// The deletions, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether every step was kept. If not, only the status and the contradiction can be trusted.
    pub fn is_whole(&self) -> bool {
        self.room.is_some()
    }

    /// How propagation ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The end of a wipe-out.
    pub fn contradiction(&self) -> Option<&Contradiction> {
        self.contradiction.as_ref()
    }

    /// How many steps come before the contradiction, or else in all.
    pub fn deductions(&self) -> usize {
        self.contradiction.as_ref().map_or(self.steps.len(), |end| end.after)
    }

    /// Cuts steps into runs: one value, or tuples that one table loses to the same constraints.
    pub fn runs<'s>(&'s self, steps: &'s [usize]) -> impl Iterator<Item = &'s [usize]> {
        steps.chunk_by(|&a, &b| {
            let (a, b) = (&self.steps[a], &self.steps[b]);
            matches!((&a.deletion, &b.deletion), (Deletion::Tuple(x, _), Deletion::Tuple(y, _)) if x == y)
                && a.constraints == b.constraints
        })
    }

    /// The step that deletes a value.
    pub fn lost_at(&self, var: VarId, value: Value) -> Option<usize> {
        self.lost_values.get(&(var, value)).copied()
    }

    /// The steps that delete tuples of a constraint, in order.
    pub(crate) fn tuple_steps(&self, id: ConstraintId) -> &[usize] {
        self.lost_tuples.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The values that a variable has before the step with this number.
    pub fn domain(&self, var: VarId, before: usize) -> Vec<Value> {
        let is_left = |&value: &Value| self.lost_at(var, value).is_none_or(|at| at >= before);
        self.model.domain(var).values().iter().copied().filter(is_left).collect()
    }

    /// The tuples that a constraint has at the start, in order, unless they are too many to list.
    pub fn listing(&self, id: ConstraintId) -> Option<Rc<[Listed]>> {
        let listings = &mut *self.listings.borrow_mut();
        if listings.tuples > MAX_KEPT {
            *listings = Listings::default();
        }
        let list = || self.list(id).inspect(|listing| listings.tuples += listing.len());
        listings.of.entry(id).or_insert_with(list).clone()
    }

    fn list(&self, id: ConstraintId) -> Option<Rc<[Listed]>> {
        let scope = &self.model.constraint(id).scope;
        let with_fate = |tuple: Vec<Value>| {
            let cells = scope.iter().zip(&tuple);
            Listed { lost_at: cells.filter_map(|(&x, &a)| self.lost_at(x, a)).min(), tuple }
        };
        let tuples = Excerpt::of_one(self.model, id).tuples(&self.config, MAX_LISTED)?;
        let mut listing: Vec<_> = tuples.into_iter().map(with_fate).collect();
        for &at in self.tuple_steps(id) {
            if let Deletion::Tuple(_, tuple) = &self.steps[at].deletion
                && let Ok(row) = listing.binary_search_by(|listed| listed.tuple.cmp(tuple))
            {
                listing[row].lost_at = Some(at);
            }
        }
        Some(listing.into())
    }
}

//! The library's front door.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use relsieve_ac::{Coverage, Scope};
use relsieve_kernel::{BuildError, Halt, Work};
use relsieve_model::{Constraint, ConstraintId, Domain, Model, Rule, Value, VarId};

use crate::plan::Plan;
use crate::stage::{Stage, present_domain};
use crate::stop::Stop;
use crate::{Config, Error, Status};

/// Something that holds beside the model, for one use of a [`Solver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// The variable has this value.
    Is(VarId, Value),
    /// The variable does not have this value.
    IsNot(VarId, Value),
}

enum Held<'m> {
    Borrowed(&'m Model),
    Owned(Arc<Model>),
}

impl Deref for Held<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        match self {
            Self::Borrowed(model) => model,
            Self::Owned(model) => model,
        }
    }
}

/// Enforces a level on a model, alone or inside search.
pub struct Solver<'m> {
    model: Held<'m>,
    pub(crate) config: Config,
    /// The level for the root only, if any, and then the one that search maintains.
    plans: Vec<Plan>,
    assumptions: Vec<Assumption>,
    /// Built once, on the model as posted. Assumptions go on top of its closure.
    base: Option<Stage>,
    /// Whether the model wipes out with no assumption at all.
    base_wipes_out: bool,
    /// Whether `base` has saved its closure and made the assumptions.
    has_assumed: bool,
    /// The stage that has taken over from `base` under the present assumptions.
    later: Option<Stage>,
    /// How propagation under the present assumptions ended, if it has.
    status: Option<Status>,
}

impl Solver<'static> {
    /// As [`Solver::new`], but the solver keeps its model, so it can be stored or sent to a thread.
    pub fn owning(model: impl Into<Arc<Model>>, config: &Config) -> Result<Self, Error> {
        Self::holding(Held::Owned(model.into()), config)
    }
}

impl<'m> Solver<'m> {
    /// A solver that has done nothing yet. It fails if the algorithm is not one of the level's.
    pub fn new(model: &'m Model, config: &Config) -> Result<Self, Error> {
        Self::holding(Held::Borrowed(model), config)
    }

    fn holding(model: Held<'m>, config: &Config) -> Result<Self, Error> {
        let preprocess = config.preprocess.iter().map(|level| Plan::new(level, None));
        let plans = preprocess.chain([Ok(Plan::maintained(config)?)]);
        Ok(Self {
            model,
            config: config.clone(),
            plans: plans.collect::<Result<_, _>>()?,
            assumptions: Vec::new(),
            base: None,
            base_wipes_out: false,
            has_assumed: false,
            later: None,
            status: None,
        })
    }

    /// The model, as posted.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Goes back to the model as posted, makes these assumptions, and resets the counters.
    /// What was built for `gac` is kept, so one solver serves many puzzles cheaply.
    pub fn assume(&mut self, assumptions: &[Assumption]) {
        assumptions.clone_into(&mut self.assumptions);
        self.retract();
        if let Some(base) = &mut self.base {
            base.engine.store.meter = self.config.meter();
        }
    }

    fn retract(&mut self) {
        (self.later, self.status) = (None, None);
        if let Some(base) = &mut self.base
            && std::mem::take(&mut self.has_assumed)
        {
            base.engine.store.restore_state();
        }
    }

    /// Moves the deadline of [`Config::deadline`].
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.config.deadline = deadline;
        for stage in self.base.iter_mut().chain(&mut self.later) {
            stage.engine.store.meter.set_deadline(deadline);
        }
    }

    /// Moves the limit of [`Config::max_effort`].
    pub fn set_max_effort(&mut self, max_effort: Option<u64>) {
        self.config.max_effort = max_effort;
        for stage in self.base.iter_mut().chain(&mut self.later) {
            stage.engine.store.meter.set_max_effort(max_effort);
        }
    }

    pub(crate) fn stage(&self) -> Option<&Stage> {
        self.later.as_ref().or(self.base.as_ref())
    }

    /// What a search works with, once the root has been propagated.
    pub(crate) fn parts(&mut self) -> (&Model, &Config, &mut Stage) {
        let stage = self.later.as_mut().or(self.base.as_mut());
        (&self.model, &self.config, stage.expect("the first stage was built"))
    }

    /// Enforces the level at the root. After [`Status::Unknown`], another call starts over.
    pub fn propagate(&mut self) -> Result<Status, Error> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        self.retract();
        for number in 0..self.plans.len() {
            let result = self.close(number);
            let status =
                Stop::status(result, &self.model, &self.plans[number].level, &self.config)?;
            if status != Status::Consistent {
                self.status = Some(status).filter(|&status| status == Status::Wipeout);
                return Ok(status);
            }
        }
        Ok(*self.status.insert(Status::Consistent))
    }

    /// Reaches the closure of one of the plans, on a new stage where that is needed.
    fn close(&mut self, number: usize) -> Result<(), Stop> {
        self.plans[number].fit(&self.model, &self.config).map_err(Halt::from)?;
        if number == 0 {
            self.close_base()?;
        }
        let (plan, stage) = (&self.plans[number], self.stage().expect("the first stage was built"));
        let singletons = plan.level.singletons;
        let adds_nothing = plan.install.is_none()
            || (number == 0 && stage.has_no_combination(&self.model, &plan.level));
        let is_built = adds_nothing && stage.plan.is_plain_of(plan);
        // Probes repay a smaller engine, but not once for each set of assumptions.
        let probes_once = self.assumptions.is_empty() && singletons > 0;
        if (!is_built || (probes_once && stage.has_shrunk()))
            && let Some(next) = stage.next(&self.model, plan.clone(), &self.config)?
        {
            self.later = Some(next);
        }
        let stage = self.parts().2;
        stage.set_singletons(singletons);
        Ok(stage.engine.enforce()?)
    }

    fn close_base(&mut self) -> Result<(), Stop> {
        let base = match &mut self.base {
            Some(base) => base,
            None => {
                let first = |plan| Stage::first(&self.model, plan, &self.config);
                let base = match first(self.plans[0].plain()) {
                    // The constraint may fit once the others have shrunk its domains.
                    Err(BuildError::Constraint(_)) => first(self.plans[0].where_cheap()),
                    built => built,
                };
                self.base.insert(base?)
            }
        };
        let engine = &mut base.engine;
        let result = if self.base_wipes_out { Err(Halt::Wipeout) } else { engine.propagate() };
        self.base_wipes_out = result == Err(Halt::Wipeout);
        result?;
        engine.store.save_state();
        self.has_assumed = true;
        for &assumption in &self.assumptions {
            let (Assumption::Is(var, value) | Assumption::IsNot(var, value)) = assumption;
            match (assumption, engine.store.universe(var).index_of(value)) {
                (Assumption::Is(..), index) => {
                    engine.store.assign(var, index.ok_or(Halt::Wipeout)?)?
                }
                (Assumption::IsNot(..), Some(index)) => engine.store.remove(var, index)?,
                (Assumption::IsNot(..), None) => {}
            }
        }
        Ok(engine.propagate()?)
    }

    pub(crate) fn domain(&self, var: VarId) -> Domain {
        self.stage().map_or_else(
            || self.model.domain(var).clone(),
            |s| present_domain(&s.engine.store, var),
        )
    }

    /// The values that a variable has left, in increasing order. After a wipe-out they mean nothing.
    pub fn values(&self, var: VarId) -> impl Iterator<Item = Value> {
        let left = self.stage().map(|stage| stage.engine.store.values(var));
        let declared = left.is_none().then(|| self.model.domain(var).values().iter().copied());
        left.into_iter().flatten().chain(declared.into_iter().flatten())
    }

    /// How many values a variable has left.
    #[inline]
    pub fn size(&self, var: VarId) -> usize {
        self.stage()
            .map_or_else(|| self.model.domain(var).len(), |stage| stage.engine.store.size(var))
    }

    /// A constraint, less the tuples that an earlier stage deleted.
    pub(crate) fn constraint(&self, id: ConstraintId) -> &Constraint {
        self.stage()
            .map_or_else(|| self.model.constraint(id), |stage| stage.constraint(&self.model, id))
    }

    fn count(&self, constraint: &Constraint) -> Option<u64> {
        Scope::new(constraint, |var| self.domain(var)).count(
            &constraint.rule,
            self.config.memory_budget,
            &mut self.config.meter(),
        )
    }

    /// The distinct live tuples of a constraint that is a table or that the level has tabulated.
    pub fn tuple_count(&self, id: ConstraintId) -> Option<u64> {
        if let Some(stage) = self.stage()
            && let Some(table) = &stage.tables[id.index()]
        {
            return Some(stage.engine.store.row_count(table.rows) as u64);
        }
        if let Some(stage) = self.stage()
            && let Some(own) = &stage.own_tables
            && let Some(count) = own.count(&stage.engine.store, id)
        {
            return Some(count);
        }
        let constraint = self.constraint(id);
        matches!(constraint.rule, Rule::Table(_)).then(|| self.count(constraint))?
    }

    /// [`Solver::tuple_count`] for each constraint, in order of posting.
    pub fn tuple_counts(&self) -> Vec<Option<u64>> {
        self.model.constraint_ids().map(|id| self.tuple_count(id)).collect()
    }

    /// The tuples inside the present domains that any constraint allows, deleted or not.
    /// They are counted without being listed. `None` past the budget, the deadline or 64 bits.
    pub fn valid_tuple_count(&self, id: ConstraintId) -> Option<u64> {
        self.count(self.model.constraint(id))
    }

    /// The live tuples of any constraint in order, by position in its scope.
    /// `None` if there are more than `limit`.
    pub fn tuples(&self, id: ConstraintId, limit: usize) -> Option<Vec<Vec<Value>>> {
        if let Some(stage) = self.stage()
            && let Some(table) = &stage.tables[id.index()]
        {
            let store = &stage.engine.store;
            let rows =
                (store.row_count(table.rows) <= limit).then(|| store.live_rows(table.rows))?;
            let mut tuples: Vec<_> =
                rows.map(table.tuple_of_row(store, &self.constraint(id).scope)).collect();
            tuples.sort_unstable();
            return Some(tuples);
        }
        if let Some(live) = self.stage().and_then(|stage| stage.own_tuples(&self.model, id)) {
            return (live.rows().len() <= limit).then(|| live.rows().map(<[_]>::to_vec).collect());
        }
        let constraint = self.constraint(id);
        Scope::new(constraint, |var| self.domain(var)).list(
            &constraint.rule,
            limit,
            self.config.memory_budget,
            &mut self.config.meter(),
        )
    }

    /// The work since the solver was made, or since [`Solver::assume`].
    pub fn work(&self) -> Work {
        self.stage().map_or_else(Work::default, |stage| stage.engine.store.meter.work)
    }

    /// The effort in that time, as [`Config::max_effort`] counts it.
    pub fn effort(&self) -> u64 {
        self.stage().map_or(0, |stage| stage.engine.store.meter.effort())
    }

    /// Under `L@N`, how many constraints got the level, `gac`, and less.
    pub fn coverage(&self) -> Option<Coverage> {
        self.stage()?.coverage
    }
}

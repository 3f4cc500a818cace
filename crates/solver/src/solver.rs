//! The library's front door.

use std::ops::ControlFlow;
use std::time::Instant;

use relsieve_ac::{Scope, Style};
use relsieve_kernel::{BuildError, Halt, Meter, Store, Work};
use relsieve_model::{Constraint, ConstraintId, Domain, Model, Rule, Value, VarId};
use relsieve_search::{Heuristic, Pause, Strategy, Tree, enforce};

use crate::stage::{Recipe, Stage, present_domain};
use crate::stop::Stop;
use crate::{Config, Error, Level, Outcome, Search, Status};

/// Something that holds beside the model, for one use of a [`Solver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// The variable has this value.
    Is(VarId, Value),
    /// The variable does not have this value.
    IsNot(VarId, Value),
}

/// Enforces a level on a model, alone or inside search.
pub struct Solver<'m> {
    model: &'m Model,
    config: Config,
    /// The level for the root only, if any, and then the one that search maintains.
    levels: Vec<(Level, Recipe)>,
    assumptions: Vec<Assumption>,
    /// Built once, on the model as posted. Assumptions are a level above its closure.
    base: Option<Stage<'m>>,
    /// Whether the model wipes out with no assumption at all.
    hopeless: bool,
    /// Whether `base` has the level of the assumptions open.
    assumed: bool,
    /// The stage that has taken over from `base` under the present assumptions.
    later: Option<Stage<'m>>,
    /// How propagation under the present assumptions ended, if it has.
    status: Option<Status>,
}

impl<'m> Solver<'m> {
    /// A solver that has done nothing yet. It fails if the algorithm is not one of the level's.
    pub fn new(model: &'m Model, config: &Config) -> Result<Self, Error> {
        let mut levels = Vec::new();
        if let Some(level) = &config.preprocess {
            levels.push((level.clone(), level.recipe(None)?));
        }
        levels.push((config.level.clone(), config.level.recipe(config.algorithm.as_deref())?));
        let (config, assumptions) = (config.clone(), Vec::new());
        Ok(Self {
            model,
            config,
            levels,
            assumptions,
            base: None,
            hopeless: false,
            assumed: false,
            later: None,
            status: None,
        })
    }

    /// Goes back to the model as posted, makes these assumptions, and resets the counters.
    /// What was built for `gac` is kept, so one solver serves many puzzles cheaply.
    pub fn assume(&mut self, assumptions: &[Assumption]) {
        assumptions.clone_into(&mut self.assumptions);
        self.retract();
        let meter = self.new_meter();
        if let Some(base) = &mut self.base {
            base.engine.store.meter = meter;
        }
    }

    fn retract(&mut self) {
        (self.later, self.status) = (None, None);
        if let Some(base) = &mut self.base
            && std::mem::take(&mut self.assumed)
        {
            base.engine.store.pop_level();
        }
    }

    fn new_meter(&self) -> Meter {
        Meter::new(self.config.deadline, self.config.cancel.clone())
    }

    /// Moves the deadline of [`Config::deadline`].
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.config.deadline = deadline;
        for stage in self.base.iter_mut().chain(&mut self.later) {
            stage.engine.store.meter.set_deadline(deadline);
        }
    }

    fn stage(&self) -> Option<&Stage<'m>> {
        self.later.as_ref().or(self.base.as_ref())
    }

    fn stage_mut(&mut self) -> &mut Stage<'m> {
        self.later.as_mut().or(self.base.as_mut()).expect("the first stage was built")
    }

    /// Enforces the level at the root. After [`Status::Unknown`], another call starts over.
    pub fn propagate(&mut self) -> Result<Status, Error> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        self.retract();
        let mut level = self.levels[0].0.clone();
        let result = self.close(&mut level);
        let status = Stop::status(result, self.model, &level, &self.config)?;
        self.status = Some(status).filter(|&status| status != Status::Unknown);
        Ok(status)
    }

    /// Runs every stage to its fixpoint. `working_on` is the level to blame for a refusal.
    fn close(&mut self, working_on: &mut Level) -> Result<(), Stop> {
        self.close_base()?;
        for (level, recipe) in self.levels.clone() {
            working_on.clone_from(&level);
            let stage = self.stage().expect("the first stage was built");
            let is_built = recipe.install.is_none() && stage.is_plain(recipe.style);
            // Probes repay a smaller engine, but not once for each set of assumptions.
            let probes_once = self.assumptions.is_empty() && !level.probes.is_empty();
            if (!is_built || (probes_once && stage.has_shrunk()))
                && let Some(next) = stage.next(recipe, &self.config)?
            {
                self.later = Some(next);
            }
            enforce(&mut self.stage_mut().engine, &level.probes)?;
        }
        Ok(())
    }

    fn close_base(&mut self) -> Result<(), Stop> {
        let base = match &mut self.base {
            Some(base) => base,
            None => {
                let first = |style| {
                    Stage::first(self.model, Recipe::plain(style), &self.config, self.new_meter())
                };
                let base = match first(self.levels[0].1.style) {
                    // The constraint may fit once the others have shrunk its domains.
                    Err(BuildError::Constraint(_)) => first(Style::Affordable),
                    built => built,
                };
                self.base.insert(base?)
            }
        };
        let engine = &mut base.engine;
        let result = if self.hopeless { Err(Halt::Wipeout) } else { engine.propagate() };
        self.hopeless = result == Err(Halt::Wipeout);
        result?;
        engine.store.push_level();
        self.assumed = true;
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

    fn domain(&self, var: VarId) -> Domain {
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
    fn constraint(&self, id: ConstraintId) -> &Constraint {
        self.stage()
            .map_or_else(|| self.model.constraint(id), |stage| &stage.constraints[id.index()])
    }

    fn count(&self, constraint: &Constraint) -> Option<u64> {
        Scope::new(constraint, |var| self.domain(var)).count(
            &constraint.rule,
            self.config.memory_budget,
            &mut self.new_meter(),
        )
    }

    /// The distinct live tuples of a constraint that is a table or that the level has tabulated.
    pub fn tuple_count(&self, id: ConstraintId) -> Option<u64> {
        if let Some(stage) = self.stage()
            && let Some(table) = &stage.tables[id.index()]
        {
            return Some(stage.engine.store.row_count(table.rows) as u64);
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
            let mut tuples: Vec<_> = rows.map(stage.speller(id, table)).collect();
            tuples.sort_unstable();
            return Some(tuples);
        }
        let constraint = self.constraint(id);
        Scope::new(constraint, |var| self.domain(var)).list(
            &constraint.rule,
            limit,
            self.config.memory_budget,
            &mut self.new_meter(),
        )
    }

    /// The work since the solver was made, or since [`Solver::assume`].
    pub fn work(&self) -> Work {
        self.stage().map_or_else(Work::default, |stage| stage.engine.store.meter.work)
    }

    /// Searches for up to `limit` solutions, or for all. It leaves the solver at the root closure.
    pub fn solve(&mut self, limit: Option<u64>) -> Result<Outcome, Error> {
        self.search(limit, None)
    }

    /// As [`Solver::solve`], and shows each solution to `on_solution`, which may end the search.
    /// Only the first is checked against the model; [`Model::check`] checks others.
    pub fn solve_with(
        &mut self,
        limit: Option<u64>,
        mut on_solution: impl FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        self.search(limit, Some(&mut on_solution))
    }

    fn search(
        &mut self,
        limit: Option<u64>,
        mut listener: Option<&mut Listener>,
    ) -> Result<Outcome, Error> {
        let status = self.propagate()?;
        if status != Status::Consistent || limit == Some(0) {
            let complete = status == Status::Wipeout;
            return Ok(Outcome {
                complete,
                failures: complete.into(),
                work: self.work(),
                ..Outcome::default()
            });
        }
        let model = self.model;
        let (mut first, mut values, mut found) = (None, Vec::new(), 0);
        let mut on_solution = |store: &Store| {
            found += 1;
            if found == 1 || listener.is_some() {
                values.clear();
                values.extend(store.variables().map(|var| store.value(var)));
                if first
                    .get_or_insert_with(|| model.check(&values).map(|()| values.clone()))
                    .is_err()
                {
                    return ControlFlow::Break(());
                }
                listener
                    .as_mut()
                    .map_or(ControlFlow::Continue(()), |listener| listener(&values))?;
            }
            if Some(found) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut tree = Tree::new(self.strategy(), model.variables().len(), model.constraints());
        let config = self.config.clone();
        let pause = self.stage_mut().search(&mut tree, &config, &mut on_solution);
        if let Pause::Halted(halt) = pause {
            Stop::status(Err(halt.into()), model, &self.config.level, &self.config)?;
        }
        Ok(Outcome {
            solutions: tree.counters.solutions,
            complete: pause == Pause::Exhausted,
            solution: first.transpose()?,
            decisions: tree.counters.decisions,
            failures: tree.counters.failures,
            restarts: tree.counters.restarts,
            work: self.work(),
        })
    }

    fn strategy(&self) -> Strategy {
        let Config { level, search, seed, max_failures, .. } = &self.config;
        let heuristic = match search {
            Search::Lex => None,
            Search::Dom => Some(Heuristic::Dom),
            Search::DomDdeg => Some(Heuristic::DomDdeg),
            Search::DomWdeg => Some(Heuristic::DomWdeg),
            Search::Fast => Some(Heuristic::Refined(*seed)),
        };
        let (probes, probes_at_peaks) = (level.probes.clone(), *level == Level::auto());
        Strategy { heuristic, probes, probes_at_peaks, max_failures: *max_failures }
    }
}

type Listener<'a> = dyn FnMut(&[Value]) -> ControlFlow<()> + 'a;

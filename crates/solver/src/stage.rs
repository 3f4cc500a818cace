//! One engine, built for one level on given domains.
//!
//! A run goes through stages: `gac` first, then the level on what is left, and perhaps the level
//! again once search has proved long. Each starts from the closure of the one before, so its
//! tables are small and its fixed variables are gone.

use std::borrow::Cow;
use std::ops::ControlFlow;

use relsieve_ac::{Network, Style, Tracked};
use relsieve_join::Horizon;
use relsieve_kernel::{BuildError, Engine, Halt, Handle, Meter, Store};
use relsieve_model::{
    Constraint, ConstraintId, Domain, Model, Polarity, Relation, Rule, Value, VarId,
};
use relsieve_search::{Nogoods, Pause, Tree};

use crate::{Config, Install, Search};

/// How many times longer than its set-up a search must be, to be worth more set-up.
const LONGER: u64 = 8;

/// What a stage enforces.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub style: Style,
    /// With its M.
    pub install: Option<(Install, usize)>,
    pub horizon: Horizon,
    pub traceable: bool,
}

impl Recipe {
    pub fn plain(style: Style) -> Self {
        Self { style, install: None, horizon: Horizon::Short, traceable: false }
    }
}

pub struct Stage<'m> {
    pub engine: Engine,
    pub recipe: Recipe,
    pub nogoods: Option<Handle<Nogoods>>,
    /// The model's, with tables in place of those from which an earlier stage deleted tuples.
    pub constraints: Cow<'m, [Constraint]>,
    /// For each constraint, its table, if its live rows are in the store.
    pub tables: Vec<Option<Tracked>>,
    /// What building it took.
    pub set_up_effort: u64,
}

impl<'m> Stage<'m> {
    /// A stage on the model as posted.
    pub fn first(
        model: &'m Model,
        recipe: Recipe,
        config: &Config,
        meter: Meter,
    ) -> Result<Self, BuildError> {
        let bits: usize = model.variables().iter().map(|variable| variable.domain.len()).sum();
        if bits / 8 > config.memory_budget.max(Config::MEMORY_BUDGET) / 8 {
            return Err(BuildError::Domains);
        }
        let domains = model.variables().iter().map(|variable| variable.domain.clone()).collect();
        let stage =
            Self::build(domains, Cow::Borrowed(model.constraints()), recipe, config, meter, false)?;
        Ok(stage.expect("it is not optional"))
    }

    /// A stage on this one's present state, which takes over its counters.
    /// `None` if the level keeps no combination, so that this stage enforces it already.
    pub fn next(&self, recipe: Recipe, config: &Config) -> Result<Option<Self>, BuildError> {
        let store = &self.engine.store;
        let mut constraints = self.constraints.clone();
        for (table, id) in self.tables.iter().zip((0..).map(ConstraintId)) {
            let scope = &self.constraints[id.index()].scope;
            if let Some(table) = table
                && store.row_count(table.rows) < table.index.tuples().len()
            {
                let mut cells = Vec::with_capacity(store.row_count(table.rows) * scope.len());
                let spell = self.speller(id, table);
                store.live_rows(table.rows).for_each(|row| cells.extend(spell(row)));
                let relation = Relation::new(Polarity::Allowed, scope.len(), cells);
                constraints.to_mut()[id.index()].rule = Rule::Table(relation);
            }
        }
        let domains = store.variables().map(|var| present_domain(store, var)).collect();
        let optional = recipe.install.is_some() && self.is_plain(recipe.style);
        Self::build(domains, constraints, recipe, config, store.meter.clone(), optional)
    }

    /// Whether it looks at one constraint at a time, in this style.
    pub fn is_plain(&self, style: Style) -> bool {
        self.recipe.install.is_none() && self.recipe.style == style
    }

    fn build(
        domains: Vec<Domain>,
        constraints: Cow<'m, [Constraint]>,
        recipe: Recipe,
        config: &Config,
        meter: Meter,
        optional: bool,
    ) -> Result<Option<Self>, BuildError> {
        let before = meter.effort();
        let mut network =
            Network::new(domains, &constraints, recipe.style, meter, config.memory_budget);
        network.traceable = recipe.traceable;
        if let Some((install, m)) = recipe.install {
            install(&mut network, m, recipe.horizon)?;
        }
        if optional && network.is_blank() {
            return Ok(None);
        }
        network.post_rest()?;
        let nogoods = (config.search == Search::Fast).then(|| Nogoods::post(&mut network.builder));
        let (engine, tables) = network.finish();
        let set_up_effort = engine.store.meter.effort() - before;
        Ok(Some(Self { engine, recipe, nogoods, constraints, tables, set_up_effort }))
    }

    /// Runs a search from this stage's closure. Each time that it has grown several times longer,
    /// it moves to a stage with as much more set-up, until that has nothing left to gain.
    pub fn search(
        &mut self,
        tree: &mut Tree,
        config: &Config,
        on_solution: &mut dyn FnMut(&Store) -> ControlFlow<()>,
    ) -> Pause {
        let start = self.engine.store.meter.clone();
        let gains = self.recipe.install.is_some() || self.has_shrunk();
        let mut allowance = if gains { LONGER * self.set_up_effort } else { u64::MAX };
        let mut long: Option<Self> = None;
        loop {
            let Self { engine, nogoods, .. } = long.as_mut().unwrap_or(self);
            let searches = engine.store.meter.work.join_searches;
            let pause = match engine.propagate() {
                Ok(()) => tree.run(
                    engine,
                    *nogoods,
                    start.effort().saturating_add(allowance),
                    on_solution,
                ),
                // Under `auto`, smaller domains can make a new stage stronger than the last.
                Err(Halt::Wipeout) => {
                    tree.counters.failures += 1;
                    Pause::Exhausted
                }
                Err(halt) => Pause::Halted(halt),
            };
            let meter = engine.store.meter.clone();
            self.engine.store.meter = meter;
            let work = &mut self.engine.store.meter.work;
            work.combinations = start.work.combinations;
            if pause != Pause::Suspended {
                return pause;
            }
            if long.is_some() && work.join_searches == searches {
                allowance = u64::MAX;
                continue;
            }
            allowance = self.engine.store.meter.effort() - start.effort();
            // The old one goes first, so that the two never take memory together.
            drop(long.take());
            long = self
                .next(Recipe { horizon: Horizon::Long(allowance), ..self.recipe }, config)
                .ok()
                .flatten();
            let last = self.recipe.install.is_none() || long.is_none();
            allowance = if last { u64::MAX } else { allowance.saturating_mul(LONGER) };
        }
    }

    /// Gives a row of a constraint's table as one value for each position of its scope.
    pub fn speller(&self, id: ConstraintId, table: &Tracked) -> impl Fn(usize) -> Vec<Value> {
        let store = &self.engine.store;
        let scope = self.constraints[id.index()].scope.iter();
        let place = |&var: &VarId| {
            (store.universe(var).values(), table.vars.iter().position(|&v| v == var))
        };
        let (places, tuples): (Vec<_>, _) = (scope.map(place).collect(), table.index.tuples());
        move |row| {
            places
                .iter()
                .map(|(values, column)| values[column.map_or(0, |c| tuples.cell(row, c))])
                .collect()
        }
    }

    /// Whether so many values are gone that a new stage would be faster.
    pub fn has_shrunk(&self) -> bool {
        let store = &self.engine.store;
        let left: usize = store.variables().map(|var| store.size(var)).sum();
        3 * left <= 2 * store.variables().map(|var| store.universe(var).len()).sum::<usize>()
    }
}

/// The values that a variable has left.
pub fn present_domain(store: &Store, var: VarId) -> Domain {
    let universe = store.universe(var);
    if store.size(var) == universe.len() { universe.clone() } else { store.values(var).collect() }
}

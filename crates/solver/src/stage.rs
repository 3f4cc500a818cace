//! One engine, built for one level on given domains.
//!
//! A run goes through stages: `gac` first, then the level on what is left, and perhaps the level
//! again once search has proved long. Each starts from the closure of the one before, so its
//! tables are small and its fixed variables are gone.

use std::sync::Arc;

use relsieve_ac::{Amendments, Built, Coverage, LiveTable, Network, OwnTables};
use relsieve_kernel::{BuildError, Builder, Engine, Handle, Meter, Store};
use relsieve_model::{Constraint, ConstraintId, Domain, Model, Polarity, Relation, Rule, VarId};
use relsieve_search::{Nogoods, Singleton};
use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::{Config, Level};

pub struct Stage {
    pub engine: Engine,
    pub plan: Plan,
    pub nogoods: Option<Handle<Nogoods>>,
    /// For each constraint, its table, if its live rows are in the store.
    pub tables: Vec<Option<LiveTable>>,
    /// The tables that its level keeps in a form of its own.
    pub own_tables: Option<Arc<dyn OwnTables>>,
    pub coverage: Option<Coverage>,
    /// Whether a longer search could buy a constraint a better propagator.
    pub is_thrifty: bool,
    /// What it leaves of the memory budget.
    pub free_bytes: usize,
    /// What building it took.
    pub set_up_effort: u64,
    has_tables: bool,
    amendments: Amendments,
    /// How many constraints there were before its level added any.
    inherited: usize,
    /// How many layers of probes its level has, not counting `singleton:`.
    own_probings: usize,
}

/// What a stage starts from.
struct Start {
    domains: Vec<Domain>,
    amendments: Amendments,
    meter: Meter,
}

impl Stage {
    /// A stage on the model as posted.
    pub fn first(model: &Model, plan: Plan, config: &Config) -> Result<Self, BuildError> {
        let bits: usize = model.variables().iter().map(|variable| variable.domain.len()).sum();
        if bits / 8 > config.memory_budget.max(Config::MEMORY_BUDGET) / 8 {
            return Err(BuildError::Domains);
        }
        let domains = model.variables().iter().map(|variable| variable.domain.clone()).collect();
        let start = Start { domains, amendments: Amendments::default(), meter: config.meter() };
        Ok(Self::build(model, start, plan, config, false)?.expect("it is not optional"))
    }

    /// A stage on this one's present state, which takes over its counters.
    /// `None` if the level adds nothing here, so that this stage enforces it already.
    pub fn next(
        &self,
        model: &Model,
        plan: Plan,
        config: &Config,
    ) -> Result<Option<Self>, BuildError> {
        let store = &self.engine.store;
        let mut amendments = self.amendments_now(model);
        if plan.options.search_effort.is_some() {
            // The same level is about to add its constraints again.
            amendments.truncate(model.constraints(), self.inherited);
        } else {
            let added = self.own_tables.iter().flat_map(|own| own.added(store));
            added.for_each(|(constraint, origin)| amendments.add(constraint, origin));
        }
        let mut domains = present_domains(store);
        // What a constraint outside `L@N` gets depends on its domains, and must never change.
        let fits = plan.options.fitting.iter().flat_map(|fits| fits.iter());
        for (constraint, _) in model.constraints().iter().zip(fits).filter(|(_, fits)| !**fits) {
            constraint
                .scope
                .iter()
                .for_each(|&var| domains[var.index()] = model.domain(var).clone());
        }
        let is_optional = plan.install.is_some() && self.plan.is_plain_of(&plan);
        let start = Start { domains, amendments, meter: store.meter.clone() };
        let mut next = Self::build(model, start, plan, config, is_optional)?;
        next.iter_mut().for_each(|next| next.narrow_to(store));
        Ok(next)
    }

    /// The amendments, with the tuples that this stage has deleted.
    fn amendments_now(&self, model: &Model) -> Amendments {
        let (store, mut amendments) = (&self.engine.store, self.amendments.clone());
        for (table, id) in self.tables.iter().zip((0..).map(ConstraintId)) {
            if let Some(table) = table
                && store.row_count(table.rows) < table.index.tuples().len()
            {
                let scope = &self.constraint(model, id).scope;
                let cells = store.live_rows(table.rows).flat_map(table.tuple_of_row(store, scope));
                let relation = Relation::new(Polarity::Allowed, scope.len(), cells.collect());
                amendments.tighten(model.constraints(), id, Rule::Table(relation));
            } else if let Some(relation) = self.own_tuples(model, id) {
                amendments.tighten(model.constraints(), id, Rule::Table(relation));
            }
        }
        amendments
    }

    /// A constraint's live tuples, if its level keeps them in a form of its own.
    pub fn own_tuples(&self, model: &Model, id: ConstraintId) -> Option<Arc<Relation>> {
        self.own_tables.as_ref()?.tuples(&self.engine.store, id, self.constraint(model, id))
    }

    /// Deletes the values that an earlier state lacks.
    fn narrow_to(&mut self, earlier: &Store) {
        let store = &mut self.engine.store;
        for var in store.variables() {
            if store.size(var) > earlier.size(var) {
                let (universe, left) = (store.universe(var).clone(), present_domain(earlier, var));
                let kept = store.retain_each(var, |index| left.contains(universe.values()[index]));
                kept.expect("the earlier domain is not empty");
            }
        }
    }

    fn build(
        model: &Model,
        Start { domains, mut amendments, meter }: Start,
        plan: Plan,
        config: &Config,
        is_optional: bool,
    ) -> Result<Option<Self>, BuildError> {
        let (posted, before) = (model.constraints(), meter.effort());
        for (id, table) in plan.fitting.iter().flat_map(|fitting| &fitting.listed) {
            if !amendments.is_tightened(*id) {
                amendments.tighten(posted, *id, table.clone());
            }
        }
        let inherited = amendments.ids(posted).len();
        let builder = Builder::new(domains, meter, config.memory_budget, config.tuning);
        let mut network = Network::new(builder, posted, amendments, plan.options.clone())?;
        if let Some(install) = &plan.install {
            install(&mut network, &plan.level.parameters)?;
        }
        if is_optional && network.is_blank() {
            return Ok(None);
        }
        // A rebuild lists the same combinations again.
        if plan.options.search_effort.is_none() {
            network.builder.meter().work.combinations += network.combinations;
        }
        network.post_rest()?;
        let nogoods = config.search.restarts().then(|| Nogoods::post(&mut network.builder));
        let own_tables = network.own_tables.take();
        let free_bytes = network.builder.free_bytes();
        let Built { engine, amendments, tables, coverage, has_tables, is_thrifty } =
            network.finish();
        let (set_up_effort, own_probings) =
            (engine.store.meter.effort() - before, engine.probings.len());
        Ok(Some(Self {
            engine,
            plan,
            nogoods,
            tables,
            own_tables,
            coverage,
            has_tables,
            is_thrifty,
            free_bytes,
            set_up_effort,
            amendments,
            inherited,
            own_probings,
        }))
    }

    /// Puts this many layers of singleton probes around its level, and no others.
    pub fn set_singletons(&mut self, singletons: usize) {
        self.engine.probings.truncate(self.own_probings);
        self.engine.probings.extend((0..singletons).map(|_| Box::new(Singleton) as _));
    }

    /// A posted or added constraint, less the tuples that an earlier stage deleted.
    pub fn constraint<'a>(&'a self, model: &'a Model, id: ConstraintId) -> &'a Constraint {
        self.amendments.get(model.constraints(), id)
    }

    /// Whether a level on combinations plainly has none here. It tells only on a network of a few
    /// constraints, where finding that out from a new stage would show in the time of a run.
    pub fn has_no_combination(&self, model: &Model, level: &Level) -> bool {
        let (store, constraints) = (&self.engine.store, model.constraints());
        if !level.family.is_gac_at_one || constraints.len() > u64::BITS as usize {
            return false;
        }
        let mut holders = vec![0u64; model.variables().len()];
        constraints.iter().enumerate().all(|(number, constraint)| {
            // The earlier constraints that share one unfixed variable with it, and two.
            let (mut once, mut twice) = (0, 0);
            for var in constraint.scope.iter().filter(|&&var| !store.is_fixed(var)) {
                let others = &mut holders[var.index()];
                (once, twice) = (once | *others, twice | once & *others);
                *others |= 1 << number;
            }
            if level.parameters[0] > 2 { once == 0 } else { twice == 0 }
        })
    }

    /// Whether a third of the values are gone, so that a new stage would have smaller tables.
    pub fn has_shrunk(&self) -> bool {
        let store = &self.engine.store;
        let left: usize = store.variables().map(|var| store.size(var)).sum();
        self.has_tables && 3 * left <= 2 * store.universes().iter().map(Domain::len).sum::<usize>()
    }
}

/// [`present_domain`] for each variable. Small ones that are equal share their values.
fn present_domains(store: &Store) -> Vec<Domain> {
    let mut known = FxHashMap::default();
    let domain = |var| match *store.domain(var) {
        [word] => {
            let key = (store.universe(var).values().as_ptr(), word);
            known.entry(key).or_insert_with(|| present_domain(store, var)).clone()
        }
        _ => present_domain(store, var),
    };
    store.variables().map(domain).collect()
}

/// The values that a variable has left.
pub fn present_domain(store: &Store, var: VarId) -> Domain {
    let universe = store.universe(var);
    if store.size(var) == universe.len() { universe.clone() } else { store.values(var).collect() }
}

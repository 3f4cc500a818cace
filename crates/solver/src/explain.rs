//! Finds the reason for each deletion.
//!
//! It runs an engine one revision at a time and compares the state before and after, so the
//! propagators record nothing, and search pays nothing.

use relsieve_ac::LiveTable;
use relsieve_join::{JoinSearch, Next, Tables};
use relsieve_kernel::{Chunk, Engine, Halt, Meter, Pruner, Refutation, Store, ValueSet, bits};
use relsieve_model::{ConstraintId, Model, VarId};

use crate::plan::Plan;
use crate::stage::Stage;
use crate::stop::Stop;
use crate::{Config, Deletion, Error, Explanation, Step};

/// Enforces `config.level` at the root, and gives each deleted value and tuple with a smallest
/// set of constraints found that forces it. The closure is the same for every algorithm.
pub fn explain(model: &Model, config: &Config) -> Result<Explanation, Error> {
    let mut plan = Plan::new(&config.level, config.algorithm.as_deref())?;
    plan.options.explainable = true;
    let mut steps = Vec::new();
    let mut close = || -> Result<(), Stop> {
        plan.fit(model, config).map_err(Halt::from)?;
        let mut stage = Stage::first(model, plan.plain(), config)?;
        if plan.install.is_some() {
            Recorder::run(model, &mut stage, &mut steps)?;
            stage = stage.next(model, plan.clone(), config)?.unwrap_or(stage);
        }
        stage.set_singletons(config.level.singletons);
        Ok(Recorder::run(model, &mut stage, &mut steps)?)
    };
    let status = Stop::status(close(), model, &config.level, config)?;
    Ok(Explanation { steps, status })
}

/// A value index of a variable, or a row of a constraint's table.
#[derive(Clone, Copy)]
enum Item {
    Value(VarId, usize),
    Row(ConstraintId, usize),
}

struct Recorder<'a> {
    model: &'a Model,
    steps: &'a mut Vec<Step>,
    join: JoinSearch,
    tables: Vec<Option<LiveTable>>,
    /// The scope of each constraint, posted or added.
    scopes: Vec<Vec<VarId>>,
    /// For each added constraint, the posted ones that force it as it now stands.
    grounds: Vec<Vec<ConstraintId>>,
    /// The domains as the steps so far leave them.
    domains: ValueSet,
    /// The live rows of each tracked table, as of the last revision that involved it.
    rows: Vec<Option<Vec<Chunk>>>,
    /// The constraints of each variable.
    holders: Vec<Vec<ConstraintId>>,
}

impl<'a> Recorder<'a> {
    fn run(model: &'a Model, stage: &mut Stage, steps: &'a mut Vec<Step>) -> Result<(), Halt> {
        let (store, variables) = (&stage.engine.store, model.variables().len());
        let mut holders = vec![Vec::new(); variables];
        for id in model.constraint_ids() {
            model.constraint(id).scope.iter().for_each(|var| holders[var.index()].push(id));
        }
        let ids = (0..stage.tables.len() as u32).map(ConstraintId);
        let added = ids.clone().skip(model.constraints().len());
        let mut recorder = Self {
            model,
            steps,
            join: JoinSearch::new(Tables::of_live(&stage.tables, variables), variables),
            tables: stage.tables.clone(),
            scopes: ids.clone().map(|id| stage.constraint(model, id).scope.clone()).collect(),
            grounds: added.map(|id| stage.engine.origin(&id).to_vec()).collect(),
            domains: ValueSet::of_domains(store),
            rows: stage
                .tables
                .iter()
                .map(|table| Some(store.chunks(table.as_ref()?.rows).to_vec()))
                .collect(),
            holders,
        };
        stage.engine.enforce_with(&mut recorder)
    }

    fn values(&self, store: &Store, var: VarId) -> &[u64] {
        self.domains.of(store, var)
    }

    /// The values and valid rows that the last revision, on these constraints, deleted.
    fn deleted(&self, store: &Store, ids: &[ConstraintId], wiped_out: bool) -> Vec<Item> {
        let mut vars: Vec<VarId> =
            ids.iter().flat_map(|id| &self.scopes[id.index()]).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        let values =
            |var| bits::members(self.values(store, var)).map(move |value| Item::Value(var, value));
        if wiped_out {
            // The constraints have no joint solution, so they rule out every value of any variable.
            let emptied = vars.into_iter().min_by_key(|&var| bits::count(self.values(store, var)));
            return emptied.into_iter().flat_map(values).collect();
        }
        let is_gone =
            |item: &Item| matches!(*item, Item::Value(var, value) if !store.contains(var, value));
        let mut items: Vec<Item> = vars.into_iter().flat_map(values).filter(is_gone).collect();
        for &id in ids.iter().filter(|id| ids.len() > 1 && self.rows[id.index()].is_some()) {
            let (table, before) = (&self.join.tables[id], self.rows[id.index()].iter().flatten());
            let mut live = store.live_rows(table.live()).peekable();
            for row in
                before.flat_map(|chunk| chunk.rows()).filter(|&row| live.next_if_eq(&row).is_none())
            {
                let mut cells = table.vars.iter().zip(table.index.tuples().row(row));
                if cells.all(|(&var, &cell)| store.contains(var, cell as usize)) {
                    items.push(Item::Row(id, row));
                }
            }
        }
        items
    }

    /// Whether these tables had no joint solution with the item before the last revision.
    fn rules_out(
        &mut self,
        meter: &mut Meter,
        ids: &[ConstraintId],
        item: Item,
    ) -> Result<bool, Halt> {
        let join = &mut self.join;
        join.open_with(ids, |id, _| self.rows[id.index()].clone().unwrap_or_default());
        for (member, &id) in ids.iter().enumerate() {
            match item {
                Item::Row(owner, row) if owner == id => join.restrict_to_row(member, row),
                Item::Value(var, value) if let Some(column) = join.table(member).column(var) => {
                    join.restrict_to_value(member, column, value);
                }
                _ => {}
            }
        }
        Ok(join.search(meter, None, |_| Next::Stop)?)
    }

    fn record(&mut self, store: &Store, item: Item, reason: Vec<ConstraintId>) {
        let added = |id: ConstraintId| id.index().checked_sub(self.model.constraints().len());
        let posted = |&id: &ConstraintId| added(id).map_or(vec![id], |at| self.grounds[at].clone());
        let mut constraints: Vec<_> = reason.iter().flat_map(posted).collect();
        constraints.sort_unstable();
        constraints.dedup();
        let deletion = match item {
            Item::Value(var, value) => {
                bits::remove(self.domains.of_mut(store, var), value);
                Deletion::Value(var, store.universe(var).values()[value])
            }
            // The model lacks this table, so its deletions are told as part of the steps that use it.
            Item::Row(id, _) if let Some(at) = added(id) => {
                self.grounds[at].extend(constraints);
                self.grounds[at].sort_unstable();
                return self.grounds[at].dedup();
            }
            Item::Row(id, row) => {
                let table = self.tables[id.index()].as_ref().expect("its rows are live");
                Deletion::Tuple(id, table.tuple_of_row(store, &self.scopes[id.index()])(row))
            }
        };
        self.steps.push(Step { deletion, constraints });
    }

    /// The constraints that are connected to a variable, nearest first.
    fn around(&self, var: VarId) -> Vec<ConstraintId> {
        let (mut seen, mut met) = (vec![false; self.rows.len()], vec![false; self.holders.len()]);
        let (mut vars, mut ids, mut next) = (vec![var], Vec::new(), 0);
        while let Some(var) = vars.get(next).copied() {
            for &id in self.holders[var.index()]
                .iter()
                .filter(|id| !std::mem::replace(&mut seen[id.index()], true))
            {
                ids.push(id);
                vars.extend(
                    self.model
                        .constraint(id)
                        .scope
                        .iter()
                        .filter(|v| !std::mem::replace(&mut met[v.index()], true)),
                );
            }
            next += 1;
        }
        ids
    }
}

impl Pruner for Recorder<'_> {
    fn propagate(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        loop {
            let wiped_out = match engine.step() {
                Ok(false) => return Ok(()),
                Ok(true) => false,
                Err(Halt::Wipeout) => true,
                Err(halt) => return Err(halt),
            };
            let (ids, store) = (engine.blame().to_vec(), &mut engine.store);
            for item in self.deleted(store, &ids, wiped_out) {
                // A pair runs only once each of its members has done all that it can alone.
                let reason = match ids.len() {
                    ..=2 => ids.clone(),
                    _ if ids.iter().any(|id| self.rows[id.index()].is_none()) => ids.clone(),
                    _ => minimise(&ids, |ids| self.rules_out(&mut store.meter, ids, item))?,
                };
                self.record(store, item, reason);
            }
            if wiped_out {
                return Err(Halt::Wipeout);
            }
            for id in ids {
                if let Some(rows) = &mut self.rows[id.index()] {
                    store.chunks(self.join.tables[id].live()).clone_into(rows);
                }
            }
        }
    }

    fn delete(
        &mut self,
        engine: &mut Engine,
        var: VarId,
        value: usize,
        refutation: &mut Refutation,
    ) -> Result<(), Halt> {
        let (mut candidates, mut kept) = (self.around(var), vec![false; self.rows.len()]);
        let mut rules_out = |ids: &[ConstraintId]| {
            kept.fill(false);
            ids.iter().for_each(|id| kept[id.index()] = true);
            engine.store.save_state();
            engine.restrict_to(|id| kept[id.index()]);
            let refuted = refutation(engine);
            engine.store.restore_state();
            refuted
        };
        // POAC can empty a domain on account of a part of the network that does not reach it.
        if !rules_out(&candidates)? {
            candidates = self.model.constraint_ids().collect();
        }
        let reason = minimise(&candidates, rules_out)?;
        self.record(&engine.store, Item::Value(var, value), reason);
        engine.store.remove(var, value)
    }
}

/// A subset that still `suffices`, and from which no constraint can be dropped. It tries to drop
/// long runs first and late constraints before early ones.
fn minimise(
    ids: &[ConstraintId],
    mut suffices: impl FnMut(&[ConstraintId]) -> Result<bool, Halt>,
) -> Result<Vec<ConstraintId>, Halt> {
    let (mut kept, mut run) = (ids.to_vec(), ids.len());
    while run > 1 {
        run = run.div_ceil(2);
        let mut end = kept.len();
        while end > 0 {
            let start = end.saturating_sub(run);
            let rest = [&kept[..start], &kept[end..]].concat();
            if !rest.is_empty() && suffices(&rest)? {
                kept = rest;
            }
            end = start;
        }
    }
    Ok(kept)
}

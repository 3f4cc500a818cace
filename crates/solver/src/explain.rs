//! Finds the reason for each deletion.
//!
//! It runs an engine one revision at a time and compares the state before and after, so the
//! propagators record nothing, and search pays nothing.

use std::ops::ControlFlow;

use relsieve_ac::LiveTable;
use relsieve_join::{JoinSearch, Next, Tables};
use relsieve_kernel::{Chunk, Engine, Halt, Meter, Pruner, Refutation, Store, ValueSet, bits};
use relsieve_model::{ConstraintId, Model, VarId};

use crate::plan::Plan;
use crate::retelling::Retelling;
use crate::stage::Stage;
use crate::stop::Stop;
use crate::{Config, Deletion, Ending, Error, Explanation, Status, Step};

/// The effort of wording and writing a step. One revision can make millions, so they are metered.
const STEP_EFFORT: usize = 256;

/// Enforces `config.level` at the root, and gives each deleted value and tuple with a smallest
/// set of constraints found that forces it. The closure is the same for every algorithm.
pub fn explain(model: &Model, config: &Config) -> Result<Explanation, Error> {
    let mut steps = Vec::new();
    let ending = explain_with(model, config, &mut |step| {
        steps.push(step);
        ControlFlow::Continue(())
    })?;
    Ok(Explanation { steps, ending })
}

/// As [`explain`], but hands each step to `on_step` and keeps none. If `on_step` breaks off, the
/// status is unknown.
pub fn explain_with(
    model: &Model,
    config: &Config,
    on_step: &mut dyn FnMut(Step) -> ControlFlow<()>,
) -> Result<Ending, Error> {
    let mut plan = Plan::new(&config.level, config.algorithm.as_deref())?;
    plan.options.explainable = true;
    let retelling = Retelling::of(model, config)?;
    let mut log = Log { on_step, clash: Vec::new() };
    let mut close = || -> Result<(), Stop> {
        plan.fit(model, config).map_err(Halt::from)?;
        let mut stage = Stage::first(model, plan.plain(), config)?;
        if let Some(retelling) = &retelling {
            stage.engine.probings.push(retelling.values()?);
            Recorder::run(model, &mut stage, &mut log)?;
            return Ok(retelling.tuples(&mut stage.engine, log.on_step)?);
        }
        if plan.install.is_some() {
            Recorder::run(model, &mut stage, &mut log)?;
            stage = stage.next(model, plan.clone(), config)?.unwrap_or(stage);
        }
        stage.set_singletons(config.level.singletons);
        Ok(Recorder::run(model, &mut stage, &mut log)?)
    };
    let status = Stop::status(close(), model, &config.level, config)?;
    // A wipe-out in set-up blames no constraint in particular.
    if status == Status::Wipeout && log.clash.is_empty() {
        log.clash = model.constraint_ids().collect();
    }
    Ok(Ending { status, clash: log.clash })
}

/// Where the findings of every stage go.
struct Log<'s> {
    on_step: &'s mut dyn FnMut(Step) -> ControlFlow<()>,
    clash: Vec<ConstraintId>,
}

/// A value index of a variable, or a row of a constraint's table.
#[derive(Clone, Copy)]
enum Item {
    Value(VarId, usize),
    Row(ConstraintId, usize),
}

struct Recorder<'a, 's> {
    model: &'a Model,
    log: &'a mut Log<'s>,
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

impl<'a, 's> Recorder<'a, 's> {
    fn run(model: &'a Model, stage: &mut Stage, log: &'a mut Log<'s>) -> Result<(), Halt> {
        let (store, variables) = (&stage.engine.store, model.variables().len());
        let mut holders = vec![Vec::new(); variables];
        for id in model.constraint_ids() {
            model.constraint(id).scope.iter().for_each(|var| holders[var.index()].push(id));
        }
        let ids = (0..stage.tables.len() as u32).map(ConstraintId);
        let added = ids.clone().skip(model.constraints().len());
        let mut recorder = Self {
            model,
            log,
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
    fn deleted(&self, store: &Store, ids: &[ConstraintId]) -> Vec<Item> {
        let mut vars: Vec<VarId> =
            ids.iter().flat_map(|id| &self.scopes[id.index()]).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        let values =
            |var| bits::members(self.values(store, var)).map(move |value| Item::Value(var, value));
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

    /// Whether these tables had no joint solution, with the item if any, before the last revision.
    fn rules_out(
        &mut self,
        meter: &mut Meter,
        ids: &[ConstraintId],
        item: Option<Item>,
    ) -> Result<bool, Halt> {
        let join = &mut self.join;
        join.load_with(ids, |id, _| self.rows[id.index()].clone().unwrap_or_default());
        for (member, &id) in ids.iter().enumerate() {
            match item {
                Some(Item::Row(owner, row)) if owner == id => join.restrict_to_row(member, row),
                Some(Item::Value(var, value))
                    if let Some(column) = join.table(member).column(var) =>
                {
                    join.restrict_to_value(member, column, value);
                }
                _ => {}
            }
        }
        Ok(join.search(meter, None, |_| Next::Stop)?)
    }

    /// Those of a revision's constraints that it takes to rule out the item, or everything.
    fn reason(
        &mut self,
        meter: &mut Meter,
        ids: &[ConstraintId],
        item: Option<Item>,
    ) -> Result<Vec<ConstraintId>, Halt> {
        // A pair runs only once each of its members has done all that it can alone.
        if ids.len() <= 2 || ids.iter().any(|id| self.rows[id.index()].is_none()) {
            return Ok(ids.to_vec());
        }
        minimise(ids, |ids| self.rules_out(meter, ids, item))
    }

    /// Where a constraint that the level added stands in `grounds`.
    fn added(&self, id: ConstraintId) -> Option<usize> {
        id.index().checked_sub(self.model.constraints().len())
    }

    /// A reason in terms of the model's own constraints, in order.
    fn posted(&self, reason: &[ConstraintId]) -> Vec<ConstraintId> {
        let own =
            |&id: &ConstraintId| self.added(id).map_or(vec![id], |at| self.grounds[at].clone());
        let mut constraints: Vec<_> = reason.iter().flat_map(own).collect();
        constraints.sort_unstable();
        constraints.dedup();
        constraints
    }

    fn wipe_out(&mut self, reason: &[ConstraintId]) -> Result<(), Halt> {
        self.log.clash = self.posted(reason);
        Err(Halt::Wipeout)
    }

    fn record(
        &mut self,
        store: &mut Store,
        item: Item,
        reason: &[ConstraintId],
        probed: bool,
    ) -> Result<(), Halt> {
        store.meter.spend(STEP_EFFORT)?;
        let constraints = self.posted(reason);
        let deletion = match item {
            Item::Value(var, value) => {
                bits::remove(self.domains.of_mut(store, var), value);
                Deletion::Value(var, store.universe(var).values()[value])
            }
            // The model lacks this table, so its deletions are told as part of the steps that use it.
            Item::Row(id, _) if let Some(at) = self.added(id) => {
                self.grounds[at].extend(constraints);
                self.grounds[at].sort_unstable();
                self.grounds[at].dedup();
                return Ok(());
            }
            Item::Row(id, row) => {
                let table = self.tables[id.index()].as_ref().expect("its rows are live");
                Deletion::Tuple(id, table.tuple_of_row(store, &self.scopes[id.index()])(row))
            }
        };
        match (self.log.on_step)(Step { deletion, constraints, probed }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Halt::Interrupted),
        }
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

impl Pruner for Recorder<'_, '_> {
    fn propagate(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        loop {
            let wiped_out = match engine.step() {
                Ok(false) => return Ok(()),
                Ok(true) => false,
                Err(Halt::Wipeout) => true,
                Err(halt) => return Err(halt),
            };
            let (ids, store) = (engine.blame().to_vec(), &mut engine.store);
            if wiped_out {
                let reason = self.reason(&mut store.meter, &ids, None)?;
                return self.wipe_out(&reason);
            }
            for item in self.deleted(store, &ids) {
                let reason = self.reason(&mut store.meter, &ids, Some(item))?;
                self.record(store, item, &reason, false)?;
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
        if engine.store.is_fixed(var) {
            return self.wipe_out(&reason);
        }
        self.record(&mut engine.store, Item::Value(var, value), &reason, true)?;
        engine.store.remove(var, value)
    }
}

/// A subset that still `suffices`, and from which no constraint can be dropped. It tries to drop
/// long runs first and late constraints before early ones.
pub(crate) fn minimise(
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

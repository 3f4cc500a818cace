//! Finds the reason for each deletion.
//!
//! It runs an engine one revision at a time and compares the state before and after, so the
//! propagators record nothing, and search pays nothing.

use relsieve_join::{Joiner, Members, Next};
use relsieve_kernel::{Chunk, Engine, Halt, Meter, Store, bits};
use relsieve_model::{ConstraintId, Model, VarId};
use relsieve_search::{Probe, Pruner, enforce_with, refutes};

use crate::stage::{Recipe, Stage};
use crate::stop::Stop;
use crate::{Config, Deletion, Error, Explanation, Step};

/// Enforces `config.level` at the root, and gives each deleted value and tuple with a smallest
/// set of constraints found that forces it. The closure is the same for every algorithm.
pub fn explain(model: &Model, config: &Config) -> Result<Explanation, Error> {
    let recipe = Recipe { traceable: true, ..config.level.recipe(config.algorithm.as_deref())? };
    let mut steps = Vec::new();
    let mut close = || -> Result<(), Stop> {
        let meter = Meter::new(config.deadline, config.cancel.clone());
        let mut stage = Stage::first(model, Recipe { install: None, ..recipe }, config, meter)?;
        if recipe.install.is_some() {
            Recorder::run(model, &mut stage, &[], &mut steps)?;
            stage = stage.next(recipe, config)?.unwrap_or(stage);
        }
        Ok(Recorder::run(model, &mut stage, &config.level.probes, &mut steps)?)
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
    joiner: Joiner,
    /// The domains as the steps so far leave them, laid out as in the store.
    domains: Vec<u64>,
    /// The live rows of each tracked table, as of the last revision that involved it.
    rows: Vec<Option<Vec<Chunk>>>,
    /// The constraints of each variable.
    holders: Vec<Vec<ConstraintId>>,
}

impl<'a> Recorder<'a> {
    fn run(
        model: &'a Model,
        stage: &mut Stage,
        probes: &[Probe],
        steps: &'a mut Vec<Step>,
    ) -> Result<(), Halt> {
        let (store, variables) = (&stage.engine.store, model.variables().len());
        let mut holders = vec![Vec::new(); variables];
        for id in model.constraint_ids() {
            model.constraint(id).scope.iter().for_each(|var| holders[var.index()].push(id));
        }
        let mut recorder = Self {
            model,
            steps,
            joiner: Joiner::new(Members::of_tracked(&stage.tables, variables), variables),
            domains: store.domain_words().to_vec(),
            rows: stage
                .tables
                .iter()
                .map(|table| Some(store.chunks(table.as_ref()?.rows).to_vec()))
                .collect(),
            holders,
        };
        enforce_with(&mut stage.engine, probes, &mut recorder)
    }

    fn values(&self, store: &Store, var: VarId) -> &[u64] {
        &self.domains[store.slot(var)..][..store.domain(var).len()]
    }

    /// The values and valid rows that the last revision, on these constraints, deleted.
    fn deleted(&self, store: &Store, ids: &[ConstraintId], wiped_out: bool) -> Vec<Item> {
        let mut vars: Vec<VarId> =
            ids.iter().flat_map(|&id| &self.model.constraint(id).scope).copied().collect();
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
        for &id in ids.iter().filter(|_| ids.len() > 1) {
            let (member, before) =
                (&self.joiner.members[id], self.rows[id.index()].iter().flatten());
            let mut live = store.live_rows(member.live()).peekable();
            for row in
                before.flat_map(|chunk| chunk.rows()).filter(|&row| live.next_if_eq(&row).is_none())
            {
                let mut cells = member.vars.iter().zip(member.index.tuples().row(row));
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
        let joiner = &mut self.joiner;
        joiner.open_with(ids, |id, _| self.rows[id.index()].clone().unwrap_or_default());
        for (seat, &id) in ids.iter().enumerate() {
            match item {
                Item::Row(owner, row) if owner == id => joiner.restrict_to_row(seat, row),
                Item::Value(var, value)
                    if let Some(column) =
                        joiner.member(seat).vars.iter().position(|&v| v == var) =>
                {
                    joiner.restrict_to_value(seat, column, value);
                }
                _ => {}
            }
        }
        Ok(joiner.search(meter, None, |_| Next::Stop)?)
    }

    fn record(&mut self, store: &Store, item: Item, mut constraints: Vec<ConstraintId>) {
        constraints.sort_unstable();
        let deletion = match item {
            Item::Value(var, value) => {
                bits::remove(&mut self.domains[store.slot(var)..], value);
                Deletion::Value(var, store.universe(var).values()[value])
            }
            Item::Row(id, row) => {
                let member = &self.joiner.members[id];
                let value = |&var: &VarId| {
                    let column = member.vars.iter().position(|&held| held == var);
                    store.universe(var).values()
                        [column.map_or(0, |column| member.index.tuples().cell(row, column))]
                };
                Deletion::Tuple(id, self.model.constraint(id).scope.iter().map(value).collect())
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
                    _ => minimise(&ids, |ids| self.rules_out(&mut store.meter, ids, item))?,
                };
                self.record(store, item, reason);
            }
            if wiped_out {
                return Err(Halt::Wipeout);
            }
            for id in ids {
                if let Some(rows) = &mut self.rows[id.index()] {
                    store.chunks(self.joiner.members[id].live()).clone_into(rows);
                }
            }
        }
    }

    fn delete(
        &mut self,
        engine: &mut Engine,
        refuter: &[Probe],
        var: VarId,
        value: usize,
    ) -> Result<(), Halt> {
        let (mut candidates, mut kept) = (self.around(var), vec![false; self.rows.len()]);
        let mut rules_out = |ids: &[ConstraintId]| {
            kept.fill(false);
            ids.iter().for_each(|id| kept[id.index()] = true);
            engine.store.push_level();
            engine.restrict_to(|id| kept[id.index()]);
            let refuted = refutes(engine, refuter, var, value);
            engine.store.pop_level();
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

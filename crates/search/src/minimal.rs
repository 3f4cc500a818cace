//! The minimal network: every value and every live tuple is in a solution.
//!
//! One search answers for all the values and tuples of the solution that it finds. Where that
//! takes long and the network is narrow, it takes turns with a walk along a decomposition.

use std::collections::VecDeque;

use relsieve_ac::{LiveTable, Network};
use relsieve_kernel::{BuildError, Engine, Halt, Probing, Pruner, Store, ValueSet, bits};
use relsieve_model::VarId;

use crate::extension::{Extender, Extension, Incidence, Question};
use crate::narrow_minimal::{self, Shape};

/// The solutions that are kept from node to node have at most this many values in all.
const MOST_KEPT_VALUES: usize = 1 << 16;
/// The walk gets this many times the effort of the searches before it.
const WALK_SHARE: u64 = 4;

struct Minimal {
    extender: Extender,
    vars: Vec<VarId>,
    /// The latest solutions. Those that are still valid at a later node spare it their searches.
    solutions: VecDeque<Vec<u32>>,
    /// Each table with its rows that have been in a solution. Deleting the others never changes a
    /// domain, so it is done once, at the root, and the list is empty from then on.
    tables: Vec<(LiveTable, Vec<u64>)>,
    shape: Shape,
    record_bytes: usize,
}

/// Adds the minimal network to a network.
pub fn install_minimal(network: &mut Network) -> Result<(), BuildError> {
    let mut tables = Vec::new();
    for id in network.constraint_ids() {
        let is_open = |var: &&VarId| network.builder.store().size(**var) > 1;
        let has_choice = network.constraint(id).scope.iter().filter(is_open).count() > 1;
        if has_choice && network.fits(id) && network.options().search_effort.is_none() {
            let table = network.tabulate(id)?;
            let unmarked = vec![0; table.tuples.len().div_ceil(64)];
            tables.push((network.post_live_table(id, &table).clone(), unmarked));
        }
    }
    let (extender, vars) =
        (Extender::over(Incidence::of(network)), network.builder.store().variables());
    // The walk's deletions have no refutation to explain them.
    let shape = if network.options().explainable { Shape::Wide } else { Shape::Unknown };
    let record_bytes = network.builder.spare_bytes();
    let minimal = Minimal {
        extender,
        vars: vars.collect(),
        solutions: VecDeque::new(),
        shape,
        record_bytes,
        tables,
    };
    network.builder.add_probing(minimal);
    Ok(())
}

impl Probing for Minimal {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        let mut effort = engine.store.tuning().effort_before_structure.max(1) as u64;
        while !matches!(self.shape, Shape::Wide) {
            engine.enforce_with(pruner)?;
            let limit = engine.store.meter.max_effort();
            let until = engine.store.meter.effort() + effort;
            engine.store.meter.set_max_effort(Some(limit.map_or(until, |limit| limit.min(until))));
            let result = self.search_each(engine, pruner);
            engine.store.meter.set_max_effort(limit);
            if result != Err(Halt::Interrupted) {
                return result;
            }
            engine.store.meter.check()?;
            engine.enforce_with(pruner)?;
            effort *= WALK_SHARE;
            if matches!(self.shape, Shape::Unknown) {
                self.shape = Shape::of(&self.extender.incidence.scopes, &mut engine.store, effort);
            }
            if let Shape::Narrow(tree) = &self.shape
                && narrow_minimal::filter(
                    tree,
                    engine,
                    &mut self.tables,
                    (effort, self.record_bytes),
                )?
            {
                self.tables.clear();
                return engine.enforce_with(pruner);
            }
        }
        self.search_each(engine, pruner)
    }
}

impl Minimal {
    /// One search for each value and tuple that no solution has vouched for yet.
    fn search_each(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        let mut supported = self.supported_already(&mut engine.store);
        for var in engine.store.variables() {
            for value in Vec::from_iter(bits::members(engine.store.domain(var))) {
                let store = &engine.store;
                let is_due =
                    store.contains(var, value) && !bits::contains(supported.of(store, var), value);
                if is_due && !self.extends(engine, &[(var, value)], &mut supported)? {
                    let given = [(var, value)];
                    pruner.delete(engine, var, value, &mut |engine| {
                        let answer = self.extender.extend(
                            engine,
                            &Question::new(&given, &self.vars),
                            &mut |_| {},
                        );
                        Ok(answer? == Extension::Refuted)
                    })?;
                    engine.enforce_with(pruner)?;
                }
            }
        }
        while let Some((table, _)) = self.tables.last().cloned() {
            let last = self.tables.len() - 1;
            for row in Vec::from_iter(engine.store.live_rows(table.rows)) {
                if !bits::contains(&self.tables[last].1, row) {
                    let cells = table.index.tuples().row(row).iter().map(|&cell| cell as usize);
                    let given: Vec<_> = table.vars.iter().copied().zip(cells).collect();
                    self.extends(engine, &given, &mut supported)?;
                }
            }
            let marked = self.tables.swap_remove(last).1;
            engine.store.retain_chunks(table.rows, |chunk| marked[chunk.at]);
            engine.enforce_with(pruner)?;
        }
        Ok(())
    }

    /// The values of the kept solutions that are still valid.
    fn supported_already(&self, store: &mut Store) -> ValueSet {
        let mut supported = ValueSet::empty(store);
        for solution in &self.solutions {
            let values =
                || self.vars.iter().zip(solution).map(|(&var, &value)| (var, value as usize));
            let valid = values().take_while(|&(var, value)| store.contains(var, value)).count();
            store.meter.count(valid);
            if valid == solution.len() {
                values().for_each(|(var, value)| bits::insert(supported.of_mut(store, var), value));
            }
        }
        supported
    }

    /// Whether these values are in a solution. If so, it notes all that the solution supports.
    fn extends(
        &mut self,
        engine: &mut Engine,
        given: &[(VarId, usize)],
        supported: &mut ValueSet,
    ) -> Result<bool, Halt> {
        let Self { extender, vars, solutions, tables, .. } = self;
        let question = Question { seen: Some(supported), ..Question::new(given, vars) };
        let answer = extender.extend(engine, &question, &mut |store| {
            solutions.push_front(vars.iter().map(|&var| store.min(var) as u32).collect());
            for (table, marked) in tables.iter_mut() {
                store.live_rows(table.rows).for_each(|row| bits::insert(marked, row));
            }
        })?;
        if answer == Extension::Found {
            let store = &mut engine.store;
            store.meter.count(vars.len() + 2 * tables.len());
            for (&var, &value) in vars.iter().zip(&solutions[0]) {
                bits::insert(supported.of_mut(store, var), value as usize);
            }
            solutions.truncate(MOST_KEPT_VALUES.div_ceil(vars.len()));
        }
        Ok(answer == Extension::Found)
    }
}

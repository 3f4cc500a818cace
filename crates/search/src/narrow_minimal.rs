//! The minimal network by one walk along a tree decomposition, whose work is exponential in the
//! width only.

use std::ops::ControlFlow::{Break, Continue};

use relsieve_ac::LiveTable;
use relsieve_decomposition::{Decomposition, Limits};
use relsieve_kernel::{Engine, Halt, Store, ValueSet, bits};
use relsieve_model::VarId;

use crate::{Btd, Heuristic, Node, Pause, Strategy, Tree, When};

/// A network with a wider cluster is left to one search for each value and tuple.
const WIDEST: usize = 32;

/// What min-fill has made of a network.
pub enum Shape {
    /// It has not had effort enough.
    Unknown,
    Wide,
    Narrow(Decomposition),
}

impl Shape {
    /// The shape of these scopes on the engine's universes, as far as this effort tells.
    pub fn of(scopes: &[Vec<VarId>], store: &mut Store, effort: u64) -> Self {
        let is_open = |var: &VarId| store.universe(*var).len() > 1;
        let scopes = scopes.iter().map(|scope| scope.iter().copied().filter(is_open).collect());
        let scopes: Vec<Vec<VarId>> = scopes.collect();
        let (variables, until) = (store.variables().len(), store.meter.effort() + effort);
        let open = store.variables().filter(is_open).count();
        let (limits, meter) = (Limits { width: WIDEST, ..Limits::NONE }, &mut store.meter);
        let tree = Decomposition::min_fill(variables, &scopes, limits, |steps| {
            meter.spend(steps).is_ok() && meter.effort() < until
        });
        match tree.is_complete() {
            true if 2 * tree.width() <= open => Self::Narrow(tree),
            false if meter.effort() >= until => Self::Unknown,
            _ => Self::Wide,
        }
    }
}

/// The smallest domain. Unlike `DomOverDegree`, it leaves the store's log to the search around it.
struct Smallest;

impl Heuristic for Smallest {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        node.unfixed().min_by_key(|&var| node.size(var))
    }

    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        vars.iter().copied().filter(|&var| node.size(var) > 1).min_by_key(|&var| node.size(var))
    }
}

/// Deletes the values, and the rows of these tables, that are in no solution. Each table has the
/// rows that are known to be in one. Returns false, with nothing deleted, if the effort runs out.
pub fn filter(
    tree: &Decomposition,
    engine: &mut Engine,
    tables: &mut [(LiveTable, Vec<u64>)],
    (effort, bytes): (u64, usize),
) -> Result<bool, Halt> {
    let (store, homes) = (&engine.store, tree.homes());
    // The last cluster that a table's unfixed variables reach has them all.
    let mut tables_of = vec![Vec::new(); tree.clusters().len()];
    for (number, (table, marked)) in tables.iter_mut().enumerate() {
        let unfixed = table.vars.iter().filter(|&&var| !store.is_fixed(var));
        match unfixed.map(|var| homes[var.index()]).max() {
            Some(cluster) => tables_of[cluster].push(number),
            None => store.live_rows(table.rows).for_each(|row| bits::insert(marked, row)),
        }
    }
    let mut supported = ValueSet::empty(store);
    let mut note = |cluster: usize, store: &Store| {
        for &var in &tree.clusters()[cluster].own {
            bits::insert(supported.of_mut(store, var), store.min(var));
        }
        for &number in &tables_of[cluster] {
            let (table, marked) = &mut tables[number];
            store.live_rows(table.rows).for_each(|row| bits::insert(marked, row));
        }
    };
    let strategy = Strategy {
        heuristic: Box::new(Smallest),
        observer: None,
        is_d_way: false,
        when: When::Always,
        probes_at_peaks: false,
        max_failures: None,
    };
    let (mut search, until) = (Tree::new(strategy, store.tuning()), store.meter.effort() + effort);
    let mut btd = Btd::new(tree, store, vec![false; homes.len()], bytes);
    match btd.visit(&mut search, engine, until, &mut note) {
        Continue(true) => {}
        Continue(false) => return Err(Halt::Wipeout),
        Break(Pause::Halted(halt)) => return Err(halt),
        Break(_) => return Ok(false),
    }
    let store = &mut engine.store;
    for var in store.variables() {
        if !store.is_fixed(var) {
            store.intersect(var, supported.of(store, var))?;
        }
    }
    for (table, marked) in tables {
        store.retain_chunks(table.rows, |chunk| marked[chunk.at]);
    }
    Ok(true)
}

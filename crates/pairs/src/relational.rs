//! R(i,m)C: the tuples of each added table must extend to every combination on its variables.
//!
//! Tables come and go with the search, so the combinations are not listed beforehand. Each round
//! lists the tables that there are, and checks the combinations in which one has changed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use relsieve_ac::{Index, LiveTable, Network, Tuples};
use relsieve_join::{JoinSearch, Next, Scopes, Tables as MemberTables};
use relsieve_kernel::{
    BuildError, Chunk, Engine, Halt, Meter, Probing, Pruner, Reversible, Store, bits,
};
use relsieve_model::{ConstraintId, VarId};

use crate::members::{Member, Walk};
use crate::tables::{Shared, Tables};

/// The combinations of some sizes. Those of smaller ones are layers beneath it, and settle first.
struct Layer {
    shared: Arc<Shared>,
    i: usize,
    sizes: RangeInclusive<usize>,
    /// Whether path consistency covers the combinations of added tables alone.
    has_paths: bool,
    /// The constraints that have more than two unfixed variables.
    posted: Vec<ConstraintId>,
    /// Added tables join the search under numbers from this one on.
    first_added: usize,
    join: JoinSearch,
    /// The size of each domain, and the time, at the start of the last round.
    seen: Reversible,
    since: [u64; 2],
    /// What the written-out added tables of one round may take.
    budget: usize,
}

/// Adds R(i,m)C, for i of 2 or more, on top of the tables of the binary constraints.
pub fn post(
    network: &mut Network,
    scopes: &Scopes,
    shared: &Arc<Shared>,
    (i, m): (usize, usize),
    has_paths: bool,
) -> Result<(), BuildError> {
    let posted: Vec<_> = scopes.ids().filter(|&id| scopes.of(id).len() > 2).collect();
    let mut live: Vec<Option<LiveTable>> = vec![None; scopes.ids().len()];
    for &id in &posted {
        let table = network.tabulate(id)?;
        live[id.index()] = Some(network.post_live_table(id, &table).clone());
    }
    let builder = &mut network.builder;
    let variables = builder.store().variables().len();
    for sizes in [1..=1, 2..=2, 3..=3, 4..=m].into_iter().filter(|sizes| *sizes.start() <= m) {
        // Up to four binary constraints have treewidth 2, even with a link between the checked pair.
        let has_paths = has_paths && i == 2 && *sizes.end() <= 4;
        if has_paths && posted.is_empty() {
            continue;
        }
        let layer = Layer {
            shared: shared.clone(),
            i,
            sizes,
            has_paths,
            posted: posted.clone(),
            first_added: live.len(),
            join: JoinSearch::new(MemberTables::of_live(&live, variables), variables),
            seen: builder.reversible(vec![0; variables]),
            since: [0, 0],
            budget: builder.free_bytes() / 4,
        };
        builder.add_probing(layer);
    }
    Ok(())
}

impl Probing for Layer {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        loop {
            engine.enforce_with(pruner)?;
            let members = self.members(&mut engine.store);
            if !members.iter().any(|member| member.has_changed) {
                return Ok(());
            }
            let written = vec![false; members.len()];
            Round { bytes: self.budget, layer: self, members: &members, written, engine, pruner }
                .run()?;
        }
    }
}

impl Layer {
    /// The posted members, and then the added ones.
    fn members(&mut self, store: &mut Store) -> Vec<Member> {
        let sizes: Vec<u64> = store.variables().map(|var| store.size(var) as u64).collect();
        let seen = store.read(self.seen);
        let has_shrunk =
            |vars: &[VarId]| vars.iter().any(|var| sizes[var.index()] != seen[var.index()]);
        let mut members = Vec::new();
        for &id in &self.posted {
            let all = &self.join.tables[id].vars;
            let vars = all.iter().copied().filter(|&var| !store.is_fixed(var)).sorted().collect();
            members.push(Member { posted: Some(id), vars, has_changed: has_shrunk(all) });
        }
        let tables = self.shared.lock(store);
        for (vars, has_lost) in tables.scopes(std::mem::replace(&mut self.since, tables.now())) {
            // One with a fixed variable says no more than its projection on the others.
            if *self.sizes.start() == 1 || vars.iter().all(|&var| !store.is_fixed(var)) {
                members.push(Member {
                    posted: None,
                    has_changed: has_lost || has_shrunk(&vars),
                    vars,
                });
            }
        }
        store.meter.count(sizes.len() + 16 * members.len());
        store.write(self.seen, 0, &sizes);
        members
    }
}

struct Round<'a> {
    layer: &'a mut Layer,
    members: &'a [Member],
    /// Whether each added member has been written out for the join search. It may lose tuples
    /// after that, but then it is checked again in the next round.
    written: Vec<bool>,
    bytes: usize,
    engine: &'a mut Engine,
    pruner: &'a mut dyn Pruner,
}

impl Round<'_> {
    fn run(mut self) -> Result<(), Halt> {
        let (members, i, sizes) = (self.members, self.layer.i, self.layer.sizes.clone());
        let variables = self.engine.store.variables();
        for (number, member) in members.iter().enumerate().filter(|(_, member)| member.has_changed)
        {
            let (vars, is_added) = (&member.vars, member.posted.is_none());
            let sets: Vec<Vec<VarId>> = match *sizes.start() {
                // Projections. Arc consistency is the one on a single variable.
                1 => match if is_added { vars.len() - 1 } else { i.min(vars.len()) } {
                    0 | 1 => continue,
                    size => vars.iter().copied().combinations(size).collect(),
                },
                // Combinations with a table that allows everything, which need not exist.
                2 if is_added && vars.len() < i => {
                    let store = &self.engine.store;
                    let others = variables
                        .clone()
                        .filter(|var| !store.is_fixed(*var) && !vars.contains(var));
                    others
                        .map(|other| vars.iter().copied().chain([other]).sorted().collect())
                        .collect()
                }
                _ => continue,
            };
            self.check(&[number], &sets)?;
        }
        if *sizes.start() == 1 {
            return Ok(());
        }
        let roots = if self.layer.has_paths { self.layer.posted.len() } else { members.len() };
        Walk::new(members, variables.len(), i, sizes)
            .run(roots, &mut |chosen, sets| self.check(chosen, sets))
    }

    /// Deletes from the table on each set the tuples that extend to no joint solution of `chosen`.
    fn check(&mut self, chosen: &[usize], sets: &[Vec<VarId>]) -> Result<(), Halt> {
        self.engine.store.meter.spend(4 * chosen.len())?;
        if sets.is_empty() {
            return Ok(());
        }
        let shared = self.layer.shared.clone();
        let mut tables = shared.lock(&self.engine.store);
        self.open(&tables, chosen)?;
        let store = &mut self.engine.store;
        store.meter.work.revisions += 1;
        for vars in sets {
            let mut meter = std::mem::take(&mut store.meter);
            let mut test = Test {
                join: &mut self.layer.join,
                meter: &mut meter,
                store,
                vars,
                allows: tables.allows(store, vars),
                tuple: Vec::new(),
                lost: Vec::new(),
            };
            let lost = test.extend(true).map(|()| std::mem::take(&mut test.lost));
            drop(test);
            store.meter = meter;
            if let lost @ [_, ..] = &lost?[..] {
                tables.delete(store, vars, lost)?;
            }
        }
        drop(tables);
        self.pruner.propagate(self.engine)
    }

    /// Starts the join search on these members.
    fn open(&mut self, tables: &Tables, chosen: &[usize]) -> Result<(), Halt> {
        let (store, Layer { join, first_added, .. }) = (&mut self.engine.store, &mut *self.layer);
        let mut ids = Vec::new();
        for &number in chosen {
            let Member { posted, vars, .. } = &self.members[number];
            let id = posted.unwrap_or(ConstraintId((*first_added + number) as u32));
            ids.push(id);
            if posted.is_none() && !std::mem::replace(&mut self.written[number], true) {
                let sizes: Vec<_> = vars.iter().map(|&var| store.universe(var).len()).collect();
                let cells = tables.live(store, vars);
                let bytes = Index::bytes(&sizes, cells.len() / vars.len());
                self.bytes = self.bytes.checked_sub(bytes).ok_or(Halt::OverBudget)?;
                store.meter.spend(256 + 4 * cells.len())?;
                let mut tuples = Tuples::new(sizes);
                cells.chunks_exact(vars.len()).for_each(|row| tuples.push(row.iter().copied()));
                join.tables.set(id, vars, &Arc::new(Index::new(Arc::new(tuples), store.tuning())));
            }
        }
        let first_added = *first_added;
        join.load_with(&ids, |id, table| match id.index() < first_added {
            true => store.chunks(table.live()).to_vec(),
            false => bits::full(table.index.tuples().len())
                .enumerate()
                .map(|(at, bits)| Chunk { bits, at })
                .collect(),
        });
        Ok(())
    }
}

/// Tries each live tuple of one added table on the loaded combination.
struct Test<'a, A> {
    join: &'a mut JoinSearch,
    meter: &'a mut Meter,
    store: &'a Store,
    vars: &'a [VarId],
    allows: A,
    /// The values of the first few variables, to which the members are restricted.
    tuple: Vec<u32>,
    /// The tuples with no joint solution, end to end.
    lost: Vec<u32>,
}

impl<A: Fn(&[u32]) -> bool> Test<'_, A> {
    /// Tries the tuples that start with `tuple`. Unless it `is_possible`, some member has no such row.
    fn extend(&mut self, is_possible: bool) -> Result<(), Halt> {
        let Some(&var) = self.vars.get(self.tuple.len()) else {
            if !is_possible || self.join.search(self.meter, None, |_| Next::Stop)? {
                self.lost.extend(&self.tuple);
            }
            return Ok(());
        };
        for value in bits::members(self.store.domain(var)) {
            self.meter.spend(8)?;
            self.tuple.push(value as u32);
            if self.tuple.len() < self.vars.len() || (self.allows)(&self.tuple) {
                let (mut is_possible, mut restricted) = (is_possible, 0);
                for member in self.join.members() {
                    if is_possible && let Some(column) = self.join.table(member).column(var) {
                        self.meter.count(self.join.candidates(member).len());
                        is_possible = self.join.restrict_to_value(member, column, value);
                        restricted += 1;
                    }
                }
                self.extend(is_possible)?;
                (0..restricted).for_each(|_| self.join.release());
            }
            self.tuple.pop();
        }
        Ok(())
    }
}

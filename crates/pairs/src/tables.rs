//! The tables of a level that deletes pairs, which its parts share and the solver reads out.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use relsieve_ac::{Network, OwnTables};
use relsieve_join::Scopes;
use relsieve_kernel::{BuildError, Halt, Store, bits};
use relsieve_model::{Constraint, ConstraintId, Polarity, Relation, VarId};
use rustc_hash::FxHashMap;

use crate::links::Links;
use crate::matrices::{Matrices, Matrix};
use crate::wide::WideTables;

/// Which tables lose the tuples that a level deletes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Losers {
    /// The binary constraints. No table is added.
    Posted,
    /// Tables that it adds on every set of up to this many variables.
    Added(usize),
    /// The binary constraints, and tables that it adds on every pair.
    Both,
}

/// One table for each set of variables, which stands for every constraint on just that set.
pub struct Tables {
    pub matrices: Matrices,
    pub wide: WideTables,
}

impl Tables {
    /// Tells whether the table on these sorted variables allows a tuple.
    pub fn allows(&self, store: &Store, vars: &[VarId]) -> impl Fn(&[u32]) -> bool {
        let (matrix, wide) = match *vars {
            [x, y] => (self.matrices.between(x, y), None),
            _ => (None, self.wide.on(vars)),
        };
        move |tuple| {
            let partners = |matrix| self.matrices.row::<false>(matrix, tuple[0] as usize);
            matrix.is_none_or(|matrix| bits::contains(partners(matrix), tuple[1] as usize))
                && wide.is_none_or(|table| self.wide.allows(store, table, vars, tuple))
        }
    }

    /// The valid tuples that the table on these sorted variables allows, laid end to end.
    pub fn live(&self, store: &Store, vars: &[VarId]) -> Vec<u32> {
        if let [x, y] = *vars
            && let Some(matrix) = self.matrices.between(x, y)
        {
            return self.matrices.pairs(store, matrix).flatten().map(|cell| cell as u32).collect();
        }
        let values = |&var: &VarId| bits::members(store.domain(var)).map(|value| value as u32);
        let (valid, allows) = (vars.iter().map(values), self.allows(store, vars));
        valid.multi_cartesian_product().filter(|tuple| allows(tuple)).flatten().collect()
    }

    /// Deletes tuples, laid end to end, from the table on these sorted variables.
    pub fn delete(&mut self, store: &mut Store, vars: &[VarId], cells: &[u32]) -> Result<(), Halt> {
        let [x, y] = *vars else { return self.wide.delete(store, vars, cells) };
        let matrix = self.matrices.link(store, x, y)?;
        for &[a, b] in cells.as_chunks().0 {
            self.matrices.delete(matrix, a as usize, b as usize / 64, 1 << (b % 64));
        }
        self.matrices.announce(store, matrix)
    }

    /// The scope of each table that exists, sorted, and whether it may have changed since then.
    pub fn scopes(&self, since: [u64; 2]) -> impl Iterator<Item = (Vec<VarId>, bool)> {
        let pair = move |matrix: Matrix| {
            let (x, y) = (matrix.from, matrix.to);
            (vec![x.min(y), x.max(y)], self.matrices.has_changed(matrix, since[0]))
        };
        let wide =
            self.wide.scopes(since[1]).map(|(vars, has_changed)| (vars.to_vec(), has_changed));
        self.matrices.links().map(pair).chain(wide)
    }

    /// A time to give [`Tables::scopes`] later.
    pub fn now(&self) -> [u64; 2] {
        [self.matrices.now(), self.wide.now()]
    }
}

/// The tables of one engine. Only that engine takes the lock, so it is always free.
pub struct Shared {
    tables: Mutex<Tables>,
    pub losers: Losers,
    /// Whether every domain is one word.
    pub is_narrow: bool,
    links: Links,
    ends: FxHashMap<ConstraintId, [VarId; 2]>,
    scopes: Scopes,
}

impl Shared {
    /// Puts tables in place of the constraints of these links.
    pub fn post(
        network: &mut Network,
        links: Links,
        losers: Losers,
    ) -> Result<Arc<Self>, BuildError> {
        let share = if matches!(losers, Losers::Added(3..)) { 2 } else { 1 };
        let matrices = Matrices::new(network, &links, share)?;
        let budget = network.builder.free_bytes() / share;
        let wide = WideTables::new(&mut network.builder, budget);
        links.constraints().for_each(|id| network.omit(id));
        let ends = links.0.iter().flat_map(|(&ends, ids)| ids.iter().map(move |&id| (id, ends)));
        let shared = Arc::new(Self {
            tables: Mutex::new(Tables { matrices, wide }),
            losers,
            is_narrow: crate::is_narrow(network),
            ends: ends.collect(),
            links,
            scopes: Scopes::posted(network),
        });
        network.own_tables = Some(shared.clone());
        crate::arcs::post(network, &shared);
        Ok(shared)
    }

    /// The tables as they are in the store's present state.
    #[inline(always)]
    pub fn lock(&self, store: &Store) -> MutexGuard<'_, Tables> {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        tables.matrices.rewind(store);
        tables.wide.rewind(store);
        tables
    }

    /// Whether a constraint is one of those that the tables stand for.
    pub fn holds(&self, id: ConstraintId) -> bool {
        self.ends.contains_key(&id)
    }

    /// The variables that have a link, or may get one.
    pub fn linkable(&self, store: &Store) -> Vec<VarId> {
        let tables = self.lock(store);
        let is_linkable = |&var: &VarId| match self.losers {
            Losers::Posted => !tables.matrices.from(var).is_empty(),
            Losers::Added(_) | Losers::Both => store.size(var) > 1,
        };
        store.variables().filter(is_linkable).collect()
    }

    /// The constraints of a link. For one that was added, those of the variable that it filters.
    pub fn blame(&self, matrix: Matrix) -> &[ConstraintId] {
        self.links.0.get_index(matrix.link()).map_or(self.scopes.holders(matrix.to), |link| link.1)
    }

    /// The ends of a constraint that loses tuples.
    fn loser(&self, id: ConstraintId) -> Option<[VarId; 2]> {
        self.ends.get(&id).copied().filter(|_| !matches!(self.losers, Losers::Added(_)))
    }
}

impl OwnTables for Shared {
    fn count(&self, store: &Store, id: ConstraintId) -> Option<u64> {
        let ([x, y], matrices) = (self.loser(id)?, &self.lock(store).matrices);
        Some(matrices.partner_counts(store, matrices.between(x, y)?).sum::<usize>() as u64)
    }

    fn tuples(
        &self,
        store: &Store,
        id: ConstraintId,
        constraint: &Constraint,
    ) -> Option<Arc<Relation>> {
        let (mut ends, scope) = (self.loser(id)?, &constraint.scope);
        ends.sort_by_key(|end| scope.iter().position(|var| var == end));
        let matrices = &self.lock(store).matrices;
        let pairs = matrices.pairs(store, matrices.between(ends[0], ends[1])?);
        let cells = pairs.flat_map(|pair| {
            // Any other variable is fixed.
            scope.iter().map(move |&var| match ends.iter().position(|&end| end == var) {
                Some(side) => store.universe(var).values()[pair[side]],
                None => store.value(var),
            })
        });
        Some(Relation::new(Polarity::Allowed, scope.len(), cells.collect()))
    }

    fn added(&self, store: &Store) -> Vec<(Constraint, Vec<ConstraintId>)> {
        let tables = self.lock(store);
        let constraint = |(vars, _): (Vec<VarId>, bool)| {
            let live = tables.live(store, &vars);
            let valid: usize = vars.iter().map(|&var| store.size(var)).product();
            let spell = |(&cell, &var): (&u32, &VarId)| store.universe(var).values()[cell as usize];
            (live.len() < valid * vars.len()).then(|| {
                let cells = live.iter().zip(vars.iter().cycle()).map(spell).collect();
                let relation = Relation::new(Polarity::Allowed, vars.len(), cells);
                let blame = self.scopes.holders(vars[0]).to_vec();
                (Constraint::table(vars, relation), blame)
            })
        };
        let scopes = tables.scopes([0, 0]).filter(|_| self.losers != Losers::Posted);
        scopes.filter_map(constraint).collect()
    }

    fn lost_pairs(&self, store: &Store) -> u64 {
        let matrices = &self.lock(store).matrices;
        let lost = |matrix: Matrix| {
            let allowed: usize = matrices.partner_counts(store, matrix).sum();
            (store.size(matrix.from) * store.size(matrix.to) - allowed) as u64
        };
        matrices.links().map(lost).sum()
    }
}

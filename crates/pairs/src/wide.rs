//! The added tables on three or more variables, with one bit for each assignment.

use indexmap::IndexMap;
use relsieve_kernel::{Builder, Halt, Store, bits};
use relsieve_model::VarId;
use rustc_hash::FxBuildHasher;

use crate::trail::Trail;

/// What a table takes beside its bits, in words.
const TABLE_WORDS: usize = 16;

#[derive(Clone, Copy)]
pub struct WideTable {
    start: usize,
    /// The `clock` when it last lost a tuple.
    changed: u64,
}

/// The tables by their sorted scopes. A scope with no table allows everything.
pub struct WideTables {
    trail: Trail,
    tables: IndexMap<Vec<VarId>, WideTable, FxBuildHasher>,
    clock: u64,
}

impl WideTables {
    /// No table yet, and this many bytes for them.
    pub fn new(builder: &mut Builder, budget: usize) -> Self {
        Self {
            trail: Trail::new(builder, Vec::new(), budget),
            tables: IndexMap::default(),
            clock: 0,
        }
    }

    /// Catches up with the store, as [`Trail::rewind`] does, and drops the tables that were undone.
    #[inline(always)]
    pub fn rewind(&mut self, store: &Store) {
        self.trail.rewind(store);
        while self.tables.last().is_some_and(|(_, last)| last.start >= self.trail.words().len()) {
            self.tables.pop();
        }
    }

    /// A time to give [`WideTables::scopes`] later.
    pub fn now(&self) -> u64 {
        self.clock
    }

    /// Each table's scope, and whether it may have lost a tuple since then.
    pub fn scopes(&self, since: u64) -> impl Iterator<Item = (&[VarId], bool)> {
        self.tables.iter().map(move |(vars, table)| (&vars[..], table.changed > since))
    }

    pub fn on(&self, vars: &[VarId]) -> Option<WideTable> {
        self.tables.get(vars).copied()
    }

    pub fn allows(&self, store: &Store, table: WideTable, vars: &[VarId], tuple: &[u32]) -> bool {
        bits::contains(&self.trail.words()[table.start..], place(store, vars, tuple))
    }

    /// Deletes tuples, laid end to end, from the table on `vars`, which is added if need be.
    pub fn delete(&mut self, store: &mut Store, vars: &[VarId], cells: &[u32]) -> Result<(), Halt> {
        let start = match self.on(vars) {
            Some(table) => table.start,
            None => {
                let size = |product: usize, var: &VarId| {
                    product.saturating_mul(store.universe(*var).len())
                };
                let count = vars.iter().fold(1, size).div_ceil(64) + TABLE_WORDS;
                let words = self.trail.grow(count)?;
                words.resize(words.len() + count, !0);
                words.len() - count
            }
        };
        self.clock += 1;
        self.tables.insert(vars.to_vec(), WideTable { start, changed: self.clock });
        for tuple in cells.chunks_exact(vars.len()) {
            let place = place(store, vars, tuple);
            self.trail.clear(start + place / 64, 1 << (place % 64));
        }
        self.trail.commit(store)
    }
}

/// The rank of a tuple among all assignments of its variables.
fn place(store: &Store, vars: &[VarId], tuple: &[u32]) -> usize {
    let cells = vars.iter().zip(tuple);
    cells.fold(0, |place, (&var, &cell)| place * store.universe(var).len() + cell as usize)
}

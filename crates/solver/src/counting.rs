//! Counts of what a closure leaves.

use relsieve_ac::{Scope, Shapes};
use rustc_hash::FxHashMap;

use crate::Solver;

impl Solver<'_> {
    /// The live tuples of every constraint, whether a table or not, in order of posting.
    /// A count is `None` past the memory budget, the deadline or 64 bits.
    pub fn all_tuple_counts(&self) -> Vec<Option<u64>> {
        /// Each count that passes the budget halves it, down to this, so that giving up stays quick.
        const LEAST_BYTES: usize = 1 << 20;
        let domains: Vec<_> = self.model().var_ids().map(|var| self.domain(var)).collect();
        let (shapes, mut known) = (Shapes::new(&domains), FxHashMap::default());
        let (mut bytes, mut meter) = (self.config.memory_budget, self.config.meter());
        let count = |id| {
            // Only a table, or what a level has made one, can have lost a valid tuple.
            self.tuple_count(id).or_else(|| {
                let constraint = self.constraint(id);
                let scope = Scope::new(constraint, |var| domains[var.index()].clone());
                *known.entry(shapes.of(&constraint.rule, &scope)).or_insert_with(|| {
                    let count = scope.count(&constraint.rule, bytes, &mut meter);
                    if count.is_none() {
                        bytes = (bytes / 2).max(LEAST_BYTES.min(bytes));
                    }
                    count
                })
            })
        };
        self.model().constraint_ids().map(count).collect()
    }

    /// Under a level that adds tables, the pairs of remaining values that those still allow, over
    /// all pairs of distinct variables.
    pub fn pairs(&self) -> Option<u64> {
        let stage = self.stage().filter(|_| self.config.level.family.adds_tables)?;
        let sizes = self.model().var_ids().map(|var| self.size(var) as u64);
        let (_, all) =
            sizes.fold((0, 0), |(values, pairs), size| (values + size, pairs + values * size));
        Some(all - stage.own_tables.as_ref().map_or(0, |own| own.lost_pairs(&stage.engine.store)))
    }
}

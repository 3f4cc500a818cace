//! The propagator of a level that works on one combination at a time.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_kernel::{Event, Priority, Propagator, Revision, Store};
use relsieve_model::ConstraintId;

use crate::{Combination, Combinations, JoinSearch, Tables};

/// What a level does with one combination.
pub trait CombinationFilter: Send + 'static {
    /// Brings the combination to its fixpoint. `gac` holds on its members.
    fn revise(
        &mut self,
        combination: Combination,
        join: &mut JoinSearch,
        store: &mut Store,
    ) -> Revision;
}

/// Runs `filter` on each combination, and again whenever one of its members loses a row.
pub fn post(
    network: &mut Network,
    tables: &mut Tables,
    combinations: Combinations,
    filter: impl CombinationFilter,
) {
    if combinations.is_empty() {
        return;
    }
    tables.post_all(network, &combinations);
    let builder = &mut network.builder;
    let join = JoinSearch::new(tables.clone(), builder.store().variables().len());
    let combinations = Arc::new(combinations);
    let handle = builder.add(OnCombinations { combinations: combinations.clone(), join, filter });
    for (number, Combination { members, .. }) in combinations.iter().enumerate() {
        let events = members.iter().map(|&id| Event::RowsDeleted(tables[id].live()));
        builder.watch(handle.instance(number), Priority::combination(members.len()), events);
    }
}

struct OnCombinations<F> {
    combinations: Arc<Combinations>,
    join: JoinSearch,
    filter: F,
}

impl<F: CombinationFilter> Propagator for OnCombinations<F> {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        self.filter.revise(self.combinations.get(instance), &mut self.join, store)
    }

    fn blame(&self, instance: usize) -> &[ConstraintId] {
        self.combinations.get(instance).members
    }
}

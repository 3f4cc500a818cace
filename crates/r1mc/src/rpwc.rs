//! RPWC (Bessière, Stergiou and Walsh, 2008): where a value has only one valid tuple in a
//! constraint, that tuple needs a valid partner in every overlapping constraint.

use relsieve_ac::Network;
use relsieve_join::{
    Combination, CombinationFilter, Combinations, DualGraph, JoinSearch, Next, Scopes, Tables,
};
use relsieve_kernel::{BuildError, Progress, Revision, Store, bits};
use relsieve_model::VarId;

/// Its combinations are each constraint, followed by those that share two or more variables with it.
#[derive(Default)]
struct Rpwc {
    /// For each value of the column at hand, how many rows hold it, and the last of them.
    holders: Vec<(u32, u32)>,
    /// Each row that is the only one of a value, with that value.
    only: Vec<(usize, VarId, usize)>,
}

/// Adds restricted pairwise consistency to a network.
pub fn install_rpwc(network: &mut Network) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let (graph, mut neighbourhoods) =
        (DualGraph::new(network, &scopes, 2)?, Combinations::default());
    neighbourhoods.add_neighbourhoods(network, &scopes, &graph)?;
    let mut tables = Tables::of(network, &neighbourhoods)?;
    relsieve_join::post(network, &mut tables, neighbourhoods, Rpwc::default());
    Ok(())
}

impl CombinationFilter for Rpwc {
    #[inline(always)]
    fn revise(
        &mut self,
        combination: Combination,
        join: &mut JoinSearch,
        store: &mut Store,
    ) -> Revision {
        let (ids, table) = (combination.members, &join.tables[combination.members[0]]);
        self.only.clear();
        for (column, &var) in
            table.vars.iter().enumerate().filter(|(_, var)| !store.is_fixed(**var))
        {
            self.holders.clear();
            self.holders.resize(store.universe(var).len(), (0, 0));
            let mut unsettled = store.size(var);
            for row in store.live_rows(table.live()) {
                let holders = &mut self.holders[table.index.tuples().cell(row, column)];
                *holders = (holders.0 + 1, row as u32);
                unsettled -= usize::from(holders.0 == 2);
                if unsettled == 0 {
                    break;
                }
            }
            let lonely =
                bits::members(store.domain(var)).filter(|&value| self.holders[value].0 == 1);
            self.only.extend(lonely.map(|value| (self.holders[value].1 as usize, var, value)));
        }
        store.meter.count(store.row_count(table.live()));
        if self.only.is_empty() {
            return Ok(Progress::Stable);
        }
        self.only.sort_unstable();
        self.only.dedup_by_key(|only| only.0);
        for &neighbour in &ids[1..] {
            join.load(store, &[ids[0], neighbour]);
            let mut has_deleted = false;
            for &(row, var, value) in &self.only {
                join.restrict_to_row(0, row);
                if join.search(&mut store.meter, Some(0), |_| Next::Stop)? {
                    store.remove(var, value)?;
                    has_deleted = true;
                }
                join.release();
            }
            // A join needs `gac`. The table will drop the row, and so wake this combination again.
            if has_deleted {
                break;
            }
        }
        Ok(Progress::Stable)
    }
}

//! maxRPWC (Bessière, Stergiou and Walsh, 2008): each value needs, in each of its constraints, one
//! valid tuple that has a valid partner in every overlapping constraint.

use relsieve_ac::Network;
use relsieve_join::{
    Combination, CombinationFilter, Combinations, DualGraph, JoinSearch, Marks, Next, Scopes,
    Tables,
};
use relsieve_kernel::{BuildError, Chunk, Progress, Revision, Store};

use crate::values::Unsupported;

/// Its combinations are each constraint, followed by those that share two or more variables with it.
struct MaxRpwc {
    marks: Marks,
    /// The rows that have had a partner in each neighbour so far.
    partnered: Vec<Chunk>,
    unsupported: Unsupported,
}

/// Adds maxRPWC to a network.
pub fn install_maxrpwc(network: &mut Network) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let graph = DualGraph::new(network, &scopes, 2)?;
    let mut neighbourhoods = Combinations::default();
    neighbourhoods.add_neighbourhoods(network, &scopes, &graph)?;
    let mut tables = Tables::of(network, &neighbourhoods)?;
    let unsupported = Unsupported::new(network.builder.store());
    let filter = MaxRpwc { marks: Marks::default(), partnered: Vec::new(), unsupported };
    relsieve_join::post(network, &mut tables, neighbourhoods, filter);
    Ok(())
}

impl CombinationFilter for MaxRpwc {
    #[inline(always)]
    fn revise(
        &mut self,
        combination: Combination,
        join: &mut JoinSearch,
        store: &mut Store,
    ) -> Revision {
        let (Self { marks, partnered, unsupported }, ids) = (self, combination.members);
        store.chunks(join.tables[ids[0]].live()).clone_into(partnered);
        for &neighbour in &ids[1..] {
            join.load(store, &[ids[0], neighbour]);
            join.offer(0, partnered);
            marks.reset(join);
            join.search(
                &mut store.meter,
                Some(0),
                #[inline(always)]
                |join| {
                    marks.mark_solution(join, 1);
                    Next::Block
                },
            )?;
            partnered.retain_mut(|chunk| {
                chunk.bits &= marks.marked(0, *chunk);
                chunk.bits != 0
            });
        }
        unsupported.reset(join, 1, store);
        for &chunk in partnered.iter() {
            unsupported.support(join, 0, chunk);
        }
        // A neighbour's row that loses a value was the partner only of rows that lose it too.
        unsupported.delete(join, store)?;
        Ok(Progress::Stable)
    }
}

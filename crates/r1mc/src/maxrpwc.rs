//! maxRPWC (Bessière, Stergiou and Walsh, 2008): each value needs, in each of its constraints, one
//! valid tuple that has a valid partner in every overlapping constraint.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_join::{Combinations, DualGraph, Joiner, Marks, Members, Next, Scopes};
use relsieve_kernel::{BuildError, Chunk, Progress, Propagator, Revision, Store};
use relsieve_model::ConstraintId;

use crate::revise::Unsupported;

struct MaxRpwc {
    /// Each constraint, followed by those that share two or more variables with it.
    neighbourhoods: Arc<Combinations>,
    joiner: Joiner,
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
    let mut members = Members::tabulate(network, &neighbourhoods)?;
    members.track_all(network, &neighbourhoods);
    let (builder, neighbourhoods) = (&mut network.builder, Arc::new(neighbourhoods));
    let handle = builder.add(MaxRpwc {
        neighbourhoods: neighbourhoods.clone(),
        joiner: Joiner::new(members.clone(), builder.store().variables().len()),
        marks: Marks::default(),
        partnered: Vec::new(),
        unsupported: Unsupported::default(),
    });
    members.watch(builder, handle, &neighbourhoods);
    Ok(())
}

impl Propagator for MaxRpwc {
    #[inline(always)]
    fn revise(&mut self, unit: usize, store: &mut Store) -> Revision {
        let Self { joiner, marks, partnered, unsupported, .. } = self;
        let ids = self.neighbourhoods.get(unit).members;
        store.chunks(joiner.members[ids[0]].live()).clone_into(partnered);
        for &neighbour in &ids[1..] {
            joiner.open(store, &[ids[0], neighbour]);
            joiner.offer(0, partnered);
            marks.reset(joiner);
            joiner.search(
                &mut store.meter,
                Some(0),
                #[inline(always)]
                |joiner| {
                    marks.mark_solution(joiner, 1);
                    Next::Block
                },
            )?;
            partnered.retain_mut(|chunk| {
                chunk.bits &= marks.marked(0, *chunk);
                chunk.bits != 0
            });
        }
        unsupported.reset(joiner, 1, store);
        for &chunk in partnered.iter() {
            unsupported.support(joiner, 0, chunk);
        }
        // A neighbour's row that loses a value was the partner only of rows that lose it too.
        unsupported.delete(joiner, store)?;
        Ok(Progress::Stable)
    }

    fn blame(&self, unit: usize) -> &[ConstraintId] {
        self.neighbourhoods.get(unit).members
    }
}

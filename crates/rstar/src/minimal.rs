//! The minimal dual graph of wR(*,m)C (Karakashian et al., 2010).

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use relsieve_ac::Network;
use relsieve_join::{DualGraph, Filtering, Overlap, Scopes};
use relsieve_kernel::BuildError;
use relsieve_model::ConstraintId;

/// Takes the overlapping pairs by falling number of shared variables, ties in order of posting,
/// and keeps an edge unless kept edges already join its ends through constraints that all hold
/// every variable that the pair shares.
pub fn dual_graph(network: &mut Network) -> Result<DualGraph, BuildError> {
    let scopes = Scopes::posted(network);
    let mut pairs: Vec<_> = DualGraph::new(network, &scopes, 1)?.edges().collect();
    pairs.sort_by_cached_key(|pair| Reverse(scopes.shared(pair[0], pair).count()));
    let mut graph = DualGraph::empty(scopes.ids().len());
    let mut seen = FixedBitSet::with_capacity(scopes.ids().len());
    for pair in pairs {
        let shared: Vec<_> = scopes.shared(pair[0], &pair).collect();
        let reached =
            graph.reach(pair[0], &mut seen, |id| shared.iter().all(|&var| scopes.holds(id, var)));
        network.builder.meter().spend(32 * reached.len())?;
        if !seen.contains(pair[1].index()) {
            graph.connect(pair[0], pair[1]);
        }
        reached.iter().for_each(|id| seen.remove(id.index()));
    }
    Ok(graph)
}

/// Whether more than a pair is left once ears are taken off one by one. If not, the combination
/// is acyclic, and pairwise consistency covers it.
pub fn has_cycle(overlap: &mut Overlap, scopes: &Scopes, ids: &[ConstraintId]) -> bool {
    let vars = |seat: usize| scopes.of(ids[seat]);
    let (mut seats, mut left): (Vec<usize>, _) = ((0..ids.len()).collect(), ids.len());
    while left > 2 {
        let is_ear = |&seat: &usize| {
            overlap.is_ear(seat, vars(seat).iter().copied(), left, Filtering::Relations)
        };
        let Some(ear) = seats[..left].iter().position(is_ear) else { break };
        overlap.toggle(seats[ear], vars(seats[ear]));
        left -= 1;
        seats.swap(ear, left);
    }
    seats[left..].iter().for_each(|&seat| overlap.toggle(seat, vars(seat)));
    left > 2
}

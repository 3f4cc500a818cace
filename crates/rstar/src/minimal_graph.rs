//! The minimal dual graph of wR(*,m)C (Karakashian et al., 2010).

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use relsieve_ac::Network;
use relsieve_join::{Combination, Combinations, DualGraph, Filtering, Overlap, Scopes};
use relsieve_kernel::{BuildError, Tuning};
use relsieve_model::ConstraintId;

/// Takes overlapping pairs by falling number of shared variables, ties in order of posting,
/// and keeps an edge unless kept edges already join its ends through constraints that all hold
/// every variable that the pair shares.
pub fn dual_graph(
    network: &mut Network,
    scopes: &Scopes,
    mut pairs: Vec<[ConstraintId; 2]>,
) -> Result<DualGraph, BuildError> {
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

/// Drops the pairs outside a minimal dual graph. Their consistency follows from that of the rest.
pub fn drop_redundant_pairs(
    network: &mut Network,
    scopes: &Scopes,
    combinations: &mut Combinations,
) -> Result<(), BuildError> {
    let pairs: Vec<_> = combinations.iter().filter_map(|c| c.members.try_into().ok()).collect();
    let Tuning { fewest_pairs_a_constraint, most_pairs_a_constraint, .. } =
        *network.builder.tuning();
    let fewest =
        if network.options().search_effort.is_some() { 0 } else { fewest_pairs_a_constraint };
    let worthwhile = fewest * scopes.ids().len()..=most_pairs_a_constraint * scopes.ids().len();
    // An explanation is shortest with every pair at hand.
    if worthwhile.contains(&pairs.len()) && !network.options().explainable {
        let graph = dual_graph(network, scopes, pairs)?;
        let is_needed =
            |c: Combination| c.members.len() > 2 || graph.joins(c.members[0], c.members[1]);
        let needed: Vec<bool> = combinations.iter().map(is_needed).collect();
        combinations.retain(|number| needed[number]);
    }
    Ok(())
}

/// Whether more than a pair is left once ears are taken off one by one. If not, the combination
/// is acyclic, and pairwise consistency covers it.
pub fn has_cycle(overlap: &mut Overlap, scopes: &Scopes, ids: &[ConstraintId]) -> bool {
    let vars = |member: usize| scopes.of(ids[member]);
    let (mut members, mut left): (Vec<usize>, _) = ((0..ids.len()).collect(), ids.len());
    while left > 2 {
        let is_ear = |&member: &usize| {
            overlap.is_ear(member, vars(member).iter().copied(), left, Filtering::Relations)
        };
        let Some(ear) = members[..left].iter().position(is_ear) else { break };
        overlap.toggle(members[ear], vars(members[ear]));
        left -= 1;
        members.swap(ear, left);
    }
    members[left..].iter().for_each(|&member| overlap.toggle(member, vars(member)));
    left > 2
}

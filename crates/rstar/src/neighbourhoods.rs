//! The combinations of RNIC: each constraint with its neighbours.

use relsieve_ac::Network;
use relsieve_join::{Combinations, DualGraph, Scopes};
use relsieve_kernel::BuildError;
use relsieve_model::{ConstraintId, VarId};

/// Each constraint, followed by those of its neighbours in `graph` that pairwise consistency does
/// not cover. `open` has the scopes without their fixed variables.
pub fn cores(
    network: &mut Network,
    graph: &DualGraph,
    open: &Scopes,
) -> Result<Combinations, BuildError> {
    let (mut cores, mut members) = (Combinations::default(), Vec::<ConstraintId>::new());
    let mut holders = vec![0u32; network.builder.store().variables().len()];
    let mut is_member = vec![false; open.ids().len()];
    for centre in open.ids() {
        members.clear();
        members.extend([centre].iter().chain(graph.neighbours(centre)));
        for &id in &members {
            is_member[id.index()] = true;
            open.of(id).iter().for_each(|var| holders[var.index()] += 1);
        }
        // An ear's tuples agree with any joint solution of the rest, so it can go, and then
        // others may be ears.
        let mut size = usize::MAX;
        while std::mem::replace(&mut size, members.len()) > members.len() {
            network.builder.meter().spend(members.iter().map(|&id| 8 * open.of(id).len()).sum())?;
            members.retain(|&id| {
                let stays = id == centre || !is_ear(id, open, &holders, &is_member);
                if !stays {
                    leave(id, open, &mut holders, &mut is_member);
                }
                stays
            });
        }
        members.iter().for_each(|&id| leave(id, open, &mut holders, &mut is_member));
        if members.len() > 1 {
            cores.push(network, &members, false)?;
        }
    }
    Ok(cores)
}

fn leave(id: ConstraintId, open: &Scopes, holders: &mut [u32], is_member: &mut [bool]) {
    is_member[id.index()] = false;
    open.of(id).iter().for_each(|var| holders[var.index()] -= 1);
}

/// Whether all that a member shares with the others lies inside one of them.
fn is_ear(id: ConstraintId, open: &Scopes, holders: &[u32], is_member: &[bool]) -> bool {
    let shared = || open.of(id).iter().copied().filter(|var| holders[var.index()] > 1);
    let rarest = shared().min_by_key(|&var: &VarId| open.holders(var).len());
    let covers = |&other: &ConstraintId| {
        other != id && is_member[other.index()] && shared().all(|var| open.holds(other, var))
    };
    shared().nth(1).is_none() || rarest.is_some_and(|var| open.holders(var).iter().any(covers))
}

//! The clusters of min-fill, and what the cluster levels ask of each.

use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Model, Value, VarId};

use crate::State;
use crate::state::assignments;

/// The maximal cliques that min-fill leaves in the primal graph of these constraints. It takes the
/// variable with the least fill, then the fewest neighbours, then the first declared.
pub fn clusters(model: &Model, constraints: &[ConstraintId]) -> BTreeSet<Vec<VarId>> {
    let pairs = |vars: &[VarId]| -> Vec<(VarId, VarId)> {
        vars.iter().flat_map(|&a| vars.iter().map(move |&b| (a, b))).collect()
    };
    let mut edges: BTreeSet<_> =
        constraints.iter().flat_map(|&id| pairs(&model.constraint(id).scope)).collect();
    edges.extend(model.var_ids().map(|var| (var, var)));
    let (mut left, mut cliques) = (Vec::from_iter(model.var_ids()), Vec::<Vec<VarId>>::new());
    let rank = |var: VarId, left: &[VarId], edges: &BTreeSet<_>| {
        let around: Vec<_> = left.iter().copied().filter(|&v| edges.contains(&(var, v))).collect();
        let fill = pairs(&around).iter().filter(|pair| !edges.contains(*pair)).count();
        (fill, around.len(), var, around)
    };
    while let Some((.., var, clique)) = left.iter().map(|&var| rank(var, &left, &edges)).min() {
        edges.extend(pairs(&clique));
        left.retain(|&other| other != var);
        if !cliques.iter().any(|earlier| clique.iter().all(|var| earlier.contains(var))) {
            cliques.push(clique);
        }
    }
    cliques.into_iter().collect()
}

/// For each cluster, those of these constraints that lie wholly inside it.
pub(crate) fn inside_clusters(model: &Model, ids: &[ConstraintId]) -> Vec<Vec<ConstraintId>> {
    let inside = |cluster: Vec<VarId>| {
        let lies_in = |id| model.constraint(id).scope.iter().all(|var| cluster.contains(var));
        ids.iter().copied().filter(|&id| lies_in(id)).collect()
    };
    clusters(model, ids).into_iter().map(inside).collect()
}

/// Deletes the tuples whose projection on a cluster extends to no joint solution of all such
/// projections. An added projection shares a cluster with its constraint, so at the closure it is
/// the projection of that constraint's live tuples.
pub(crate) fn extend_projections(state: &mut State, cluster: &[VarId], ids: &[ConstraintId]) {
    let agree = |scope: &[VarId], tuple: &[Value], joint: &[Value]| {
        let place = |var| cluster.iter().position(|other| other == var);
        scope.iter().zip(tuple).all(|(var, &value)| place(var).is_none_or(|at| joint[at] == value))
    };
    let mut join = assignments(cluster, state.domains());
    for &id in ids {
        join.retain(|joint| state.tuples(id).iter().any(|t| agree(state.scope(id), t, joint)));
    }
    for &id in ids {
        let scope = state.scope(id);
        state.retain_tuples(id, |tuple| join.iter().any(|joint| agree(scope, tuple, joint)));
    }
}

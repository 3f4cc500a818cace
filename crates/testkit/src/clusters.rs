//! The clusters of min-fill, and what the cluster levels ask of each.

use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Model, Value, VarId};

use crate::State;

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
    let project = |scope: &[VarId], tuple: &[Value]| -> Partial {
        let cells = scope.iter().copied().zip(tuple.iter().copied());
        cells.filter(|(var, _)| cluster.contains(var)).collect()
    };
    let projection = |&id: &ConstraintId| -> BTreeSet<Partial> {
        state.tuples(id).iter().map(|tuple| project(state.scope(id), tuple)).collect()
    };
    let projections: Vec<_> = ids.iter().map(projection).collect();
    for (&id, rows) in ids.iter().zip(&projections) {
        let kept: BTreeSet<_> = rows.iter().filter(|row| extends(row, &projections)).collect();
        let scope = state.scope(id);
        state.retain_tuples(id, |tuple| kept.contains(&project(scope, tuple)));
    }
}

/// Values for some variables.
type Partial = Vec<(VarId, Value)>;

fn extends(bound: &[(VarId, Value)], relations: &[BTreeSet<Partial>]) -> bool {
    let Some((first, rest)) = relations.split_first() else { return true };
    let agrees = |row: &Partial| row.iter().all(|a| bound.iter().all(|b| a.0 != b.0 || a == b));
    // Looking ahead only keeps the tests quick.
    rest.iter().all(|rows| rows.iter().any(agrees))
        && first.iter().filter(|row| agrees(row)).any(|row| extends(&[bound, row].concat(), rest))
}

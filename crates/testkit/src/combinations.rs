//! The dual graph, and the sets of constraints that are connected in it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Model, VarId};

/// The neighbours of each constraint.
pub(crate) type Graph = Vec<Vec<ConstraintId>>;

fn shared(model: &Model, a: ConstraintId, b: ConstraintId) -> Vec<VarId> {
    let holds = |id, var: &VarId| model.constraint(id).scope.contains(var);
    model.var_ids().filter(|var| holds(a, var) && holds(b, var)).collect()
}

/// Joins every two of the `fitting` constraints that share a variable.
pub(crate) fn dual_graph(model: &Model, fitting: &[ConstraintId]) -> Graph {
    let overlap = |a, b| {
        a != b && fitting.contains(&a) && fitting.contains(&b) && !shared(model, a, b).is_empty()
    };
    let ids = model.constraint_ids();
    ids.clone().map(|a| ids.clone().filter(|&b| overlap(a, b)).collect()).collect()
}

/// Takes the overlapping pairs by decreasing overlap, ties by their numbers. Keeps a pair unless
/// kept edges already join it through constraints that all hold the whole overlap.
pub(crate) fn minimal_dual_graph(model: &Model, dual: Graph) -> Graph {
    let mut pairs = Vec::new();
    for (a, neighbours) in model.constraint_ids().zip(dual) {
        pairs.extend(neighbours.into_iter().filter(|&b| a < b).map(|b| (a, b)));
    }
    pairs.sort_by_key(|&(a, b)| (Reverse(shared(model, a, b).len()), a, b));

    let mut kept: Graph = vec![Vec::new(); model.constraints().len()];
    for (a, b) in pairs {
        let overlap = shared(model, a, b);
        let carries = |id| overlap.iter().all(|var| model.constraint(id).scope.contains(var));
        let mut reached = BTreeSet::from([a]);
        let mut open = vec![a];
        while let Some(id) = open.pop() {
            open.extend(kept[id.index()].iter().filter(|&&n| carries(n) && reached.insert(n)));
        }
        if !reached.contains(&b) {
            kept[a.index()].push(b);
            kept[b.index()].push(a);
        }
    }
    kept
}

/// Every set of at most `m` constraints that is connected in `graph`, smallest first.
pub(crate) fn combinations(graph: &Graph, m: usize) -> Vec<Vec<ConstraintId>> {
    let mut layer: BTreeSet<_> = (0..graph.len() as u32).map(|i| vec![ConstraintId(i)]).collect();
    let mut all: Vec<_> = layer.iter().cloned().collect();
    for _ in 1..m {
        for members in std::mem::take(&mut layer) {
            let neighbours = members.iter().flat_map(|id| &graph[id.index()]);
            for &next in neighbours.filter(|next| !members.contains(next)) {
                let mut larger = [&members[..], &[next]].concat();
                larger.sort();
                layer.insert(larger);
            }
        }
        all.extend(layer.iter().cloned());
    }
    all
}

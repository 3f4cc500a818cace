//! The levels that solve each cluster of a tree decomposition (Karakashian et al., 2013).

use indexmap::IndexMap;
use relsieve_ac::{Network, Table};
use relsieve_decomposition::{Cluster, Decomposition, Limits};
use relsieve_join::Scopes;
use relsieve_kernel::BuildError;
use relsieve_model::{Constraint, ConstraintId, Polarity, Relation, VarId};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::filter_tuples;

/// Adds `cluster`: each tuple of a constraint inside a cluster extends to all the others there.
pub fn install_cluster(network: &mut Network) -> Result<(), BuildError> {
    let tree = decompose(network)?;
    filter_clusters(network, &tree)
}

/// Adds `cluster:projected`: the same, with each constraint's projection on each cluster.
pub fn install_projected(network: &mut Network) -> Result<(), BuildError> {
    let tree = decompose(network)?;
    for (vars, id) in overlaps(network, &tree)? {
        let projection = project(network, id, vars)?;
        network.add_constraint(projection, &[id]);
    }
    filter_clusters(network, &tree)
}

/// Min-fill on the scopes as posted, so that the level does not depend on the domains.
fn decompose(network: &mut Network) -> Result<Decomposition, BuildError> {
    let scopes = Scopes::posted(network);
    let scopes: Vec<_> = scopes.ids().map(|id| scopes.of(id)).collect();
    let builder = &mut network.builder;
    let limits = Limits { edges: builder.free_bytes() / Limits::EDGE_BYTES, ..Limits::NONE };
    let tree =
        Decomposition::min_fill(builder.store().variables().len(), &scopes, limits, |steps| {
            builder.meter().spend(steps).is_ok()
        });
    builder.meter().check()?;
    if tree.is_complete() { Ok(tree) } else { Err(BuildError::Combinations) }
}

fn holds(cluster: &Cluster, var: &VarId) -> bool {
    cluster.own.binary_search(var).is_ok() || cluster.separator.binary_search(var).is_ok()
}

fn filter_clusters(network: &mut Network, tree: &Decomposition) -> Result<(), BuildError> {
    let (posted, open, homes) = (Scopes::posted(network), Scopes::open(network), tree.homes());
    // Each constraint is listed under its deepest variable, which keeps the lists of hubs short.
    // One with a single unfixed variable is covered by `gac`.
    let mut listed = vec![Vec::new(); homes.len()];
    for id in open.ids().filter(|&id| open.of(id).len() > 1) {
        let deepest = posted.of(id).iter().max_by_key(|var| homes[var.index()]);
        listed[deepest.expect("it has variables").index()].push(id);
    }
    let mut sets = Vec::new();
    for cluster in tree.clusters() {
        let mut inside: Vec<_> =
            cluster.variables().flat_map(|var| &listed[var.index()]).copied().collect();
        network.builder.meter().spend(8 * inside.len())?;
        inside.retain(|&id| posted.of(id).iter().all(|var| holds(cluster, var)));
        if !network.builder.reserve(size_of_val(&inside[..])) {
            return Err(BuildError::Combinations);
        }
        inside.sort_unstable();
        sets.push(inside);
    }
    sets.sort_unstable();
    sets.dedup();
    filter_tuples(network, sets)
}

/// The sets of two or more unfixed variables in which a constraint overlaps a cluster, each with one
/// such constraint. One table on a set is enough, since it lies inside every cluster where another
/// would.
fn overlaps(
    network: &mut Network,
    tree: &Decomposition,
) -> Result<IndexMap<Vec<VarId>, ConstraintId, FxBuildHasher>, BuildError> {
    let (posted, open) = (Scopes::posted(network), Scopes::open(network));
    let taken: FxHashSet<_> = posted.ids().map(|id| posted.of(id)).collect();
    let mut overlaps = IndexMap::default();
    for cluster in tree.clusters() {
        // A constraint that meets the cluster twice is found through the less busy variable.
        let busiest = cluster.variables().max_by_key(|&var| open.holders(var).len());
        let others = cluster.variables().filter(|&var| Some(var) != busiest);
        let mut near: Vec<_> = others.flat_map(|var| open.holders(var)).copied().collect();
        near.sort_unstable();
        near.dedup();
        for id in near {
            network.builder.meter().spend(16 + 4 * open.of(id).len())?;
            let vars: Vec<_> = open.of(id).iter().copied().filter(|v| holds(cluster, v)).collect();
            let is_inside = posted.of(id).iter().all(|var| holds(cluster, var));
            if vars.len() > 1 && !is_inside && !taken.contains(&vars[..]) {
                overlaps.entry(vars).or_insert(id);
            }
        }
    }
    Ok(overlaps)
}

fn project(
    network: &mut Network,
    id: ConstraintId,
    onto: Vec<VarId>,
) -> Result<Constraint, BuildError> {
    let Table { vars, tuples } = network.tabulate(id)?;
    network.builder.meter().spend(4 * tuples.len() * onto.len())?;
    let store = network.builder.store();
    let column = |var: &VarId| vars.iter().position(|held| held == var).expect("it is unfixed");
    let columns: Vec<_> = onto.iter().map(|var| (column(var), store.universe(*var))).collect();
    let spell = |row: &[u32]| -> Vec<_> {
        columns.iter().map(|&(column, domain)| domain.values()[row[column] as usize]).collect()
    };
    let mut rows: Vec<_> = tuples.rows().map(spell).collect();
    rows.sort_unstable();
    rows.dedup();
    let relation = Relation::new(Polarity::Allowed, onto.len(), rows.concat());
    if !network.builder.reserve(size_of_val(relation.cells())) {
        return Err(BuildError::Constraint(id));
    }
    Ok(Constraint::table(onto, relation))
}

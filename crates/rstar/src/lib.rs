//! Constraint filtering on combinations: R(*,m)C, wR(*,m)C, RNIC and the cluster levels. They delete tuples.

mod clusters;
mod dual;
mod encoding;
mod minimal_graph;
mod neighbourhoods;
mod tuples;

use relsieve_ac::Network;
use relsieve_join::{Combinations, DualGraph, Filtering, Method, Scopes, Tables};
use relsieve_kernel::BuildError;
use relsieve_model::ConstraintId;

pub use clusters::{install_cluster, install_projected};
pub use dual::{Dual, install_dual};
use minimal_graph::drop_redundant_pairs;
use tuples::Filtered;

/// Adds R(*,m)C to a network.
pub fn install(network: &mut Network, m: usize, method: Method) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let combinations = Combinations::up_to(network, &scopes, m, Filtering::Relations)?;
    post_with_every_pair(network, &scopes, combinations, method)
}

/// Adds R(*,m)C on just these sets of constraints: each live tuple of a member of one must extend
/// to a joint solution of it.
pub fn filter_tuples(
    network: &mut Network,
    sets: impl IntoIterator<Item: AsRef<[ConstraintId]>>,
) -> Result<(), BuildError> {
    let combinations = Combinations::chosen(network, sets)?;
    let mut tables = Tables::of(network, &combinations)?;
    tuples::post(network, &mut tables, combinations, Method::Adaptive, Filtered::All)
}

/// Adds wR(*,m)C to a network: R(*,m)C on the combinations of a minimal dual graph.
pub fn install_weak(network: &mut Network, m: usize) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let mut combinations = Combinations::up_to(network, &scopes, m.min(2), Filtering::Relations)?;
    if m > 2 {
        let pairs = DualGraph::of(network)?.edges().collect();
        let graph = minimal_graph::dual_graph(network, &Scopes::posted(network), pairs)?;
        let has_cycle = |overlap: &mut _, ids: &_| minimal_graph::has_cycle(overlap, &scopes, ids);
        combinations.extend(network, &scopes, &graph, m, false, has_cycle)?;
    }
    post_with_every_pair(network, &scopes, combinations, Method::Adaptive)
}

/// Adds relational neighbourhood inverse consistency (Woodward et al., 2011) to a network.
pub fn install_rnic(network: &mut Network) -> Result<(), BuildError> {
    // A constraint that is a neighbour only through a fixed variable still counts.
    let graph = DualGraph::of(network)?;
    post_on_neighbourhoods(network, &graph)
}

/// Adds wRNIC to a network: RNIC on the minimal dual graph of wR(*,m)C.
pub fn install_weak_rnic(network: &mut Network) -> Result<(), BuildError> {
    let (scopes, pairs) = (Scopes::posted(network), DualGraph::of(network)?.edges().collect());
    let graph = minimal_graph::dual_graph(network, &scopes, pairs)?;
    post_on_neighbourhoods(network, &graph)
}

fn post_on_neighbourhoods(network: &mut Network, graph: &DualGraph) -> Result<(), BuildError> {
    let open = Scopes::open(network);
    // RNIC implies pairwise consistency, which is far cheaper and covers much of it.
    let mut pairs = Combinations::up_to(network, &open, 2, Filtering::Relations)?;
    drop_redundant_pairs(network, &open, &mut pairs)?;
    let mut tables = Tables::of(network, &pairs)?;
    tuples::post(network, &mut tables, pairs, Method::Adaptive, Filtered::All)?;
    let cores = neighbourhoods::cores(network, graph, &open)?;
    let mut tables = Tables::of(network, &cores)?;
    tuples::post(network, &mut tables, cores, Method::Adaptive, Filtered::First)
}

/// Hidden variables link all tables that share a subscope, so they need a level that has every pair.
fn post_with_every_pair(
    network: &mut Network,
    scopes: &Scopes,
    mut combinations: Combinations,
    method: Method,
) -> Result<(), BuildError> {
    let mut tables = Tables::of(network, &combinations)?;
    if method == Method::Adaptive {
        drop_redundant_pairs(network, scopes, &mut combinations)?;
        encoding::post(network, scopes, &mut tables, &mut combinations)?;
    }
    tuples::post(network, &mut tables, combinations, method, Filtered::All)
}

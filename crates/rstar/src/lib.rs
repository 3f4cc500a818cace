//! Constraint filtering on combinations: R(*,m)C, wR(*,m)C and RNIC. They delete tuples.

mod dual;
mod encoding;
mod minimal;
mod revise;

use relsieve_ac::Network;
use relsieve_join::{Combinations, DualGraph, Filtering, Horizon, Members, Scopes};
use relsieve_kernel::BuildError;

pub use dual::{Dual, install_dual};
pub use revise::Method;
use revise::Reach;

/// Adds R(*,m)C to a network.
pub fn install(
    network: &mut Network,
    m: usize,
    method: Method,
    horizon: Horizon,
) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let combinations = Combinations::up_to(network, &scopes, m, Filtering::Relations)?;
    post(network, &scopes, combinations, method, horizon)
}

/// Adds wR(*,m)C to a network: R(*,m)C on the combinations of a minimal dual graph.
pub fn install_weak(network: &mut Network, m: usize, horizon: Horizon) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let mut combinations = Combinations::up_to(network, &scopes, m.min(2), Filtering::Relations)?;
    if m > 2 {
        let posted = Scopes::posted(network);
        let pairs = DualGraph::new(network, &posted, 1)?.edges().collect();
        let graph = minimal::dual_graph(network, &posted, pairs)?;
        let has_cycle = |overlap: &mut _, ids: &_| minimal::has_cycle(overlap, &scopes, ids);
        combinations.extend(network, &scopes, &graph, m, false, has_cycle)?;
    }
    post(network, &scopes, combinations, Method::Adaptive, horizon)
}

/// Adds relational neighbourhood inverse consistency (Woodward et al., 2011) to a network.
pub fn install_rnic(network: &mut Network) -> Result<(), BuildError> {
    // A constraint that is a neighbour only through a fixed variable still counts.
    let scopes = Scopes::posted(network);
    let graph = DualGraph::new(network, &scopes, 1)?;
    let mut neighbourhoods = Combinations::default();
    neighbourhoods.add_neighbourhoods(network, &scopes, &graph)?;
    let mut members = Members::tabulate(network, &neighbourhoods)?;
    members.track_all(network, &neighbourhoods);
    // RNIC implies pairwise consistency, which is far cheaper and prunes its searches.
    let pairs = Combinations::up_to(network, &Scopes::open(network), 2, Filtering::Relations)?;
    revise::post(network, &members, pairs, Method::Adaptive, Reach::Everyone);
    revise::post(network, &members, neighbourhoods, Method::Adaptive, Reach::First);
    Ok(())
}

fn post(
    network: &mut Network,
    scopes: &Scopes,
    mut combinations: Combinations,
    method: Method,
    horizon: Horizon,
) -> Result<(), BuildError> {
    let mut members = Members::tabulate(network, &combinations)?;
    if method == Method::Adaptive && !network.traceable {
        minimal::drop_redundant_pairs(network, scopes, &mut combinations)?;
        encoding::post(network, scopes, &mut members, &mut combinations, horizon)?;
    }
    members.track_all(network, &combinations);
    revise::post(network, &members, combinations, method, Reach::Everyone);
    Ok(())
}

//! Levels on pairs of values, and the levels that add tables.
//!
//! Two variables are *linked* by the binary constraints on them, or by an added table that has lost
//! a pair. A link is a bit matrix in each direction (`matrices`). Each level is some of these:
//!
//! | Part | Deletes |
//! |---|---|
//! | `triangles` | values with no partner that extends to the triangles of their link |
//! | `arcs` | values with no partner left |
//! | `paths` | pairs that do not extend to a third variable |
//! | `dual` | pairs in which one value does not survive the probe of the other |
//! | `relational` | tuples of added tables that do not extend to a combination |

mod arcs;
mod dual;
mod links;
mod matrices;
mod members;
mod paths;
mod probes;
mod relational;
mod tables;
mod trail;
mod triangles;
mod wide;

use relsieve_ac::Network;
use relsieve_join::{Filtering, Scopes};
use relsieve_kernel::BuildError;

use links::Links;
use tables::{Losers, Shared};
use triangles::Need;

/// Adds restricted path consistency to a network.
pub fn install_rpc(network: &mut Network) -> Result<(), BuildError> {
    install_on_triangles(network, Need::TwoOrWitnessed)
}

/// Adds max-restricted path consistency to a network.
pub fn install_maxrpc(network: &mut Network) -> Result<(), BuildError> {
    install_on_triangles(network, Need::Witnessed)
}

fn install_on_triangles(network: &mut Network, need: Need) -> Result<(), BuildError> {
    let mut links = Links::posted(network);
    let thirds = links.keep_triangles(network)?;
    triangles::post(network, &links, &thirds, need)
}

/// Adds strong path consistency to a network.
pub fn install_pc(network: &mut Network) -> Result<(), BuildError> {
    let shared = Shared::post(network, Links::posted(network), Losers::Added(2))?;
    paths::post(network, &shared);
    Ok(())
}

/// Adds strong conservative dual consistency to a network.
pub fn install_cdc(network: &mut Network) -> Result<(), BuildError> {
    let shared = Shared::post(network, Links::posted(network), Losers::Posted)?;
    dual::post(network, shared);
    Ok(())
}

/// Adds strong dual consistency to a network.
pub fn install_dc(network: &mut Network) -> Result<(), BuildError> {
    let shared = Shared::post(network, Links::posted(network), Losers::Both)?;
    dual::post(network, shared);
    Ok(())
}

/// Adds R(i,m)C to a network, for i of 2 or more. With `uses_paths`, path consistency takes over
/// the combinations that it covers; without, the join search checks them all.
pub fn install_relational(
    network: &mut Network,
    (i, m): (usize, usize),
    uses_paths: bool,
) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let shared = Shared::post(network, Links::new(network, &scopes), Losers::Added(i))?;
    let has_paths = uses_paths && m > 1;
    if has_paths {
        paths::post(network, &shared);
    }
    relational::post(network, &scopes, &shared, (i, m), has_paths)
}

/// Adds R(1,3)C or R(*,3)C by bit matrices, if they can do all of it. Returns whether they can.
///
/// That is so where no constraint has more than two unfixed variables, and no matrix would be vast
/// beside its table. R(1,3)C also needs one constraint a link, since it never intersects two.
pub fn install_on_binary_triples(
    network: &mut Network,
    filtering: Filtering,
) -> Result<bool, BuildError> {
    let scopes = Scopes::open(network);
    let mut links = Links::new(network, &scopes);
    if network.options().explainable
        || scopes.ids().any(|id| scopes.of(id).len() > 2)
        || (filtering == Filtering::Domains && links.0.values().any(|ids| ids.len() > 1))
    {
        return Ok(false);
    }
    let before = network.combinations;
    let thirds = links.keep_triangles(network)?;
    for id in links.constraints() {
        let (tuples, tuning) = (network.tabulate(id)?.tuples, network.builder.tuning());
        let most_cells = tuning.small_matrix_cells.max(tuning.matrix_cells_a_pair * tuples.len());
        if tuples.sizes().iter().product::<usize>() > most_cells {
            network.combinations = before;
            return Ok(false);
        }
    }
    if filtering == Filtering::Domains {
        triangles::post(network, &links, &thirds, Need::EachWitnessed)?;
    } else if !thirds.is_empty() {
        let shared = Shared::post(network, links, Losers::Posted)?;
        paths::post(network, &shared);
    }
    Ok(true)
}

/// Whether every domain is one word.
fn is_narrow(network: &Network) -> bool {
    network.builder.store().universes().iter().all(|domain| domain.len() <= 64)
}

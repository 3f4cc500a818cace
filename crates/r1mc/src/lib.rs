//! Domain filtering on combinations: R(1,m)C, RPWC and maxRPWC. None ever deletes a valid tuple.

mod joined;
mod maxrpwc;
mod rpwc;
mod values;

use relsieve_ac::Network;
use relsieve_join::{
    Combinations, Filtering, Method, Scopes, Tables, post_semijoins, post_support_search,
};
use relsieve_kernel::BuildError;
use relsieve_model::ConstraintId;

pub use maxrpwc::install_maxrpwc;
pub use rpwc::install_rpwc;
use values::ValueSupports;

/// Adds R(1,m)C to a network.
pub fn install(network: &mut Network, m: usize, method: Method) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let mut combinations = Combinations::up_to(network, &scopes, m, Filtering::Domains)?;
    let tables = Tables::of(network, &combinations)?;
    // A written-out join would not see the tuples that another part of the level deletes.
    if method == Method::Adaptive && !tables.has_posted() && !network.options().is_intermittent {
        joined::post(network, &scopes, &tables, &mut combinations)?;
    }
    post(network, tables, combinations, method)
}

/// Adds R(1,m)C on just these sets of constraints: each value of a variable of one must extend to
/// a joint solution of it.
pub fn filter_values(
    network: &mut Network,
    sets: impl IntoIterator<Item: AsRef<[ConstraintId]>>,
) -> Result<(), BuildError> {
    let combinations = Combinations::chosen(network, sets)?;
    let tables = Tables::of(network, &combinations)?;
    post(network, tables, combinations, Method::Adaptive)
}

fn post(
    network: &mut Network,
    mut tables: Tables,
    mut combinations: Combinations,
    method: Method,
) -> Result<(), BuildError> {
    if method == Method::Adaptive {
        let most_rows = network.builder.tuning().most_semijoin_rows;
        post_semijoins(network, &mut tables, &mut combinations, Filtering::Domains, most_rows)?;
    }
    let supports = ValueSupports::new(network.builder.store());
    post_support_search(network, &mut tables, combinations, method, supports);
    Ok(())
}

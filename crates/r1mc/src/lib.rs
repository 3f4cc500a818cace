//! Domain filtering on combinations: R(1,m)C and maxRPWC. Neither ever deletes a valid tuple.

mod joined;
mod maxrpwc;
mod revise;

use relsieve_ac::Network;
use relsieve_join::{Combinations, Filtering, Horizon, Members, Scopes};
use relsieve_kernel::BuildError;

pub use maxrpwc::install_maxrpwc;
pub use revise::Method;

/// Adds R(1,m)C to a network.
pub fn install(
    network: &mut Network,
    m: usize,
    method: Method,
    horizon: Horizon,
) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let mut combinations = Combinations::up_to(network, &scopes, m, Filtering::Domains)?;
    let members = Members::tabulate(network, &combinations)?;
    if horizon != Horizon::Short {
        joined::post(network, &scopes, &members, &mut combinations, horizon)?;
    }
    revise::post(network, members, combinations, method);
    Ok(())
}

//! The levels that relsieve comes with.
//!
//! They feed the parser of `--level`, `list`, batches and the conformance tests, so a new level is
//! one entry here.

use std::sync::{Arc, LazyLock};

use relsieve_ac::{Network, Propagation};
use relsieve_join::Method;
use relsieve_r1mc as r1mc;
use relsieve_rstar::{self as rstar, Dual};
use relsieve_search::Partition;

use crate::family::{Algorithm, Family};

pub static GAC: LazyLock<Arc<Family>> = LazyLock::new(|| {
    let summary = "every value has a valid tuple in each of its constraints";
    let family =
        Family::with_default("gac", summary, Algorithm::plain("default", Propagation::Gac))
            .algorithm(Algorithm::plain("gac2001", Propagation::Gac2001))
            .literature("GAC")
            .alias("ac")
            .implies(&["fc"])
            .growing_with_constraints();
    Arc::new(family)
});

pub static AUTO: LazyLock<Arc<Family>> = LazyLock::new(|| {
    let summary = "gac where it is cheap, and probes where search thrashes; no promise of strength";
    let algorithm = Algorithm::plain("default", Propagation::GacWhereCheap);
    Arc::new(Family::with_default("auto", summary, algorithm))
});

/// Every family but `auto`, weaker ones first.
pub fn families() -> Vec<Arc<Family>> {
    let strong =
        [r1(), maxrpwc(), wrstar(), rstar(), rnic(), cluster(), projected_cluster(), poac()];
    [Arc::new(fc()), GAC.clone()].into_iter().chain(strong.map(Arc::new)).collect()
}

fn fc() -> Family {
    let summary = "gac holds on every constraint that has at most one unfixed variable";
    Family::with_default("fc", summary, Algorithm::plain("default", Propagation::ForwardChecking))
        .literature("FC")
}

fn r1() -> Family {
    let summary = "every value extends to every combination of up to M constraints on its variable";
    let by =
        |method| move |network: &mut Network, m: &[usize]| r1mc::install(network, m[0], method);
    Family::new("r1:{m}", summary, by(Method::Adaptive))
        .algorithm(Algorithm::new("vvp-search", by(Method::PerItem)))
        .algorithm(Algorithm::new("all-search", by(Method::Enumerate)))
        .algorithm(Algorithm::new("join", by(Method::Join)))
        .literature("R(1,{m})C")
        .on_combinations()
        .growing_with_constraints()
}

fn maxrpwc() -> Family {
    let summary =
        "every value has, in each constraint, one tuple with a partner in all that overlap it";
    Family::new("maxrpwc", summary, |network, _| r1mc::install_maxrpwc(network))
        .literature("maxRPWC")
        .implies(&["r1:2"])
        .growing_with_constraints()
}

fn wrstar() -> Family {
    let summary = "as rstar:M, over the combinations of a minimal dual graph";
    Family::new("wrstar:{m}", summary, |network, m| rstar::install_weak(network, m[0]))
        .literature("wR(*,{m})C")
        .implies(&["rstar:2"])
        .on_combinations()
}

fn rstar() -> Family {
    let summary =
        "every tuple extends to every combination of up to M constraints that holds its own";
    let by =
        |method| move |network: &mut Network, m: &[usize]| rstar::install(network, m[0], method);
    let dual =
        |dual| move |network: &mut Network, m: &[usize]| rstar::install_dual(network, m[0], dual);
    Family::new("rstar:{m}", summary, by(Method::Adaptive))
        .algorithm(Algorithm::new("search", by(Method::PerItem)))
        .algorithm(Algorithm::new("all-search", by(Method::Enumerate)))
        .algorithm(Algorithm::new("join", by(Method::Join)))
        .algorithm(Algorithm::new("dual-ac3", dual(Dual::Ac3)).up_to(2))
        .algorithm(Algorithm::new("dual-ac2009", dual(Dual::Ac2009)).up_to(2))
        .literature("R(*,{m})C")
        .implies(&["maxrpwc", "r1:{m}", "wrstar:{m}"])
        .on_combinations()
        .growing_with_constraints()
}

fn rnic() -> Family {
    let summary = "every tuple extends to all neighbouring constraints at once";
    Family::new("rnic", summary, |network, _| rstar::install_rnic(network))
        .literature("RNIC")
        .implies(&["rstar:2"])
        .growing_with_constraints()
}

fn cluster() -> Family {
    let summary =
        "every tuple extends to all the constraints inside each cluster that holds its own";
    Family::new("cluster", summary, |network, _| rstar::install_cluster(network))
        .literature("cl-R(*,|ψ|)C")
}

fn projected_cluster() -> Family {
    let summary = "as cluster, once each constraint's projection on each cluster is added";
    Family::new("cluster:projected", summary, |network, _| rstar::install_projected(network))
        .literature("cl+proj-R(*,|ψ|)C")
        .implies(&["cluster", "rstar:2"])
}

fn poac() -> Family {
    let summary = "sac holds, and every value survives some probe of each other variable";
    let install = |network: &mut Network, _: &[usize]| {
        network.builder.add_probing(Partition);
        Ok(())
    };
    let gac2001 =
        Algorithm { propagation: Propagation::Gac2001, ..Algorithm::new("gac2001", install) };
    Family::new("poac", summary, install)
        .algorithm(gac2001)
        .literature("POAC")
        .implies(&["sac"])
        .growing_with_constraints()
}

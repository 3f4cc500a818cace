//! The levels that relsieve comes with.
//!
//! They feed the parser of `--level`, `list`, batches and the conformance tests, so a new level is
//! one entry here.

use std::sync::{Arc, LazyLock};

use relsieve_ac::{Network, Propagation};
use relsieve_join::{Filtering, Method};
use relsieve_kernel::BuildError;
use relsieve_pairs as pairs;
use relsieve_r1mc as r1mc;
use relsieve_rstar::{self as rstar, Dual};
use relsieve_search::{NeighbourhoodTest, Partition, install_minimal, install_on_neighbourhoods};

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
    built_in(family)
});

pub static AUTO: LazyLock<Arc<Family>> = LazyLock::new(|| {
    let summary = "gac where it is cheap, and probes where search thrashes; no promise of strength";
    let algorithm = Algorithm::plain("default", Propagation::GacWhereCheap);
    built_in(Family::with_default("auto", summary, algorithm))
});

/// Every family but `auto`, weaker ones first.
pub fn families() -> Vec<Arc<Family>> {
    let on_tuples = [
        rpwc(),
        r1(),
        maxrpwc(),
        wrstar(),
        rstar(),
        wrnic(),
        rnic(),
        cluster(),
        projected_cluster(),
    ];
    let on_pairs = [rpc(), maxrpc(), pc(), relational()];
    let on_trial = [nsac(), nic(), poac(), cdc(), dc(), minimal()];
    let strong = on_tuples.into_iter().chain(on_pairs).chain(on_trial).map(built_in);
    [built_in(fc()), GAC.clone()].into_iter().chain(strong).collect()
}

fn built_in(family: Family) -> Arc<Family> {
    Arc::new(Family { is_sound: true, ..family })
}

/// Bit matrices for triangles of binary constraints, and else the join search.
fn on_combinations(
    network: &mut Network,
    m: usize,
    filtering: Filtering,
) -> Result<(), BuildError> {
    match filtering {
        _ if m == 3 && pairs::install_on_binary_triples(network, filtering)? => Ok(()),
        Filtering::Domains => r1mc::install(network, m, Method::Adaptive),
        Filtering::Relations => rstar::install(network, m, Method::Adaptive),
    }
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
    Family::new("r1:{m}", summary, |network, m| on_combinations(network, m[0], Filtering::Domains))
        .algorithm(Algorithm::new("vvp-search", by(Method::PerItem)))
        .algorithm(Algorithm::new("all-search", by(Method::Enumerate)))
        .algorithm(Algorithm::new("join", by(Method::Join)))
        .literature("R(1,{m})C")
        .also_known_as("rPIC at M = 2; PIC at M = 3, with one binary constraint a pair")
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
    Family::new("rstar:{m}", summary, |network, m| on_combinations(network, m[0], Filtering::Relations))
        .algorithm(Algorithm::new("search", by(Method::PerItem)))
        .algorithm(Algorithm::new("all-search", by(Method::Enumerate)))
        .algorithm(Algorithm::new("join", by(Method::Join)))
        .algorithm(Algorithm::new("dual-ac3", dual(Dual::Ac3)).up_to(2))
        .algorithm(Algorithm::new("dual-ac2009", dual(Dual::Ac2009)).up_to(2))
        .literature("R(*,{m})C")
        .also_known_as("M-wise consistency, whose domains are DkWC; full PWC at M = 2; strong conservative PC at M = 3, with one binary constraint a pair")
        .implies(&["maxrpwc", "r1:{m}", "wrstar:{m}"])
        .on_combinations()
        .growing_with_constraints()
}

fn rnic() -> Family {
    let summary = "every tuple extends to all neighbouring constraints at once";
    Family::new("rnic", summary, |network, _| rstar::install_rnic(network))
        .literature("RNIC")
        .implies(&["rstar:3", "wrnic"])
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

fn rpwc() -> Family {
    let summary = "a value's only tuple in a constraint has a partner in all that overlap it";
    Family::new("rpwc", summary, |network, _| r1mc::install_rpwc(network))
        .literature("RPWC")
        .implied_by(&["r1:2", "sac"])
        .growing_with_constraints()
}

fn wrnic() -> Family {
    let summary = "as rnic, with the neighbours of a minimal dual graph";
    Family::new("wrnic", summary, |network, _| rstar::install_weak_rnic(network))
        .literature("wRNIC")
        .implies(&["rstar:2"])
}

fn rpc() -> Family {
    let summary =
        "a value's only partner in a linked variable extends to every triangle of the link";
    Family::new("rpc", summary, |network, _| pairs::install_rpc(network))
        .literature("RPC")
        .growing_with_constraints()
}

fn maxrpc() -> Family {
    let summary =
        "every value has, in each linked variable, a partner that extends to every triangle";
    Family::new("maxrpc", summary, |network, _| pairs::install_maxrpc(network))
        .literature("maxRPC")
        .alias("max-rpc")
        .implies(&["rpc"])
        .implied_by(&["rstar:3"])
        .growing_with_constraints()
}

fn pc() -> Family {
    let summary = "with a table on every pair of variables, every pair extends to every third";
    Family::new("pc", summary, |network, _| pairs::install_pc(network))
        .literature("sPC")
        .also_known_as("strong path consistency; strong 3-consistency on binary networks")
        .implies(&["maxrpc"])
        .implied_by(&["r2:2"])
        .adding_tables()
        .growing_with_constraints()
}

/// `r1:M` is read first, so I is at least 2 here.
fn relational() -> Family {
    let summary = "every set of up to I values extends to every combination of up to M constraints, posted or added";
    let by = |uses_paths| {
        move |network: &mut Network, p: &[usize]| {
            pairs::install_relational(network, (p[0], p[1]), uses_paths)
        }
    };
    Family::new("r{i}:{m}", summary, by(true))
        .algorithm(Algorithm::new("search", by(false)))
        .literature("R({i},{m})C")
        .also_known_as("relational (i,m)-consistency")
        .implies(&["r1:{m}"])
        .adding_tables()
        .growing_with_parameters()
        .growing_with_constraints()
}

fn on_neighbourhoods(name: &str, summary: &str, test: NeighbourhoodTest) -> Family {
    let install = move |network: &mut Network, _: &[usize]| {
        install_on_neighbourhoods(network, test);
        Ok(())
    };
    Family::new(name, summary, install).literature(&name.to_uppercase()).growing_with_constraints()
}

fn nsac() -> Family {
    let summary = "assigning any value and enforcing gac on its neighbourhood wipes nothing out";
    on_neighbourhoods("nsac", summary, NeighbourhoodTest::Probe)
        .implies(&["rpc"])
        .implied_by(&["sac", "rnic"])
}

fn nic() -> Family {
    let summary = "every value extends to a solution of its variable's neighbourhood";
    on_neighbourhoods("nic", summary, NeighbourhoodTest::Solution).implies(&["nsac", "maxrpc"])
}

fn cdc() -> Family {
    let summary =
        "sac holds, and each value of a tuple of a binary constraint survives the other's probe";
    Family::new("cdc", summary, |network, _| pairs::install_cdc(network))
        .literature("sCDC")
        .also_known_as("strong conservative dual consistency")
        .implies(&["sac", "maxrpc"])
        .explained_by_search()
        .growing_with_constraints()
}

fn dc() -> Family {
    let summary = "cdc holds, with a table on every pair of variables";
    Family::new("dc", summary, |network, _| pairs::install_dc(network))
        .literature("sDC")
        .also_known_as("strong dual consistency")
        .implies(&["cdc", "pc", "poac"])
        .adding_tables()
        .growing_with_constraints()
}

fn minimal() -> Family {
    let summary = "every value and every live tuple is in a solution";
    let family = Family::new("minimal", summary, |network, _| install_minimal(network))
        .also_known_as("the minimal network; its domains are global inverse consistency")
        .explained_by_search();
    Family { is_complete: true, ..family }
}

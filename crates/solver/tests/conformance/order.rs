//! The partial order of the registry.

use std::collections::HashSet;

use relsieve_solver::Level;
use relsieve_testkit::{Definition, Family, State};

use crate::harness::*;

#[test]
fn the_published_order_is_known() {
    for chain in [
        "fc gac r1:2 maxrpwc rstar:2 wrstar:3 rstar:3 rstar:4",
        "r1:2 r1:3 r1:4 rstar:4",
        "r1:3 rstar:3",
        "rstar:2 rnic",
        "gac nsac sac poac dc minimal",
        "gac rpc maxrpc pc r2:2 r2:3 r3:3 minimal",
        "gac rpwc r1:2 r2:2 r3:2",
        "nsac nic",
        "sac cdc dc",
        "rstar:2 wrnic rnic",
        "rstar:3 rnic",
        "rstar:2 singleton:rstar:2",
        "singleton:fc sac singleton:r1:2 singleton:rstar:2",
        "sac singleton:sac",
        "gac@0 r1:2@0 r1:2@9 rstar:2@9 wrstar:3@9 rstar:3@9 rstar:3",
        "gac@5 sac@5 poac@5 poac",
    ] {
        let chain: Vec<_> = chain.split(' ').map(level).collect();
        for (i, stronger) in chain.iter().enumerate() {
            for weaker in &chain[..i] {
                assert!(stronger.implies(weaker), "{stronger} implies {weaker}");
                assert!(!weaker.implies(stronger), "{weaker} does not imply {stronger}");
            }
        }
    }
    for (a, b, equal) in [
        ("rstar:2", "wrstar:2", true),
        ("gac", "r1:1", true),
        ("sac", "singleton:gac", true),
        ("r1:3", "rstar:2", false),
        ("sac", "rstar:4", false),
        ("fc", "fc@0", false),
        ("wrstar:3", "wrstar:3@0", false),
    ] {
        let (a, b) = (level(a), level(b));
        assert_eq!((a.implies(&b), b.implies(&a)), (equal, equal), "{a} and {b}");
    }
}

#[test]
fn the_order_is_reflexive_and_transitive() {
    let levels = Level::samples(4);
    let below = |a: &Level| Vec::from_iter((0..levels.len()).filter(|&b| a.implies(&levels[b])));
    let below: Vec<_> = levels.iter().map(below).collect();
    for (a, level) in levels.iter().enumerate() {
        assert!(below[a].contains(&a), "{level}");
        for (&b, &c) in below[a].iter().flat_map(|b| below[*b].iter().map(move |c| (b, c))) {
            assert!(
                below[a].contains(&c),
                "{level} implies {}, which implies {}",
                levels[b],
                levels[c]
            );
        }
    }
}

#[test]
fn each_claim_of_the_order_holds_for_the_definitions() {
    let levels = levels();
    let claims = levels.iter().flat_map(|a| levels.iter().map(move |b| (a, b)));
    let claims: HashSet<_> = claims.filter(|(a, b)| a.implies(b)).collect();
    on_networks(2, |model, _| {
        let closure = |name: String| Definition::new(&name, model).closure(State::new(model));
        let closures: Vec<_> = levels.iter().map(|l| (l, closure(l.to_string()))).collect();
        for (stronger, inner) in &closures {
            for (weaker, outer) in
                closures.iter().filter(|(other, _)| claims.contains(&(*stronger, *other)))
            {
                let holds = inner.as_ref().is_none_or(|inner| {
                    outer
                        .as_ref()
                        .is_some_and(|outer| lies_within(inner.domains(), outer.domains()))
                });
                ensure(holds, || format!("{stronger} is said to imply {weaker}"))?;
            }
        }
        Ok(())
    });
}

#[test]
fn some_networks_are_refuted_only_by_the_stronger_levels() {
    let networks: Vec<_> = (0..16).map(|seed| Family::Parity.network(seed)).collect();
    for (weaker, stronger) in [
        ("gac", "r1:2"),
        ("gac", "sac"),
        ("r1:2", "r1:3"),
        ("rstar:2", "rstar:3"),
        ("rstar:3", "rstar:4"),
        ("rstar:2", "rnic"),
    ] {
        let refutes =
            |name, model| Definition::new(name, model).closure(State::new(model)).is_none();
        let separates = |model| refutes(stronger, model) && !refutes(weaker, model);
        assert!(networks.iter().any(separates), "{weaker} and {stronger}");
    }
}

#[test]
fn names_read_back() {
    for sample in Level::samples(4) {
        assert_eq!(level(&sample.to_string()), sample);
        assert_eq!(level(&sample.literature().replace("singleton ", "singleton:")), sample);
        assert_eq!(sample.algorithms()[0], "default");
    }
    let list = Level::parse_list("gac,R(1,3)C,R(*,2)C").unwrap();
    assert_eq!(list, ["gac", "r1:3", "rstar:2"].map(level));
    for bad in [
        "",
        "r1",
        "r1:0",
        "r1:-1",
        "rstar:two",
        "singleton:",
        "singleton:auto",
        "gac:2",
        "auto@1",
        "gac@",
        "gac@-1",
        "gac@1@1",
    ] {
        assert!(bad.parse::<Level>().is_err(), "{bad:?} is no level");
    }
}

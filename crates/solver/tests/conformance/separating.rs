//! The order of the main levels is all there is: a network proves each pair that it leaves out.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use relsieve_solver::{Level, draw_order};
use relsieve_testkit::{Definition, State};

use crate::harness::*;

fn read(path: &str) -> String {
    fs::read_to_string(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

#[test]
fn a_network_separates_each_pair_that_is_not_ranked() {
    let index = read("instances/separating/index.tsv");
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for line in index.lines().skip(1) {
        let [deleter, keeper, file] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        by_file.entry(file).or_default().push([deleter, keeper]);
    }
    for (file, pairs) in by_file {
        let model = relsieve_xcsp::read(&read(&format!("instances/separating/{file}"))).unwrap();
        let mut closures = BTreeMap::new();
        for &name in pairs.iter().flatten() {
            closures.entry(name).or_insert_with(|| {
                let state = Definition::new(name, &model).closure(State::new(&model));
                let empty = vec![Vec::new(); model.variables().len()];
                let expected = state.map_or(empty, |state| state.domains().to_vec());
                assert_eq!(
                    crate::added::closure(&model, &level(name)).0,
                    expected,
                    "{name} on {file}"
                );
                expected
            });
        }
        for [deleter, keeper] in pairs {
            assert!(
                !lies_within(&closures[keeper], &closures[deleter]),
                "{deleter}, {keeper}: {file}"
            );
        }
    }
    let levels = Level::main();
    for (a, b) in levels.iter().flat_map(|a| levels.iter().map(move |b| (a, b))) {
        assert_ne!(index.contains(&format!("\n{a}\t{b}\t")), b.implies(a), "{a} against {b}");
    }
}

#[test]
fn the_manual_draws_the_order_of_the_registry() {
    assert!(read("docs/levels.md").contains(&draw_order()), "{}", draw_order());
}

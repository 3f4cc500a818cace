use std::collections::BTreeSet;

use relsieve_instances::{Options, list_bytes, merge_scopes};
use relsieve_model::{Constraint, Model};
use relsieve_testkit::{Family, show, solutions};

use crate::{CNF, only};

fn scopes(model: &Model) -> Vec<BTreeSet<u32>> {
    let scopes = model.constraints().iter().filter(|constraint| !constraint.scope.is_empty());
    scopes.map(|constraint| constraint.scope.iter().map(|var| var.0).collect()).collect()
}

#[test]
fn merging_keeps_the_solutions_and_leaves_each_scope_once() {
    use Family::{AllDifferent, Automata, Globals, Predicates, RoughTables, Tables};
    for family in [Tables, RoughTables, Predicates, Globals, Automata, AllDifferent] {
        for seed in 0..20 {
            let mut model = family.network(seed);
            for Constraint { mut scope, rule, .. } in model.constraints().to_vec() {
                scope.reverse();
                let twin = match seed % 2 {
                    0 => Constraint::new(scope, rule),
                    _ => Constraint::all_different(scope),
                };
                model.post(twin).unwrap();
            }
            let merged = merge_scopes(model.clone()).unwrap();
            assert_eq!(solutions(&merged), solutions(&model), "{}", show(&model));
            let mut seen = BTreeSet::new();
            let firsts = scopes(&model).into_iter().filter(|scope| seen.insert(scope.clone()));
            assert_eq!(scopes(&merged), Vec::from_iter(firsts));
        }
    }
}

#[test]
fn a_merged_instance_has_its_own_hash() {
    let merging = Options { merge_scopes: true, ..Options::default() };
    assert_ne!(list_bytes("input", CNF.as_bytes(), &merging).unwrap()[0].hash(), only(CNF).hash());
}

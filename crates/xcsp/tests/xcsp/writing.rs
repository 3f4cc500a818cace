use std::collections::BTreeSet;

use relsieve_model::{Constraint, Model};
use relsieve_testkit::{Family, lone_constraints, show, solutions};

use crate::written;

#[test]
fn a_written_network_has_the_same_scopes_and_solutions() {
    let scopes = |model: &Model| -> Vec<BTreeSet<_>> {
        model.constraints().iter().map(|c| c.scope.iter().copied().collect()).collect()
    };
    for seed in 0..20 {
        let networks = Family::ALL.into_iter().map(|family| family.network(seed));
        for model in networks.chain(lone_constraints(seed).map(|(_, model)| model)) {
            let text = written(&model);
            let copy = relsieve_xcsp::read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(scopes(&copy), scopes(&model), "{}\n{text}", show(&model));
            assert_eq!(solutions(&copy), solutions(&model), "{}\n{text}", show(&model));
        }
    }
}

#[test]
fn any_name_becomes_an_identifier_of_its_own() {
    let mut model = Model::new();
    let names = ["a b", "a_b", "a_b", "7", "E", "<x>\"", "m[1]", "m[0]", "k[01]", ""];
    let scope = names.map(|name| model.variable(name, 0..10));
    model.post(Constraint::all_different(scope)).unwrap();
    let copy = relsieve_xcsp::read(&written(&model)).unwrap();
    assert_eq!(copy.constraints(), model.constraints());
    assert_eq!([1, 6].map(|index| copy.name(scope[index])), ["a_b", "m[1]"]);
}

use std::collections::BTreeSet;

use relsieve_instances::{Error, Instance, Spec};
use relsieve_model::{Model, Rule, Value};
use relsieve_testkit::solutions;
use serde_json::{Value as Json, json};

use crate::{only, text_of};

fn spec(family: &str, parameters: &Json) -> Result<Spec, Error> {
    Spec::from_parameters(family, parameters.as_object().unwrap().clone())
}

fn model(family: &str, parameters: &Json) -> Model {
    Instance::generated(spec(family, parameters).unwrap()).model().unwrap()
}

fn tables(model: &Model) -> impl Iterator<Item = BTreeSet<&[Value]>> {
    model.constraints().iter().map(|constraint| match &constraint.rule {
        Rule::Table(relation) => relation.rows().collect(),
        other => panic!("{other:?} is not a table"),
    })
}

#[test]
fn random_networks_have_exactly_the_counts_that_were_asked_for() {
    for (parameters, scopes, rows) in [
        (
            json!({"arity": 3, "variables": 6, "domain": 4, "density": 0.5, "tightness": 0.75}),
            10,
            16,
        ),
        (json!({"arity": 2, "variables": 9, "domain": 3, "density": 1, "tuples": 9}), 36, 9),
        (
            json!({"arity": 12, "domain": 50, "constraints": 3, "tuples": 40, "planted": true}),
            3,
            40,
        ),
    ] {
        let model = model("random", &parameters);
        let sets = model.constraints().iter().map(|c| BTreeSet::from_iter(&c.scope));
        let sets = BTreeSet::from_iter(sets);
        assert_eq!((sets.len(), model.constraints().len()), (scopes, scopes));
        assert!(sets.iter().all(|set| set.len() == parameters["arity"]));
        assert!(tables(&model).all(|table| table.len() == rows));
    }
}

#[test]
fn a_planted_solution_survives_tight_tables() {
    for seed in 0..10 {
        let count = |planted: bool| {
            let tight = json!({"variables": 7, "constraints": 30, "tuples": 3, "planted": planted, "seed": seed});
            solutions(&model("random", &tight)).len()
        };
        assert_eq!((count(false), count(true)), (0, 1));
    }
}

#[test]
fn a_dubois_chain_needs_every_constraint_to_be_unsatisfiable() {
    let chain = model("dubois", &json!({"degree": 4}));
    assert_eq!((chain.variables().len(), chain.constraints().len()), (12, 8));
    assert!(solutions(&chain).is_empty());
    let core = relsieve_testkit::minimise(&chain, |part| solutions(part).is_empty());
    assert_eq!(core.constraints().len(), 8);
}

#[test]
fn a_grid_is_filled_from_a_users_list() {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "\u{feff}CAT;50\r\n\r\nore\r\nco\nar\n te \nit's\nore\nlonger\n")
        .unwrap();
    let parameters = json!({"rows": 2, "columns": 3, "word_list": list.path()});
    let spell =
        |grid: Vec<Value>| grid.iter().map(|&v| char::from(b'a' + v as u8)).collect::<String>();
    let grids: Vec<_> = solutions(&model("words", &parameters)).into_iter().map(spell).collect();
    assert_eq!(grids, ["catore"]);

    let instance = Instance::generated(spec("words", &parameters).unwrap());
    let before = instance.hash();
    std::fs::write(&list, "cat\n").unwrap();
    assert_ne!(instance.hash(), before);
    assert!(instance.model().unwrap_err().cause.contains("no word of 2 letters"));
    assert!(tables(&model("words", &json!({"words": 77}))).all(|table| table.len() == 77));
}

#[test]
fn the_seed_settles_the_instance_and_its_file_reads_back() {
    for (family, parameters) in [
        ("random", json!({})),
        ("words", json!({"words": 20})),
        ("sudoku", json!({})),
        ("mines", json!({"size": 12, "density": 0.15})),
    ] {
        let made = |seed| Instance::generated(Spec { seed, ..spec(family, &parameters).unwrap() });
        let text = |instance: &Instance| text_of(&instance.export_as_is().unwrap());
        let sent = serde_json::from_str(&serde_json::to_string(&made(1)).unwrap()).unwrap();
        assert_eq!(text(&made(1)), text(&sent));
        assert_ne!(text(&made(1)), text(&made(2)));
        assert!(made(1).family == made(2).family && made(1).hash() != made(2).hash());
        let (direct, read) = (made(1).model().unwrap(), only(text(&made(1))).model().unwrap());
        assert_eq!(
            (direct.variables(), direct.constraints()),
            (read.variables(), read.constraints())
        );
    }
}

#[test]
fn wrong_parameters_are_named() {
    for (family, parameters, words) in [
        ("queens", json!({}), "random, words"),
        ("random", json!({"arty": 3}), "arty"),
        ("random", json!({"arity": 0}), "arity"),
        ("random", json!({"arity": 30}), "arity"),
        ("random", json!({"tightness": 1.5}), "from 0 to 1"),
        ("random", json!({"tuples": 5, "tightness": 0.5}), "tightness"),
        ("random", json!({"tuples": 126}), "only 125"),
        ("random", json!({"arity": 20, "domain": 100}), "limit"),
        ("words", json!({"rows": 2, "words": 600}), "limit"),
        ("dubois", json!({"seed": -1}), "seed"),
        ("sudoku", json!({"size": 7}), "7"),
    ] {
        let error = spec(family, &parameters).unwrap_err();
        assert!(error.cause.contains(words), "{error}");
    }
}

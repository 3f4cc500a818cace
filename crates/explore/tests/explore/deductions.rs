use relsieve_testkit::{Definition, Family, State};
use serde_json::{Value, json};

use crate::{Client, list, network};

/// The number of live entries of each variable, and then of each table.
fn live(picture: &Value) -> Vec<usize> {
    let count = |entries: &Value| list(entries).iter().filter(|e| e["struck"] == false).count();
    let values = list(&picture["variables"]).iter().map(|variable| count(&variable["values"]));
    values.chain(list(&picture["tables"]).iter().map(|table| count(&table["rows"]))).collect()
}

#[test]
fn steps_and_runs_both_end_at_the_closure() {
    let client = Client::patient();
    let families =
        [Family::RoughTables, Family::AllDifferent, Family::Globals, Family::Disconnected];
    for (family, seed) in families.into_iter().flat_map(|f| (0..4).map(move |seed| (f, seed))) {
        let model = family.network(seed);
        let scene = network(&model);
        for (level, action) in
            [("gac", "step"), ("rstar:2", "step"), ("r1:3", "run"), ("rstar:3", "run")]
        {
            let case = format!("{family:?}, seed {seed}, {level}, {action}");
            let (end, answer) = client.exhaust(action, &scene, level);
            let Some(closure) = Definition::new(level, &model).closure(State::new(&model)) else {
                assert_eq!(answer["status"], "wipeout", "{case}");
                continue;
            };
            let tuples = model.constraint_ids().map(|id| closure.tuples(id).len());
            let expected: Vec<_> = closure.domains().iter().map(Vec::len).chain(tuples).collect();
            assert_eq!(live(&client.picture(&end)), expected, "{case}");
        }
    }
}

#[test]
fn every_example_can_be_shown_and_has_no_plain_contradiction() {
    let client = Client::patient();
    for example in list(&client.ask(json!({ "action": "start" }))["examples"]) {
        assert!(client.picture(&example["scene"])["caption"].is_string(), "{example}");
        assert_eq!(client.engine("peek", &example["scene"], "gac")["status"], "consistent");
    }
}

#[test]
fn every_model_steps_to_the_solution_of_a_small_sudoku() {
    let client = Client::patient();
    for model in ["alldiff", "table", "binary", "cover"] {
        let scene = json!({ "view": "sudoku", "model": model, "text": "1..4\n.41.\n2...\n...3\n" });
        let (end, _) = client.exhaust("step", &scene, "gac");
        let picture = client.picture(&end);
        assert_eq!(picture["outcome"], "Solved", "{model}");
        let candidates = list(&picture["cells"]).iter().flat_map(|cell| list(&cell["candidates"]));
        let left = candidates.filter(|candidate| candidate["struck"] == false);
        let grid: String = left.map(|candidate| candidate["digit"].to_string()).collect();
        assert_eq!(grid, "1234341223414123", "{model}");
    }
}

#[test]
fn a_position_is_marked_and_only_trusted_flags_count() {
    let client = Client::patient();
    let tiles = |text: &str, trust: bool, level| {
        let scene = json!({ "view": "mines", "text": text, "trustFlags": trust });
        let picture = client.picture(&client.exhaust("step", &scene, level).0);
        let top = list(&picture["cells"]).iter().take(3).map(|cell| cell["tile"].as_str().unwrap());
        top.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(tiles("3x2x2\nHHH\n121", false, "gac"), "hidden hidden hidden");
    assert_eq!(tiles("3x2x2\nHHH\n121", false, "r1:2"), "mine safe mine");
    assert_eq!(tiles("3x2x2\nHFH\n121", false, "gac"), "hidden flag hidden");
    assert_eq!(tiles("3x2x2\nFHH\n121", true, "gac"), "mine safe mine");
}

#[test]
fn deduction_never_loses_a_game() {
    let client = Client::patient();
    let outcomes = (0..20).map(|seed| {
        let scene = json!({ "view": "mines", "text": "beginner", "seed": seed, "moves": [{ "kind": "open", "cell": 40 }] });
        client.picture(&client.exhaust("run", &scene, "r1:3").0)["outcome"].to_string()
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(outcomes.iter().any(|outcome| outcome.contains("Won")), "{outcomes:?}");
    assert!(!outcomes.iter().any(|outcome| outcome.contains("Lost")), "{outcomes:?}");
}

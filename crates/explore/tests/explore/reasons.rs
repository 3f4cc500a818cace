use serde_json::{Value, json};

use crate::{Client, cycle, headline, list, then};

#[test]
fn equal_givens_are_lit_on_loading_under_every_model() {
    let client = Client::patient();
    let text = "53..7....6..195.9..98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    for model in ["alldiff", "binary", "cover"] {
        let scene = json!({ "view": "sudoku", "model": model, "text": text });
        let (shown, stepped) = (client.show(&scene), client.engine("step", &scene, "gac"));
        assert_eq!(headline(&shown["reason"]), "row 2 cannot hold: r2c5 and r2c8 are both 9");
        assert_eq!(shown["reason"]["lines"][0]["culprits"], json!([13, 16]));
        assert_eq!((&stepped["reason"], &stepped["moves"]), (&shown["reason"], &json!([])));
    }
    let wrong = client.show(&json!({ "view": "sudoku", "text": "1234341223414132" }));
    assert!(wrong["picture"]["outcome"].is_null() && wrong["reason"]["isContradiction"] == true);
}

#[test]
fn an_impossible_position_names_its_clash_and_stays_as_it_is() {
    let client = Client::patient();
    for (text, clash) in [("3x2x2\nHHH\n131", "the 3 at (1,1)"), ("3x2x1\nHHH\n121", "at least 2")]
    {
        let scene = json!({ "view": "mines", "text": text });
        assert!(headline(&client.show(&scene)["reason"]).contains(clash));
        let (end, answer) = client.exhaust("step", &scene, "gac");
        assert!(end == scene && headline(&answer["reason"]).contains(clash));
    }
}

#[test]
fn a_wipe_out_strikes_its_way_to_an_empty_domain() {
    let client = Client::patient();
    for action in ["step", "run"] {
        let (end, answer) = client.exhaust(action, &cycle(), "gac");
        let shown = client.show(&end);
        let is_empty = |var: &&Value| list(&var["values"]).iter().all(|v| v["struck"] == true);
        let emptied = list(&shown["picture"]["variables"]).iter().find(is_empty).unwrap();
        for reason in [&answer["reason"], &shown["reason"]] {
            let ending = format!("{} has no value left", emptied["name"].as_str().unwrap());
            assert!(headline(reason).ends_with(&ending), "{action}: {reason}");
            let summary = reason["lines"][0]["detail"]["summary"].as_str().unwrap();
            assert!(summary.starts_with("Together, x < y, y < z and z < x clash"), "{summary}");
        }
    }
}

#[test]
fn a_clash_of_several_tables_empties_one() {
    let client = Client::patient();
    let text = cycle()["text"].as_str().unwrap().replace("lt(", "ne(").replace("1..3", "1..2");
    let (end, answer) = client.exhaust("run", &json!({ "view": "network", "text": text }), "r1:3");
    assert!(
        headline(&answer["reason"]).ends_with("clash, so x != y has no tuple left"),
        "{answer}"
    );
    assert_eq!(client.picture(&end)["caption"], "6 of 6 values and 4 of 6 tuples left");
}

#[test]
fn a_mark_that_gac_lacks_leads_with_a_step_of_several_constraints() {
    let client = Client::patient();
    for (title, level) in [
        ("The 1-2-1 wall", "r1:2"),
        ("Two units see more", "rstar:2"),
        ("rstar:2 solves it", "rstar:2"),
        ("Three tables", "sac"),
    ] {
        let scene = client.example(title);
        let [weak, strong] = ["gac", level].map(|level| client.engine("peek", &scene, level));
        let beyond: Vec<_> =
            list(&strong["items"]).iter().filter(|i| !list(&weak["items"]).contains(i)).collect();
        assert!(!beyond.is_empty(), "{title}");
        for item in beyond.iter().step_by(beyond.len().div_ceil(6)) {
            let reason = client.why(&scene, item, level);
            let lines = list(&reason["lines"]);
            assert!(list(&lines[0]["spots"]).len() > 1, "{title}: {reason}");
            assert!(list(&lines[lines.len() - 1]["items"]).contains(item), "{title}: {reason}");
            let detail = &lines[0]["detail"];
            assert!(detail["supports"].is_object() || detail["trial"][0].is_object(), "{reason}");

            let steps = &lines[0]["steps"];
            let again =
                json!({ "action": "detail", "scene": scene, "level": level, "steps": steps });
            assert_eq!(client.ask(again), *detail, "{title}");
        }
    }
}

#[test]
fn whatever_a_level_has_struck_can_be_asked_about() {
    let client = Client::patient();
    let game = json!({ "view": "mines", "text": "beginner", "seed": 3 });
    let game = then(&game, &[json!({ "kind": "open", "cell": 40 })]);
    for scene in [client.example("gac solves it"), client.example("Three tables"), game] {
        let moves = client.engine("run", &scene, "r1:2")["moves"].take();
        let end = then(&scene, list(&moves));
        for item in list(&moves).iter().flat_map(|made| list(&made["items"]).iter().step_by(9)) {
            let reason = client.why(&end, item, "gac");
            assert_eq!(reason["level"], "r1:2", "{reason}");
            assert!(
                list(&list(&reason["lines"]).last().unwrap()["items"]).contains(item),
                "{reason}"
            );
        }
    }
}

#[test]
fn a_cell_that_the_givens_fill_points_to_them() {
    let scene = json!({ "view": "sudoku", "text": format!("123.{}", ".".repeat(12)) });
    let reason = Client::patient().why(&scene, &json!(304), "gac");
    assert!(headline(&reason).ends_with("leave r1c4 only 4"), "{reason}");
    assert_eq!(list(&reason["lines"][0]["culprits"])[..3], [0, 1, 2]);
}

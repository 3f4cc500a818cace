use serde_json::{Value, json};

use crate::{Client, cycle, headline, then};

fn play(scene: &Value, kind: &str, item: usize) -> Value {
    then(scene, &[json!({ "kind": kind, "item": item })])
}

#[test]
fn a_placed_digit_strikes_its_rivals_and_a_wrong_one_clashes() {
    let client = Client::patient();
    let scene = json!({ "view": "sudoku", "text": format!("1{}", ".".repeat(15)) });
    // An item is 100 times the cell, plus the digit.
    let placed = play(&scene, "place", 102);
    let reason = client.show(&placed)["reason"].take();
    assert_eq!(headline(&reason), "You chose r1c2 = 2");
    assert_eq!(reason["items"], json!([103, 104, 202, 302, 402, 502, 902, 1302]));
    assert_eq!(headline(&client.why(&placed, &json!(902), "gac")), "You chose r1c2 = 2");

    let wrong = client.show(&play(&scene, "place", 301));
    assert_eq!(headline(&wrong["reason"]), "row 1 cannot hold: r1c1 and r1c4 are both 1");
    let emptied = [102, 103, 104].iter().fold(scene.clone(), |scene, &i| play(&scene, "strike", i));
    assert_eq!(headline(&client.show(&emptied)["reason"]), "r1c2 has no value left");
    for (item, cause) in
        [(2, "a given"), (101, "undo"), (202, "undo"), (1601, "no such"), (205, "no such")]
    {
        assert!(
            client.show(&play(&placed, "place", item))["error"].to_string().contains(cause),
            "{item}"
        );
    }
}

#[test]
fn a_chosen_value_takes_the_tuples_of_the_others_along() {
    let client = Client::patient();
    let caption = |scene| client.picture(&scene)["caption"].take();
    // Without x = 2 and x = 3, x < y loses (2, 3), and z < x loses all three.
    assert_eq!(caption(play(&cycle(), "place", 0)), "7 of 9 values and 5 of 9 tuples left");
    assert_eq!(caption(play(&cycle(), "strike", 9)), "9 of 9 values and 8 of 9 tuples left");
    assert_eq!(caption(play(&cycle(), "place", 9)), "9 of 9 values and 7 of 9 tuples left");
}

#[test]
fn probabilities_count_the_mine_that_exploded() {
    let client = Client::patient();
    let game = json!({ "view": "mines", "text": "expert", "seed": 1 });
    let open = |cell: usize| json!({ "kind": "open", "cell": cell });
    let is_a_surprise = |cell: usize| {
        let before = then(&game, &[open(40)]);
        let after = then(&before, &[open(cell)]);
        let chance =
            |scene| client.ask(json!({ "action": "probabilities", "scene": scene }))[cell].as_f64();
        client.picture(&after)["outcome"] == "Lost"
            && chance(before) < Some(1.0)
            && chance(after) == Some(1.0)
    };
    assert!((0..480).any(is_a_surprise));
}

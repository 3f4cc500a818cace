//! The classic levels and R(i,m)C, through the commands.

use relsieve_testkit::corpus;
use serde_json::{Value, json};

use crate::binary::{expected, json_lines, objects, run_words, said};

/// x = y = z over two values, as predicates, with w free.
const CHAIN: &str = r#"<instance format="XCSP3" type="CSP">
  <variables><array id="v" size="[4]">0 1</array></variables>
  <constraints><intension>eq(v[0],v[1])</intension><intension>eq(v[1],v[2])</intension></constraints>
</instance>"#;

#[test]
fn propagate_counts_pairs_and_the_tuples_of_any_constraint() {
    // Each of the three pairs with w has four pairs of values. Only paths join x and z.
    for (level, pairs) in [("R(2,1)C", json!(20)), ("pc", json!(18)), ("nsac", Value::Null)] {
        let closure = &objects(&format!("propagate - --level {level}"), CHAIN)[0];
        assert_eq!([&closure["tuples"], &closure["pairs"]], [&json!([2, 2]), &pairs], "{level}");
    }
}

#[test]
fn list_draws_the_order_and_gives_other_names() {
    let text = said("list", "", 0);
    assert!(text.contains(&relsieve::draw_order()) && text.contains("rPIC"), "{text}");
    assert!(objects("list", "").iter().any(|entry| entry["level"] == "rI:M"));
}

#[test]
fn the_radio_link_networks_have_their_recorded_closures() {
    let Some(folder) = corpus("rlfap") else { return };
    for row in expected(&folder) {
        let path = folder.join(&row[0]);
        let closure = |level| {
            let words = ["propagate", path.to_str().unwrap(), "--level", level, "--json"];
            json_lines(&run_words(words, "").1).remove(0)
        };
        let values = |closure: &Value| -> usize {
            closure["domains"]
                .as_object()
                .unwrap()
                .values()
                .map(|d| d.as_array().unwrap().len())
                .sum()
        };
        // No variable is fixed as declared, so forward checking deletes nothing.
        let (declared, left) = (closure("fc"), closure(&row[1]));
        let tuples: u64 =
            left["tuples"].as_array().unwrap().iter().map(|n| n.as_u64().unwrap()).sum();
        let found = [(values(&declared) - values(&left)).to_string(), tuples.to_string()];
        assert_eq!(found, row[2..], "{row:?}");
    }
}

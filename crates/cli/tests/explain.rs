//! The reasoning, contradictions, worked examples and limits of `explain`.

use serde_json::json;

use crate::binary::{objects, run};

const THREE_TABLES: &str = "instances/three-tables.xml --level rstar:2";
const CYCLE: &str = r#"<instance format="XCSP3" type="CSP">
<variables><var id="x">1..3</var><var id="y">1..3</var><var id="z">1..3</var></variables><constraints>
<intension id="a_b">lt(x,y)</intension><intension>lt(y,z)</intension><intension>lt(z,x)</intension>
</constraints></instance>"#;

#[test]
fn a_contradiction_names_what_is_emptied_and_what_clashes() {
    let line = &objects("explain -", CYCLE)[0];
    let (end, steps) = (&line["contradiction"], line["steps"].as_array().unwrap());
    assert_eq!(line["status"], "wipeout");
    assert_eq!(steps.iter().filter(|step| step["var"] == end["var"]).count(), 3);
    assert_eq!(end["clash"], json!([0, 1, 2]));

    let nines = "53..7....6..195.9..98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    let text = run("explain -", nines).1;
    assert!(
        text.starts_with("Contradiction: row 2 cannot hold: r2c5 and r2c8 are both 9\n"),
        "{text}"
    );
}

#[test]
fn the_reasoning_shows_supports_and_probes() {
    let text = run(&format!("explain {THREE_TABLES} --why"), "").1;
    assert!(text.contains("Ruled out") && text.contains("BCEF has none in which"), "{text}");
    let line = &objects("explain instances/three-tables.xml --level sac --var A --why", "")[0];
    let step = line["steps"].as_array().unwrap().last().unwrap();
    assert_eq!(step["why"]["summary"], "Try A = 1:");
    assert!(step["why"]["trial"]["contradiction"].is_string());
}

#[test]
fn a_large_sudoku_is_told_in_its_own_symbols() {
    let puzzle = format!("0f{}3", ".".repeat(253));
    for (model, sentence) in
        [("alldiff", "r1c3 is not f: row 1"), ("cover", "r1c3 is not f: the f of")]
    {
        let text = run(&format!("explain - --model {model}"), &puzzle).1;
        assert!(text.contains("r1c3 is not 0") && !text.contains("is not 16"), "{model}");
        assert!(text.contains(sentence) || text.contains("r1c3 is not f: box 1"), "{model}");
    }
}

#[test]
fn a_worked_example_has_the_tables_before_and_after() {
    let text = run(&format!("explain {THREE_TABLES} --format markdown"), "").1;
    let (before, after) = text.split_once("## After").unwrap();
    assert!(before.contains("BCEF has 4 tuples.") && before.contains("| e | 0, 1 |"), "{before}");
    assert!(after.contains("BCEF has 2 tuples.") && after.contains("| e | 1 |"), "{after}");

    let text = run("explain - --format latex", CYCLE).1;
    assert!(text.contains(r"a\_b, x $<$ y, has 3 tuples.") && text.contains("& none"), "{text}");
    assert_eq!(run("explain - --format latex --json", CYCLE).0, 2);
}

#[test]
fn a_line_is_whole_when_time_or_memory_runs_out() {
    let permutations = r#"<instance format="XCSP3" type="CSP">
<variables><array id="x" size="[8]">0..7</array></variables><constraints><allDifferent>x[]</allDifferent>
<sum><list>x[0..5]</list><condition>(le,20)</condition></sum></constraints></instance>"#;
    let command = "explain - --level rstar:2";
    let line = &objects(&format!("{command} --timeout 0.001"), permutations)[0];
    assert!(line["status"] == "unknown" && line["steps"].is_array());

    // The first six add up to at most 20 when the last two add up to at least 8: 24 pairs of 56.
    // The 14 pairs with a 0 may go with that value.
    let line = &objects(&format!("{command} --memory-budget 16"), permutations)[0];
    let deleted = line["steps"].as_array().unwrap().iter().filter(|step| step["constraint"] == 0);
    let has_no_zero = |step: &&serde_json::Value| step["tuple"][6] != 0 && step["tuple"][7] != 0;
    assert_eq!(deleted.filter(has_no_zero).count(), (56 - 24 - 14) * 720);

    let (status, out, _) = run(&format!("{command} --memory-budget 16 --why --json"), permutations);
    let line: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &line["status"]), (1, &json!("unsupported")));
}

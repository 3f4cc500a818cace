//! Who wins, and what the figures are means of.

use relsieve_report::Format;
use serde_json::{Value, json};

use super::{archive, assert_figures, race, root, run, summary, written};

const PAIR: [&str; 2] = ["gac", "r1:2"];

/// The summary of `r1:2`, and the text of the report without its line breaks.
fn judge(runs: &[Value]) -> (Value, String) {
    let archive = archive(runs);
    let text = written(&archive, Format::Text, false);
    (summary(&archive).remove(1), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn verdict(times: &[[f64; 2]], changes: Value) -> Value {
    judge(&race(PAIR, times, changes)).0["verdict"].clone()
}

#[test]
fn time_outs_count_with_what_they_had_reached() {
    let times = [[1.0, 0.25], [3.0, 3.0], [10.0, 2.0], [6.0, 10.0], [10.0, 10.0]];
    let rows = summary(&archive(&race(PAIR, &times, json!({}))));
    assert_figures(&rows[0], &[("solved", 3.0), ("seconds", 5.0), ("par2", 10.0), ("nodes", 9.0)]);
    assert_figures(&rows[1], &[("common_solved", 4.0), ("seconds", 15.25 / 4.0), ("par2", 9.05)]);
    assert_figures(&rows[1], &[("virtual_best_solved", 4.0), ("virtual_best_par2", 6.25)]);
    assert_figures(&rows[1], &[("wins", 2.0), ("losses", 1.0), ("ties", 2.0)]);
    assert_figures(&rows[1], &[("typical_speed_up", 2.0), ("speed_up", 4.0 / 3.25)]);
    assert_eq!(rows[1]["lower_bounds"], "failures seconds nodes typical_seconds");
}

#[test]
fn one_long_instance_does_not_decide_and_total_time_is_told_too() {
    let times = [vec![[0.001, 0.004]; 31], vec![[9.0, 0.9]]].concat();
    let (row, text) = judge(&race(PAIR, &times, json!({})));
    // The geometric mean is (4^31 / 10)^(1/32), and the totals are 9.031 s and 1.024 s.
    assert_eq!((&row["verdict"], &row["winner"]), (&json!("3.6x slower"), &json!(false)));
    let opening = "On f (32 instances), gac wins, typically 3.6x faster than r1:2 (ahead on 31, \
                   behind on 1) but 8.8x slower in total time.";
    assert!(text.starts_with(opening), "{text}");
    assert!(text.contains("In total time against gac, r1:2 is 8.8x faster."), "{text}");
}

#[test]
fn one_great_win_does_not_outvote_many_losses() {
    assert_eq!(verdict(&[vec![[1.0, 1.2]; 9], vec![[9.0, 0.0001]]].concat(), json!({})), "mixed");
    assert_eq!(verdict(&[[1.0, 2.0], [2.0, 1.0]], json!({})), "mixed");
    assert_eq!(verdict(&[[1.0, 1.5], [6.0, 1.0]], json!({})), "2.0x faster");
}

#[test]
fn solving_more_comes_before_speed_in_every_format() {
    let runs = race(PAIR, &[[8.0, 1.0], [8.0, 10.0], [8.0, 10.0]], json!({}));
    let (row, _) = judge(&runs);
    assert_eq!((&row["verdict"], &row["winner"]), (&json!("solves 2 fewer"), &json!(false)));
    for format in [Format::Text, Format::Markdown, Format::Html, Format::Latex, Format::Macros] {
        let text = written(&archive(&runs), format, false).to_lowercase();
        assert!(text.contains("gac wins, solving 2 more than r"), "{text}");
        assert!(text.contains("solves 2 fewer") && !text.contains("x faster"), "{text}");
    }
}

#[test]
fn a_difference_within_the_noise_is_the_same() {
    let noisy = |noise: f64| json!({ "timing": { "repeats": 5, "noise": noise } });
    assert_eq!(verdict(&[[0.0012, 0.001]], noisy(0.15)), "same");
    assert_eq!(verdict(&[[0.0012, 0.001]], noisy(0.02)), "1.2x faster");
    assert_eq!(verdict(&[[0.0012, 0.001]; 9], noisy(0.15)), "1.2x faster");
    assert_eq!(verdict(&[[0.00103, 0.001]; 9], noisy(0.0)), "same");
    // Records of format 1, whose first column was timed cold.
    let (row, text) = judge(&race(PAIR, &[[0.000_406, 0.000_322]; 8], json!({})));
    assert_figures(&row, &[("wins", 0.0), ("ties", 8.0)]);
    assert!(row["verdict"] == "same" && text.contains("all take the same time"), "{text}");
}

#[test]
fn a_slow_third_column_changes_nothing_for_the_others() {
    let with_roots = |mut runs: Vec<Value>| {
        for run in runs.iter_mut().filter(|run| run["outcome"] == "sat") {
            let left = if run["instance"] == "i0" { 0 } else { 6 };
            run["root"] = root(left, "x")["root"].clone();
        }
        archive(&runs)
    };
    let times = [[1.0, 4.0, 0.5], [2.0, 1.0, 10.0], [4.0, 0.5, 10.0]];
    let three = summary(&with_roots(race(["gac", "r1:2", "r1:3"], &times, json!({}))));
    let two = summary(&with_roots(race(PAIR, &times.map(|[a, b, _]| [a, b]), json!({}))));
    for (alone, beside) in two.iter().zip(&three) {
        for (field, value) in
            alone.as_object().unwrap().iter().filter(|f| f.0 != "virtual_best_par2")
        {
            assert_eq!(*value, beside[field], "{field}");
        }
    }
    assert_figures(&three[1], &[("values_removed", 5.0)]);
    assert_figures(&three[2], &[("values_removed", 3.0)]);
    assert!(three[2]["lower_bounds"].as_str().unwrap().contains("values_removed"));
}

#[test]
fn a_refusal_is_no_lost_race() {
    let (row, text) = judge(&race(PAIR, &[[2.0, 1.0], [2.0, 0.0], [2.0, 0.0]], json!({})));
    assert!(text.contains("gac wins, solving 2 more than r1:2, which refuses them."), "{text}");
    assert_figures(&row, &[("wins", 1.0), ("losses", 0.0), ("not_raced", 2.0)]);
    assert!(row["verdict"] == "refuses 2" && row["partial"].as_str().unwrap().contains("seconds"));
}

#[test]
fn headings_agree_with_their_rows() {
    let mut runs = race(PAIR, &[[0.000_25, 0.0], [0.000_25, 0.0], [10.0, 0.0]], json!({}));
    runs[1]["detail"] = "past the budget".into();
    let (_, text) = judge(&runs);
    assert!(text.contains("3 instances, means over the 2 that some level solved"), "{text}");
    assert!(text.contains("gac - - 2/3 0 4 250 µs r1:2 - - 0/3 0 - refused refuses 2"), "{text}");
    assert!(text.contains("r1:2 refused i0: past the budget"), "{text}");
}

#[test]
fn times_of_other_builds_or_machines_are_not_compared() {
    for field in ["build", "machine"] {
        let mut runs = race(PAIR, &[[4.0, 1.0], [10.0, 1.0]], json!({}));
        runs.iter_mut()
            .filter(|run| run["level"] == "r1:2")
            .for_each(|run| run[field] = "new".into());
        let (row, text) = judge(&runs);
        assert_eq!((&row["verdict"], &row["winner"]), (&json!("not comparable"), &json!(false)));
        assert!(
            row["speed_up"].is_null() && !text.contains("x faster") && text.contains("no winner")
        );
        assert!(!written(&archive(&runs), Format::Html, false).contains("CPU time of"));

        // On a mixed cluster, each instance has its own machine.
        runs.iter_mut().for_each(|run| run[field] = run["instance"].clone());
        assert_eq!(judge(&runs).0["verdict"], "solves 1 more");
    }
}

#[test]
fn the_instance_is_the_unit_and_only_common_seeds_are_compared() {
    let seeded = |level, seed, seconds| run("a", level, "sat", seconds, json!({ "seed": seed }));
    let mut runs = vec![seeded("gac", 0, 1.0), seeded("gac", 1, 5.0), seeded("r1:2", 0, 2.0)];
    let (row, _) = judge(&runs);
    assert!(
        row["verdict"] == "2.0x slower" && row["partial"].as_str().unwrap().contains("seconds")
    );
    runs.push(seeded("r1:2", 1, 2.0));
    assert_figures(&judge(&runs).0, &[("instances", 1.0), ("wins", 1.0), ("speed_up", 1.5)]);
}

#[test]
fn a_tighter_limit_hides_the_winner_of_the_race() {
    let short = run("a", "gac", "timeout", 1.0, json!({ "timeout": 1.0 }));
    let rows = summary(&archive(&[short, run("a", "gac", "sat", 5.0, json!({}))]));
    assert_eq!((&rows[0]["column"], &rows[1]["column"]), (&json!("gac 1 s"), &json!("gac 10 s")));
    assert_figures(&rows[1], &[("wins", 0.0), ("ties", 1.0)]);

    let limited =
        |level, outcome, seconds| run("a", level, outcome, seconds, json!({ "max_failures": 4 }));
    let (row, _) = judge(&[limited("gac", "timeout", 0.1), limited("r1:2", "sat", 5.0)]);
    assert!(row["verdict"] == "solves 1 more" && row["wins"] == 0, "{row}");
}

#[test]
fn the_opening_names_the_families_where_another_level_wins() {
    let mut runs = race(PAIR, &[[1.0, 2.0]; 5], json!({ "family": "words" }));
    runs.extend(race(PAIR, &[[10.0, 1.0], [1.0, 10.0], [3.0, 1.0]], json!({ "family": "parity" })));
    let (_, text) = judge(&runs);
    assert!(text.starts_with("Over all 8 instances, gac wins, typically 1.5x faster"), "{text}");
    assert!(text.contains("But on parity, r1:2 wins, 3.0x faster than gac"), "{text}");
}

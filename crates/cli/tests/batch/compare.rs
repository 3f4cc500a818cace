use serde_json::json;

use super::{Bench, ENDLESS, column};

#[test]
fn the_three_table_example_has_its_published_closures() {
    let rows = Bench::new("").json("compare three.xml --search lex --goal all");
    assert_eq!(column(&rows, "level"), json!(["gac", "r1:2", "r1:3", "rstar:2", "rstar:3"]));
    assert_eq!(column(&rows, "values_removed"), json!([1, 1, 3, 2, 3]));
    assert_eq!(column(&rows, "tuples_removed"), json!([0, 0, 6, 4, 6]));
    assert_eq!(column(&rows, "solutions"), json!([2, 2, 2, 2, 2]));
}

#[test]
fn each_when_of_an_experiment_is_a_column() {
    let bench = Bench::new(
        "instances = [{ generate = 'dubois', parameters = { degree = 8 } }]
         levels = ['sac']\nsearch = ['lex']\nwhen = ['always', 'depth:0']",
    );
    bench.expect(0, "run e.toml --out out");
    let rows = bench.json("report out");
    // Under one static order, a level that runs at fewer nodes fails more often.
    assert!(rows.len() == 2 && rows[0]["failures"].as_u64() < rows[1]["failures"].as_u64());
}

#[test]
fn tuples_are_counted_from_gac_when_it_is_not_among_the_levels() {
    let rows = Bench::new("").json("compare three.xml --levels R(*,2)C,R(1,3)C --goal root");
    assert_eq!(column(&rows, "tuples_removed"), json!([4, 6]));
    assert_eq!(column(&rows, "outcome"), json!(["consistent", "consistent"]));
}

#[test]
fn the_built_in_suite_fits_a_terminal_and_sets_the_levels_apart() {
    let bench = Bench::new("");
    let (table, _) = bench.expect(0, "compare --out out");
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    let rows = bench.json("report out --summary --by all");
    let removed = |row: usize| rows[row]["values_removed"].as_f64().unwrap();
    assert!(removed(0) < removed(1) && removed(1) < removed(2) && removed(3) < removed(4));
    assert!(rows.iter().all(|row| row["solved"] == row["instances"]));
}

#[test]
fn algorithms_have_rows_of_their_own_with_their_work() {
    let bench = Bench::new("");
    let arguments = "compare three.xml --levels gac,rstar:2 --algorithms join,dual-ac3";
    let rows = bench.json(arguments);
    assert_eq!(column(&rows, "algorithm"), json!(["default", "join", "dual-ac3"]));
    assert!(rows[1]["combinations"].as_u64() > Some(0));
    let (table, _) = bench.expect(0, arguments);
    assert!(table.contains("rstar:2 dual-ac3") && table.contains("revisions"), "{table}");
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_compared() {
    let bench = Bench::new("");
    bench.write("bad.xml", "<instance format=\"XCSP3\" type=\"CSP\">\n<variables>\n<var id=");
    let (table, errors) = bench.expect(1, "compare bad.xml three.xml");
    assert!(errors.contains("bad.xml") && errors.contains("line 3"), "{errors}");
    assert!(table.contains("three.xml") && !table.contains("bad.xml"), "{table}");
}

#[test]
fn wrong_usage_has_its_own_status() {
    let bench = Bench::new("");
    for wrong in [
        "--levels gak",
        "--algorithms quick",
        "--timeout 0",
        "--format pdf",
        "--jobs 0",
        "--measures luck",
        "--max-failures 0",
    ] {
        bench.expect(2, &format!("compare three.xml {wrong}"));
    }
}

#[test]
fn short_runs_are_repeated_for_their_time() {
    let bench = Bench::new("");
    for (option, repeats) in [("", 5), (" --repeats 7", 7), (" --repeats 0", 0)] {
        let rows = bench.json(&format!("compare three.xml --levels gac,sac{option}"));
        assert_eq!(column(&rows, "repeats"), json!([repeats, repeats]));
        assert_eq!(rows[0]["noise"].is_number(), repeats > 0);
    }
}

#[test]
fn a_limit_on_failures_stops_a_run_exactly_there() {
    let bench =
        Bench::new(&format!("instances = [{ENDLESS}]\nlevels = 'gac'\nmax_failures = 1000"));
    let run = bench.only_run();
    assert_eq!((&run["outcome"], &run["failures"]), (&json!("timeout"), &json!(1000)));
    assert!(bench.expect(0, "report out").0.contains("1,000 failures at most"));
}

#[test]
fn merged_scopes_are_used_and_reported() {
    // Each clause alone supports every value, but the four together allow nothing.
    let bench = Bench::new(
        "instances = ['c.cnf', { files = 'c.cnf', merge_scopes = false }]
        levels = 'gac'\ngoal = 'root'\nmerge_scopes = true",
    );
    bench.write("c.cnf", "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n");
    bench.run();
    let rows = bench.json("report out");
    assert_eq!(column(&rows, "outcome"), json!(["unsat", "consistent"]));
    assert_eq!(column(&rows, "merge_scopes"), json!([true, false]));
    assert_ne!(rows[0]["family"], rows[1]["family"]);
    for command in ["report out", "report out --tables paper", "compare c.cnf --merge-scopes"] {
        assert!(bench.expect(0, command).0.contains("scopes merged"), "{command}");
    }
    assert!(!bench.expect(0, "compare c.cnf").0.contains("merged"));
}

//! Outside solvers, played by shell scripts.
#![cfg(unix)]

use std::fs;

use serde_json::json;

use super::{Bench, THREE_TABLES, column};

fn answer(values: &str) -> String {
    format!(
        "echo s SATISFIABLE; echo 'v <instantiation> <list> A B C D e F G </list>'
        echo 'v <values> {values} </values> </instantiation>'; echo d FAILURES \"$2\""
    )
}

#[test]
fn a_solution_is_heard_and_checked() {
    let run = Bench::outside("seeds = [7]", &answer("0x3 1x4")).only_run();
    assert_eq!(
        [&run["outcome"], &run["failures"], &run["detail"]],
        [&json!("sat"), &json!(7), &json!(null)]
    );
    let run = Bench::outside("", &answer("1 0 0 1 1 1 1")).only_run();
    assert!(
        run["outcome"] == "crash" && run["detail"].as_str().unwrap().contains("wrong"),
        "{run}"
    );

    let silent = Bench::outside("", "echo s SATISFIABLE");
    assert_eq!(silent.only_run()["outcome"], "sat");
    assert!(silent.expect(0, "report out --format csv").1.contains("nothing was checked"));
}

#[test]
fn one_that_fails_at_once_has_crashed_with_its_last_words() {
    for script in [
        "echo no licence >&2; exit 3",
        "echo no licence >&2; echo s UNKNOWN; exit 3",
        "echo c no licence; echo s UNKNOWN",
    ] {
        let run = Bench::outside("", script).only_run();
        assert!(
            run["outcome"] == "crash" && run["detail"].as_str().unwrap().contains("no licence"),
            "{run}"
        );
    }
    let at_its_limit = Bench::outside("timeout = 0.3", "sleep 0.3; echo s UNKNOWN");
    assert_eq!(at_its_limit.only_run()["outcome"], "timeout");
}

#[test]
fn a_new_version_of_the_program_is_run_again() {
    let bench = Bench::outside("", "echo run >> \"$3\"; exec \"$(dirname \"$0\")/bin/real\"");
    bench.write_script("bin/real", "echo s UNSUPPORTED");
    assert_eq!(bench.only_run()["outcome"], "unsupported");
    assert!(bench.run().contains("Made 0 runs"), "its log is no part of it");

    bench.write_script("bin/real", "echo s SATISFIABLE");
    bench.run();
    assert_eq!(column(&bench.json("report out"), "outcome"), json!(["sat"]));
    let columns = column(&bench.json("report out --all-runs --summary"), "column");
    assert!(columns[1].is_string() && columns[0] != columns[1], "{columns}");
}

#[test]
fn it_gets_plain_xcsp3() {
    let script = "case $1 in *.xml) grep -q 'format=\"XCSP3\"' \"$1\" && cat \"$1\" >> \"$3\" && echo s SATISFIABLE; esac";
    let bench = Bench::outside("", script);
    let gzip = std::process::Command::new("gzip").arg(bench.path("three.xml")).status();
    assert!(gzip.unwrap().success());
    bench
        .write("old.xml", include_str!("../../../instances/tests/instances/samples/version-2.xml"));
    bench.expect(0, "run e.toml --out out -j 1");
    assert_eq!(column(&bench.json("report out"), "outcome"), json!(["sat", "sat"]));
    assert!(fs::read_to_string(bench.path("log")).unwrap().ends_with(THREE_TABLES));
}

#[test]
fn an_outside_solver_that_disagrees_fails_the_report() {
    let bench = Bench::outside("", "echo s UNSATISFIABLE");
    bench.run();
    bench.expect(0, "compare three.xml --levels gac --out ours");
    let (table, error) = bench.expect(1, "report out ours");
    assert!(table.is_empty() && error.contains("three.xml: script says unsat"), "{error}");
}

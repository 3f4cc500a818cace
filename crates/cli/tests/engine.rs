//! `propagate`, `solve`, `explain`, `list` and `completions`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::binary::{objects, run};

const THREE_TABLES: &str = "instances/three-tables.xml";

#[test]
fn propagate_gives_the_published_closure_under_either_name_of_the_level() {
    for level in ["rstar:2", "R(*,2)C"] {
        let closure = &objects(&format!("propagate {THREE_TABLES} --level {level}"), "")[0];
        assert_eq!(closure["status"], "consistent");
        assert_eq!(closure["tuples"], json!([3, 2, 3]));
        let domains = ["A", "e", "G"].map(|var| closure["domains"][var].clone());
        assert_eq!(domains, [json!([0, 1]), json!([1]), json!([1])]);
    }
}

#[test]
fn solve_speaks_the_competition_protocol() {
    let (status, out, _) = run(&format!("solve {THREE_TABLES} --all --print-all"), "");
    assert_eq!(status, 0);
    for part in ["s SATISFIABLE\n", "0 0 0 1 1 1 1", "0 1 1 0 1 0 1", "d FOUND SOLUTIONS 2\n"] {
        assert!(out.contains(part), "{out}");
    }
    assert!(out.lines().all(|line| ["s ", "v ", "d ", "c "].contains(&&line[..2])), "{out}");
}

#[test]
fn a_collection_keeps_its_order_and_outlives_a_bad_puzzle() {
    let puzzles = "1.....2..3.....4\n11..............\n1.....2..3....\n................\n";
    let (status, out, errors) = run("solve - --json", puzzles);
    let status_of = |line| serde_json::from_str::<Value>(line).unwrap()["status"].clone();
    assert_eq!(Vec::from_iter(out.lines().map(status_of)), ["sat", "unsat", "error", "sat"]);
    assert_eq!(status, 1, "{errors}");
}

#[test]
fn a_level_past_the_budget_is_refused_with_its_constraint() {
    let (status, out, errors) = run("solve - --level r1:2 --memory-budget 1", &".".repeat(81));
    assert_eq!((status, &*out), (1, "s UNSUPPORTED\n"));
    assert!(errors.contains("row 1") && errors.contains("1 MiB"), "{errors}");
}

#[test]
fn unknown_names_are_wrong_usage() {
    for options in ["--level rstar", "--level r1:0", "--level rstar:3 --algorithm dual-ac3"] {
        let (status, _, errors) = run(&format!("solve {THREE_TABLES} {options}"), "");
        assert!(status == 2 && errors.contains("the choices are"), "{options}: {errors}");
    }
    assert_eq!(run(&format!("explain {THREE_TABLES} --var Z"), "").0, 2);
}

#[test]
fn explain_ends_at_the_deletion_that_was_asked_for() {
    let explanation = &objects(&format!("explain {THREE_TABLES} --level r1:3 --var A"), "")[0];
    let steps = explanation["steps"].as_array().unwrap();
    let step = steps.iter().find(|step| step["var"] == "A").unwrap();
    assert_eq!((&step["value"], &step["constraints"]), (&json!(1), &json!([0, 1, 2])));
}

#[test]
fn list_says_which_algorithms_stop_at_pairs() {
    let levels = objects("list", "");
    let rstar = levels.iter().find(|line| line["level"] == "rstar:M").unwrap();
    let algorithms = rstar["algorithms"].as_array().unwrap();
    assert!(algorithms.contains(&json!({"name": "dual-ac3", "max_m": 2})));
    assert!(algorithms.contains(&json!({"name": "all-search", "max_m": null})));
    assert!(run("completions bash", "").1.contains("--max-failures"));
}

/// Starts to print the 6 x 10^21 solutions of an empty grid, and waits for the first line.
fn endless_search() -> (std::process::Child, impl BufRead) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relsieve"));
    command.args(["solve", "-", "--all", "--print-all"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), &[b'.'; 81]).unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.read_line(&mut String::new()).unwrap();
    (child, out)
}

#[test]
fn a_signal_gives_the_status_so_far() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let (mut child, out) = endless_search();
        crate::binary::signal(child.id(), signal);
        let last: Vec<_> =
            out.lines().map(Result::unwrap).filter(|l| !l.starts_with('v')).collect();
        assert_eq!(last[0], "s SATISFIABLE");
        assert!(last.contains(&"d INCOMPLETE EXPLORATION".to_owned()), "{last:?}");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_ends_the_search_quietly() {
    let (mut child, out) = endless_search();
    drop(out);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_time_limit_covers_an_input_that_never_comes() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relsieve"));
    command.args(["solve", "-", "--timeout", "0.1"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _still_open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"s UNKNOWN\n"));
}

//! The tree of processes is read from `/proc`, and only Linux enforces the memory limit.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::{Value, json};

use super::{Bench, ENDLESS, column, signal, wait_until};

/// Ignores SIGTERM, as does its child, which also leaves the process group.
const STUBBORN: &str =
    "trap '' TERM; setsid sleep 600 & echo $$ $! > ids.tmp; mv ids.tmp ids; wait";

/// An experiment whose one column is a shell script.
fn outside(limits: &str, script: &str) -> Bench {
    let bench = Bench::new(&format!(
        "instances = ['three.xml']\nlevels = []\n{limits}\n\
         [[solvers]]\nname = 'script'\ncommand = ['sh', 'solver.sh', '{{instance}}', '{{seed}}']"
    ));
    bench.write("solver.sh", script);
    bench
}

fn only_run(bench: &Bench) -> Value {
    bench.run();
    bench.json("report out").remove(0)
}

/// The state and the parent of a process.
fn stat(id: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

fn is_gone(id: u32) -> bool {
    stat(id).is_none_or(|(state, _)| state == "Z")
}

fn worker_of(batch: u32) -> u32 {
    let find = || {
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let mut ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_named = |id| fs::read(format!("/proc/{id}/comm")).is_ok_and(|c| c == b"relsieve\n");
        ids.find(|&id| stat(id).is_some_and(|(_, parent)| parent == batch) && is_named(id))
    };
    // A worker has another name for a moment while it starts, so a second look may miss it.
    let found = std::cell::OnceCell::new();
    wait_until("a worker starts", || find().is_some_and(|id| found.set(id).is_ok()));
    found.into_inner().unwrap()
}

fn stubborn_ids(bench: &Bench) -> Vec<u32> {
    wait_until("the solver starts", || bench.path("ids").exists());
    let ids = fs::read_to_string(bench.path("ids")).unwrap();
    ids.split_whitespace().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn a_time_out_keeps_its_counters() {
    let run =
        only_run(&Bench::new(&format!("instances = [{ENDLESS}]\nlevels = 'gac'\ntimeout = 0.5")));
    assert_eq!(run["outcome"], "timeout");
    assert!(run["failures"].as_u64() > Some(0));
    assert_eq!(run["declared_values"], 360);
}

#[test]
fn a_memory_out_is_an_outcome_and_the_batch_goes_on() {
    // Six million rows of twelve four-byte cells.
    let parameters = "arity = 12, domain = 9, constraints = 60, tuples = 100000";
    let large = format!("{{ generate = 'random', parameters = {{ {parameters} }} }}");
    let bench =
        Bench::new(&format!("instances = [{large}, 'three.xml']\nlevels = 'gac'\nmemory = 64"));
    bench.expect(0, "run e.toml --out out --jobs 1");
    assert_eq!(column(&bench.json("report out"), "outcome"), json!(["memout", "sat"]));
}

#[test]
fn a_crash_is_an_outcome_and_the_batch_goes_on() {
    let bench = Bench::new(&format!("instances = [{ENDLESS}, 'three.xml']\nlevels = 'gac'"));
    let mut batch = bench.start("run e.toml --out out --jobs 1");
    signal(worker_of(batch.id()), libc::SIGABRT);
    assert!(batch.wait().unwrap().success());
    assert_eq!(column(&bench.json("report out"), "outcome"), json!(["crash", "sat"]));
    let (plan, _) = bench.expect(0, "run e.toml --out out --dry-run --redo crashes");
    assert!(plan.contains("now: 1\n"), "{plan}");
}

#[test]
fn an_interrupted_run_leaves_no_record_and_no_worker() {
    for (kill, code) in [(libc::SIGINT, Some(130)), (libc::SIGKILL, None)] {
        let bench = Bench::new(&format!("instances = [{ENDLESS}]\nlevels = 'gac'"));
        let mut batch = bench.start("run e.toml --out out");
        let worker = worker_of(batch.id());
        signal(batch.id(), kill);
        assert_eq!(batch.wait().unwrap().code(), code);
        wait_until("the worker is gone", || is_gone(worker));
        assert_eq!(bench.saved(), 0);
    }
}

#[test]
fn an_outside_solver_is_heard() {
    let script = "grep -q XCSP3 \"$1\" && echo s SATISFIABLE && echo d FAILURES \"$2\"";
    let run = only_run(&outside("seeds = [7]", script));
    assert_eq!((&run["outcome"], &run["failures"]), (&json!("sat"), &json!(7)));
    let run = only_run(&outside("", "echo no licence >&2; exit 3"));
    assert_eq!(run["outcome"], "crash");
    assert!(run["detail"].as_str().unwrap().contains("no licence"));
}

#[test]
fn an_outside_solver_that_ignores_sigterm_is_killed_with_its_children() {
    let bench = outside("timeout = 0.5", STUBBORN);
    assert_eq!(only_run(&bench)["outcome"], "timeout");
    assert!(stubborn_ids(&bench).into_iter().all(is_gone));
}

#[test]
fn an_outside_solver_does_not_outlive_a_killed_batch() {
    let bench = outside("", STUBBORN);
    let mut batch = bench.start("run e.toml --out out");
    let ids = stubborn_ids(&bench);
    batch.kill().unwrap();
    batch.wait().unwrap();
    wait_until("the solver is gone", || ids.iter().copied().all(is_gone));
}

#[test]
fn an_outside_solver_has_a_memory_limit() {
    let script = "hoard=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 600";
    assert_eq!(only_run(&outside("memory = 32", script))["outcome"], "memout");
}

#[test]
fn an_outside_solver_that_disagrees_fails_the_report() {
    let bench = outside("", "echo s UNSATISFIABLE");
    bench.run();
    bench.expect(0, "compare three.xml --levels gac --out ours");
    let (table, error) = bench.expect(1, "report out ours");
    assert!(table.is_empty() && error.contains("three.xml: script says unsat"), "{error}");
}

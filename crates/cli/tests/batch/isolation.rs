//! The tree of processes is read from `/proc`, and only Linux enforces the memory limit.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use super::{Bench, ENDLESS, column, wait_until};
use crate::binary::signal;

/// Ignores SIGTERM, as does its child, which also leaves the process group.
const STUBBORN: &str =
    "trap '' TERM; setsid sleep 600 & echo $$ $! > ids.tmp; mv ids.tmp ids; while :; do :; done";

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
        Bench::new(&format!("instances = [{ENDLESS}]\nlevels = 'gac'\ntimeout = 0.5")).only_run();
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
fn an_outside_solver_that_ignores_sigterm_is_killed_with_its_children() {
    let bench = Bench::outside("timeout = 0.5", STUBBORN);
    assert_eq!(bench.only_run()["outcome"], "timeout");
    assert!(stubborn_ids(&bench).into_iter().all(is_gone));
}

#[test]
fn an_outside_solver_does_not_outlive_a_killed_batch() {
    let bench = Bench::outside("", STUBBORN);
    let mut batch = bench.start("run e.toml --out out");
    let ids = stubborn_ids(&bench);
    batch.kill().unwrap();
    batch.wait().unwrap();
    wait_until("the solver is gone", || ids.iter().copied().all(is_gone));
}

#[test]
fn an_outside_solver_has_a_memory_limit() {
    let script = "hoard=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 600";
    assert_eq!(Bench::outside("memory = 32", script).only_run()["outcome"], "memout");
}

#[test]
fn a_suspended_run_loses_none_of_its_time() {
    let bench = Bench::new(&format!("instances = [{ENDLESS}]\nlevels = 'gac'\ntimeout = 0.4"));
    let mut batch = bench.start("run e.toml --out out");
    let worker = worker_of(batch.id());
    // Past its start and into the search: field 14 of proc_pid_stat(5) counts hundredths of a second.
    let user_time = || fs::read_to_string(format!("/proc/{worker}/stat")).unwrap();
    wait_until("it searches", || {
        user_time().split(' ').nth(13).unwrap().parse::<u32>().unwrap() > 2
    });
    signal(worker, libc::SIGSTOP);
    std::thread::sleep(Duration::from_millis(1500));
    signal(worker, libc::SIGCONT);
    assert!(batch.wait().unwrap().success());
    let run = bench.json("report out").remove(0);
    let spent = run["seconds"].as_f64().unwrap() + run["read_seconds"].as_f64().unwrap();
    assert!(spent >= 0.4 && run["failures"].as_u64() > Some(0), "{run}");
}

#[test]
fn an_outside_solver_may_sleep_past_its_limit_but_not_for_ever() {
    let run = Bench::outside("timeout = 0.2", "sleep 1; echo s UNSATISFIABLE").only_run();
    assert_eq!(run["outcome"], "unsat");
    let run = Bench::outside("timeout = 0.2", "sleep 600").only_run();
    assert!(
        run["outcome"] == "timeout" && run["detail"].as_str().unwrap().contains("slept"),
        "{run}"
    );
}

#[test]
fn a_system_that_sets_no_memory_limit_is_told_of_once() {
    // As macOS answers when the limit is below what is mapped already.
    const MOCK: &str = "#include <errno.h>
        int setrlimit(int resource, const void *limit) { errno = EINVAL; return -1; }
        int setrlimit64(int resource, const void *limit) { errno = EINVAL; return -1; }";
    let bench = Bench::new("");
    bench.write("mock.c", MOCK);
    // Rust links through `cc`, so it is there.
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o", "mock.so", "mock.c"]).current_dir(bench.path(""));
    assert!(cc.status().unwrap().success());
    let mut compare = bench.command("compare three.xml -j 2 --json");
    let output = compare.env("LD_PRELOAD", bench.path("mock.so")).output().unwrap();
    let [runs, notes] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{notes}");
    assert_eq!(runs.matches(r#""outcome":"sat""#).count(), 5);
    assert_eq!(notes.matches("no memory limit").count(), 1, "{notes}");
}

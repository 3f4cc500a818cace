//! Batches that are stopped, resumed and split.
#![cfg(unix)]

use std::fs;
use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use super::{Bench, THREE_TABLES, column, wait_until};
use crate::binary::signal;

const SWEEP: &str = r#"
    instances = [{ generate = "random", count = 100, parameters = { tightness = [0.4, 0.6] } }]
    levels = ["gac", "rstar:2"]
    search = ["lex"]
    repeats = 0
"#;
const RUNS: usize = 400;

/// What a report says of each run, but for its times.
fn results(bench: &Bench, folders: &str) -> [Value; 5] {
    let rows = bench.json(&format!("report {folders}"));
    ["instance", "level", "outcome", "failures", "values_removed"].map(|name| column(&rows, name))
}

fn assert_complete(bench: &Bench) {
    assert_eq!(bench.saved(), RUNS, "a run was lost, or made twice");
    bench.expect(0, "run e.toml --out undisturbed");
    assert_eq!(results(bench, "out"), results(bench, "undisturbed"));
}

#[test]
fn kills_lose_nothing_and_repeat_nothing() {
    let bench = Bench::new(&SWEEP.replace("repeats = 0", "repeats = 3"));
    for kill in [libc::SIGKILL, libc::SIGINT, libc::SIGKILL, libc::SIGTERM, libc::SIGKILL] {
        let before = bench.saved();
        let mut batch = bench.start("run e.toml --out out");
        wait_until("a run is saved", || bench.saved() > before || before == RUNS);
        signal(batch.id(), kill);
        batch.wait().unwrap();
    }
    bench.run();
    assert_complete(&bench);
}

#[test]
fn a_full_disk_stops_the_batch_and_its_torn_line_is_made_again() {
    let bench = Bench::new(SWEEP);
    let mut command = bench.command("run e.toml --out out");
    let limit = libc::rlimit { rlim_cur: 60_000, rlim_max: 60_000 };
    // SAFETY: the closure makes two system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        })
    };
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(".jsonl"));
    assert!((1..RUNS).contains(&bench.saved()));
    bench.run();
    assert_complete(&bench);
}

#[test]
fn two_batches_on_one_folder_share_the_work() {
    let bench = Bench::new(SWEEP);
    let batches = [(); 2].map(|()| bench.start("run e.toml --out out"));
    assert!(batches.map(|mut batch| batch.wait().unwrap().success()) == [true; 2]);
    assert_complete(&bench);
}

#[test]
fn shards_merge_to_the_unsharded_result() {
    let bench = Bench::new(SWEEP);
    bench.run();
    for shard in 1..=3 {
        bench.expect(0, &format!("run e.toml --out part{shard} --shard {shard}/3"));
        assert!([132, 134].contains(&bench.json(&format!("report part{shard}")).len()));
    }
    assert_eq!(results(&bench, "part3 part1 part2"), results(&bench, "out"));
    let (_, notes) = bench.expect(0, "report part1 part2 --format csv");
    assert!(notes.contains("no record yet: 132"), "{notes}");
}

#[test]
fn only_what_is_new_is_run() {
    let bench = Bench::new("instances = ['three.xml']\nlevels = ['gac']");
    assert!(bench.run().contains("Made 1 run,"));
    bench.write("e.toml", "instances = ['three.xml']\nlevels = ['gac', 'r1:2']\nseeds = [0, 1]");
    let (plan, _) = bench.expect(0, "run e.toml --out out --dry-run");
    assert!(plan.starts_with("4 runs") && plan.contains("now: 3\n") && plan.contains("180 s"));
    assert!(bench.run().contains("Made 3 runs"));
    assert!(bench.run().contains("Made 0 runs"));
}

#[test]
fn results_follow_content_and_not_names() {
    let bench = Bench::new("instances = ['*.xml']\nlevels = ['gac']");
    let reported = || {
        let rows = bench.json("report out");
        json!([column(&rows, "instance"), column(&rows, "outcome")])
    };
    bench.run();
    let empty = "<extension><list>G</list><supports>0</supports></extension></constraints>";
    bench.write("three.xml", &THREE_TABLES.replace("</constraints>", empty));
    bench.run();
    assert_eq!(reported(), json!([["three.xml"], ["unsat"]]));

    bench.write("three.xml", THREE_TABLES);
    assert!(bench.run().contains("Made 0 runs"));
    assert_eq!(reported(), json!([["three.xml"], ["sat"]]));

    bench.write("three.xml", &THREE_TABLES[..THREE_TABLES.len() / 2]);
    bench.write("renamed.xml", THREE_TABLES);
    assert!(bench.expect(1, "run e.toml --out out").1.contains("Made 0 runs"));
    assert_eq!(reported(), json!([["renamed.xml"], ["sat"]]));
}

#[test]
fn records_of_another_build_are_announced_and_can_be_replaced() {
    let bench = Bench::new("instances = ['three.xml']\nlevels = ['gac']");
    bench.run();
    let journal = &bench.journals()[0];
    let text = fs::read_to_string(journal).unwrap();
    fs::write(journal, text.replace("\"build\":\"", "\"build\":\"old")).unwrap();
    bench.write("e.toml", "instances = ['three.xml']\nlevels = ['gac', 'r1:2']");
    assert!(bench.run().contains("another build"));
    let (table, _) = bench.expect(0, "report out");
    assert!(table.contains("mix 2 builds") && table.contains("not comparable"), "{table}");
    assert!(bench.expect(0, "report out --format csv").1.contains("mix 2 builds"));
    assert!(bench.expect(0, "run e.toml --out out --redo other-builds").1.contains("Made 1 run,"));
    assert!(!bench.expect(0, "report out").0.contains("Note"));
}

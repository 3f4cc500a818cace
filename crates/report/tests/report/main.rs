//! Reports on made-up records, whose figures are worked out by hand.

mod formats;
mod verdicts;

use std::fs;
use std::path::Path;

use relsieve_lab::{Archive, Closure, Scope};
use relsieve_report::{Error, Format, Options, Report};
use serde_json::{Value, json};

fn run(instance: &str, level: &str, outcome: &str, seconds: f64, changes: Value) -> Value {
    let mut record = json!({
        "format": 1, "instance": instance, "family": "f", "content": instance, "level": level,
        "search": "lex", "goal": "first", "timeout": 10.0, "memory": 64, "seed": 0,
        "outcome": outcome, "solutions": u8::from(outcome == "sat"), "decisions": 9, "failures": 4,
        "seconds": seconds, "read_seconds": 0.5,
        "version": "0.1.0", "build": "b", "host": "h", "machine": "m", "ended": 1,
    });
    record.as_object_mut().unwrap().extend(changes.as_object().cloned().unwrap_or_default());
    record["id"] = format!("{instance} {level} {} {}", record["seed"], record["timeout"]).into();
    record
}

fn root(values: u64, domains: &str) -> Value {
    json!({ "root": { "declared_values": 9, "values": values, "domains": domains, "seconds": 0.1 } })
}

fn archive(records: &[Value]) -> Archive {
    let folder = tempfile::tempdir().unwrap();
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    fs::write(folder.path().join("runs-1.jsonl"), lines).unwrap();
    Archive::load(&[folder.path().into()], Scope::Current).unwrap()
}

/// Runs of these levels on instances `i0`, `i1` and so on. A time of 10 is the limit, and one of 0
/// a refusal.
fn race<const N: usize>(levels: [&str; N], times: &[[f64; N]], changes: Value) -> Vec<Value> {
    let mut runs = Vec::new();
    for (number, times) in times.iter().enumerate() {
        for (level, &seconds) in levels.iter().zip(times) {
            let outcome = match seconds {
                0.0 => "unsupported",
                10.0 => "timeout",
                _ => "sat",
            };
            let name = format!("{}i{number}", changes["family"].as_str().unwrap_or_default());
            runs.push(run(&name, level, outcome, seconds, changes.clone()));
        }
    }
    runs
}

fn written_with(archive: &Archive, format: Format, options: Options) -> String {
    let mut text = Vec::new();
    Report::new(archive, options).unwrap().write(format, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn written(archive: &Archive, format: Format, summary: bool) -> String {
    written_with(archive, format, Options { summary, ..Options::default() })
}

fn summary(archive: &Archive) -> Vec<Value> {
    let text = written(archive, Format::Json, true);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_figures(row: &Value, expected: &[(&str, f64)]) {
    for &(name, figure) in expected {
        assert!(row[name].as_f64().is_some_and(|x| (x - figure).abs() < 1e-9), "{name} in {row}");
    }
}

fn contradiction(records: &[Value]) -> Option<String> {
    match Report::new(&archive(records), Options::default()) {
        Err(Error::Contradictions(mut sentences)) => sentences.pop(),
        _ => None,
    }
}

#[test]
fn removals_are_a_share_of_those_of_minimal() {
    // Of 9 values, `minimal` removes 4, 2 and none, and `gac` 1, 2 and none.
    let left = [("a", 8, 5), ("b", 7, 7), ("c", 9, 9)];
    let runs = left.iter().flat_map(|&(name, gac, minimal)| {
        [("gac", gac), ("minimal", minimal)]
            .map(|(level, values)| run(name, level, "sat", 1.0, root(values, &format!("{values}"))))
    });
    let archive = archive(&Vec::from_iter(runs));
    let rows = summary(&archive);
    assert_figures(&rows[0], &[("share_of_minimal", (0.25 + 1.0) / 2.0)]);
    assert_figures(&rows[1], &[("share_of_minimal", 1.0)]);
    assert!(written(&archive, Format::Text, false).contains("62.5%"));
}

#[test]
fn answers_and_counts_must_agree() {
    let all =
        |level, outcome, n| run("a", level, outcome, 1.0, json!({ "goal": "all", "solutions": n }));
    let found = contradiction(&[all("gac", "unsat", 0), all("sac", "sat", 1)]);
    assert_eq!(found.unwrap(), "a: gac says unsat, but sac says sat");
    assert!(contradiction(&[all("gac", "sat", 3), all("sac", "sat", 2)]).is_some());
    assert!(contradiction(&[all("gac", "sat", 3), all("gac", "sat", 2)]).is_some());
    assert!(contradiction(&[all("gac", "sat", 3), all("sac", "timeout", 4)]).is_some());
    assert_eq!(contradiction(&[all("gac", "sat", 3), all("sac", "timeout", 2)]), None);
    let large = |level, count: u128| {
        let changes =
            json!({ "goal": "all", "solutions": u64::MAX, "large_count": count.to_string() });
        run("a", level, "sat", 1.0, changes)
    };
    assert!(contradiction(&[large("gac", 1 << 70), large("sac", 1 << 71)]).is_some());
    assert_eq!(contradiction(&[large("gac", 1 << 70), large("sac", 1 << 70)]), None);
}

#[test]
fn closures_must_follow_the_order_of_the_levels() {
    let disagree = |first: (&str, u64, &str), second: (&str, u64, &str)| {
        let runs =
            [first, second].map(|(level, n, hash)| run("a", level, "sat", 1.0, root(n, hash)));
        contradiction(&runs).is_some()
    };
    assert!(disagree(("gac", 5, "x"), ("rstar:2", 6, "y")));
    assert!(disagree(("gac", 5, "x"), ("rstar:2", 5, "y")));
    assert!(disagree(("wrstar:2", 4, "x"), ("rstar:2", 5, "y")));
    assert!(!disagree(("gac", 6, "x"), ("rstar:2", 5, "y")));
    assert!(!disagree(("r1:3", 6, "x"), ("rstar:2", 5, "y")));
    assert!(!disagree(("r1:3", 5, "x"), ("rstar:2", 6, "y")));
    assert!(!disagree(("gac", 5, "x"), ("auto", 6, "y")));
}

#[test]
fn a_smaller_closure_must_also_be_a_subset() {
    let disagree = |gac: &str, rstar: &str| {
        let runs = [("gac", gac), ("rstar:2", rstar)].map(|(level, left)| {
            let mut root = root(left.matches('1').count() as u64, left);
            root["root"]["closure"] = json!(Closure::from_iter(left.chars().map(|c| c == '1')));
            run("a", level, "sat", 1.0, root)
        });
        contradiction(&runs).is_some()
    };
    assert!(disagree("011111111", "110000011"));
    assert!(!disagree("011111111", "010000011"));
}

#[test]
fn a_folder_of_format_1_is_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report/format-1");
    let archive = Archive::load(&[folder], Scope::Current).unwrap();
    assert!(archive.notes.is_empty(), "{:?}", archive.notes);
    // The three-table example under gac and rstar:2.
    assert_figures(&summary(&archive)[1], &[("values_removed", 2.0), ("tuples_removed", 4.0)]);
    let macros = written(&archive, Format::Macros, false);
    assert!(macros.contains("relsieve/example/rstar-2/tuples-removed\\endcsname{4}"), "{macros}");
}

#[test]
fn damage_is_announced_and_a_later_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let load = |rest: &str| {
        let record = run("a", "gac", "sat", 1.0, json!({}));
        fs::write(folder.path().join("runs-1.jsonl"), format!("{record}\n{rest}")).unwrap();
        Archive::load(&[folder.path().into()], Scope::Current).map(|archive| archive.notes.concat())
    };
    assert_eq!(load("{\"format\":1,\"id").unwrap(), "");
    assert!(load("\0\0\0\n").unwrap().contains("runs-1.jsonl:2 is damaged"));
    assert!(load("{\"format\":99}\n").unwrap_err().to_string().contains("later relsieve"));
}

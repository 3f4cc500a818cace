//! Reports on made-up records, whose figures are worked out by hand.

use std::fs;
use std::path::Path;

use relsieve_lab::Archive;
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
    Archive::load(&[folder.path().into()]).unwrap()
}

fn written(archive: &Archive, format: Format, summary: bool) -> String {
    let mut text = Vec::new();
    let report = Report::new(archive, Options { summary, ..Options::default() }).unwrap();
    report.write(format, &mut text).unwrap();
    String::from_utf8(text).unwrap()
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
fn means_are_over_what_all_solved_and_time_outs_count_elsewhere() {
    let times =
        [("a", 1.0, 0.25), ("b", 3.0, 3.0), ("c", 10.0, 2.0), ("d", 6.0, 10.0), ("e", 10.0, 10.0)];
    let outcome = |seconds| if seconds < 10.0 { "sat" } else { "timeout" };
    let runs = times.map(|(name, gac, rstar)| {
        [("gac", gac), ("rstar:2", rstar)].map(|(l, s)| run(name, l, outcome(s), s, json!({})))
    });
    let rows = summary(&archive(runs.as_flattened()));
    assert_figures(
        &rows[0],
        &[("solved", 3.0), ("common_solved", 2.0), ("seconds", 2.0), ("par2", 10.0)],
    );
    assert_figures(&rows[1], &[("seconds", 1.625), ("speed_up", 2.0 / 1.625), ("par2", 9.05)]);
    assert_figures(&rows[1], &[("virtual_best_solved", 4.0), ("virtual_best_par2", 6.25)]);
    assert_figures(
        &rows[1],
        &[("wins", 2.0), ("losses", 1.0), ("ties", 2.0), ("typical_speed_up", 2.0)],
    );
}

#[test]
fn the_instance_is_the_unit_and_not_the_seed() {
    let seeded = |level, seed, seconds| run("a", level, "sat", seconds, json!({ "seed": seed }));
    let runs = [
        seeded("gac", 0, 1.0),
        seeded("gac", 1, 5.0),
        seeded("sac", 0, 2.0),
        seeded("sac", 1, 2.0),
    ];
    let rows = summary(&archive(&runs));
    assert_figures(
        &rows[1],
        &[("instances", 1.0), ("wins", 1.0), ("losses", 0.0), ("speed_up", 1.5)],
    );
}

#[test]
fn a_shorter_limit_hides_the_winner() {
    let short = run("a", "gac", "timeout", 1.0, json!({ "timeout": 1.0 }));
    let rows = summary(&archive(&[short, run("a", "gac", "sat", 5.0, json!({}))]));
    assert_eq!((&rows[0]["column"], &rows[1]["column"]), (&json!("gac 1 s"), &json!("gac 10 s")));
    assert_figures(&rows[1], &[("wins", 0.0), ("ties", 1.0)]);
}

#[test]
fn a_level_that_solves_nothing_leaves_the_others_their_means() {
    let refused = run("a", "r1:3", "unsupported", 0.0, json!({ "detail": "past the budget" }));
    let archive = archive(&[run("a", "gac", "sat", 0.000_25, json!({})), refused]);
    let text = written(&archive, Format::Text, false);
    assert!(text.contains("250 µs") && text.contains("r1:3 refused a: past the budget"), "{text}");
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
fn names_stay_text() {
    let name = "=1+1 <b>&\\input{x}|*\u{1b}[2J";
    let runs = [("a", "gac"), ("a", name), (name, "gac"), (name, name)];
    let archive =
        archive(&runs.map(|(i, level)| run(i, level, "sat", 1.0, json!({ "family": name }))));
    let html = written(&archive, Format::Html, false);
    assert!(html.contains("<svg") && html.contains("&lt;b&gt;&amp;") && !html.contains("<b>"));
    assert!(!written(&archive, Format::Latex, false).contains("\\input{"));
    assert!(written(&archive, Format::Markdown, false).contains(r"\<b\>\&\\input{x}\|\*"));
    for summary in [false, true] {
        let csv = written(&archive, Format::Csv, summary);
        assert!(csv.contains("'=1+1") && !csv.contains(",=") && !csv.contains("\n="));
    }
    for format in [Format::Text, Format::Markdown, Format::Html, Format::Latex] {
        assert!(!written(&archive, format, false).contains('\u{1b}'));
    }
}

#[test]
fn a_folder_of_format_1_is_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report/format-1");
    let archive = Archive::load(&[folder]).unwrap();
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
        Archive::load(&[folder.path().into()]).map(|archive| archive.notes.concat())
    };
    assert_eq!(load("{\"format\":1,\"id").unwrap(), "");
    assert!(load("\0\0\0\n").unwrap().contains("runs-1.jsonl:2 is damaged"));
    assert!(load("{\"format\":2}\n").unwrap_err().to_string().contains("later relsieve"));
}

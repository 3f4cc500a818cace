//! Which runs are in a report.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Bench, THREE_TABLES, column};

const SUDOKU: &str = include_str!("../../../../instances/sudoku/inkala2012.txt");

/// The three-table example with no solution.
fn unsatisfiable() -> String {
    let empty = "<extension><list>G</list><supports>0</supports></extension></constraints>";
    THREE_TABLES.replace("</constraints>", empty)
}

/// The name of each group, and how many instances its first column has.
fn groups(bench: &Bench, command: &str) -> Value {
    let rows = bench.json(&format!("{command} --summary"));
    let firsts = rows.iter().filter(|row| row["column"] == row["baseline"]);
    firsts.map(|row| json!([row["group"], row["instances"]])).collect()
}

#[test]
fn a_report_shows_an_experiment_as_it_now_stands() {
    let experiment = |degree: u32, rest: &str| {
        format!(
            "instances = [{{ generate = 'dubois', parameters = {{ degree = {degree} }} }}, '*.xml']\n{rest}"
        )
    };
    let bench = Bench::new(&experiment(5, "levels = 'gac,sac'\nseeds = [0, 1]"));
    bench.write("gone.xml", &unsatisfiable());
    bench.run();
    fs::remove_file(bench.path("gone.xml")).unwrap();
    bench.write("e.toml", &experiment(4, "levels = 'gac,r1:2'"));
    bench.run();

    let rows = bench.json("report out");
    assert_eq!(column(&rows, "level"), json!(["gac", "r1:2", "gac", "r1:2"]));
    assert!(
        rows[0]["instance"].as_str().unwrap().contains('4') && rows[2]["instance"] == "three.xml"
    );
    assert!(bench.expect(0, "report out --format csv").1.contains("--all-runs shows: 11."));
    assert_eq!(bench.json("report out --all-runs").len(), 12 + 3);
}

#[test]
fn an_experiment_stays_itself_when_something_moves() {
    let experiment = |level: &str| format!("instances = ['three.xml']\nlevels = '{level}'");
    let bench = Bench::new("");
    bench.write("a/three.xml", THREE_TABLES);
    let moves = [
        ("a", "a", "a/e.toml", "a/out", "gac"),
        ("a", "b", "b/e.toml", "b/out", "sac"),
        ("b/out", "out", "b/e.toml", "out", "fc"),
        ("b", "c", "c/e.toml", "out", "r1:2"),
        ("c/e.toml", "c/f.toml", "c/f.toml", "out", "r1:2"),
        ("c", "c", "c/f.toml", "out", "gac"),
    ];
    for (from, to, file, out, level) in moves {
        fs::rename(bench.path(from), bench.path(to)).unwrap();
        bench.write(file, &experiment(level));
        bench.expect(0, &format!("run {file} --out {out}"));
        assert_eq!(column(&bench.json(&format!("report {out}")), "level"), json!([level]), "{to}");
    }
}

#[test]
fn an_instance_of_two_families_is_in_both_and_counts_once_in_all() {
    let bench = Bench::new(
        "instances = [{ files = '*.xml', family = 'all' }, { files = 'three.xml', family = 'sat' }]",
    );
    bench.write("unsat.xml", &unsatisfiable());
    assert!(bench.run().contains("Made 10 runs"));
    assert_eq!(groups(&bench, "report out"), json!([["all", 2], ["sat", 1], ["all instances", 2]]));
}

#[test]
fn folders_of_one_name_are_different_families() {
    let bench = Bench::new("instances = ['easy/inst', 'hard/inst/*.xml']");
    bench.write("easy/inst/x.xml", THREE_TABLES);
    bench.write("hard/inst/x.xml", &unsatisfiable());
    let both = json!([["easy/inst", 1], ["hard/inst", 1]]);
    assert_eq!(groups(&bench, "compare easy/inst hard/inst"), both);
    bench.run();
    assert_eq!(groups(&bench, "report out").as_array().unwrap()[..2], both.as_array().unwrap()[..]);

    bench.expect(0, "compare easy/inst --out apart");
    bench.expect(0, "compare hard/inst --out apart");
    let apart = json!([["inst (easy/inst)", 1], ["inst (hard/inst)", 1], ["all instances", 2]]);
    assert_eq!(groups(&bench, "report apart"), apart);
}

#[test]
fn experiments_in_one_folder_do_not_hide_each_other() {
    let bench = Bench::new("");
    for (folder, text) in [("a", THREE_TABLES), ("b", &unsatisfiable())] {
        bench.write(&format!("{folder}/x.xml"), text);
        bench.write(
            &format!("{folder}/e.toml"),
            "instances = [{ files = 'x.xml', family = 'f' }]\nlevels = 'gac'",
        );
        bench.expect(0, &format!("run {folder}/e.toml --out out"));
    }
    let rows = bench.json("report out");
    assert_eq!(column(&rows, "instance"), json!(["x.xml (a/e.toml)", "x.xml (b/e.toml)"]));
    assert_eq!(column(&rows, "outcome"), json!(["sat", "unsat"]));
}

#[test]
fn one_puzzle_under_two_models_is_two_families_and_a_later_compare_adds_columns() {
    let bench = Bench::new("");
    bench.write("s.txt", SUDOKU);
    for options in ["--levels gac", "--levels gac --model cover", "--levels fc --goal root"] {
        bench.expect(0, &format!("compare s.txt --repeats 0 --out out {options}"));
    }
    let rows = bench.json("report out");
    assert_eq!(
        column(&rows, "family"),
        json!(["s.txt (model=cover)", "s.txt (default)", "s.txt (default)"])
    );
    assert_eq!(column(&rows, "level"), json!(["gac", "gac", "fc"]));
}

#[test]
fn a_folder_of_format_1_opens_whole_and_resumes() {
    let bench = Bench::new("");
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cli/tests/batch/format-1");
    for entry in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let name = if name.ends_with(".toml") { name } else { format!("out/{name}") };
        bench.write(&name, &fs::read_to_string(entry.path()).unwrap());
    }
    // Four runs of `e.toml`, and one each of two calls of `compare`.
    assert_eq!(bench.json("report out").len(), 6);
    assert!(bench.run().contains("Made 0 runs. Saved before: 4."));
    assert_eq!(bench.json("report out").len(), 6);
}

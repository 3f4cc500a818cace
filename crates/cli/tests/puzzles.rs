//! `sudoku` and `cover`.

use serde_json::{Value, json};

use crate::binary::{objects, run};

const UNIQUE: &str = "1.....2..3.....4";
const SOLUTION: &str = "1243342143122134";
const CLASHING: &str = "11..............";
const BLANK: &str = "................";

#[test]
fn one_puzzle_is_printed_as_a_grid_and_many_as_lines() {
    let (_, grid, _) = run("sudoku solve -", UNIQUE);
    assert!(
        grid.starts_with("+-----+-----+\n| 1 2 | 4 3 |\n") && grid.ends_with("+\none solution\n")
    );
    let (_, lines, _) = run("sudoku solve -", &[UNIQUE, CLASHING, BLANK].join("\n"));
    assert!(lines.starts_with(&format!("{SOLUTION} one solution\n{CLASHING} no solution\n")));
    assert!(lines.ends_with(" several solutions (at least 2)\n"));
}

#[test]
fn every_engine_counts_in_input_order() {
    let input = format!("{UNIQUE}\n{CLASHING}\n{BLANK}\n").repeat(20);
    for way in
        ["--jobs 1", "--engine links", "--engine sat", "--model cover", "--givens constraints"]
    {
        let answers = objects(&format!("sudoku solve - --solutions 300 {way}"), &input);
        let counts: Vec<_> =
            answers.iter().map(|answer| answer["solutions"].as_u64().unwrap()).collect();
        assert_eq!(counts, [1, 0, 288].repeat(20));
        assert_eq!(
            [&answers[0]["solution"], &answers[1]["solution"]],
            [&json!(SOLUTION), &Value::Null]
        );
    }
}

#[test]
fn a_bad_puzzle_fails_the_command_and_spares_the_others() {
    let input = format!("{UNIQUE}\n{}\n{UNIQUE}\n", ".".repeat(80));
    for command in ["solve", "grade"] {
        let (status, out, err) = run(&format!("sudoku {command} - --json"), &input);
        assert_eq!((status, out.lines().count()), (1, 2));
        assert!(err.contains("line 2: the line has 80 cells"), "{err}");
    }
}

#[test]
fn wrong_usage_has_its_own_status() {
    for arguments in
        ["--engine dlx --model table", "--solutions 0", "--engine magic", "--timeout=-1"]
    {
        assert_eq!(run(&format!("sudoku solve - {arguments}"), "").0, 2);
    }
}

#[test]
fn a_grade_has_each_level_and_the_weakest() {
    let input = format!(".{}\n{BLANK}\n", &SOLUTION[1..]);
    let grades = objects("sudoku grade - --levels R(*,2)C,gac", &input);
    assert_eq!(
        grades[0]["levels"]["rstar:2"],
        json!({"solved": true, "candidates": 0, "status": "solved"})
    );
    assert_eq!(
        grades[1]["levels"]["gac"],
        json!({"solved": false, "candidates": 64, "status": "stuck"})
    );
    assert_eq!([&grades[0]["weakest"], &grades[1]["weakest"]], [&json!(["gac"]), &json!([])]);
    let (_, table, _) = run("sudoku grade - --levels gac --summary", &input);
    assert!(table.lines().nth(1).unwrap().split_whitespace().eq(["gac", "1", "50.0%", "1", "64"]));
    let (_, marks, _) = run("sudoku grade - --levels gac --candidates", "12..............");
    assert!(marks.contains("|    1    2 |   34   34 |"), "{marks}");
}

#[test]
fn the_givens_experiment_needs_no_file() {
    let arms = objects("sudoku givens --rounds 6", "");
    assert_eq!([&arms[0]["givens"], &arms[2]["givens"]], ["domains", "constraints"]);
    assert!(arms.iter().all(|arm| arm["ratio"]["low"].as_f64() <= arm["ratio"]["high"].as_f64()));
}

#[test]
fn cover_finds_the_first_some_or_all() {
    for (flags, solutions, complete) in
        [("", 1, false), (" --solutions 5", 5, false), (" --all", 92, true)]
    {
        let found = &objects(&format!("cover instances/cover/queens-8.dlx{flags}"), "")[0];
        assert_eq!(
            [&found["solutions"], &found["complete"]],
            [&json!(solutions), &json!(complete)]
        );
    }
    let none = &objects("cover instances/cover/mutilated-6.dlx", "")[0];
    assert_eq!([&none["status"], &none["solution"]], [&json!("unsat"), &Value::Null]);
    let (_, text, _) = run("cover - --all --print", "a b\na\na b\nb");
    assert!(
        text.starts_with("solution 1\n  0: a\n  2: b\nsolution 2\n  1: a b\n2 solutions in all")
    );
}

#[test]
fn a_cover_problem_is_an_input_to_the_constraint_solver() {
    for (name, solutions) in [("langford-7", 52), ("queens-8", 92), ("mutilated-6", 0)] {
        let found =
            &objects(&format!("solve instances/cover/{name}.dlx --all --level r1:2"), "")[0];
        assert_eq!(found["solutions"], solutions);
    }
    let count = |command| {
        objects(&format!("{command} instances/cover/word-square.dlx --all"), "").remove(0)
    };
    assert_eq!(count("solve")["solutions"], count("cover")["solutions"]);
    assert_eq!(objects("solve -", "| b has no option\na b\na")[0]["status"], "unsat");
}

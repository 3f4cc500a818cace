//! Files that are easy to misread, or that ask for too much. `inputs/expected.tsv` has the command
//! and the right result for each.

use serde_json::{Value, json};

use crate::binary::{expected, json_lines, run, run_in_a_gigabyte};

const FOLDER: &str = "crates/cli/tests/inputs";
const SOLUTION: &str =
    "476358129958721634312964587589237461724186395631495872195873246263549718847612953";

/// One row of `expected.tsv`.
struct Case<'a> {
    command: String,
    result: &'a str,
}

impl Case<'_> {
    fn json(&self) -> (Vec<Value>, String) {
        let flag = if self.command.contains("--json") { "" } else { " --json" };
        let (status, out, errors) = run_in_a_gigabyte(&format!("{}{flag}", self.command));
        assert_eq!(status, 0, "{errors}");
        (json_lines(&out), errors)
    }

    /// One field of each object that the command prints.
    fn field(&self, name: &str) -> Value {
        self.json().0.iter().map(|object| object[name].clone()).collect()
    }

    fn fails_with(&self, cause: &str) {
        let (status, out, errors) = run_in_a_gigabyte(&self.command);
        assert_eq!((status, &*out, errors.lines().count()), (1, "", 1), "{errors}");
        assert!(errors.contains(cause), "{errors}");
    }

    fn has_chains(&self, people: Value, suspects: &str) {
        assert_eq!(self.field("people"), people);
        assert_eq!(self.json().1, format!("Suspects: {suspects}\n"));
    }

    fn has_only_solution(&self, solution: &str) {
        assert_eq!(
            [self.field("solutions"), self.field("solution")],
            [json!([1]), json!([solution])]
        );
    }

    fn has_lines(&self, count: usize) {
        assert_eq!(self.json().0.len(), count);
    }

    /// The grid that the right result ends with.
    fn grid(&self) -> &str {
        self.result.rsplit(' ').next().unwrap()
    }

    /// What the command writes, which has `count` solutions.
    fn export_with(&self, count: u64) -> String {
        let export = run(&self.command, "").1;
        assert_eq!(json_lines(&run("solve - --all --json", &export).1)[0]["solutions"], count);
        export
    }
}

#[test]
fn every_input_has_its_right_result() {
    for row in expected(FOLDER.as_ref()) {
        let [file, command, result] = &row[..] else { panic!("{row:?}") };
        println!("{file}: {result}");
        let case = Case { command: command.replace("FILE", &format!("{FOLDER}/{file}")), result };
        match file.as_str() {
            "d-sent-to.csv" | "d-received-by.csv" => {
                case.has_chains(json!([["Anna", "Ben"]]), "Anna")
            }
            "d-first-row.csv" => case.has_chains(json!([["Ann", "Bob", "Cy"]]), "Ann"),
            "d-times.csv" => case.has_chains(json!([]), "none"),
            "sheet-pandas-index.csv"
            | "sheet-header-1to9.csv"
            | "json-board-one-line.json"
            | "json-indent2.json"
            | "ruled-space-blanks.txt"
            | "user-entry.sdx"
            | "sadman-state.sdk" => case.has_only_solution(SOLUTION),
            "dash-empty-row.txt" => case.has_only_solution(case.grid()),
            "json-three-puzzles.json" => case.has_lines(3),
            "json-records-indent.json" | "two-on-a-line.txt" => case.has_lines(2),
            "export.opensudoku" => {
                let clauses =
                    |input: &str, text| run(&format!("convert {input} --to dimacs"), text);
                assert_eq!(clauses(&format!("{FOLDER}/{file}"), ""), clauses("-", case.grid()));
                case.has_lines(1);
            }
            "puzzles-351.sdm" => case.has_lines(351),
            "sheet-typo-row1.csv" => case.fails_with("line 1: r1c1 holds \"4?\""),
            "kaggle-excel.csv" => {
                let (status, out, errors) = run(&case.command, "");
                assert_eq!(
                    (status, &*out, errors.matches("a spreadsheet has").count()),
                    (1, "", 4)
                );
            }
            "big-36.csv" => case.fails_with("the limit on the side is 25"),
            "m-dash-row.txt" => case.fails_with("line 1: '-' is not a cell"),
            "m-csv-empty3.csv" => case.fails_with("line 3: a cell is blank"),
            "m-extra-row2.mine" => case.fails_with("the header says 2 rows, but 3 follow"),
            "m-row-short.mine" => case.fails_with("the header says 3 rows, but 2 follow"),
            "m-size-header4.txt" => case.fails_with("line 1: these numbers could be a size"),
            "m-blank-bands.txt" => {
                let (levels, risks) = (case.field("levels"), case.field("probabilities"));
                let safe = levels[0]["exact"]["safe"].as_array().unwrap();
                assert!(safe.contains(&json!([3, 2])) && safe.contains(&json!([2, 3])));
                assert_eq!(risks[0].as_array().unwrap().len(), 4);
            }
            "eleven.xml" => {
                let export = case.export_with(55);
                let mut colours = export.split_whitespace().filter_map(|word| word.split_once(':'));
                assert!(colours.all(|(_, colour)| colour.len() == 1), "{export}");
            }
            "domain-as.xml" => assert_eq!(case.field("solutions"), json!([6])),
            "v2-weightedsum.xml" => assert_eq!(case.field("solutions"), json!([3])),
            "el-matrix-wide.xml" => assert!(!case.export_with(4).contains("div(")),
            "queens-12.xml" => assert_eq!(case.field("solutions"), json!([14_200])),
            "perm10.xml" => {
                // How far it gets depends on the machine, and its steps are too many to parse.
                let (status, out, errors) = run_in_a_gigabyte(&case.command);
                assert_eq!((status, out.lines().count()), (0, 1), "{errors}");
                assert!(out.ends_with("}\n") && out.contains(r#""status":"#));
            }
            "wide-domains.xml" => assert_eq!(case.field("status"), json!(["unknown"])),
            "sum100000.xml" => case.fails_with("too long to list its tuples"),
            _ => panic!("{file} has no check"),
        }
    }
}

#[test]
fn a_formula_is_an_input_and_merging_its_scopes_changes_its_closure() {
    let formula = "p cnf 2 2\n1 2 0\n-2 1 0\n";
    let closure = |flags| json_lines(&run(&format!("propagate - {flags}"), formula).1).remove(0);
    let [posed, merged] = ["--json", "--json --merge-scopes"].map(closure);
    assert_eq!([&posed["domains"]["x1"], &posed["tuples"]], [&json!([0, 1]), &json!([3, 3])]);
    assert_eq!([&merged["domains"]["x1"], &merged["tuples"]], [&json!([1]), &json!([2])]);
}

#[test]
fn every_command_that_has_jobs_has_its_short_form() {
    let script = run("completions fish", "").1;
    let options: Vec<_> = script.lines().filter(|line| line.contains(" -l jobs ")).collect();
    assert!(
        options.len() > 5 && options.iter().all(|line| line.contains(" -s j ")),
        "{options:#?}"
    );
}

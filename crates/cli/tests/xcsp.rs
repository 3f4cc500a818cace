//! XCSP files through `solve`: the kinds that trip other solvers, and the public corpus.

use std::fs;
use std::path::Path;

use relsieve_testkit::corpus;
use serde_json::Value;

use crate::binary::{expected, json_lines, run, run_words};

const EDGE: &str = "crates/cli/tests/edge";

fn solve(file: &Path, options: &str) -> Value {
    let words = ["solve", file.to_str().unwrap(), "--json"].into_iter().chain(options.split(' '));
    let (status, out, errors) = run_words(words, "");
    assert_eq!(status, 0, "{errors}");
    json_lines(&out).remove(0)
}

#[test]
fn edge_files_have_their_counts_at_every_kind_of_level() {
    let is_plain = |name: &str| !name.starts_with("limit-") && !name.contains("hybrid");
    for row in expected(Path::new(EDGE)).iter().filter(|row| is_plain(&row[0])) {
        for level in ["auto", "gac", "r1:2", "rstar:3"] {
            let found = solve(&Path::new(EDGE).join(&row[0]), &format!("--all --level {level}"));
            assert_eq!(found["solutions"].to_string(), row[1], "{level}: {}", row[2]);
            assert_eq!(found["complete"], true);
        }
    }
}

#[test]
fn a_hybrid_table_is_unsupported_and_a_cut_off_file_is_an_error() {
    let text = fs::read_to_string(Path::new(EDGE).join("table-hybrid-interval.xml")).unwrap();
    let refused = |text: &str| {
        let (status, out, errors) = run("solve -", text);
        assert_eq!(status, 1);
        out + &errors
    };
    let said = refused(&text);
    assert!(said.contains("s UNSUPPORTED") && said.contains("line 7: <extension>"), "{said}");
    let said = refused(&text[..text.find("<extension").unwrap()]);
    assert!(said.contains("cut off") && !said.contains("SATISFIABLE"), "{said}");
}

#[test]
fn a_time_limit_keeps_the_status_and_the_counters() {
    let limited = |name: &str, options: &str| {
        solve(&Path::new(EDGE).join(name), &format!("--timeout 1 {options}"))
    };
    let counting = limited("limit-partial-count.xml", "--all --search lex");
    assert_eq!((&counting["status"], &counting["complete"]), (&"sat".into(), &false.into()));
    let pigeons = limited("limit-statistics-lost.xml", "--level gac --search lex");
    assert!(pigeons["status"] == "unknown" && pigeons["failures"].as_u64() > Some(0), "{pigeons}");
    assert_ne!(limited("limit-root-propagation.xml", "--level auto")["status"], "sat");
}

#[test]
fn a_count_past_64_bits_is_exact() {
    // A path of 22 variables in 10 colours has 10 * 9^21 colourings.
    let (_, out, _) = run(&format!("solve {EDGE}/limit-partial-count.xml --all --json"), "");
    assert!(
        out.contains(&format!(r#""solutions":{},"complete":true"#, 10 * 9u128.pow(21))),
        "{out}"
    );
}

#[test]
fn the_corpus_is_read_and_its_small_trees_match() {
    /// Larger trees are left to `benches/peers/corpus.py` and `gecode.py`.
    const MOST_FAILURES: u64 = 20_000;
    let Some(folder) = corpus("xcsp") else { return };
    let mut refused = Vec::new();
    for row in expected(&folder) {
        let path = folder.join(&row[0]);
        let listing = relsieve_instances::list(&path, &Default::default()).unwrap();
        if listing.instances[0].model().is_err() {
            refused.push(row[0].clone());
            continue;
        }
        for (level, failures) in [("gac", &row[2]), ("rstar:2", &row[3])] {
            if let Ok(failures @ ..=MOST_FAILURES) = failures.parse() {
                let found = solve(&path, &format!("--level {level} --search lex"));
                assert_eq!(found["failures"], failures, "{level} on {}", row[0]);
                assert!(row[1] == "-" || found["status"] == row[1], "{level} on {}", row[0]);
            }
        }
        if row[0].starts_with("syntax-xcsp3/") && row[1] != "-" {
            assert_eq!(solve(&path, "--level auto")["status"], row[1], "{}", row[0]);
        }
    }
    // An array that is never declared, a row that is cut off, and an optimisation problem.
    let names = ["c_connection_element", "c_generic_extension", "testObjective1"];
    assert_eq!(refused, names.map(|name| format!("syntax-xcsp3/{name}.xml.lzma")));
}

#[test]
fn every_global_constraint_has_its_solutions_at_every_kind_of_level() {
    let path = Path::new(EDGE).join("every-global.xml");
    let model = relsieve_xcsp::read(&fs::read_to_string(&path).unwrap()).unwrap();
    let count = relsieve_testkit::solutions(&model).len();
    assert!(count > 0);
    for level in ["auto", "fc", "gac", "r1:2", "rstar:2", "rstar:2@0"] {
        assert_eq!(solve(&path, &format!("--all --level {level}"))["solutions"], count, "{level}");
    }
}

#[test]
fn queens_on_shifted_terms_need_no_diagram() {
    let queens = Path::new("crates/cli/tests/inputs/queens-12.xml");
    assert_eq!(solve(queens, "--all --level gac")["solutions"], 14_200);
}

#[test]
fn a_global_too_large_for_gac_is_refused_by_kind_and_line() {
    let text = r#"<instance format="XCSP3" type="CSP">
        <variables> <array id="x" size="[40]"> 0..39 </array> </variables>
        <constraints> <circuit> x[] </circuit> </constraints> </instance>"#;
    let (status, out, errors) = run("solve - --level gac --memory-budget 10", text);
    assert!(status == 1 && (out + &errors).contains("the circuit on line 3"), "{errors}");
    assert!(run("solve -", text).1.contains("s SATISFIABLE"));
}

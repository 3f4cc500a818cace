use relsieve_instances::{ErrorKind, Options, Target, list_bytes, read_cnf};
use relsieve_testkit::{Random, solutions};

use crate::{CNF, only, text_of};

#[test]
fn the_solutions_are_the_models_of_the_formula_merged_or_not() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let clause = |random: &mut Random| -> Vec<i32> {
            let length = if random.chance(2) { 0 } else { random.count(1..=4) };
            (0..length).map(|_| random.pick(&[-4, -3, -2, -1, 1, 2, 3, 4])).collect()
        };
        let clauses: Vec<_> = (0..random.count(0..=9)).map(|_| clause(&mut random)).collect();
        let mut text = format!("p cnf 4 {}\n", clauses.len());
        for literal in clauses.iter().flat_map(|clause| clause.iter().chain(&[0])) {
            text += &format!("{literal}{}", random.pick(&[" ", "\t", "\r\n", "\nc 1 0\n"]));
        }
        let holds = |values: &Vec<i32>| {
            let is_true = |l: &i32| (values[l.unsigned_abs() as usize - 1] == 1) == (*l > 0);
            clauses.iter().all(|clause| clause.iter().any(is_true))
        };
        let assignments = (0..16).map(|bits| (0..4).rev().map(|at| bits >> at & 1).collect());
        let expected: Vec<Vec<i32>> = assignments.filter(holds).collect();
        assert_eq!(only(&text).model().unwrap().constraints().len(), clauses.len());
        for merge_scopes in [false, true] {
            let options = Options { merge_scopes, ..Options::default() };
            let instance = &list_bytes("formula", text.as_bytes(), &options).unwrap()[0];
            let written = only(text_of(&instance.export(Target::Dimacs, None).unwrap()));
            assert_eq!(solutions(&instance.model().unwrap()), expected, "{text}");
            assert_eq!(solutions(&written.model().unwrap()), expected, "{text}");
        }
    }
}

#[test]
fn the_usual_endings_change_nothing() {
    let clean = read_cnf("", CNF).unwrap();
    for text in [format!("{CNF}%\n0\n\n"), CNF.replace("3 0\n", "3"), CNF.replace('\n', "\r")] {
        assert_eq!(only(&text).model().unwrap().constraints(), clean.constraints(), "{text}");
    }
}

#[test]
fn a_bad_formula_gets_its_line_and_cause() {
    for (text, cause) in [
        ("", "line 1: expected `p cnf"),
        ("1 2 0\np cnf 2 1", "line 1: expected `p cnf"),
        ("p cnf 2 2\n1 2 0", "line 1: the header says 2 clauses, but 1 follow"),
        ("p cnf 2 1\n1 2 0\n-1 0", "line 3: a clause follows"),
        ("p cnf 2 1\n1 -3 0", "line 2: -3 is past the 2 variables"),
        ("p cnf 2 1\nx1 2 0", "line 2: \"x1\" is not a literal"),
        ("p cnf 2 1\n1 0\n%\n2 0", "line 4: the formula goes on"),
    ] {
        let error = read_cnf("f", text).unwrap_err();
        assert!(error.kind == ErrorKind::Invalid && error.cause.starts_with(cause), "{error}");
    }
    for text in ["p cnf 9999999999 1\n1 0", "p wcnf 1 1 9\n9 1 0"] {
        assert!(only(text).model().unwrap_err().is_unsupported());
    }
}

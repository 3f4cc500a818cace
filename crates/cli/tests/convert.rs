//! `generate` and `convert`, joined by pipes as users join them.

use serde_json::Value;

use crate::binary::{objects, run_words, said};

fn json(arguments: &str, input: &str) -> Value {
    objects(arguments, input).remove(0)
}

#[test]
fn a_dubois_chain_fails_as_the_published_file_does_and_so_does_its_encoding() {
    let chain = said("generate dubois --degree 15", "", 0);
    let failures = |text: &str| json("solve - --level gac --search lex", text)["failures"].clone();
    assert_eq!(failures(&chain), 98_304);
    assert_eq!(failures(&said("convert - --to xcsp3 --encode R(*,2)C", &chain, 0)), 16_384);
}

#[test]
fn a_generated_sudoku_has_one_solution_in_every_format() {
    let puzzle = said("generate sudoku --seed 3", "", 0);
    for options in ["--to xcsp3", "--to xcsp3 --model cover --givens constraints", "--to dlx"] {
        let converted = said(&format!("convert - {options}"), &puzzle, 0);
        assert_eq!(json("solve - --all", &converted)["solutions"], 1, "{options}");
    }
    assert!(said("convert - --to dimacs", &puzzle, 0).contains("p cnf 729 "));
}

#[test]
fn several_instances_take_consecutive_seeds_for_any_number_of_jobs() {
    let alone = |seed| said(&format!("generate mines --board beginner --seed {seed}"), "", 0);
    let together = said("generate mines --board beginner --seed 4 --count 3 --jobs 2", "", 0);
    assert_eq!(together, [4, 5, 6].map(alone).concat());
    assert!(said("convert - --to xcsp3", &together, 1).contains("3 instances"));
}

#[test]
fn a_folder_gets_a_file_an_instance_and_none_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let words = ["generate", "dubois", "--count", "2", "--out", folder.path().to_str().unwrap()];
    assert_eq!(run_words(words, "").0, 0);
    let second = folder.path().join("dubois-degree-15-seed-1.xml");
    std::fs::write(&second, "edited").unwrap();
    assert_eq!(run_words(words, "").0, 1);
    assert_eq!(std::fs::read_to_string(second).unwrap(), "edited");
}

#[test]
fn wrong_usage_has_status_2() {
    assert!(said("generate random --count 2", "", 2).contains("--out"));
    assert!(said("generate random --tuples 999", "", 2).contains("only 125"));
    assert!(said("convert - --to flatzinc --encode sac", "", 2).contains("no encoding"));
}

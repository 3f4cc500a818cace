//! `generate` and `convert`, joined by pipes as users join them.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// The standard output of a run that succeeds, or the standard error of one that ends with `code`.
fn relsieve(arguments: &str, input: &str, code: i32) -> String {
    let mut command = cargo_bin_cmd!("relsieve");
    let run = command.args(arguments.split(' ')).write_stdin(input).assert().code(code);
    let output = run.get_output();
    String::from_utf8_lossy(if code == 0 { &output.stdout } else { &output.stderr }).into_owned()
}

fn json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&relsieve(&format!("{arguments} --json"), input, 0)).unwrap()
}

#[test]
fn a_dubois_chain_fails_as_the_published_file_does_and_so_does_its_encoding() {
    let chain = relsieve("generate dubois --degree 15", "", 0);
    let failures = |text: &str| json("solve - --level gac --search lex", text)["failures"].clone();
    assert_eq!(failures(&chain), 98_304);
    assert_eq!(failures(&relsieve("convert - --to xcsp3 --encode R(*,2)C", &chain, 0)), 16_384);
}

#[test]
fn a_generated_sudoku_has_one_solution_in_every_format() {
    let puzzle = relsieve("generate sudoku --seed 3", "", 0);
    for options in ["--to xcsp3", "--to xcsp3 --model cover --givens constraints", "--to dlx"] {
        let converted = relsieve(&format!("convert - {options}"), &puzzle, 0);
        assert_eq!(json("solve - --all", &converted)["solutions"], 1, "{options}");
    }
    assert!(relsieve("convert - --to dimacs", &puzzle, 0).contains("p cnf 729 "));
}

#[test]
fn several_instances_take_consecutive_seeds_for_any_number_of_jobs() {
    let alone = |seed| relsieve(&format!("generate mines --board beginner --seed {seed}"), "", 0);
    let together = relsieve("generate mines --board beginner --seed 4 --count 3 --jobs 2", "", 0);
    assert_eq!(together, [4, 5, 6].map(alone).concat());
    assert!(relsieve("convert - --to xcsp3", &together, 1).contains("3 instances"));
}

#[test]
fn a_folder_gets_a_file_an_instance_and_none_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let generate = || {
        let mut command = cargo_bin_cmd!("relsieve");
        command.args(["generate", "dubois", "--count", "2", "--out"]).arg(folder.path()).assert()
    };
    generate().success();
    let second = folder.path().join("dubois-degree-15-seed-1.xml");
    std::fs::write(&second, "edited").unwrap();
    generate().code(1);
    assert_eq!(std::fs::read_to_string(second).unwrap(), "edited");
}

#[test]
fn wrong_usage_has_status_2() {
    assert!(relsieve("generate random --count 2", "", 2).contains("--out"));
    assert!(relsieve("generate random --tuples 999", "", 2).contains("only 125"));
    assert!(relsieve("convert - --to flatzinc --encode sac", "", 2).contains("no encoding"));
}

//! Each level on the built-in kinds of input, and each algorithm from loose to tight constraints.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use relsieve_instances::{Instance, Spec};
use relsieve_model::Model;
use relsieve_solver::{Config, Level, Search, Solver};
use serde_json::{Value, json};

fn generate(family: &str, parameters: Value) -> Model {
    let parameters = parameters.as_object().expect("parameters are an object").clone();
    Instance::generated(Spec::from_parameters(family, parameters).unwrap()).model().unwrap()
}

/// Set-up, the root, and search up to a number of failures.
fn search(model: &Model, level: &Level, algorithm: &str, failures: u64) -> u64 {
    let config = Config {
        algorithm: Some(algorithm.to_owned()),
        max_failures: Some(failures),
        ..Config::new(level.clone(), Search::Lex)
    };
    Solver::new(model, &config).unwrap().solve(Some(failures)).unwrap().decisions
}

fn levels(criterion: &mut Criterion) {
    let tables =
        json!({"arity": 4, "variables": 24, "domain": 4, "constraints": 30, "tuples": 130});
    let inputs = [
        ("tables", generate("random", tables)),
        ("words", generate("words", json!({"rows": 5, "columns": 5, "words": 1500}))),
        ("sudoku", generate("sudoku", json!({}))),
    ];
    let levels =
        Level::parse_list("fc,gac,r1:2,r1:3,maxrpwc,rstar:2,wrstar:3,rstar:3,sac,poac").unwrap();
    for (name, model) in &inputs {
        let mut group = criterion.benchmark_group(*name);
        for level in &levels {
            group.bench_function(level.to_string(), |b| {
                b.iter(|| search(model, level, "default", 200))
            });
        }
    }
}

/// The poster's advice: per-item search suits loose constraints, and enumeration tight ones.
fn tightness(criterion: &mut Criterion) {
    for level in Level::parse_list("r1:2,r1:3,rstar:2,rstar:3").unwrap() {
        let mut group = criterion.benchmark_group(format!("tightness/{level}"));
        for tightness in [0.2, 0.5, 0.8] {
            let parameters = json!({
                "arity": 4, "variables": 16, "domain": 5, "constraints": 14,
                "tightness": tightness, "planted": true,
            });
            let model = generate("random", parameters);
            for algorithm in level.algorithms() {
                let id = BenchmarkId::new(algorithm, tightness);
                group.bench_function(id, |b| b.iter(|| search(&model, &level, algorithm, 50)));
            }
        }
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .configure_from_args();
    levels(&mut criterion);
    tightness(&mut criterion);
    criterion.final_summary();
}

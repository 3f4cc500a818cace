//! Whatever the search, the solutions are those of brute force.

use std::ops::ControlFlow;

use relsieve_model::{Constraint, Model, Relation, Value};
use relsieve_solver::{Answer, Config, Level, Search, Solver};
use relsieve_testkit::{Definition, Order, Random, State, Tree, pigeonhole, solutions};

use crate::harness::*;

fn finds(model: &Model, config: &Config, expected: &[Vec<Value>]) -> Check {
    let Config { level, preprocess, search, seed, tuning, .. } = config;
    within(
        format!(
            "level {level}, preprocess {preprocess:?}, search {search}, seed {seed}, {tuning:?}"
        ),
        || {
            let mut solver = ok(Solver::new(model, config))?;
            let first = ok(solver.solve(Some(1)))?;
            let answer = if expected.is_empty() { Answer::Unsat } else { Answer::Sat };
            same("the answer", first.answer(), answer)?;
            let is_right = first.solution.iter().all(|solution| expected.contains(solution));
            ensure(is_right, || format!("{:?} is no solution", first.solution))?;

            // The same solver again: what the first search learnt must hide no solution.
            let (mut found, outcome) = enumerate(&mut solver, None)?;
            found.sort();
            same("the solutions", &found[..], expected)?;
            same("completeness", outcome.complete, true)?;

            let counted = ok(ok(Solver::new(model, config))?.solve(None))?;
            same("the count", (counted.solutions, counted.complete), (expected.len() as u64, true))
        },
    )
}

fn some_levels() -> [Level; 6] {
    ["auto", "fc", "gac", "r1:3", "rstar:2", "sac"].map(level)
}

/// `n` queens with one constraint a pair: enough failures for restarts and nogoods.
fn queens(n: Value) -> Model {
    let mut model = Model::new();
    let rows: Vec<_> = (0..n).map(|row| (row, model.variable(format!("q{row}"), 0..n))).collect();
    for &(i, a) in &rows {
        for &(j, b) in &rows[..i as usize] {
            let attacks = (0..n).flat_map(|v| [[v, v], [v, v + i - j], [v, v + j - i]]);
            let relation = Relation::forbidden(attacks);
            model.post(Constraint::table([a, b], relation)).unwrap();
        }
    }
    model
}

#[test]
fn every_search_finds_every_solution_once() {
    on_networks(8, |model, seed| {
        let (expected, mut random) = (solutions(model), Random::new(seed));
        some_levels().into_iter().try_for_each(|level| {
            Search::ALL.into_iter().try_for_each(|search| {
                let tuning = random_tuning(&mut random);
                finds(
                    model,
                    &Config { seed, tuning, ..Config::new(level.clone(), search) },
                    &expected,
                )
            })
        })
    });
}

#[test]
fn auto_finds_every_solution_once() {
    on_networks(60, |model, seed| {
        let (expected, tuning) = (solutions(model), random_tuning(&mut Random::new(seed)));
        finds(model, &Config { seed, ..Config::default() }, &expected)?;
        finds(model, &Config { seed, tuning, ..Config::default() }, &expected)
    });
}

#[test]
fn counts_stay_exact_through_restarts() {
    for (name, model) in [("queens", queens(9)), ("pigeons", pigeonhole(6))] {
        let expected = solutions(&model);
        for (seed, level) in (0..).zip(["auto", "auto", "fc", "gac", "gac", "rstar:2"].map(level)) {
            for search in Search::ALL {
                let config = Config { seed, ..Config::new(level.clone(), search) };
                finds(&model, &config, &expected).unwrap_or_else(|fault| panic!("{name}: {fault}"));
            }
        }
    }
}

#[test]
fn preprocessing_keeps_every_solution() {
    on_networks(4, |model, seed| {
        let (expected, mut random) = (solutions(model), Random::new(seed));
        levels().into_iter().try_for_each(|preprocess| {
            let config = Config::new(random.pick(&some_levels()), random.pick(&Search::ALL));
            finds(model, &Config { preprocess: Some(preprocess), ..config }, &expected)
        })
    });
}

#[test]
fn preprocessing_holds_at_the_root_only() {
    on_networks(4, |model, _| {
        let gac = Definition::new("gac", model);
        ["r1:3", "rstar:2", "sac"].into_iter().try_for_each(|name| {
            within(format!("preprocess {name}"), || {
                let definition = Definition::new(name, model);
                let closure = definition.closure(State::new(model));
                let config = Config::new(Level::gac(), Search::Lex);
                let config = Config { preprocess: Some(level(name)), ..config };
                let mut solver = ok(Solver::new(model, &config))?;
                let failures = ok(solver.solve(None))?.failures;
                reaches(model, &mut solver, closure.as_ref())?;
                let below = |root| Tree::search(root, &gac, Order::Lex, usize::MAX).failures;
                same("the failures", failures, closure.map_or(1, below))
            })
        })
    });
}

#[test]
fn equal_seeds_give_equal_counters() {
    let model = queens(8);
    for level in some_levels() {
        for search in Search::ALL {
            let config = Config { seed: 7, ..Config::new(level.clone(), search) };
            let run = || {
                let mut solver = Solver::new(&model, &config).unwrap();
                let (order, outcome) = enumerate(&mut solver, Some(20)).unwrap();
                (order, outcome.decisions, outcome.failures, outcome.restarts, outcome.work)
            };
            assert_eq!(run(), run(), "level {level}, search {search}");
        }
    }
}

#[test]
fn a_search_that_is_stopped_is_not_complete() {
    let model = queens(8);
    for search in Search::ALL {
        let mut solver = Solver::new(&model, &Config::new(Level::gac(), search)).unwrap();
        let limited = solver.solve(Some(5)).unwrap();
        assert_eq!((limited.solutions, limited.complete), (5, false), "{search}");
        let stopped = solver.solve_with(None, |_| ControlFlow::Break(())).unwrap();
        assert_eq!((stopped.solutions, stopped.complete), (1, false), "{search}");
        let roomy = solver.solve(Some(93)).unwrap();
        assert_eq!((roomy.solutions, roomy.complete), (92, true), "{search}");
    }
}

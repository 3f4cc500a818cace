//! Whatever the search, the solutions are those of brute force.

use std::ops::ControlFlow;

use relsieve_model::{Constraint, Model, Relation, Value};
use relsieve_solver::{Answer, Config, Level, Search, Solver};
use relsieve_testkit::{Branching, Definition, Order, Random, State, Tree, pigeonhole, solutions};

use crate::closures::{SOLUTIONS, grows};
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
fn each_order_and_branching_grows_the_tree_of_its_definition() {
    let orders = [("lex", Order::Lex), ("static", Order::Static), ("dom-deg", Order::DomDeg)];
    let picks: [fn(&[Value]) -> Value; 3] =
        [|all| all[0], |all| all[all.len() - 1], |all| all[(all.len() - 1) / 2]];
    on_networks(8, |model, seed| {
        let mut random = Random::new(seed);
        ["fc", "gac", "rstar:2"].into_iter().try_for_each(|name| {
            let ((variables, order), at) = (random.pick(&orders), random.count(0..=2));
            [false, true].into_iter().try_for_each(|is_d_way| {
                let (values, d_way) =
                    (["min", "max", "median"][at], "+d-way".repeat(is_d_way.into()));
                let search = format!("{variables}+{values}{d_way}").parse().unwrap();
                let how = (order, Branching { is_d_way, pick: picks[at] });
                let definition = Definition::new(name, model);
                let tree = Tree::search_by(State::new(model), &definition, how, SOLUTIONS);
                on_algorithms(&level(name), search, |config| {
                    grows(&mut ok(Solver::new(model, config))?, &tree)
                })
            })
        })
    });
}

#[test]
fn d_way_counts_a_decision_for_every_value() {
    // Three free variables of two values: 2 + 4 + 8 nodes, of which binary branching refutes half.
    let mut model = Model::new();
    for name in ["x", "y", "z"] {
        model.variable(name, 0..=1);
    }
    for (name, decisions) in [("lex", 7), ("lex+d-way", 14)] {
        let config = Config::new(Level::gac(), name.parse().unwrap());
        let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
        assert_eq!((outcome.solutions, outcome.decisions), (8, decisions), "{name}");
    }
}

#[test]
fn names_of_searches_read_back() {
    for (typed, name) in [("Dom/Deg + MAX + d_way", "dom-deg+d-way+max"), ("lex+min", "lex")] {
        assert_eq!(typed.parse::<Search>().unwrap().to_string(), name);
    }
    for bad in ["fast+d-way", "lex+min+max", "lex+", "d-way"] {
        assert!(bad.parse::<Search>().is_err(), "{bad}");
    }
}

#[test]
fn auto_finds_every_solution_once() {
    on_networks(60, |model, seed| {
        let (expected, tuning) = (solutions(model), random_tuning(&mut Random::new(seed)));
        finds(model, &Config { seed, ..Config::default() }, &expected)?;
        ["fast", "fast+random", "dom-wdeg+d-way+random"].into_iter().try_for_each(|search| {
            let search = search.parse().unwrap();
            finds(model, &Config { seed, tuning, search, ..Config::default() }, &expected)
        })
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

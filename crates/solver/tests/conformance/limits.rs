//! Time, memory and depth. A limit that does not hold shows as a test that never ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use relsieve_model::{Constraint, Model, Relation};
use relsieve_solver::{Answer, Config, Error, Level, Search, Solver, Status};
use relsieve_testkit::{Definition, Random, State, pigeonhole};

use crate::harness::*;

fn limited(config: &Config, time: Duration) -> Config {
    Config { deadline: Some(Instant::now() + time), ..config.clone() }
}

/// A pigeonhole problem whose constraints all hold one more variable, so all are neighbours.
fn pigeons_around_a_hub(holes: i32) -> Model {
    let (pigeons, mut model) = (pigeonhole(holes), Model::new());
    for variable in pigeons.variables() {
        model.declare(variable.clone());
    }
    let hub = model.variable("hub", 0..2);
    let apart = Relation::forbidden((0..holes).flat_map(|hole| [[hole, hole, 0], [hole, hole, 1]]));
    for pair in pigeons.constraints() {
        model.post(Constraint::table([pair.scope[0], pair.scope[1], hub], apart.clone())).unwrap();
    }
    model
}

#[test]
fn a_deadline_holds_inside_one_propagation() {
    let nested = "singleton:".repeat(7) + "gac";
    for (name, model) in [("rnic", pigeons_around_a_hub(16)), (&nested, pigeonhole(16))] {
        let config = limited(&Config::new(level(name), Search::Lex), Duration::from_millis(50));
        let mut solver = Solver::new(&model, &config).unwrap();
        assert_eq!(solver.propagate().unwrap(), Status::Unknown, "{name}");
        let outcome = solver.solve(None).unwrap();
        assert_eq!((outcome.answer(), outcome.complete), (Answer::Unknown, false), "{name}");
        assert_eq!(outcome.failures, 0, "{name}: an interruption is no failure");
    }
}

#[test]
fn a_deadline_ends_every_search() {
    for level in ["auto", "gac", "r1:2", "rstar:3", "sac"].map(level) {
        // `auto` sees through pigeons that are kept apart by binary constraints.
        let model = if level == Level::auto() { pigeons_around_a_hub(16) } else { pigeonhole(16) };
        for search in Search::ALL {
            let config = limited(&Config::new(level.clone(), search), Duration::from_millis(10));
            let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
            let found = (outcome.answer(), outcome.complete);
            assert_eq!(found, (Answer::Unknown, false), "level {level}, search {search}");
        }
    }
}

#[test]
fn auto_finds_the_all_different_that_disequalities_spell_out() {
    let outcome = Solver::new(&pigeonhole(30), &Config::default()).unwrap().solve(None).unwrap();
    assert_eq!((outcome.answer(), outcome.decisions), (Answer::Unsat, 0));
}

#[test]
fn a_failure_limit_keeps_the_counters() {
    let model = pigeonhole(12);
    for search in Search::ALL {
        let config = Config { max_failures: Some(100), ..Config::new(Level::gac(), search) };
        let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
        assert_eq!((outcome.answer(), outcome.failures), (Answer::Unknown, 100), "{search}");
        assert!(outcome.decisions > 0 && outcome.work.revisions > 0, "{search}");
    }
}

#[test]
fn an_interruption_at_any_effort_deletes_nothing_that_the_closure_keeps() {
    let midway = AtomicUsize::new(0);
    on_networks(1, |model, seed| {
        let declared = domains(model, &ok(Solver::new(model, &Config::default()))?);
        levels().iter().try_for_each(|level| {
            let closure = Definition::new(&level.to_string(), model).closure(State::new(model));
            on_algorithms(level, Search::Lex, |config| {
                let mut whole = ok(Solver::new(model, config))?;
                ok(whole.propagate())?;
                // Most of the effort is set-up, so most draws come from near the end.
                let (effort, mut random) =
                    (whole.effort() as usize, Random::new(seed ^ whole.effort()));
                let most_spared = effort >> random.count(0..=5);
                let max_effort = Some((effort - random.count(0..=most_spared)) as u64);
                let mut solver = ok(Solver::new(model, &Config { max_effort, ..config.clone() }))?;
                let (status, left) = (ok(solver.propagate())?, domains(model, &solver));
                midway.fetch_add(
                    usize::from(status == Status::Unknown && left != declared),
                    Ordering::Relaxed,
                );
                let is_sound = closure.as_ref().is_none_or(|closure| {
                    status != Status::Wipeout && lies_within(closure.domains(), &left)
                });
                ensure(is_sound, || format!("stopping at effort {max_effort:?} deleted too much"))?;
                solver.set_max_effort(None);
                reaches(model, &mut solver, closure.as_ref())
            })
        })
    });
    assert!(midway.into_inner() > 100, "many runs must stop after they have begun to delete");
}

#[test]
fn a_cancelled_run_can_start_over() {
    let (model, cancel) = (pigeonhole(3), Arc::new(AtomicBool::new(true)));
    let config = Config { cancel: Some(cancel.clone()), ..Config::new(Level::gac(), Search::Lex) };
    let mut solver = Solver::new(&model, &config).unwrap();
    assert_eq!(solver.solve(None).unwrap().answer(), Answer::Unknown);
    cancel.store(false, Ordering::Relaxed);
    assert_eq!(solver.solve(None).unwrap().answer(), Answer::Unsat);
}

fn refusal(model: &Model, name: &str) -> String {
    let config = Config { memory_budget: 1 << 20, ..Config::new(level(name), Search::Lex) };
    match Solver::new(model, &config).and_then(|mut solver| solver.propagate()) {
        Err(Error::Refused(cause)) => cause,
        other => panic!("{name} should be refused, but gave {other:?}"),
    }
}

#[test]
fn a_constraint_too_large_to_tabulate_is_named() {
    let mut model = Model::new();
    let vars: Vec<_> = (0..40).map(|i| model.variable(format!("x{i}"), 0..30)).collect();
    for (label, part) in [("team red", &vars[..30]), ("team blue", &vars[10..])] {
        model.post(Constraint::all_different(part.to_vec()).labelled(label)).unwrap();
    }
    for name in ["r1:2", "rstar:2", "maxrpwc", "rnic"] {
        let cause = refusal(&model, name);
        assert!(cause.contains("team ") && cause.contains("budget"), "{name}: {cause}");
    }
    for level in [Level::auto(), Level::gac()] {
        let config = Config { memory_budget: 1 << 20, ..Config::new(level, Search::Fast) };
        let outcome = Solver::new(&model, &config).unwrap().solve(Some(1)).unwrap();
        model.check(&outcome.solution.unwrap()).unwrap();
    }
}

#[test]
fn too_many_combinations_are_refused() {
    for name in ["r1:9", "rstar:9"] {
        let cause = refusal(&pigeonhole(20), name);
        assert!(cause.contains("combinations") && cause.contains("budget"), "{name}: {cause}");
    }
}

#[test]
fn an_algorithm_of_another_level_is_an_error() {
    for (name, algorithm) in [("gac", "dual-ac3"), ("rstar:3", "dual-ac3"), ("r1:2", "nonsense")] {
        let config = Config::new(level(name), Search::Lex);
        let config = Config { algorithm: Some(algorithm.to_owned()), ..config };
        let model = pigeonhole(2);
        assert!(matches!(Solver::new(&model, &config), Err(Error::Name(_))), "{name} {algorithm}");
    }
}

#[test]
fn depth_is_not_bounded_by_the_call_stack() {
    const DEPTH: u64 = 6000;
    let mut model = Model::new();
    let vars: Vec<_> = (0..DEPTH).map(|i| model.variable(format!("x{i}"), 0..3)).collect();
    let apart = Relation::forbidden([[0, 0], [1, 1], [2, 2]]);
    for pair in vars.windows(2) {
        model.post(Constraint::table(pair.to_vec(), apart.clone())).unwrap();
    }
    let descend = move || {
        for (name, search) in
            [("gac", Search::Lex), ("rstar:3", Search::Lex), ("auto", Search::Fast)]
        {
            let mut solver = Solver::new(&model, &Config::new(level(name), search)).unwrap();
            let outcome = solver.solve(Some(1)).unwrap();
            model.check(&outcome.solution.unwrap()).unwrap();
            assert!(outcome.decisions >= DEPTH / 3, "{name}");
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(descend).unwrap().join().unwrap();
}

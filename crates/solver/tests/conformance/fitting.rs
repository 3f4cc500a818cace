//! `L@N`: a level on the constraints that fit.

use relsieve_model::{Constraint, Expr, Model, Op, Relation};
use relsieve_solver::{Config, Coverage, Error, Search, Solver, Status};
use relsieve_testkit::{Definition, Order, Random, State, Tree, fitting};

use crate::closures::{SOLUTIONS, grows};
use crate::harness::*;

#[test]
fn the_level_holds_on_those_that_fit_and_gac_on_the_rest() {
    on_networks(4, |model, seed| {
        let most = Random::new(seed).pick(&[0, 6, 20, 2000]);
        let joined = fitting(model, most).len() as u64;
        levels().iter().filter(|level| !probes(level) || seed == 0).try_for_each(|level| {
            let level = level.on_at_most(Some(most as u64));
            let definition = Definition::new(&level.to_string(), model);
            let closure = definition.closure(State::new(model));
            let tree = Tree::search(State::new(model), &definition, Order::Lex, SOLUTIONS);
            on_algorithms(&level, Search::Lex, |config| {
                let mut solver = ok(Solver::new(model, config))?;
                ok(solver.propagate())?;
                let coverage = solver.coverage().ok_or("no coverage")?;
                same("the constraints that joined", coverage.joined, joined)?;
                if coverage.weaker > 0 {
                    let (solutions, _) = enumerate(&mut solver, Some(SOLUTIONS as u64))?;
                    return same("the solutions", &solutions, &tree.solutions);
                }
                reaches(model, &mut solver, closure.as_ref())?;
                grows(&mut solver, &tree)
            })
        })
    });
}

/// Two tables that only pairwise consistency refutes, beside two vast constraints.
fn small_beside_vast() -> Model {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.variable(name, 0..=1));
    let vars: Vec<_> = (0..24).map(|i| model.variable(format!("v{i}"), 0..40)).collect();
    let square = |i| {
        Expr::apply(Op::Mul, [Expr::Arg(i), Expr::Arg((i + 7) % 24), Expr::Const(i as i64 + 1)])
    };
    let sum = Expr::apply(Op::Eq, [Expr::apply(Op::Add, (0..24).map(square)), Expr::Const(99_991)]);
    for constraint in [
        Constraint::all_different(vars.clone()),
        Constraint::predicate(vars, sum),
        Constraint::table([x, y], Relation::allowed([[0, 0], [1, 1]])),
        Constraint::table([x, y], Relation::allowed([[0, 1], [1, 0]])),
    ] {
        model.post(constraint).unwrap();
    }
    model
}

#[test]
fn a_refusal_suggests_a_limit_that_runs() {
    let model = small_beside_vast();
    let config = |name| Config { memory_budget: 8 << 20, ..Config::new(level(name), Search::Lex) };
    let Err(Error::Refused(cause)) = Solver::new(&model, &config("rstar:2")).unwrap().propagate()
    else {
        panic!("rstar:2 should be refused");
    };
    let suggested = cause.split(['(', ' ']).find(|word| word.contains('@')).expect(&cause);
    for (name, status) in [
        (suggested, Status::Wipeout),
        ("rstar:2@0", Status::Wipeout),
        ("gac@0", Status::Consistent),
    ] {
        let mut solver = Solver::new(&model, &config(name)).unwrap();
        assert_eq!(solver.propagate().unwrap(), status, "{name}");
        assert_eq!(solver.coverage(), Some(Coverage { joined: 2, gac: 1, weaker: 1 }), "{name}");
    }
}

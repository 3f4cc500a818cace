//! Every global constraint and operator against brute force, one constraint at a time.
//!
//! Each runs as shipped, with thresholds drawn at random, and with all of them at 0, which leaves
//! the constraint to its filters where it would be a table.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use relsieve_model::{
    Condition, Constraint, ConstraintId, Expr, Global, Index, Interval, List, Model, Op, Rank,
    Rule, Set, Value, VarId,
};
use relsieve_solver::{Assumption, Config, Search, Solver, Status, Tuning};
use relsieve_testkit::{Random, lone_constraints, show, solutions};

use crate::harness::{Check, ensure, level, ok, random_tuning, same, seeds, within};

const ONLY: ConstraintId = ConstraintId(0);

/// Runs `check` on each kind of constraint, with its solutions.
fn on_constraints(count: u64, check: impl Fn(&Model, &[Vec<Value>], &mut Random) -> Check) {
    for seed in 0..seeds(count) {
        for (name, model) in lone_constraints(seed) {
            let check = || check(&model, &solutions(&model), &mut Random::new(seed));
            if let Err(fault) = within(format!("{name}, seed {seed}"), check) {
                panic!("{fault}\n{}", show(&model));
            }
        }
    }
}

fn configs(name: &str, random: &mut Random) -> [(&'static str, Config); 3] {
    let mut filters_only = Tuning::default();
    filters_only.thresholds().for_each(|(threshold, _)| *threshold = 0);
    let tunings = [
        ("as shipped", Tuning::default()),
        ("filters only", filters_only),
        ("random", random_tuning(random)),
    ];
    tunings.map(|(how, tuning)| (how, Config { tuning, ..Config::new(level(name), Search::Lex) }))
}

/// The values that each variable has in some solution.
fn projections(model: &Model, solutions: &[&Vec<Value>]) -> Vec<BTreeSet<Value>> {
    model
        .var_ids()
        .map(|var| solutions.iter().map(|values| values[var.index()]).collect())
        .collect()
}

/// Prunes at random, and compares the closure and the solutions below it with brute force.
fn check_level(model: &Model, all: &[Vec<Value>], config: &Config, random: &mut Random) -> Check {
    let mut solver = ok(Solver::new(model, config))?;
    for percent in [0, 15, 30, 50] {
        let pairs = model
            .var_ids()
            .flat_map(|var| model.domain(var).values().iter().map(move |&v| (var, v)));
        let gone = Vec::from_iter(pairs.filter(|_| random.chance(percent)));
        let survives = |values: &&Vec<Value>| gone.iter().all(|&(var, v)| values[var.index()] != v);
        let left = Vec::from_iter(all.iter().filter(survives));
        solver.assume(&Vec::from_iter(gone.iter().map(|&(var, v)| Assumption::IsNot(var, v))));
        within(format!("without {gone:?}"), || {
            let status = ok(solver.propagate())?;
            let is_exact =
                config.level == level("gac") || solver.coverage().is_some_and(|c| c.weaker == 0);
            if status == Status::Consistent {
                let domains = Vec::from_iter(
                    model.var_ids().map(|var| BTreeSet::from_iter(solver.values(var))),
                );
                ensure(!is_exact || !left.is_empty(), || "it has no solution".to_owned())?;
                if is_exact {
                    same("domains", domains, projections(model, &left))?;
                }
            }
            let mut found = Vec::new();
            let outcome = ok(solver.solve_with(None, |values| {
                found.push(values.to_vec());
                ControlFlow::Continue(())
            }))?;
            let mut pairs =
                (0..found.len().max(left.len())).map(|at| (found.get(at), left.get(at).copied()));
            pairs.try_for_each(|(found, expected)| same("the next solution", found, expected))?;
            ensure(!is_exact || left.is_empty() || outcome.failures == 0, || {
                "search failed".to_owned()
            })
        })?;
    }
    Ok(())
}

#[test]
fn gac_is_exact_and_weaker_levels_keep_every_solution() {
    on_constraints(60, |model, all, random| {
        ["gac", "gac@0", "auto"].into_iter().try_for_each(|name| {
            configs(name, random).iter().try_for_each(|(how, config)| {
                within(format!("{name}, {how}"), || check_level(model, all, config, random))
            })
        })
    });
}

/// `L@N` compares levels, so what it gives a constraint must have one closure, however reached.
#[test]
fn a_weaker_closure_does_not_depend_on_the_order_of_deletions() {
    on_constraints(60, |model, _, random| {
        let (_, config) = &configs("gac@0", random)[1];
        let mut solver = ok(Solver::new(model, config))?;
        let mut closure = |gone: &[(VarId, Value)]| -> Check<Option<BTreeSet<(VarId, Value)>>> {
            solver.assume(&Vec::from_iter(gone.iter().map(|&(var, v)| Assumption::IsNot(var, v))));
            let is_consistent = ok(solver.propagate())? == Status::Consistent;
            let left = model.var_ids().flat_map(|var| solver.values(var).map(move |v| (var, v)));
            Ok(is_consistent.then(|| left.collect()))
        };
        let pairs = |var| model.domain(var).values().iter().map(move |&value| (var, value));
        let (every, mut gone) = (Vec::from_iter(model.var_ids().flat_map(pairs)), Vec::new());
        while let Some(left) = closure(&gone)?.filter(|left| left.len() > model.variables().len()) {
            let next = random.pick(&Vec::from_iter(left.iter().copied()));
            let lost = every.iter().copied().filter(|pair| !left.contains(pair) || *pair == next);
            gone.push(next);
            same("closure", closure(&gone)?, closure(&Vec::from_iter(lost))?)?;
        }
        Ok(())
    });
}

#[test]
fn the_definition_and_the_diagram_have_the_same_tuples() {
    on_constraints(100, |model, all, _| {
        let solver = ok(Solver::new(model, &Config::new(level("gac"), Search::Lex)))?;
        same("tuples", solver.tuples(ONLY, usize::MAX).as_deref(), Some(all))?;
        let Rule::Global(global) = &model.constraint(ONLY).rule else { return Ok(()) };
        let bounds = |at: usize| Interval::around(model.variables()[at].domain.values());
        let Some(definition) = global.definition(&bounds, usize::MAX) else {
            return same("kind", global.kind(), "circuit");
        };
        let mut defined = Model::new();
        model.variables().iter().for_each(|variable| _ = defined.declare(variable.clone()));
        defined
            .post(Constraint::predicate(model.var_ids(), definition))
            .map_err(|e| e.to_string())?;
        same("definition", &solutions(&defined)[..], all)
    });
}

/// These are far too large for a diagram.
#[test]
fn gac_needs_no_diagram_where_a_polynomial_algorithm_is_known() {
    let list = |from: usize| Vec::from_iter((from..from + 60).map(Expr::Arg));
    let shifted = (0_i64..).zip(list(0)).map(|(by, item)| Expr::apply(Op::Add, [item, by.into()]));
    let (values, last) = (Vec::from_iter(0..40), Condition::equals(Expr::Arg(179)));
    let occurs = vec![Condition::In(Set::Range(1, 2)); values.len()];
    let indexes =
        [(177, 6), (178, 10)].map(|(at, len)| Index { term: Expr::Arg(at), first: 0, len });
    for global in [
        Global::AllDifferent { items: shifted.collect(), except: Vec::new() },
        Global::Cardinality {
            items: list(0),
            values: values.iter().map(|&v| Expr::Const(v)).collect(),
            occurs,
            closed: false,
        },
        Global::Lex { lists: vec![list(0), list(60), list(120)], op: Op::Lt },
        Global::Extremum {
            greatest: true,
            list: List::new(list(0)),
            value: Some(last.clone()),
            position: None,
            rank: Rank::Any,
        },
        Global::Precedence { items: list(0), values, covered: true },
        Global::Channel { list: List::new(list(0)), inverse: Some(List::new(list(60))) },
        Global::Count { items: list(0), values: vec![1.into()], condition: last.clone() },
        Global::Element {
            items: list(0),
            indexes: indexes.to_vec(),
            rank: Rank::Any,
            condition: last,
        },
    ] {
        let (kind, mut model) = (global.kind(), Model::new());
        let scope = Vec::from_iter((0..180).map(|at| model.variable(format!("x{at}"), 0..60)));
        model.post(Constraint::global(scope, global)).unwrap();
        let config = Config { memory_budget: 1 << 21, ..Config::new(level("gac"), Search::Lex) };
        let outcome = Solver::new(&model, &config).unwrap().solve(Some(100)).expect(kind);
        assert_eq!((outcome.solutions, outcome.failures), (100, 0), "{kind}");
    }
}

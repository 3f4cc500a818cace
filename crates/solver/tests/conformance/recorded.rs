//! Closures recorded by a separate naive join. They check the engine, and `testkit` too.

use std::collections::BTreeMap;

use relsieve_model::{Model, Value};
use relsieve_solver::{Search, Solver, Status};
use relsieve_testkit::{Definition, Order, State, Tree, solutions};
use serde::Deserialize;

use crate::harness::*;

#[derive(Deserialize)]
struct Record {
    name: String,
    xcsp3: String,
    levels: BTreeMap<String, Closure>,
    solutions: u64,
}

#[derive(Deserialize)]
struct Closure {
    domains: BTreeMap<String, Vec<Value>>,
    tuples: Vec<u64>,
    /// Of the whole `lex` tree.
    failures: Option<u64>,
}

impl Closure {
    fn is(&self, model: &Model, domains: &[Vec<Value>], tuples: Vec<u64>) -> Check {
        let recorded: Vec<_> =
            model.var_ids().map(|v| self.domains[model.name(v)].clone()).collect();
        same("the domains", domains, &recorded)?;
        same("the tuple counts", &tuples, &self.tuples)
    }
}

fn on_records(check: impl Fn(&Model, &str, &Closure, u64) -> Check) {
    let lines: Vec<_> = include_str!("closures.jsonl").lines().collect();
    assert_eq!(lines.len(), 40);
    for line in lines {
        let record: Record = serde_json::from_str(line).unwrap();
        let model = relsieve_xcsp::read(&record.xcsp3).unwrap();
        for (name, closure) in &record.levels {
            within(name, || check(&model, name, closure, record.solutions))
                .unwrap_or_else(|fault| panic!("{}: {fault}", record.name));
        }
    }
}

#[test]
fn the_engine_gives_the_recorded_closures() {
    on_records(|model, name, closure, solutions| {
        on_algorithms(&level(name), Search::Lex, |config| {
            let mut solver = ok(Solver::new(model, config))?;
            same("the status", ok(solver.propagate())?, Status::Consistent)?;
            let tuples = model.constraint_ids().filter_map(|id| solver.tuple_count(id)).collect();
            closure.is(model, &domains(model, &solver), tuples)?;
            let outcome = ok(solver.solve(None))?;
            same("the solutions", outcome.solutions, solutions)?;
            closure.failures.map_or(Ok(()), |n| same("the failures", outcome.failures, n))
        })
    });
}

#[test]
fn testkit_gives_the_recorded_closures() {
    on_records(|model, name, closure, count| {
        let definition = Definition::new(name, model);
        let state = definition.closure(State::new(model)).ok_or("a wipe-out")?;
        let tuples = model.constraint_ids().map(|id| state.tuples(id).len() as u64).collect();
        closure.is(model, state.domains(), tuples)?;
        let Some(failures) = closure.failures else { return Ok(()) };
        let tree = Tree::search(state, &definition, Order::Lex, usize::MAX);
        same("the count", tree.solutions.len() as u64, count)?;
        same("the tree", tree, Tree { solutions: solutions(model), failures })
    });
}

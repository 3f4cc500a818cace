//! Closures of the classic levels and of R(i,m)C that separate programs recorded.

use std::collections::BTreeMap;

use relsieve_model::{Model, Value};
use relsieve_solver::{Search, Solver, Status};
use relsieve_testkit::{Definition, State};
use serde::Deserialize;

use crate::harness::*;

#[derive(Deserialize)]
struct Record {
    name: String,
    xcsp3: String,
    levels: BTreeMap<String, Closure>,
}

/// After a wipe-out it has none of these.
#[derive(Deserialize)]
struct Closure {
    domains: Option<BTreeMap<String, Vec<Value>>>,
    tuples: Option<Vec<Option<u64>>>,
    pairs: Option<u64>,
}

/// The domains, the tuple counts and the pairs.
type Found = (Vec<Vec<Value>>, Vec<Option<u64>>, Option<u64>);

impl Closure {
    fn is(&self, model: &Model, found: Option<Found>) -> Check {
        same("being consistent", found.is_some(), self.domains.is_some())?;
        let Some(((domains, tuples, pairs), recorded)) = found.zip(self.domains.as_ref()) else {
            return Ok(());
        };
        same(
            "the domains",
            domains,
            model.var_ids().map(|var| recorded[model.name(var)].clone()).collect(),
        )?;
        self.tuples.iter().try_for_each(|recorded| same("the tuple counts", &tuples, recorded))?;
        same("the pairs", pairs, self.pairs)
    }
}

fn on_records(every: usize, check: impl Fn(&Model, &str, &Closure) -> Check) {
    let lines: Vec<_> = include_str!("ladder.jsonl").lines().collect();
    assert_eq!(lines.len(), 30);
    for line in lines.into_iter().step_by(every) {
        let record: Record = serde_json::from_str(line).unwrap();
        let model = relsieve_xcsp::read(&record.xcsp3).unwrap();
        for (name, closure) in &record.levels {
            within(name, || check(&model, name, closure))
                .unwrap_or_else(|fault| panic!("{}: {fault}", record.name));
        }
    }
}

#[test]
fn the_engine_gives_the_recorded_closures() {
    on_records(1, |model, name, closure| {
        on_algorithms(&level(name), Search::Lex, |config| {
            let mut solver = ok(Solver::new(model, config))?;
            let is_consistent = ok(solver.propagate())? == Status::Consistent;
            closure.is(
                model,
                is_consistent
                    .then(|| (domains(model, &solver), solver.all_tuple_counts(), solver.pairs())),
            )
        })
    });
}

#[test]
fn testkit_gives_the_recorded_closures() {
    on_records(3, |model, name, closure| {
        // These take the definition seconds. Smaller networks compare it with the engine.
        if ["r2:3", "r3:2"].contains(&name) {
            return Ok(());
        }
        let definition = Definition::new(name, model);
        let found = definition.closure(State::new(model)).map(|state| {
            let tuples = model.constraint_ids().map(|id| Some(state.tuples(id).len() as u64));
            (state.domains().to_vec(), tuples.collect(), definition.pairs(&state))
        });
        closure.is(model, found)
    });
}

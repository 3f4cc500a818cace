//! Each step of an explanation is checked by brute force, in the state before it.

use relsieve_model::Model;
use relsieve_solver::{Config, Deletion, Explanation, Level, Search, Status, explain};
use relsieve_testkit::{Definition, State};

use crate::harness::*;

/// The state after the steps, each of which its own constraints must force.
fn replay<'m>(model: &'m Model, explanation: &Explanation) -> Check<State<'m>> {
    let mut state = State::new(model);
    for step in &explanation.steps {
        let fault = |what: &str| format!("{:?} by {:?} {what}", step.deletion, step.constraints);
        match &step.deletion {
            &Deletion::Value(var, value) => {
                ensure(state.values(var).contains(&value), || fault("was gone already"))?;
                let extends = state.extends(&[var], &[value], &step.constraints);
                ensure(!extends, || fault("is not forced"))?;
                let says_so = step.sentence(model).contains(&model.deny(var, value));
                ensure(says_so, || fault("is not in its sentence"))?;
                state.retain_values(var, |other| other != value);
                ensure(!state.values(var).is_empty(), || fault("empties a domain"))?;
            }
            Deletion::Tuple(id, tuple) => {
                let extends = state.extends(&model.constraint(*id).scope, tuple, &step.constraints);
                ensure(!extends, || fault("is not forced"))?;
                state.retain_tuples(*id, |other| other != tuple);
            }
        }
    }
    Ok(state)
}

/// The most constraints that one deletion can need, where the definition says.
fn widest_step(level: &Level) -> Option<usize> {
    let name = level.to_string();
    match name.split_once(':') {
        Some(("r1" | "rstar" | "wrstar", m)) => m.parse().ok(),
        _ => ["fc", "gac"].contains(&name.as_str()).then_some(1),
    }
}

pub fn explains(model: &Model, level: &Level) -> Check {
    let explanation = ok(explain(model, &Config::new(level.clone(), Search::Lex)))?;
    let end = replay(model, &explanation)?;
    let widest = explanation.steps.iter().map(|step| step.constraints.len()).max();
    let is_narrow = widest_step(level).is_none_or(|m| widest <= Some(m));
    ensure(is_narrow, || format!("a step names {widest:?} constraints"))?;

    let Some(closure) = Definition::new(&level.to_string(), model).closure(State::new(model))
    else {
        same("the status", explanation.ending.status, Status::Wipeout)?;
        let clash = &explanation.ending.clash;
        let was_empty = model.variables().iter().any(|variable| variable.domain.is_empty());
        let is_shown = was_empty || !end.extends(&[], &[], clash);
        return ensure(is_shown, || format!("{clash:?} do not clash after the steps"));
    };
    same("the status", explanation.ending.status, Status::Consistent)?;
    same("the domains after the steps", end.domains(), closure.domains())?;
    for id in model.constraint_ids() {
        same(&format!("c{} after the steps", id.0), end.tuples(id), closure.tuples(id))?;
    }
    Ok(())
}

#[test]
fn every_step_is_forced_and_the_steps_reach_the_closure() {
    let levels = levels();
    on_networks(4, |model, _| {
        levels.iter().try_for_each(|l| within(format!("level {l}"), || explains(model, l)))
    });
}

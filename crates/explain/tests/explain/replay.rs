use relsieve_explain::{Emptied, Proof, Subject, Trace, argument, chain, leading_to, premises};
use relsieve_model::Model;
use relsieve_solver::{Config, Deletion, Error, Solver, Status, Step};
use relsieve_testkit::{Family, State, pigeonhole, three_tables};

use crate::config;

fn apply(state: &mut State, step: &Step) {
    match &step.deletion {
        &Deletion::Value(var, value) => state.retain_values(var, |other| other != value),
        Deletion::Tuple(id, tuple) => state.retain_tuples(*id, |other| other != tuple),
    }
}

fn after<'m>(trace: &Trace<'m>, steps: &[usize]) -> State<'m> {
    let mut state = State::new(trace.model());
    steps.iter().for_each(|&at| apply(&mut state, &trace.steps()[at]));
    state
}

fn is_forced(model: &Model, state: &State, step: &Step) -> bool {
    match &step.deletion {
        &Deletion::Value(var, value) => !state.extends(&[var], &[value], &step.constraints),
        Deletion::Tuple(id, row) => {
            !state.extends(&model.constraint(*id).scope, row, &step.constraints)
        }
    }
}

fn on_traces(check: impl Fn(&Trace, &str)) {
    let seeded =
        Family::ALL.into_iter().flat_map(|family| (0..2).map(move |seed| family.network(seed)));
    for (number, model) in seeded.chain([three_tables(), pigeonhole(2)]).enumerate() {
        for level in ["fc", "gac", "r1:3", "rstar:2", "sac"] {
            check(
                &Trace::new(&model, &config(level)).unwrap(),
                &format!("network {number}, {level}"),
            );
        }
    }
}

#[test]
fn the_premises_of_a_step_force_it_and_no_run_of_them_is_spare() {
    on_traces(|trace, case| {
        for at in (0..trace.deductions()).rev().take(8) {
            let (step, needed) = (&trace.steps()[at], premises(trace, Subject::Steps(&[at])));
            assert!(is_forced(trace.model(), &after(trace, &needed), step), "{case}, step {at}");
            for run in trace.runs(&needed) {
                let rest: Vec<_> = needed.iter().copied().filter(|i| !run.contains(i)).collect();
                assert!(
                    !is_forced(trace.model(), &after(trace, &rest), step),
                    "{case}, {at}, {run:?}"
                );
            }
            assert!(
                !argument(trace, Subject::Steps(&[at])).summary.is_empty(),
                "{case}, step {at}"
            );
        }
    });
}

#[test]
fn the_steps_that_lead_to_the_last_stand_alone() {
    on_traces(|trace, case| {
        let (goal, mut state) = (trace.deductions().checked_sub(1), State::new(trace.model()));
        let steps = leading_to(trace, goal);
        assert_eq!(steps.last().copied(), goal, "{case}");
        for step in steps.iter().map(|&at| &trace.steps()[at]) {
            assert!(is_forced(trace.model(), &state, step), "{case}: {step:?}");
            apply(&mut state, step);
        }
    });
}

#[test]
fn a_wipe_out_has_a_proof_and_denies_no_given() {
    on_traces(|trace, case| {
        assert_eq!(trace.contradiction().is_some(), trace.status() == Status::Wipeout, "{case}");
        let mut solver =
            Solver::new(trace.model(), &config(case.rsplit(' ').next().unwrap())).unwrap();
        assert_eq!(trace.status(), solver.propagate().unwrap(), "{case}");
        let (model, Some(end)) = (trace.model(), trace.contradiction()) else { return };
        if let Emptied::Domain(var) = end.emptied {
            assert!(
                trace.domain(var, usize::MAX).is_empty() && model.domain(var).len() != 1,
                "{case}"
            );
        }
        let proof = Proof::of(trace).unwrap();
        if !end.constraints.is_empty() {
            assert!(!after(trace, &proof.steps).extends(&[], &[], &end.constraints), "{case}");
            assert!(!State::new(model).extends(&[], &[], &proof.constraints), "{case}");
        }
    });
}

#[test]
fn each_link_of_a_chain_rests_on_the_one_before() {
    on_traces(|trace, case| {
        let Some(last) = trace.deductions().checked_sub(1) else { return };
        let mut links = chain(trace, Subject::Steps(&[last]));
        links.push(vec![last]);
        for pair in links.windows(2) {
            assert!(premises(trace, Subject::Steps(&pair[1])).contains(&pair[0][0]), "{case}");
        }
    });
}

#[test]
fn steps_past_the_budget_are_streamed_but_not_kept() {
    let mut model = Model::new();
    let var = model.variable("x", 0..100_000);
    let only = relsieve_model::Relation::allowed([[7]]);
    model.post(relsieve_model::Constraint::table([var], only)).unwrap();
    let tight = Config { memory_budget: 8 << 20, ..config("gac") };
    assert!(
        matches!(Trace::new(&model, &tight), Err(Error::Refused(cause)) if cause.contains("steps"))
    );

    let mut count = 0;
    let counted = |_: &Step| {
        count += 1;
        std::ops::ControlFlow::Continue(())
    };
    let trace = Trace::stream(&model, &tight, counted).unwrap();
    assert_eq!((count, trace.status(), trace.is_whole()), (99_999, Status::Consistent, false));
}

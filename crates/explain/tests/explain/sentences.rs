use relsieve_explain::{Argument, Emptied, Subject, Trace, argument};
use relsieve_model::{Constraint, ConstraintId, Model, Value};
use relsieve_testkit::three_tables;

use crate::config;

fn row(domains: &[&[Value]]) -> Model {
    let mut model = Model::new();
    let named = domains.iter().zip('a'..);
    let vars: Vec<_> = named.map(|(values, name)| model.variable(name, values.to_vec())).collect();
    model.post(Constraint::all_different(vars).labelled("the row")).unwrap();
    model
}

fn why(model: &Model, level: &str, name: &str, value: Value) -> Argument {
    let trace = Trace::new(model, &config(level)).unwrap();
    let at = trace.lost_at(model.find(name).unwrap(), value).unwrap();
    argument(&trace, Subject::Steps(&[at]))
}

#[test]
fn all_different_is_explained_by_counting() {
    let summary = |domains, name, value| why(&row(domains), "gac", name, value).summary;
    assert_eq!(summary(&[&[1], &[1, 2]], "b", 1), "In the row, a is 1.");
    let pair = summary(&[&[1, 2], &[1, 2], &[1, 3, 4]], "c", 1);
    assert_eq!(pair, "In the row, a and b need 1 and 2 between them.");
    let hidden = summary(&[&[1, 2], &[2, 3], &[1, 3], &[1, 4]], "d", 1);
    assert_eq!(hidden, "In the row, only d can take 4.");
}

#[test]
fn equal_givens_clash_before_any_step() {
    let model = row(&[&[4], &[9], &[1, 4, 9], &[9]]);
    let trace = Trace::new(&model, &config("gac")).unwrap();
    let end = trace.contradiction().unwrap();
    assert_eq!((trace.steps(), end.emptied), (&[][..], Emptied::Table(ConstraintId(0))));
    assert_eq!(end.sentence(&model), "the row cannot hold: b and d are both 9");
}

#[test]
fn each_support_is_shown_with_its_fate() {
    // Of (A, B, C, D), the tuples (1, 0, 1, 1) and (1, 1, 1, 0) have A = 1.
    let supports = why(&three_tables(), "r1:3", "A", 1).supports.unwrap();
    assert_eq!((supports.rows.len(), supports.more), (2, 0));
    for row in &supports.rows {
        assert_eq!((row.len(), &*row[0]), (supports.columns.len() + 1, "1"));
        assert!(
            row.last()
                .is_some_and(|fate| fate.contains("none in which") || fate.contains("disagree"))
        );
    }
}

#[test]
fn a_probe_is_told_as_a_trial() {
    let model = relsieve_xcsp::read(
        r#"<instance format="XCSP3" type="CSP">
        <variables><var id="x">1 2</var><var id="y">1 2</var><var id="z">1..3</var></variables>
        <constraints><intension>ne(x,y)</intension><intension>ne(x,z)</intension>
        <intension>ne(y,z)</intension></constraints></instance>"#,
    )
    .unwrap();
    let Argument { summary, trial, .. } = why(&model, "sac", "z", 1);
    let trial = trial.unwrap();
    assert_eq!(summary, "Try z = 1:");
    assert_eq!(trial.runs.len(), 2, "two of the three constraints prune, and the third fails");
    assert!(trial.contradiction.sentence(&model).ends_with("has no value left"));
}

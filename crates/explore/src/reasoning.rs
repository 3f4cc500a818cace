//! The questions that the page puts to the engine, for any view.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::{Context, Result};
use relsieve_model::{Model, Rule, Value, VarId};
use relsieve_solver::{Config, Deletion, Solver, Status, Step, explain};
use serde::Serialize;

use crate::stage::{Item, Items, Scene, Stage};

/// The most sentences in each list of a [`Reason`].
const SENTENCES: usize = 30;

/// What a level would do.
#[derive(Serialize)]
pub(crate) struct Peek {
    status: &'static str,
    items: Items,
    tally: [usize; 2],
    seconds: f64,
}

/// Why some items are struck.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reason {
    items: Items,
    sentences: Vec<String>,
    /// The cells or tables of each constraint at work.
    spots: Vec<Vec<usize>>,
    /// Those among them that the sentences do not name, which deleted tuples beforehand.
    indirect: Vec<String>,
    /// The latest of the deletions that come first, and how many there are.
    earlier: Vec<String>,
    earlier_count: usize,
}

/// A move forward, or why there is none.
#[derive(Serialize)]
pub(crate) struct Move {
    /// `None` if nothing changed.
    scene: Option<Scene>,
    status: &'static str,
    reason: Option<Reason>,
}

pub(crate) fn peek(stage: &dyn Stage, config: &Config) -> Result<Peek> {
    let (model, start) = (stage.model(), Instant::now());
    let mut solver = Solver::new(model, config)?;
    let status = solver.propagate()?;
    let seconds = start.elapsed().as_secs_f64();
    let lost = if status == Status::Consistent { lost(stage, &solver) } else { Vec::new() };
    let items = lost.iter().flat_map(|deletion| stage.strikes(deletion)).collect();
    Ok(Peek { status: status.name(), tally: stage.tally(&items), items, seconds })
}

fn lost(stage: &dyn Stage, solver: &Solver) -> Vec<Deletion> {
    let (model, mut lost) = (stage.model(), Vec::new());
    for var in model.var_ids() {
        let left: BTreeSet<_> = solver.values(var).collect();
        let gone = model.domain(var).values().iter().filter(|value| !left.contains(value));
        lost.extend(gone.map(|&value| Deletion::Value(var, value)));
    }
    for id in model.constraint_ids().filter(|_| stage.draws_tuples()) {
        if let Rule::Table(relation) = &model.constraint(id).rule
            && let Some(left) = solver.tuples(id, usize::MAX).map(BTreeSet::from_iter)
        {
            let gone = relation.rows().filter(|&row| !left.contains(row));
            lost.extend(gone.map(|row| Deletion::Tuple(id, row.to_vec())));
        }
    }
    lost
}

/// Applies the level until it has nothing to add. In a game, each round opens new clues.
pub(crate) fn run(scene: &Scene, config: &Config) -> Result<Move> {
    let (mut stage, mut reached) = (scene.stage()?, None);
    loop {
        let Peek { status, items, .. } = peek(&*stage, config)?;
        if items.is_empty() {
            return Ok(Move { scene: reached, status, reason: None });
        }
        stage = reached.insert(stage.after(&items)).stage()?;
    }
}

/// Applies the first deduction that shows, and those right after it by the same constraints.
/// The deduction that ends in a contradiction is explained but not applied.
pub(crate) fn step(stage: &dyn Stage, config: &Config) -> Result<Move> {
    let explanation = explain(stage.model(), config)?;
    let steps = &explanation.steps[..];
    let end = steps.len().saturating_sub(usize::from(explanation.status == Status::Wipeout));
    let shows = |step: &Step| !stage.strikes(&step.deletion).is_empty();
    let Some(first) = steps[..end].iter().position(shows) else {
        let reason = (end < steps.len()).then(|| reason(stage, &steps[..end], &steps[end..]));
        return Ok(Move { scene: None, status: explanation.status.name(), reason });
    };
    let alike = steps[first..end].iter().take_while(|s| s.constraints == steps[first].constraints);
    let group: Vec<_> = alike.filter(|step| shows(step)).cloned().collect();
    let reason = reason(stage, &steps[..first], &group);
    let scene = Some(stage.after(&reason.items));
    Ok(Move { scene, status: Status::Consistent.name(), reason: Some(reason) })
}

pub(crate) fn why(stage: &dyn Stage, config: &Config, item: Item) -> Result<Reason> {
    let explanation = explain(stage.model(), config)?;
    let strikes_it = |step: &Step| stage.strikes(&step.deletion).contains(&item);
    let at = explanation.steps.iter().position(strikes_it).context(match explanation.status {
        Status::Unknown => "the explanation ran out of time",
        _ => "the level does not make this deduction",
    })?;
    let reason = reason(stage, &explanation.steps[..at], &explanation.steps[at..=at]);
    Ok(Reason { items: Items::from([item]), ..reason })
}

/// What a deletion says of each variable.
fn bindings(model: &Model, deletion: &Deletion) -> Vec<(VarId, Value)> {
    match deletion {
        &Deletion::Value(var, value) => vec![(var, value)],
        Deletion::Tuple(id, tuple) => {
            model.constraint(*id).scope.iter().copied().zip(tuple.iter().copied()).collect()
        }
    }
}

/// Whether `earlier` took away a value or tuple that could have supported what `step` deletes.
fn prepares(model: &Model, earlier: &Step, step: &Step) -> bool {
    let is_on = |var| step.constraints.iter().any(|&id| model.constraint(id).scope.contains(var));
    let is_involved = match &earlier.deletion {
        Deletion::Value(var, _) => is_on(var),
        Deletion::Tuple(id, _) => step.constraints.contains(id),
    };
    is_involved && {
        let (gone, wanted) = (bindings(model, &earlier.deletion), bindings(model, &step.deletion));
        gone.iter().all(|&(x, a)| wanted.iter().all(|&(y, b)| x != y || a == b))
    }
}

fn reason(stage: &dyn Stage, before: &[Step], steps: &[Step]) -> Reason {
    let model = stage.model();
    let is_needed = |earlier: &&Step| steps.iter().any(|step| prepares(model, earlier, step));
    let earlier: Vec<_> = before.iter().filter(is_needed).collect();
    // A board draws no tuples, so the constraints that deleted them are part of the reason.
    let unseen =
        |step: &&Step| !stage.draws_tuples() && matches!(step.deletion, Deletion::Tuple(..));
    let at_work = steps.iter().chain(earlier.iter().copied().filter(unseen));
    let constraints: BTreeSet<_> = at_work.flat_map(|step| &step.constraints).collect();
    let is_named = |id| steps.iter().any(|step| step.constraints.contains(id));
    let latest = &earlier[earlier.len().saturating_sub(SENTENCES)..];
    Reason {
        items: steps.iter().flat_map(|step| stage.strikes(&step.deletion)).collect(),
        sentences: steps.iter().take(SENTENCES).map(|step| step.sentence(model)).collect(),
        spots: constraints.iter().map(|&&id| stage.spots(id)).collect(),
        indirect: constraints
            .iter()
            .filter(|id| !is_named(id))
            .map(|&&id| model.describe(id))
            .collect(),
        earlier: latest.iter().map(|step| step.sentence(model)).collect(),
        earlier_count: earlier.len(),
    }
}

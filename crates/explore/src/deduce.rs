//! The questions that the page puts to a level, for any view.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use relsieve_explain::Trace;
use relsieve_model::Rule;
use relsieve_solver::{Config, Deletion, Level, Solver, Status, Step};
use relsieve_sudoku::Encoding;
use serde::Serialize;

use crate::reason::{Detail, Reason, Teller};
use crate::scene::{Items, Move, Scene, View};
use crate::stage::{Remark, Stage};
use crate::views::stage;

const OUT_OF_TIME: &str = "the explanation ran out of time";

/// A scene as it stands.
#[derive(Serialize)]
pub(crate) struct Shown {
    picture: serde_json::Value,
    /// A contradiction that is there to see, or else what the user's last move struck.
    reason: Option<Reason>,
}

/// What a level would do.
#[derive(Serialize)]
pub(crate) struct Peek {
    status: &'static str,
    items: Items,
    tally: [usize; 2],
    seconds: f64,
}

/// The moves that a level makes, and why.
#[derive(Serialize)]
pub(crate) struct Progress {
    moves: Vec<Move>,
    status: &'static str,
    reason: Option<Reason>,
}

fn at_level(config: &Config, level: &str) -> Result<Config> {
    Ok(Config { level: level.parse()?, ..config.clone() })
}

pub(crate) fn show(scene: &Scene, config: &Config) -> Result<Shown> {
    let stage = stage(scene)?;
    let reason = match (clash(scene, config)?, scene.moves.last()) {
        (Some(plain), Some(Move::Deduce { level, .. })) => {
            Some(contradiction(scene, &at_level(config, level)?)?.map_or(plain, |found| found.0))
        }
        (None, _) => scene.moves.len().checked_sub(1).and_then(|at| own_move(&*stage, scene, at)),
        (plain, _) => plain,
    };
    Ok(Shown { picture: stage.picture(), reason })
}

/// A contradiction that shows without any deduction.
fn clash(scene: &Scene, config: &Config) -> Result<Option<Reason>> {
    // Two equal digits read the same under every model, and this one says so in the fewest words.
    let stage = &*match scene.view {
        View::Sudoku => stage(&scene.then(Move::Model { name: Encoding::AllDiff.to_string() })),
        _ => stage(scene),
    }?;
    if let Some(remark) = stage.impossibility() {
        return Ok(Some(Reason { is_contradiction: true, ..Reason::plain(remark, Items::new()) }));
    }
    let lines = Teller { stage, trace: &Trace::at_a_glance(stage.model(), config) }.contradiction();
    let (moves, items) = (scene.moves.len(), Items::new());
    Ok(lines.map(|lines| Reason { level: None, moves, is_contradiction: true, items, lines }))
}

/// The contradiction that the level finds, told from before its own latest moves, and what it
/// strikes on the way.
pub(crate) fn contradiction(scene: &Scene, config: &Config) -> Result<Option<(Reason, Items)>> {
    let name = config.level.to_string();
    let is_own = |made: &Move| matches!(made, Move::Deduce { level, .. } if *level == name);
    let moves = scene.moves.iter().rposition(|made| !is_own(made)).map_or(0, |at| at + 1);
    let stage = &*stage(&scene.rewound(moves))?;
    let trace = &Trace::new(stage.model(), config)?;
    let teller = Teller { stage, trace };
    Ok(teller.contradiction().map(|lines| {
        let reason =
            Reason { level: Some(name), moves, is_contradiction: true, items: Items::new(), lines };
        (reason, teller.all_items())
    }))
}

fn own_move(stage: &dyn Stage, scene: &Scene, at: usize) -> Option<Reason> {
    let (verb, item) = match scene.moves[at] {
        Move::Place { item } => ("chose", item),
        Move::Strike { item } => ("struck", item),
        _ => return None,
    };
    let Remark(name, spots) = stage.name(item)?;
    Some(Reason::plain(Remark(format!("You {verb} {name}"), spots), stage.struck().caused_by(at)))
}

pub(crate) fn peek(stage: &dyn Stage, config: &Config) -> Result<Peek> {
    let start = Instant::now();
    let mut solver = Solver::new(stage.model(), config)?;
    let status = solver.propagate()?;
    let seconds = start.elapsed().as_secs_f64();
    let items = if status == Status::Consistent { lost(stage, &solver) } else { Items::new() };
    Ok(Peek { status: status.name(), tally: stage.tally(&items), items, seconds })
}

/// The items that a solver of the stage's network has deleted.
pub(crate) fn lost(stage: &dyn Stage, solver: &Solver) -> Items {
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
    lost.iter().flat_map(|deletion| stage.strikes(deletion)).collect()
}

/// Follows the level into its contradiction, for a scene that has one.
fn conclude(scene: &Scene, config: &Config) -> Result<Progress> {
    let (plain, is_deduced) =
        (clash(scene, config)?, matches!(scene.moves.last(), Some(Move::Deduce { .. })));
    let found = if plain.is_none() || is_deduced { contradiction(scene, config)? } else { None };
    let (reason, mut items) = found.map_or((plain, Items::new()), |found| (Some(found.0), found.1));
    let stage = stage(scene)?;
    items.retain(|&item| !stage.struck().has(item));
    let last = (!items.is_empty()).then(|| Move::Deduce { level: config.level.to_string(), items });
    let status = if reason.is_some() { Status::Wipeout } else { Status::Unknown };
    Ok(Progress { moves: last.into_iter().collect(), status: status.name(), reason })
}

/// Applies the level until it has nothing to add. In a game, each round opens new clues.
pub(crate) fn run(scene: &Scene, config: &Config) -> Result<Progress> {
    if clash(scene, config)?.is_some() {
        return conclude(scene, config);
    }
    let mut reached = scene.clone();
    loop {
        let Peek { status, items, .. } = peek(&*stage(&reached)?, config)?;
        if status == Status::Wipeout.name() {
            return conclude(scene, config);
        } else if items.is_empty() {
            let moves = reached.moves.split_off(scene.moves.len());
            return Ok(Progress { moves, status, reason: None });
        }
        reached.moves.push(Move::Deduce { level: config.level.to_string(), items });
    }
}

/// The steps of a level, up to the first that `is_last`.
fn trace_until<'m>(
    stage: &'m dyn Stage,
    config: &Config,
    mut is_last: impl FnMut(&Step) -> bool,
) -> Result<Trace<'m>> {
    let trace = Trace::stream(stage.model(), config, |step| {
        if is_last(step) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    ensure!(trace.is_whole(), "{} takes too many steps to explain here", config.level);
    Ok(trace)
}

/// Applies the first deduction that shows, and those right after it by the same constraints.
pub(crate) fn step(scene: &Scene, config: &Config) -> Result<Progress> {
    if clash(scene, config)?.is_some() {
        return conclude(scene, config);
    }
    let stage = &*stage(scene)?;
    let shows = |step: &Step| !stage.strikes(&step.deletion).is_empty();
    let mut at_work = None;
    let trace = &trace_until(stage, config, |step| {
        if at_work.is_none() && shows(step) {
            at_work = Some(step.constraints.clone());
        }
        at_work.as_ref().is_some_and(|constraints| *constraints != step.constraints)
    })?;
    let steps = &trace.steps()[..trace.deductions()];
    let is_taken =
        |&at: &usize| Some(&steps[at].constraints) == at_work.as_ref() && shows(&steps[at]);
    let group: Vec<_> = (0..steps.len()).filter(is_taken).collect();
    match (&group[..], trace.status()) {
        ([], Status::Wipeout) => conclude(scene, config),
        ([], status) => Ok(Progress { moves: Vec::new(), status: status.name(), reason: None }),
        _ => {
            let (teller, level) = (Teller { stage, trace }, config.level.to_string());
            let items = teller.items(group.iter().map(|&at| &steps[at]));
            let made = Move::Deduce { level: level.clone(), items: items.clone() };
            let (moves, lines) = (scene.moves.len(), teller.deduction(&group));
            let reason =
                Reason { level: Some(level), moves, is_contradiction: false, items, lines };
            Ok(Progress {
                moves: vec![made],
                status: Status::Consistent.name(),
                reason: Some(reason),
            })
        }
    }
}

/// Why one of `items` was struck, or else why the first of `levels` that would strike one does so.
pub(crate) fn why(
    scene: &Scene,
    items: &Items,
    levels: &[Level],
    config: &Config,
) -> Result<Reason> {
    let now = stage(scene)?;
    if let Some(at) = items.iter().find_map(|&item| now.struck().cause(item)) {
        let Move::Deduce { level, .. } = &scene.moves[at] else {
            return own_move(&*now, scene, at).context("no move struck it");
        };
        let found = deduction(&scene.rewound(at), items, &at_level(config, level)?)?;
        return found.with_context(|| format!("{level} does not make this deduction"));
    }
    if let Some(remark) = items.iter().find_map(|&item| now.forced(item)) {
        return Ok(Reason::plain(remark, Items::new()));
    }
    for level in levels {
        let config = Config { level: level.clone(), ..config.clone() };
        if let Some(reason) = deduction(scene, items, &config)? {
            return Ok(reason);
        }
    }
    let Remark(name, spots) =
        items.first().and_then(|&item| now.name(item)).context("no such item")?;
    let verb = if scene.view == View::Mines { "decides" } else { "removes" };
    Ok(Reason::plain(Remark(format!("No chosen level {verb} {name}"), spots), Items::new()))
}

fn deduction(scene: &Scene, items: &Items, config: &Config) -> Result<Option<Reason>> {
    let stage = &*stage(scene)?;
    let strikes_it = |step: &Step| stage.strikes(&step.deletion).iter().any(|i| items.contains(i));
    let trace = &trace_until(stage, config, strikes_it)?;
    let (level, moves) = (Some(config.level.to_string()), scene.moves.len());
    match (trace.steps()[..trace.deductions()].iter().position(strikes_it), trace.status()) {
        (Some(at), _) => {
            let (items, lines) = (items.clone(), Teller { stage, trace }.deduction(&[at]));
            Ok(Some(Reason { level, moves, is_contradiction: false, items, lines }))
        }
        (None, Status::Consistent) => Ok(None),
        (None, Status::Wipeout) => why_none(scene, config).map(Some),
        (None, Status::Unknown) => bail!(OUT_OF_TIME),
    }
}

/// Why the level finds that there is no solution.
pub(crate) fn why_none(scene: &Scene, config: &Config) -> Result<Reason> {
    conclude(scene, config)?.reason.context(OUT_OF_TIME)
}

/// The reasoning behind a line of an earlier answer. The steps are the same each time.
pub(crate) fn detail(scene: &Scene, run: &[usize], config: &Config) -> Result<Detail> {
    let (stage, last) = (&*stage(scene)?, *run.iter().max().context("no steps")?);
    let mut numbers = 0..;
    let trace = &trace_until(stage, config, |_| numbers.next() == Some(last))?;
    ensure!(last < trace.steps().len(), OUT_OF_TIME);
    ensure!(trace.runs(run).count() == 1, "these steps are not one line");
    Ok(Teller { stage, trace }.detail(run))
}

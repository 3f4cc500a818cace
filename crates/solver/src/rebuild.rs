//! When a long search moves to an engine with more set-up.
//!
//! Set-up that only adds speed, such as writing joins out as tables, is wasted on a short search.
//! So search starts on a light engine. Each time that it has grown several times longer, it is
//! suspended, as much effort again goes into a new engine, and the path is replayed there. The
//! level is the same, so the tree is too. `work.rebuilds` counts the moves.

use std::ops::ControlFlow;

use relsieve_kernel::{BuildError, Halt, Store};
use relsieve_model::Model;
use relsieve_search::{Pause, Tree};

use crate::Config;
use crate::stage::Stage;

/// Runs a search from the closure of `root`, which keeps that closure and gets the counters.
pub fn search(
    root: &mut Stage,
    tree: &mut Tree,
    (model, config): (&Model, &Config),
    on_solution: &mut dyn FnMut(&Store) -> ControlFlow<()>,
) -> Pause {
    let start = root.engine.store.meter.effort();
    let due_after = |effort: u64| {
        start.saturating_add(effort.saturating_mul(config.tuning.rebuild_ratio as u64))
    };
    // A level with tables of its own has no join to write out.
    let could_gain = (root.plan.install.is_some() && root.own_tables.is_none())
        || root.is_thrifty
        || root.has_shrunk();
    let mut due = could_gain.then(|| due_after(root.set_up_effort));
    let mut rebuilt: Option<Stage> = None;
    loop {
        let join_searches = root.engine.store.meter.work.join_searches;
        let stage = rebuilt.as_mut().unwrap_or(root);
        let pause =
            tree.run(&mut stage.engine, stage.nogoods, due.unwrap_or(u64::MAX), on_solution);
        root.engine.store.meter = stage.engine.store.meter.clone();
        if pause != Pause::Suspended {
            return pause;
        }
        let meter = &root.engine.store.meter;
        let spent = meter.effort() - start;
        // An engine that no longer searches joins has written out all that there is.
        if rebuilt.as_ref().is_some_and(|stage| !stage.is_thrifty)
            && meter.work.join_searches == join_searches
        {
            due = None;
            continue;
        }
        // The old one goes first, so that the two never take memory together.
        drop(rebuilt.take());
        rebuilt = match rebuild(root, tree, spent, model, config) {
            ControlFlow::Continue(stage) => stage,
            ControlFlow::Break(pause) => return pause,
        };
        let could_gain_more =
            rebuilt.as_ref().is_some_and(|stage| stage.is_thrifty || root.plan.install.is_some());
        // At least twice as long, so that set-up stays in proportion.
        due = could_gain_more.then(|| due_after(spent).max(start + 2 * spent + 1));
    }
}

/// A stage at the closure of `root`, or `None` if search is to go on in `root` itself.
fn rebuild(
    root: &mut Stage,
    tree: &mut Tree,
    search_effort: u64,
    model: &Model,
    config: &Config,
) -> ControlFlow<Pause, Option<Stage>> {
    let mut plan = root.plan.clone();
    plan.options.search_effort = Some(search_effort);
    let mut stage = match root.next(model, plan, config) {
        Ok(Some(stage)) => stage,
        Err(BuildError::Interrupted) => {
            return ControlFlow::Break(Pause::Halted(Halt::Interrupted));
        }
        // It would only have added speed, so the budget is no reason to stop.
        Ok(None)
        | Err(BuildError::Constraint(_) | BuildError::Combinations | BuildError::Domains) => {
            return ControlFlow::Continue(None);
        }
    };
    stage.engine.store.meter.work.rebuilds += 1;
    // What singleton probes deleted at the root is gone from the domains already.
    let closure = stage.engine.enforce();
    root.engine.store.meter = stage.engine.store.meter.clone();
    stage.set_singletons(config.level.singletons);
    match closure {
        Ok(()) => ControlFlow::Continue(Some(stage)),
        // Under `auto`, smaller domains can make a new stage stronger than the last.
        Err(Halt::Wipeout) => ControlFlow::Break(tree.fail_at_root(&mut stage.engine)),
        Err(halt) => ControlFlow::Break(Pause::Halted(halt)),
    }
}

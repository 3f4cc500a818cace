//! The course of one search: the engine that it is on, and when it is suspended to think again.
//!
//! Whatever costs set-up waits until search has taken several times as much effort, so that a short
//! search pays for none of it.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};

use num_bigint::BigUint;
use relsieve_kernel::{BuildError, Halt, Meter};
use relsieve_model::Model;
use relsieve_search::{OnSolution, Pause, Tree};

use crate::narrow::Narrowness;
use crate::plan::Plan;
use crate::promotion::Promotion;
use crate::rebuild::Rebuilds;
use crate::stage::Stage;
use crate::{Choice, Config};

pub struct Course<'c, 't> {
    pub model: &'c Model,
    pub config: &'c Config,
    pub tree: &'c mut Tree<'t>,
    pub on_solution: &'c mut OnSolution<'c>,
    /// Whether only the first solution and the number of them are wanted.
    pub only_counts: bool,
    /// It keeps the root closure, and has the counters whenever no other stage is running.
    pub root: &'c mut Stage,
    /// The stage that search has moved to.
    pub moved: Option<Stage>,
    /// The solutions that were counted without being listed, the listed ones among them.
    pub counted: Option<BigUint>,
    pub choices: Vec<Choice>,
    /// The effort before search.
    pub start: u64,
}

impl Course<'_, '_> {
    /// Searches to the end. With `may_decompose`, `fast` may turn to a decomposition.
    pub fn follow(&mut self, may_decompose: bool) -> ControlFlow<Pause, Infallible> {
        let mut rebuilds = Rebuilds::new(self);
        let mut promotion = Promotion::new(self);
        let mut narrowness = Narrowness::new(self, may_decompose);
        loop {
            let due = rebuilds.due.min(promotion.due).min(narrowness.due);
            self.run_until(due)?;
            if due == rebuilds.due {
                rebuilds.rebuild(self)?;
            } else if due == narrowness.due {
                narrowness.look(self)?;
            } else {
                promotion.look(self)?;
            }
        }
    }

    pub fn meter(&mut self) -> &mut Meter {
        &mut self.root.engine.store.meter
    }

    /// The effort of the search so far.
    pub fn spent(&self) -> u64 {
        self.root.engine.store.meter.effort() - self.start
    }

    /// Lends the stage that search is on, with the counters.
    pub fn on_stage<R>(
        &mut self,
        work: impl FnOnce(&mut Stage, &mut Tree, &mut OnSolution) -> R,
    ) -> R {
        let Some(stage) = &mut self.moved else {
            return work(self.root, self.tree, self.on_solution);
        };
        stage.engine.store.meter = self.root.engine.store.meter.clone();
        let result = work(stage, self.tree, self.on_solution);
        self.root.engine.store.meter = stage.engine.store.meter.clone();
        result
    }

    /// Searches until [`Course::spent`] reaches `due`.
    pub fn run_until(&mut self, due: u64) -> ControlFlow<Pause> {
        let effort = self.start.saturating_add(due);
        unless_ended(self.on_stage(|stage, tree, on_solution| {
            tree.run(&mut stage.engine, stage.nogoods, effort, on_solution)
        }))
    }

    /// A stage at the closure of `plan` on the root's state. `None` if the plan adds nothing, or if
    /// it passes the memory budget or this `effort`: it would only have added speed.
    pub fn build(
        &mut self,
        plan: Plan,
        memory_budget: usize,
        effort: Option<u64>,
    ) -> ControlFlow<Pause, Option<Stage>> {
        let (limit, singletons) = (self.meter().max_effort(), plan.level.singletons);
        let until = effort.map(|effort| self.meter().effort().saturating_add(effort));
        self.meter().set_max_effort(until.into_iter().chain(limit).min());
        let config = Config { memory_budget, ..self.config.clone() };
        let (mut stage, closure) = match self.root.next(self.model, plan, &config) {
            Ok(Some(mut stage)) => {
                // What singleton probes deleted at the root is gone from the domains already.
                let closure = stage.engine.enforce();
                *self.meter() = stage.engine.store.meter.clone();
                stage.set_singletons(singletons);
                (Some(stage), closure)
            }
            Err(BuildError::Interrupted) => {
                self.meter().count(effort.unwrap_or(0) as usize);
                (None, Ok(()))
            }
            Ok(None) | Err(_) => (None, Ok(())),
        };
        self.meter().set_max_effort(limit);
        match (&mut stage, closure) {
            (Some(_), Ok(())) => Continue(stage),
            // Under `auto`, a new stage can be stronger than the last.
            (Some(refuting), Err(Halt::Wipeout)) => {
                let pause = self.tree.fail_at_root(&mut refuting.engine);
                self.moved = stage;
                Break(pause)
            }
            _ if self.meter().check().is_err() => Break(Pause::Halted(Halt::Interrupted)),
            _ => Continue(None),
        }
    }
}

/// Goes on after a suspension only.
pub fn unless_ended(pause: Pause) -> ControlFlow<Pause> {
    if pause == Pause::Suspended { Continue(()) } else { Break(pause) }
}

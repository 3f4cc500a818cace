//! When a long search moves to an engine with more set-up.
//!
//! Set-up that only adds speed, such as writing joins out as tables, is wasted on a short search.
//! So search starts on a light engine. Each time that it has grown several times longer, it is
//! suspended, as much effort again goes into a new engine, and the path is replayed there. The
//! level is the same, so the tree is too. `work.rebuilds` counts the moves.

use std::ops::ControlFlow::{self, Continue};

use relsieve_search::Pause;

use crate::course::Course;

pub struct Rebuilds {
    /// The effort of search at which the next one is due.
    pub due: u64,
    /// As of the last one, unless a constraint there could still get a better propagator.
    join_searches: Option<u64>,
}

impl Rebuilds {
    pub fn new(Course { root, config, .. }: &Course) -> Self {
        // A level with tables of its own has no join to write out.
        let could_gain = (root.plan.install.is_some() && root.own_tables.is_none())
            || root.is_thrifty
            || root.has_shrunk();
        // The path does not say at which nodes a level that comes and goes has run.
        let due = match could_gain && !root.plan.options.is_intermittent {
            true => root.set_up_effort.saturating_mul(config.tuning.rebuild_ratio as u64),
            false => u64::MAX,
        };
        Self { due, join_searches: None }
    }

    pub fn rebuild(&mut self, course: &mut Course) -> ControlFlow<Pause> {
        let (spent, join_searches) = (course.spent(), course.meter().work.join_searches);
        self.due = u64::MAX;
        // An engine that no longer searches joins has written out all that there is.
        if self.join_searches == Some(join_searches) {
            return Continue(());
        }
        // The old one goes first, so that the two never take memory together.
        let mut plan = course.moved.take().map_or_else(|| course.root.plan.clone(), |old| old.plan);
        plan.options.search_effort = Some(spent);
        course.moved = course.build(plan, course.config.memory_budget, None)?;
        let Some(stage) = &course.moved else { return Continue(()) };
        let is_thrifty = stage.is_thrifty;
        if is_thrifty || stage.plan.install.is_some() {
            // At least twice as long, so that set-up stays in proportion.
            self.due = spent.saturating_mul(course.config.tuning.rebuild_ratio.max(2) as u64) + 1;
        }
        let work = &mut course.meter().work;
        work.rebuilds += 1;
        self.join_searches = Some(work.join_searches).filter(|_| !is_thrifty);
        Continue(())
    }
}

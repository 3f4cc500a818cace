//! How `auto` chooses its level.
//!
//! Each time that search has grown a few times longer, a neighbouring level challenges the present
//! one. Both go on from the same node with the same effort, and the one that comes back further up
//! the tree keeps the search.

use std::ops::ControlFlow::{self, Continue};

use relsieve_ac::Propagation;
use relsieve_model::{Constraint, Polarity, Rule, STAR};
use relsieve_search::{Ascent, Branch, Pause};
use rustc_hash::FxHashSet;

use crate::course::Course;
use crate::plan::Plan;
use crate::residual::{bits, unfixed};
use crate::stage::Stage;
use crate::{Choice, Level, When};

/// Each is stronger than the one before, or else far cheaper where clusters are small.
pub const RUNGS: [&str; 4] = ["gac", "rstar:2", "wrstar:3", "cluster:projected"];
/// Search grows this many times longer after a challenger has won, and after it has lost.
const GROWTH: (u64, u64) = (2, 4);
/// Setting a challenger up may take one part in this many of the effort so far, and so may its heat.
const SHARE: u64 = 12;
/// A heat is a small sample, so a stronger level must win it by this factor.
const MARGIN: u64 = 2;
/// A constraint that is not a plain table joins in if it has at most 2 to this power assignments.
const MOST_BITS: f64 = 12.0;

pub struct Promotion {
    /// The effort of search at which the next challenge is due.
    pub due: u64,
    rung: usize,
    goes_down: bool,
}

impl Promotion {
    pub fn new(Course { config, root, .. }: &Course) -> Self {
        let is_wanted = config.level == Level::auto() && !matches!(config.when, When::Depth(_));
        let first = config.tuning.effort_before_structure as u64;
        let due = if first == 0 { 0 } else { first.max(root.set_up_effort) + 1 };
        Self { due: if is_wanted { due } else { u64::MAX }, rung: 0, goes_down: false }
    }

    pub fn look(&mut self, course: &mut Course) -> ControlFlow<Pause> {
        self.due = u64::MAX;
        // The second heat would find the solutions of the first again.
        if course.tree.counters.solutions > 0 {
            return Continue(());
        }
        let is_on_root_plan = course.moved.as_ref().is_none_or(|s| s.plan.install.is_none());
        self.rung = if is_on_root_plan { 0 } else { self.rung };
        let goes_down = self.rung > 0 && (self.goes_down || self.rung == RUNGS.len() - 1);
        let rung = if goes_down { self.rung - 1 } else { self.rung + 1 };
        let Some(plan) = plan(course, rung) else { return Continue(()) };
        let has_won = challenge(course, plan, rung, if goes_down { 1 } else { MARGIN })?;
        if has_won {
            self.rung = rung;
        }
        // A win earns another step the same way.
        self.goes_down = goes_down == has_won && self.rung > 0;
        self.due = course.spent().saturating_mul(if has_won { GROWTH.0 } else { GROWTH.1 }) + 1;
        Continue(())
    }
}

/// A rung on the constraints that are small enough. `None` if no two of those share two variables.
fn plan(course: &mut Course, rung: usize) -> Option<Plan> {
    let mut options = course.root.plan.options.clone();
    options.search_effort = Some(course.spent() / SHARE);
    if rung == 0 {
        return Some(Plan { options, ..course.root.plan.clone() });
    }
    let (store, constraints) = (&course.root.engine.store, course.model.constraints());
    let fits = |constraint: &Constraint| {
        bits(constraint.scope.iter().copied(), store) <= MOST_BITS
            || matches!(&constraint.rule, Rule::Table(table) if table.polarity() == Polarity::Allowed
                && !table.rows().take(64).any(|row| row.contains(&STAR)))
    };
    let fits: Vec<bool> = constraints.iter().map(fits).collect();
    let (mut pairs, fitting) = (FxHashSet::default(), constraints.iter().zip(&fits));
    fitting.filter(|(_, fits)| **fits).find(|(constraint, _)| {
        // A wide table stands for all its pairs by its first few.
        let vars = Vec::from_iter(unfixed(constraint, store).into_iter().take(32));
        (0..vars.len()).any(|at| vars[..at].iter().any(|&other| !pairs.insert((other, vars[at]))))
    })?;
    options.propagation = Propagation::GacWhereCheap;
    options.fitting = fits.contains(&false).then(|| fits.into());
    let level = RUNGS[rung].parse().expect("the level is built in");
    Some(Plan { options, ..Plan::new(&level, None).expect("it has a default algorithm") })
}

/// Continues with whether the challenger has taken over.
fn challenge(
    course: &mut Course,
    plan: Plan,
    rung: usize,
    margin: u64,
) -> ControlFlow<Pause, bool> {
    let (share, tuning) = (course.spent() / SHARE, &course.config.tuning);
    let set_up = if rung == 1 { share.max(tuning.least_challenge_effort as u64) } else { share };
    let effort = share.max(tuning.effort_before_structure as u64 / 2);
    let bytes = course.moved.as_ref().unwrap_or(course.root).free_bytes;
    let choice = Choice::Level { name: RUNGS[rung], after_failures: course.tree.counters.failures };
    // It stands if the challenger ends the search.
    course.choices.push(choice);
    let Some(challenger) = course.build(plan, bytes, Some(set_up))? else {
        course.choices.pop();
        return Continue(false);
    };
    let mut resting: Option<Stage> = course.moved.replace(challenger);
    let (start, challenge, reached) = heat(course, effort)?;
    if course.tree.counters.solutions > 0 {
        return Continue(true);
    }
    course.choices.pop();
    std::mem::swap(&mut course.moved, &mut resting);
    course.tree.resume_from(start);
    let (_, defence, _) = heat(course, effort)?;
    let has_won =
        course.tree.counters.solutions == 0 && challenge.outruns(&defence, effort, margin);
    if has_won {
        course.moved = resting;
        course.tree.resume_from(reached);
        course.choices.push(choice);
    }
    Continue(has_won)
}

/// Searches for some effort. Continues with the path before, the way back up, and the path after.
fn heat(
    course: &mut Course,
    effort: u64,
) -> ControlFlow<Pause, (Vec<Branch>, Ascent, Vec<Branch>)> {
    let now = course.meter().effort();
    let start = course.tree.start_heat(now);
    course.run_until(course.spent() + effort)?;
    let (ascent, reached) = course.tree.end_heat();
    Continue((start, ascent, reached))
}

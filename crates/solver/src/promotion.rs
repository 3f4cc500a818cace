//! How `auto` chooses its level.
//!
//! Each time that search has grown a few times longer, a neighbouring level challenges the present
//! one. Both go on from the same node with the same effort, and the one that comes back further up
//! the tree keeps the search.

use std::ops::ControlFlow::{self, Continue};

use relsieve_search::{Ascent, Branch, Pause};

use crate::course::Course;
use crate::overlaps::Overlaps;
use crate::plan::Plan;
use crate::stage::Stage;
use crate::{Choice, Level, When};

/// Each is stronger than the one before, or else far cheaper where clusters are small.
const RUNGS: [&str; 4] = ["gac", "rstar:2", "wrstar:3", "cluster:projected"];
/// Search grows this many times longer after a challenger has won, and after it has lost.
const GROWTH: (u64, u64) = (2, 4);
/// Setting a challenger up may take one part in this many of the effort so far, and so may its heat.
const SHARE: u64 = 12;
/// A heat is a small sample, so a stronger level must win it by this factor.
const MARGIN: u64 = 2;
/// Each loss in a row halves the share of the next heat, this many times at most.
const MOST_HALVINGS: u32 = 3;

pub struct Promotion {
    /// The effort of search at which the next challenge is due.
    pub due: u64,
    rung: usize,
    goes_down: bool,
    losses: u32,
    overlaps: Option<Overlaps>,
}

impl Promotion {
    pub fn new(Course { config, root, .. }: &Course) -> Self {
        let is_wanted = config.level == Level::auto() && !matches!(config.when, When::Depth(_));
        let first = config.tuning.effort_before_structure as u64;
        let due = if first == 0 { 0 } else { first.max(root.set_up_effort) + 1 };
        let due = if is_wanted { due } else { u64::MAX };
        Self { due, rung: 0, goes_down: false, losses: 0, overlaps: None }
    }

    pub fn look(&mut self, course: &mut Course) -> ControlFlow<Pause> {
        self.due = u64::MAX;
        // The second heat would find the solutions of the first again.
        if course.tree.counters.solutions > 0 {
            return Continue(());
        }
        let store = &course.root.engine.store;
        let overlaps = self.overlaps.get_or_insert_with(|| Overlaps::of(course.model, store));
        let Some(estimate) = overlaps.set_up_effort else { return Continue(()) };
        // The first rung often refutes the root, so it is bought once search has cost as much.
        let (spent, tuning) = (course.spent(), &course.config.tuning);
        let least = tuning.least_challenge_effort as u64;
        if estimate > spent.max(least) {
            self.due = estimate;
            return Continue(());
        }
        let is_on_root_plan = course.moved.as_ref().is_none_or(|s| s.plan.install.is_none());
        self.rung = if is_on_root_plan { 0 } else { self.rung };
        let goes_down = self.rung > 0 && (self.goes_down || self.rung == RUNGS.len() - 1);
        let rung = if goes_down { self.rung - 1 } else { self.rung + 1 };
        let share = (spent / SHARE) >> self.losses.min(MOST_HALVINGS);
        let terms = Terms {
            set_up: match rung {
                0 | 1 => (spent / SHARE).max(least).max(spent.min(4 * estimate)),
                _ => spent / SHARE,
            },
            heat: share.max(tuning.effort_before_structure as u64 / 2),
            margin: if goes_down { 1 } else { MARGIN },
        };
        let plan = plan(&course.root.plan, rung, overlaps, spent);
        let has_won = challenge(course, plan, RUNGS[rung], &terms)?;
        (self.rung, self.losses) = if has_won { (rung, 0) } else { (self.rung, self.losses + 1) };
        // A win earns another step the same way.
        self.goes_down = goes_down == has_won && self.rung > 0;
        self.due = course.spent().saturating_mul(if has_won { GROWTH.0 } else { GROWTH.1 }) + 1;
        Continue(())
    }
}

/// What a challenger gets, and by what factor it must win.
struct Terms {
    set_up: u64,
    heat: u64,
    margin: u64,
}

/// A rung on the constraints that are small enough.
fn plan(root: &Plan, rung: usize, overlaps: &Overlaps, spent: u64) -> Plan {
    let mut options = root.options.clone();
    options.search_effort = Some(spent / SHARE);
    if rung == 0 {
        return Plan { options, ..root.clone() };
    }
    options.fitting = overlaps.fits.contains(&false).then(|| overlaps.fits.clone());
    let level = RUNGS[rung].parse().expect("the level is built in");
    Plan { options, ..Plan::new(&level, None).expect("it has a default algorithm") }
}

/// Continues with whether the challenger has taken over.
fn challenge(
    course: &mut Course,
    plan: Plan,
    name: &'static str,
    terms: &Terms,
) -> ControlFlow<Pause, bool> {
    let &Terms { set_up, heat: effort, margin } = terms;
    let bytes = course.moved.as_ref().unwrap_or(course.root).free_bytes;
    let choice = Choice::Level { name, after_failures: course.tree.counters.failures };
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

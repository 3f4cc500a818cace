//! The figures of a group. Every table and macro takes its numbers from here.
//!
//! The columns' means are over the same instances: those on which any column has the figure. So a
//! slow column takes nothing from the others, and its own means are marked as lower bounds.

use relsieve_lab::{Outcome, Record, Root};
use relsieve_solver::{Level, Work};

use crate::figure::Figure;
use crate::group::{Group, Row};
use crate::trial::{Trial, seconds};

/// The figures of one column.
#[derive(Debug)]
pub struct Summary {
    /// Instances that it ran on.
    pub instances: usize,
    pub solved: usize,
    /// Missing for a solver that does not count its failures.
    pub backtrack_free: Option<usize>,
    pub timeouts: usize,
    pub memouts: usize,
    pub unsupported: usize,
    pub crashes: usize,
    pub values_removed: Option<Figure>,
    /// The mean share of the values that `minimal` removes, where it removes any.
    pub share_of_minimal: Option<Figure>,
    pub tuples_removed: Option<Figure>,
    pub root_seconds: Option<Figure>,
    pub nodes: Option<Figure>,
    pub failures: Option<Figure>,
    pub combinations: Option<Figure>,
    pub revisions: Option<Figure>,
    pub join_searches: Option<Figure>,
    pub probes: Option<Figure>,
    pub seconds: Option<Figure>,
    /// The geometric mean. Its ratios are the typical speed-ups, where all is solved.
    pub typical_seconds: Option<Figure>,
    pub par2: Option<Figure>,
}

/// The figures of a group.
pub struct Summaries {
    pub columns: Vec<Summary>,
    /// Instances whose root some column reached: those of the means at the root.
    pub rooted: usize,
    /// The size of a mean one.
    pub declared_values: Option<f64>,
    pub gac_tuples: Option<f64>,
    /// Instances that some column solved: those of the other means, unless there is none.
    pub best_solved: usize,
    /// The PAR2 of a solver that always picked the best column.
    pub best_par2: Option<Figure>,
}

/// The instances that means are taken over.
struct Bases<'g, 'a> {
    rooted: Vec<&'g Row<'a>>,
    /// Those whose tuples were counted.
    counted: Vec<&'g Row<'a>>,
    searched: Vec<&'g Row<'a>>,
    /// Those from which `minimal` has removed values, and how many.
    removable: Vec<(&'g Row<'a>, f64)>,
}

fn values_removed(root: &Root) -> Option<f64> {
    Some(root.values_removed() as f64)
}

fn tuples_removed(root: &Root) -> Option<f64> {
    Some(root.tuples_removed()? as f64)
}

/// The time, or twice the limit for a run that did not reach its goal.
fn par2(group: &Group, trial: Trial) -> Option<Figure> {
    let score = |run: &Record| match run.measures.outcome.is_finished() {
        true => seconds(run, group.has_outside_solver()),
        false => 2.0 * run.setup.limits.timeout,
    };
    trial.mean(|run| Some(Figure::exact(score(run))))
}

impl Summaries {
    pub fn of(group: &Group) -> Self {
        let rows = |test: &dyn Fn(Trial) -> bool| -> Vec<&Row> {
            group.rows.iter().filter(|row| row.has(test)).collect()
        };
        let solved = rows(&|trial| trial.is_finished());
        let best_solved = solved.len();
        let is_minimal = |&column: &usize| {
            let level = group.setups[column].level.parse::<Level>();
            level.is_ok_and(|level| level.on_at_most(None).parameters_as("minimal").is_some())
        };
        let minimal: Vec<usize> = group.columns().filter(is_minimal).collect();
        let removable = |row: &Row| {
            let removed = |&column: &usize| row.trials[column]?.at_root(values_removed);
            Some(minimal.iter().find_map(removed)?.value).filter(|&most| most > 0.0)
        };
        let bases = Bases {
            removable: group.rows.iter().filter_map(|row| Some((row, removable(row)?))).collect(),
            rooted: rows(&|trial| trial.at_root(values_removed).is_some()),
            counted: rows(&|trial| trial.at_root(tuples_removed).is_some()),
            searched: if solved.is_empty() { rows(&|_| true) } else { solved },
        };
        let size = |rows: &[&Row], figure: fn(&Root) -> Option<f64>| {
            let of_row = |row: &&Row| row.trials.iter().flatten().find_map(|t| t.at_root(figure));
            Figure::mean(rows.iter().map(of_row)).map(|mean| mean.value)
        };
        let best = |row: &Row| {
            let scores = row.trials.iter().flatten().filter_map(|&trial| par2(group, trial));
            scores.min_by(|a, b| a.value.total_cmp(&b.value)).filter(|_| row.has_one_clock)
        };
        Self {
            columns: group.columns().map(|column| Summary::of(group, column, &bases)).collect(),
            rooted: bases.rooted.len(),
            declared_values: size(&bases.rooted, |root| Some(root.declared_values as f64)),
            gac_tuples: size(&bases.counted, |root| Some(root.gac_tuples? as f64)),
            best_solved,
            best_par2: Figure::mean(group.rows.iter().map(best)),
        }
    }
}

impl Summary {
    fn of(group: &Group, column: usize, bases: &Bases) -> Self {
        let trials = group.trials(column);
        let ended_in = |outcome| trials.clone().filter(|trial| trial.setback() == outcome).count();
        let over = |rows: &[&Row], figure: &dyn Fn(Trial) -> Option<Figure>| {
            Figure::mean(rows.iter().map(|row| figure(row.trials[column]?)))
        };
        // A root that was not reached counts as nothing removed.
        let removed = |rows: &[&Row], figure: fn(&Root) -> Option<f64>| {
            let known = |trial: Trial| trial.at_root(figure);
            over(rows, &known).and(over(rows, &|t| known(t).or(Some(Figure::at_least(0.0)))))
        };
        let cost = |cost: &dyn Fn(&Record) -> Option<f64>| over(&bases.searched, &|t| t.cost(cost));
        let work =
            |part: fn(&Work) -> u64| cost(&|run| Some(part(run.measures.work.as_ref()?) as f64));
        let with_reading = group.has_outside_solver();
        let time = |trial: Trial| trial.cost(|run| Some(seconds(run, with_reading)));
        let counts_failures = group.setups[column].command.is_none()
            || trials
                .clone()
                .flat_map(|trial| trial.runs)
                .any(|run| run.measures.failures.is_some());
        Self {
            instances: trials.clone().count(),
            solved: ended_in(None),
            backtrack_free: counts_failures
                .then(|| trials.clone().filter(|trial| trial.is_backtrack_free()).count()),
            timeouts: ended_in(Some(Outcome::Timeout)),
            memouts: ended_in(Some(Outcome::Memout)),
            unsupported: ended_in(Some(Outcome::Unsupported)),
            crashes: ended_in(Some(Outcome::Crash)),
            values_removed: removed(&bases.rooted, values_removed),
            share_of_minimal: Figure::mean(bases.removable.iter().map(|&(row, most)| {
                let removed = row.trials[column]?.at_root(values_removed);
                Some(removed.unwrap_or(Figure::at_least(0.0)).map(|removed| removed / most))
            })),
            tuples_removed: removed(&bases.counted, tuples_removed),
            root_seconds: over(&bases.rooted, &|trial| {
                let stopped =
                    || trial.cost(|run| Some(run.measures.seconds)).filter(|t| !t.is_exact());
                trial.at_root(|root| Some(root.seconds)).or_else(stopped)
            }),
            nodes: cost(&|run| reached(run, run.measures.decisions)),
            failures: cost(&|run| reached(run, run.measures.failures)),
            combinations: work(|work| work.combinations),
            revisions: work(|work| work.revisions),
            join_searches: work(|work| work.join_searches),
            probes: work(|work| work.probes),
            seconds: over(&bases.searched, &time),
            typical_seconds: over(&bases.searched, &|trial| Some(time(trial)?.map(f64::ln)))
                .map(|mean| mean.map(f64::exp)),
            par2: Figure::mean(group.rows.iter().map(|row| par2(group, row.trials[column]?))),
        }
    }

    /// The word for what kept a column from solving anything.
    pub fn obstacle(&self) -> Option<&'static str> {
        let setbacks = [
            (self.crashes, "crash"),
            (self.memouts, "memout"),
            (self.unsupported, "refused"),
            (self.timeouts, "timeout"),
        ];
        let commonest = setbacks.into_iter().max_by_key(|&(count, _)| count);
        commonest.filter(|_| self.solved == 0).map(|(_, word)| word)
    }
}

/// A counter of search. One of our runs that was killed before it could report had reached 0.
fn reached(run: &Record, counter: Option<u64>) -> Option<f64> {
    counter.or(run.setup.command.is_none().then_some(0)).map(|count| count as f64)
}

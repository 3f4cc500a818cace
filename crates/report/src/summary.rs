//! The figures of a group. Every table and macro takes its numbers from here.

use relsieve_lab::{Measures, Outcome, Root};
use relsieve_solver::Work;
use serde::Serialize;

use crate::group::{Group, Row, Trial};
use crate::statistics::{bootstrap_interval, mean, mean_of_all, sign_test};

/// The figures of one column.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// Instances that it ran on.
    pub instances: usize,
    pub solved: usize,
    /// Missing for a solver that does not count its failures.
    pub without_failure: Option<usize>,
    pub timeouts: usize,
    pub memouts: usize,
    pub unsupported: usize,
    pub crashes: usize,
    /// Instances whose root every column reached: those of the next means.
    pub common_roots: usize,
    pub declared_values: Option<f64>,
    pub values_removed: Option<f64>,
    pub gac_tuples: Option<f64>,
    pub tuples_removed: Option<f64>,
    pub root_seconds: Option<f64>,
    /// Instances that every column solved: those of the next means.
    pub common_solved: usize,
    pub failures: Option<f64>,
    pub combinations: Option<f64>,
    pub revisions: Option<f64>,
    pub join_searches: Option<f64>,
    pub probes: Option<f64>,
    pub seconds: Option<f64>,
    /// The baseline's `seconds` over this column's.
    pub speed_up: Option<f64>,
    /// Over the instances that every column ran on.
    pub par2: Option<f64>,
    /// For a column that solved nothing: its failures when it was stopped.
    #[serde(skip)]
    pub failures_when_stopped: Option<f64>,
}

/// The figures of a group.
pub struct Summaries {
    pub columns: Vec<Summary>,
    /// What a solver that always picked the best column would solve.
    pub best_solved: usize,
    /// Its PAR2.
    pub best_par2: Option<f64>,
}

impl Summaries {
    pub fn of(group: &Group) -> Self {
        let rooted = group.common(|trial| trial.has_root());
        let solved = group.common(|trial| trial.is_finished());
        let complete = group.common(|_| true);
        let summary = |column| Summary::of(group, column, [&rooted, &solved, &complete]);
        let mut columns: Vec<_> = (0..group.setups.len()).map(summary).collect();
        let baseline = columns[group.baseline].seconds;
        for column in &mut columns {
            column.speed_up = baseline.zip(column.seconds).map(|(theirs, ours)| theirs / ours);
        }
        let is_solved = |row: &&Row| row.trials.iter().flatten().any(Trial::is_finished);
        let best = |row: &&Row| row.trials.iter().flatten().map(Trial::par2).reduce(f64::min);
        Self {
            columns,
            best_solved: group.rows.iter().filter(is_solved).count(),
            best_par2: mean_of_all(complete.iter().map(best)),
        }
    }
}

impl Summary {
    fn of(group: &Group, column: usize, [rooted, solved, complete]: [&[&Row]; 3]) -> Self {
        let trials = group.trials(column);
        let ended_in = |outcome| trials.clone().filter(|trial| trial.setback() == outcome).count();
        let over = |rows: &[&Row], figure: &dyn Fn(Trial) -> Option<f64>| {
            mean_of_all(rows.iter().map(|row| figure(row.trials[column]?)))
        };
        let root = |figure: fn(&Root) -> Option<f64>| over(rooted, &|trial| trial.at_root(figure));
        let search = |figure: &dyn Fn(Trial) -> Option<f64>| {
            over(solved, &|trial| figure(trial).filter(|_| trial.is_finished()))
        };
        let work = |part: fn(&Work) -> u64| {
            search(&|trial| trial.counter(|measures| measures.work.as_ref().map(part)))
        };
        let failures = |trial: Trial| trial.counter(|measures: &Measures| measures.failures);
        let counts_failures = group.setups[column].command.is_none()
            || trials.clone().any(|trial| failures(trial).is_some());
        let stopped_on = if solved.is_empty() { complete } else { solved };
        Self {
            instances: trials.clone().count(),
            solved: ended_in(None),
            without_failure: counts_failures
                .then(|| trials.clone().filter(Trial::is_without_failure).count()),
            timeouts: ended_in(Some(Outcome::Timeout)),
            memouts: ended_in(Some(Outcome::Memout)),
            unsupported: ended_in(Some(Outcome::Unsupported)),
            crashes: ended_in(Some(Outcome::Crash)),
            common_roots: rooted.len(),
            declared_values: root(|root| Some(root.declared_values as f64)),
            values_removed: root(|root| Some(root.values_removed() as f64)),
            gac_tuples: root(|root| Some(root.gac_tuples? as f64)),
            tuples_removed: root(|root| Some(root.tuples_removed()? as f64)),
            root_seconds: root(|root| Some(root.seconds)),
            common_solved: solved.len(),
            failures: search(&failures),
            combinations: work(|work| work.combinations),
            revisions: work(|work| work.revisions),
            join_searches: work(|work| work.join_searches),
            probes: work(|work| work.probes),
            seconds: search(&|trial| Some(trial.seconds())),
            speed_up: None,
            par2: over(complete, &|trial| Some(trial.par2())),
            failures_when_stopped: over(stopped_on, &failures).filter(|_| ended_in(None) == 0),
        }
    }
}

/// One column's time against the baseline's, instance by instance.
#[derive(Debug, Default, Serialize)]
pub struct Paired {
    pub wins: usize,
    pub losses: usize,
    /// Equal times, and instances on which the limits hide the winner.
    pub ties: usize,
    /// Of the two-sided sign test.
    pub p_value: f64,
    /// Instances that both solved: those of the next figures.
    pub both_solved: usize,
    /// The geometric mean of the baseline's time over this column's.
    pub typical_speed_up: Option<f64>,
    /// The ends of its 95% bootstrap interval.
    pub typical_speed_up_low: Option<f64>,
    pub typical_speed_up_high: Option<f64>,
}

impl Paired {
    pub fn of(group: &Group, column: usize) -> Self {
        let beats = |a: &Trial, b: &Trial| a.is_finished() && a.seconds() < b.least_seconds();
        let (mut paired, mut logs) = (Self::default(), Vec::new());
        for (ours, theirs) in group.pairs(column) {
            match (beats(&ours, &theirs), beats(&theirs, &ours)) {
                (true, _) => paired.wins += 1,
                (_, true) => paired.losses += 1,
                _ => paired.ties += 1,
            }
            if ours.is_finished() && theirs.is_finished() {
                logs.push((theirs.seconds() / ours.seconds()).ln());
            }
        }
        let interval = bootstrap_interval(&logs);
        Self {
            p_value: sign_test(paired.wins, paired.losses),
            both_solved: logs.len(),
            typical_speed_up: mean(logs).map(f64::exp),
            typical_speed_up_low: interval.map(|[low, _]| low.exp()),
            typical_speed_up_high: interval.map(|[_, high]| high.exp()),
            ..paired
        }
    }
}

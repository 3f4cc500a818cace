use relsieve_lab::{Measures, Outcome, Record, Root};

use crate::figure::Figure;

/// The runs of one setup on one instance: one a seed, in order. The instance is the unit of every
/// statistic, so a trial's figures are means over its seeds.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub runs: &'a [Record],
    /// Whether another column has a seed that this one lacks.
    pub lacks_seeds: bool,
}

impl<'a> Trial<'a> {
    /// The outcome of the first seed that did not reach the goal.
    pub fn setback(self) -> Option<Outcome> {
        self.runs.iter().map(|run| run.measures.outcome).find(|outcome| !outcome.is_finished())
    }

    pub fn is_finished(self) -> bool {
        self.setback().is_none()
    }

    pub fn is_backtrack_free(self) -> bool {
        self.runs.iter().all(is_backtrack_free)
    }

    pub fn mean(self, figure: impl Fn(&Record) -> Option<Figure>) -> Option<Figure> {
        Figure::mean(self.runs.iter().map(figure).chain(self.lacks_seeds.then_some(None)))
    }

    /// A cost of the whole run. One that was stopped at its limit would have cost more.
    pub fn cost(self, cost: impl Fn(&Record) -> Option<f64>) -> Option<Figure> {
        self.mean(|run| match run.measures.outcome {
            outcome if outcome.is_finished() => cost(run).map(Figure::exact),
            Outcome::Timeout => cost(run).map(Figure::at_least),
            _ => None,
        })
    }

    pub fn at_root(self, figure: impl Fn(&Root) -> Option<f64>) -> Option<Figure> {
        self.mean(|run| figure(run.measures.root.as_ref()?).map(Figure::exact))
    }

    /// This trial's runs and those of `other`, for each seed that both have.
    pub fn beside(self, other: Self) -> impl Iterator<Item = [&'a Record; 2]> + Clone {
        self.runs.iter().filter_map(move |run| {
            let place = other.runs.binary_search_by_key(&run.seed, |run| run.seed).ok()?;
            Some([run, &other.runs[place]])
        })
    }
}

/// Whether a run answered with no wrong decision. A wipe-out at the root follows no decision.
pub fn is_backtrack_free(run: &Record) -> bool {
    let Measures { outcome, decisions, failures, .. } = run.measures;
    matches!(outcome, Outcome::Sat | Outcome::Unsat)
        && (failures == Some(0) || decisions == Some(0))
}

pub fn is_outside(run: &Record) -> bool {
    run.setup.command.is_some()
}

/// A run's CPU time. An outside solver's includes reading, so beside one, ours must too.
pub fn seconds(run: &Record, with_reading: bool) -> f64 {
    let reading = if with_reading { run.measures.read_seconds } else { 0.0 };
    // Ratios and logarithms need a time above zero, which a coarse clock may not give.
    (run.measures.seconds + reading).max(1e-7)
}

/// Whether the times of two runs can be compared. Our build is no part of an outside solver's.
pub fn share_a_clock([a, b]: [&Record; 2]) -> bool {
    a.provenance.machine == b.provenance.machine
        && (a.provenance.build == b.provenance.build || is_outside(a) || is_outside(b))
}

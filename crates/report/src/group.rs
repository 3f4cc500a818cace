//! Records arranged as instances by setups.

use std::str::FromStr;

use indexmap::IndexMap;
use relsieve_lab::{Archive, Goal, Measures, Outcome, Record, Root, Setup, Subject, spell};

use crate::label::{find, labels};
use crate::statistics::{mean, mean_of_all};

/// Which instances are summed up together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum By {
    /// Those of a family.
    #[default]
    Family,
    /// Those of a family that share the values of its swept parameters.
    Parameters,
    /// Each on its own.
    Instance,
    /// All of them.
    All,
}

impl FromStr for By {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "family" => Ok(Self::Family),
            "parameters" => Ok(Self::Parameters),
            "instance" => Ok(Self::Instance),
            "all" => Ok(Self::All),
            _ => Err("use family, parameters, instance or all".into()),
        }
    }
}

impl By {
    fn name(self, subject: &Subject) -> String {
        match self {
            Self::Family => subject.family.clone(),
            Self::Parameters => subject.family.clone() + &spell(subject.parameters.iter()),
            Self::Instance => subject.instance.clone(),
            Self::All => "all instances".into(),
        }
    }
}

/// The runs of one setup on one instance: one a seed. The instance is the unit of every
/// statistic, so a trial's figures are means over its seeds.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    runs: &'a [Record],
    /// An outside solver's time includes reading, so beside one, ours does too.
    with_reading: bool,
}

impl Trial<'_> {
    /// The outcome of the first seed that did not reach the goal.
    pub fn setback(&self) -> Option<Outcome> {
        self.runs.iter().map(|run| run.measures.outcome).find(|outcome| !outcome.is_finished())
    }

    pub fn is_finished(&self) -> bool {
        self.setback().is_none()
    }

    pub fn is_without_failure(&self) -> bool {
        self.runs.iter().all(is_without_failure)
    }

    pub fn seconds(&self) -> f64 {
        mean(self.runs.iter().map(|run| self.seconds_of(run))).unwrap_or_default()
    }

    /// The time, or twice the limit for a run that did not reach its goal.
    pub fn par2(&self) -> f64 {
        let score = |run: &Record| match run.measures.outcome.is_finished() {
            true => self.seconds_of(run),
            false => 2.0 * run.setup.limits.timeout,
        };
        mean(self.runs.iter().map(score)).unwrap_or_default()
    }

    /// The least that the time can be: an unfinished run would have taken more than its limit.
    pub fn least_seconds(&self) -> f64 {
        let least = |run: &Record| match run.measures.outcome.is_finished() {
            true => self.seconds_of(run),
            false => run.setup.limits.timeout,
        };
        mean(self.runs.iter().map(least)).unwrap_or_default()
    }

    fn seconds_of(&self, run: &Record) -> f64 {
        let reading = if self.with_reading { run.measures.read_seconds } else { 0.0 };
        // Ratios and logarithms need a time above zero, which a coarse clock may not give.
        (run.measures.seconds + reading).max(1e-7)
    }

    pub fn counter(&self, counter: impl Fn(&Measures) -> Option<u64>) -> Option<f64> {
        mean_of_all(self.runs.iter().map(|run| counter(&run.measures).map(|n| n as f64)))
    }

    pub fn at_root(&self, figure: impl Fn(&Root) -> Option<f64>) -> Option<f64> {
        mean_of_all(self.runs.iter().map(|run| figure(run.measures.root.as_ref()?)))
    }

    pub fn has_root(&self) -> bool {
        self.runs.iter().all(|run| run.measures.root.is_some())
    }
}

/// Whether a run answered with no wrong decision. A wipe-out at the root follows no decision.
pub fn is_without_failure(run: &Record) -> bool {
    let Measures { outcome, decisions, failures, .. } = run.measures;
    matches!(outcome, Outcome::Sat | Outcome::Unsat)
        && (failures == Some(0) || decisions == Some(0))
}

/// One instance, with a place for each setup of its group.
pub struct Row<'a> {
    pub subject: &'a Subject,
    pub trials: Vec<Option<Trial<'a>>>,
}

/// Instances that are summed up together, and the setups that ran on them: its columns.
pub struct Group<'a> {
    pub name: String,
    pub setups: Vec<&'a Setup>,
    pub labels: Vec<String>,
    /// The column that the others are compared with.
    pub baseline: usize,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Group<'a> {
    /// The groups of an archive. One that has no column called `baseline` uses its first.
    pub fn split(archive: &'a Archive, by: By, baseline: Option<&str>) -> Vec<Self> {
        let mut groups: IndexMap<String, Vec<&[Record]>> = IndexMap::new();
        for runs in archive.records.chunk_by(|a, b| a.subject.instance == b.subject.instance) {
            groups.entry(by.name(&runs[0].subject)).or_default().push(runs);
        }
        let group = |(name, instances): (String, Vec<_>)| {
            let mut group = Self::new(name, archive, &instances);
            group.baseline = baseline.and_then(|name| find(&group.setups, name)).unwrap_or(0);
            group
        };
        groups.into_iter().map(group).collect()
    }

    fn new(name: String, archive: &'a Archive, instances: &[&'a [Record]]) -> Self {
        let has_run =
            |setup: &Setup| instances.iter().copied().flatten().any(|run| run.setup == *setup);
        let setups: Vec<&Setup> = archive.setups.iter().filter(|&setup| has_run(setup)).collect();
        let with_reading = setups.iter().any(|setup| setup.command.is_some());
        let row = |&runs: &&'a [Record]| {
            let mut trials = runs.chunk_by(|a, b| a.setup == b.setup).peekable();
            let trial = |&setup: &&Setup| {
                Some(Trial { runs: trials.next_if(|runs| runs[0].setup == *setup)?, with_reading })
            };
            Row { subject: &runs[0].subject, trials: setups.iter().map(trial).collect() }
        };
        let rows = instances.iter().map(row).collect();
        Self { name, labels: labels(&setups), setups, baseline: 0, rows }
    }

    pub fn trials(&self, column: usize) -> impl Iterator<Item = Trial<'a>> + Clone {
        self.rows.iter().filter_map(move |row| row.trials[column])
    }

    /// Each instance's trials in `column` and in the baseline, where it has both.
    pub fn pairs(&self, column: usize) -> impl Iterator<Item = (Trial<'a>, Trial<'a>)> {
        self.rows.iter().filter_map(move |row| row.trials[column].zip(row.trials[self.baseline]))
    }

    pub fn is_root_only(&self) -> bool {
        self.setups.iter().all(|setup| setup.goal == Goal::Root)
    }

    /// The instances on which every column is `good`.
    ///
    /// A column that is good on none would leave nothing to compare, so it has no say.
    pub fn common(&self, good: impl Fn(&Trial) -> bool) -> Vec<&Row<'a>> {
        let columns = (0..self.setups.len()).filter(|&c| self.trials(c).any(|trial| good(&trial)));
        let columns: Vec<_> = columns.collect();
        let is_common =
            |row: &&Row| columns.iter().all(|&c| row.trials[c].is_some_and(|t| good(&t)));
        self.rows.iter().filter(|row| !columns.is_empty() && is_common(row)).collect()
    }
}

//! Records arranged as instances by setups.

use indexmap::IndexMap;
use relsieve_lab::{Archive, Goal, Record, Runs, Setup, Subject, spell};

use crate::By;
use crate::label::{Names, find, labels};
use crate::trial::{Trial, is_outside, share_a_clock};

/// One instance, with a place for each setup of its group.
pub struct Row<'a> {
    pub subject: &'a Subject,
    pub trials: Vec<Option<Trial<'a>>>,
    /// Whether all of its times can be compared with each other.
    pub has_one_clock: bool,
}

impl<'a> Row<'a> {
    /// `namesakes` are the instance's runs in each of its families.
    fn new(namesakes: &[&'a Runs], setups: &[&Setup]) -> Self {
        let records = || namesakes.iter().flat_map(|runs| &runs.records);
        let mut seeds: Vec<u64> = records().map(|run| run.seed).collect();
        seeds.sort_unstable();
        seeds.dedup();
        let by_setup = namesakes.iter().flat_map(|r| r.records.chunk_by(|a, b| a.setup == b.setup));
        let by_setup: Vec<&[Record]> = by_setup.collect();
        let trial = |&setup: &&Setup| {
            let own = by_setup.iter().filter(|runs| runs[0].setup == *setup);
            let runs = own.max_by_key(|runs| runs.len())?;
            Some(Trial { runs, lacks_seeds: runs.len() < seeds.len() })
        };
        let ours = records().find(|run| !is_outside(run)).unwrap_or(&by_setup[0][0]);
        let has_one_clock = records().all(|run| share_a_clock([ours, run]));
        let trials = setups.iter().map(trial).collect();
        Self { subject: &namesakes[0].subject, trials, has_one_clock }
    }

    /// Whether some column's trial passes the test.
    pub fn has(&self, test: impl Fn(Trial<'a>) -> bool) -> bool {
        self.trials.iter().flatten().copied().any(test)
    }
}

/// Instances that are summed up together, and the setups that ran on them: its columns.
pub struct Group<'a> {
    pub name: String,
    pub setups: Vec<&'a Setup>,
    /// By [`Names`].
    labels: [Vec<String>; 2],
    /// The column that the others are compared with.
    pub baseline: usize,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Group<'a> {
    /// The groups of an archive. One that has no column called `baseline` uses its first.
    pub fn split(archive: &'a Archive, by: By, baseline: Option<&str>) -> Vec<Self> {
        // An instance of two families counts once in a group that takes in both.
        let mut groups: IndexMap<String, IndexMap<&str, Vec<&Runs>>> = IndexMap::new();
        for runs in &archive.instances {
            let Subject { instance, family, parameters, .. } = &runs.subject;
            let name = match by {
                By::Family => family.clone(),
                By::Parameters => family.clone() + &spell(parameters.iter()),
                By::Instance => instance.clone(),
                By::All => "all instances".into(),
            };
            groups.entry(name).or_default().entry(instance).or_default().push(runs);
        }
        let all: Vec<&Setup> = archive.setups.iter().collect();
        let named = baseline.map_or_else(Vec::new, |name| find(&all, name));
        let group = |(name, instances): (String, IndexMap<_, Vec<&'a Runs>>)| {
            let records = || instances.values().flatten().flat_map(|runs| &runs.records);
            let mut setups = all.clone();
            setups.retain(|&setup| records().any(|run| run.setup == *setup));
            // The user may know a column by its label in this group, or in the whole report.
            let here = baseline.and_then(|name| find(&setups, name).first().copied());
            let overall = || setups.iter().position(|&s| named.iter().any(|&n| all[n] == s));
            Self {
                name,
                labels: [Names::Short, Names::Literature].map(|names| labels(&setups, names)),
                baseline: here.or_else(overall).unwrap_or(0),
                rows: instances.values().map(|runs| Row::new(runs, &setups)).collect(),
                setups,
            }
        };
        groups.into_iter().map(group).collect()
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.setups.len()
    }

    pub fn label(&self, column: usize, names: Names) -> &str {
        &self.labels[names as usize][column]
    }

    pub fn trials(&self, column: usize) -> impl Iterator<Item = Trial<'a>> + Clone {
        self.rows.iter().filter_map(move |row| row.trials[column])
    }

    /// Each instance's trials in these two columns, where it has both.
    pub fn pairs(
        &self,
        ours: usize,
        theirs: usize,
    ) -> impl Iterator<Item = (Trial<'a>, Trial<'a>)> {
        self.rows.iter().filter_map(move |row| row.trials[ours].zip(row.trials[theirs]))
    }

    pub fn is_root_only(&self) -> bool {
        self.setups.iter().all(|setup| setup.goal == Goal::Root)
    }

    /// Whether the times that it shows include reading.
    pub fn has_outside_solver(&self) -> bool {
        self.setups.iter().any(|setup| setup.command.is_some())
    }
}

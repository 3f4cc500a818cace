use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;

use crate::record::{digest, json};
use crate::store::Manifest;
use crate::{Error, Experiment, FORMAT, Member, Subject, system};

/// More runs than this would not fit in memory as a report.
pub(crate) const MAX_RUNS: usize = 5_000_000;

/// An experiment whose instances have been hashed, and whose runs have identities.
#[derive(Debug)]
pub struct Plan {
    /// The experiment, less any instance that it named twice.
    pub experiment: Experiment,
    /// Each of its instances, as records name it.
    pub subjects: Vec<Subject>,
    /// The runs, by instance. Instances with the same content share theirs.
    pub runs: Vec<Run>,
}

/// One run of a [`Plan`].
#[derive(Clone, Debug)]
pub struct Run {
    /// A hash of the instance's content, the setup and the seed.
    pub id: String,
    /// The index of its instance.
    pub instance: usize,
    /// The index of its setup.
    pub setup: usize,
    /// The seed of its search.
    pub seed: u64,
    /// Its place among the plan's runs in order of identity, which deals it to a shard.
    rank: usize,
}

impl Plan {
    /// Reads and hashes the instances.
    pub fn new(mut experiment: Experiment) -> Result<Self, Error> {
        let count = experiment.members.len() * experiment.setups.len() * experiment.seeds.len();
        if count > MAX_RUNS {
            let cause = format!("{count} runs are more than the {MAX_RUNS} that a batch can hold");
            return Err(Error::Refused(cause));
        }
        let subjects = name_subjects(&mut experiment);

        let mut runs = Vec::with_capacity(count);
        let mut seen = HashSet::new();
        let setups: Vec<_> = experiment.setups.iter().map(|setup| digest(&json(setup))).collect();
        for (instance, Subject { content, .. }) in subjects.iter().enumerate() {
            if !seen.insert(content) {
                continue;
            }
            for (setup, hash) in setups.iter().enumerate() {
                runs.extend(experiment.seeds.iter().map(|&seed| {
                    let id = digest(format!("{content} {hash} {seed}").as_bytes());
                    Run { id, instance, setup, seed, rank: 0 }
                }));
            }
        }
        // Dealing in order of identity evens the shards out, and ties no setup to one machine.
        let mut by_id: Vec<&mut Run> = runs.iter_mut().collect();
        by_id.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        by_id.into_iter().enumerate().for_each(|(rank, run)| run.rank = rank);
        Ok(Self { experiment, subjects, runs })
    }

    /// The seconds that these runs take if each one uses up its time limit.
    pub fn worst_case<'a>(&self, runs: impl IntoIterator<Item = &'a Run>) -> f64 {
        let limit = |run: &Run| self.experiment.setups[run.setup].limits.timeout;
        runs.into_iter().map(limit).fold(0.0, |total, limit| total + limit)
    }

    pub(crate) fn manifest(&self) -> Manifest {
        Manifest {
            format: FORMAT,
            written: system::now(),
            setups: self.experiment.setups.clone(),
            seeds: self.experiment.seeds.clone(),
            instances: self.subjects.clone(),
        }
    }
}

/// Drops members that are listed twice, and numbers different ones that share a name.
fn name_subjects(experiment: &mut Experiment) -> Vec<Subject> {
    let members = std::mem::take(&mut experiment.members);
    // A bad instance keeps its place, so that it displaces its old results; its runs are rejected.
    let hash =
        |member: &Member| member.instance.hash().unwrap_or_else(|error| digest(&json(&error)));
    let contents: Vec<_> = members.par_iter().map(hash).collect();
    let mut namesakes: HashMap<String, Vec<String>> = HashMap::new();
    let mut subjects = Vec::new();
    for (member, content) in members.into_iter().zip(contents) {
        let name = &member.instance.name;
        let namesakes = namesakes.entry(name.clone()).or_default();
        if namesakes.contains(&content) {
            continue;
        }
        namesakes.push(content.clone());
        let instance = match namesakes.len() {
            1 => name.clone(),
            number => format!("{name} ({number})"),
        };
        let (family, parameters) = (member.instance.family.clone(), member.parameters.clone());
        subjects.push(Subject { instance, family, content, parameters });
        experiment.members.push(member);
    }
    subjects
}

/// One of several disjoint parts of a plan, written `I/N`.
///
/// `0/N` and `N/N` are the same part, so a script may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// The whole plan.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The number, from 1, of the one among `count` shards that holds `run`.
    pub(crate) fn number_of(run: &Run, count: usize) -> usize {
        run.rank % count + 1
    }

    /// Whether `run` belongs to this shard.
    pub fn holds(self, run: &Run) -> bool {
        Self::number_of(run, self.count) == self.number
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-of-{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count) = (number.trim().parse().ok()?, count.trim().parse().ok()?);
            let number = if number == 0 { count } else { number };
            (1..=count).contains(&number).then_some(Self { number, count })
        };
        parse().ok_or("a shard is written I/N with I at most N, such as 2/8".into())
    }
}

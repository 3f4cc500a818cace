use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use crate::encode::json;
use crate::manifest::Manifest;
use crate::{Error, Experiment, Member, Subject, digest, family};

/// More runs than this would not fit in memory as a report.
pub(crate) const MAX_RUNS: usize = 5_000_000;

/// An experiment whose instances have been hashed, and whose runs have identities.
#[derive(Debug)]
pub struct Plan {
    /// The experiment, less any instance that it named twice in one family.
    pub experiment: Experiment,
    /// Each of its instances, as records name it.
    pub subjects: Vec<Subject>,
    /// The runs, by instance and then by seed. Instances with the same content share theirs.
    pub runs: Vec<Run>,
    /// How many heats they make.
    pub(crate) heats: usize,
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
    /// The number of its heat: the runs on one instance with one seed, which are timed together.
    pub(crate) heat: usize,
}

impl Plan {
    /// Reads and hashes the instances.
    pub fn new(mut experiment: Experiment) -> Result<Self, Error> {
        let count = experiment.members.len() * experiment.setups.len() * experiment.seeds.len();
        if count > MAX_RUNS {
            let cause = format!("{count} runs are more than the {MAX_RUNS} that a batch can hold");
            return Err(Error::Refused(cause));
        }
        family::tell_apart(&mut experiment.members);
        let subjects = distinct_subjects(&mut experiment);
        let Experiment { setups, seeds, .. } = &experiment;

        // Numbering by content spreads each family over the shards, however the file is ordered.
        let mut contents: Vec<_> = subjects.iter().map(|subject| &subject.content).collect();
        contents.sort_unstable();
        contents.dedup();

        let mut runs = Vec::with_capacity(count);
        let mut seen = HashSet::new();
        let setups: Vec<_> = setups.iter().map(|setup| digest(&json(setup))).collect();
        for (instance, Subject { content, .. }) in subjects.iter().enumerate() {
            if !seen.insert(content) {
                continue;
            }
            let first_heat = contents.partition_point(|&other| other < content) * seeds.len();
            for (heat, &seed) in (first_heat..).zip(seeds) {
                runs.extend(setups.iter().enumerate().map(|(setup, hash)| {
                    let id = digest(format!("{content} {hash} {seed}").as_bytes());
                    Run { id, instance, setup, seed, heat }
                }));
            }
        }
        let heats = contents.len() * seeds.len();
        Ok(Self { experiment, subjects, runs, heats })
    }

    /// The seconds that these runs take if each one uses up its time limit.
    pub fn worst_case<'a>(&self, runs: impl IntoIterator<Item = &'a Run>) -> f64 {
        let limit = |run: &Run| self.experiment.setups[run.setup].limits.timeout;
        runs.into_iter().map(limit).fold(0.0, |total, limit| total + limit)
    }

    pub(crate) fn manifest(&self, folder: &Path) -> Manifest {
        Manifest::new(&self.experiment, self.subjects.clone(), folder)
    }
}

/// Drops the members that their family has already.
fn distinct_subjects(experiment: &mut Experiment) -> Vec<Subject> {
    let members = std::mem::take(&mut experiment.members);
    // A bad instance keeps its place, so that it displaces its old results; its runs are rejected.
    let hash =
        |member: &Member| member.instance.hash().unwrap_or_else(|error| digest(&json(&error)));
    let contents: Vec<_> = members.par_iter().map(hash).collect();
    let (mut seen, mut subjects) = (HashSet::new(), Vec::new());
    for (member, content) in members.into_iter().zip(contents) {
        let (instance, family) = (member.instance.name.clone(), member.instance.family.clone());
        if seen.insert((instance.clone(), family.clone(), content.clone())) {
            let parameters = member.parameters.clone();
            let merge_scopes = member.instance.options.merge_scopes;
            subjects.push(Subject { instance, family, content, parameters, merge_scopes });
            experiment.members.push(member);
        }
    }
    subjects
}

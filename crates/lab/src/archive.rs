use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::store::Manifest;
use crate::{Error, Record, Setup, Store, Subject};

/// The records that a report stands on: the current ones, each run once.
#[derive(Debug, Default)]
pub struct Archive {
    /// The setups that have records, in the order of their experiments.
    pub setups: Vec<Setup>,
    /// The records: by instance in the order of the experiments, then by setup, then by seed.
    pub records: Vec<Record>,
    /// Earlier records of runs that were made more than once. They must agree with the later ones.
    pub repeats: Vec<Record>,
    /// What a reader should know of the records that are missing or left out.
    pub notes: Vec<String>,
}

/// Records as they are gathered, before their instances are named.
#[derive(Default)]
struct Gathering {
    archive: Archive,
    /// By name and content.
    subjects: IndexMap<(String, String), Subject>,
    /// By identity.
    records: IndexMap<String, Record>,
    manifests: Vec<Manifest>,
    stale: usize,
}

impl Archive {
    /// Reads the results in these folders.
    pub fn load(folders: &[PathBuf]) -> Result<Self, Error> {
        let mut gathering = Gathering::default();
        for folder in folders {
            let store = Store::new(folder);
            folder.metadata().map_err(Error::at(folder))?;
            let mut records = Vec::new();
            gathering.archive.notes.extend(store.read(|record| records.push(record))?);
            let manifests = store.manifests()?;
            if records.is_empty() && manifests.is_empty() {
                let cause = "holds no results: give the --out folder of `relsieve run`";
                return Err(Error::Refused(format!("{} {cause}", folder.display())));
            }
            gathering.add_folder(manifests, records);
        }
        let archive = gathering.finish();
        if archive.records.is_empty() {
            return Err(Error::Refused("no run of the experiment has finished yet".into()));
        }
        Ok(archive)
    }

    /// The archive of one experiment's records.
    pub(crate) fn of(manifest: Manifest, records: Vec<Record>) -> Self {
        let mut gathering = Gathering::default();
        gathering.add_folder(vec![manifest], records);
        gathering.finish()
    }
}

impl Gathering {
    fn add_folder(&mut self, manifests: Vec<Manifest>, mut records: Vec<Record>) {
        records.sort_by_key(|record| record.ended);

        // Within a folder a name has one content: the one that an experiment saw last.
        let mut current: IndexMap<&str, &Subject> = IndexMap::new();
        for subject in manifests.iter().flat_map(|manifest| &manifest.instances) {
            current.insert(&subject.instance, subject);
        }
        // Records that no manifest accounts for keep the name that they were run under.
        let listed: HashSet<&str> = current.values().map(|subject| &*subject.content).collect();
        let unlisted = records.iter().map(|record| &record.subject);
        let unlisted = unlisted.filter(|subject| !listed.contains(&*subject.content));
        let unlisted: IndexMap<_, _> = unlisted.map(|s| (s.instance.as_str(), s)).collect();
        for (name, subject) in unlisted {
            current.entry(name).or_insert(subject);
        }
        let contents: HashSet<String> = current.values().map(|s| s.content.clone()).collect();
        for &subject in current.values() {
            let key = (subject.instance.clone(), subject.content.clone());
            self.subjects.insert(key, subject.clone());
        }
        self.manifests.extend(manifests);

        // A run that a later build made again in the same folder was replaced on purpose.
        let last_build: HashMap<String, String> =
            records.iter().map(|r| (r.id.clone(), r.provenance.build.clone())).collect();
        for record in records {
            if !contents.contains(&record.subject.content) {
                self.stale += 1;
            } else if last_build[&record.id] == record.provenance.build {
                self.add_record(record);
            }
        }
    }

    fn add_record(&mut self, mut record: Record) {
        match self.records.entry(record.id.clone()) {
            Entry::Vacant(entry) => drop(entry.insert(record)),
            Entry::Occupied(mut entry) => {
                if record.ended >= entry.get().ended {
                    record = entry.insert(record);
                }
                self.archive.repeats.push(record);
            }
        }
    }

    fn finish(self) -> Archive {
        let Self { mut archive, subjects, records, manifests, stale } = self;
        let planned = manifests.iter().flat_map(|manifest| &manifest.setups);
        for setup in planned.chain(records.values().map(|record| &record.setup)) {
            if !archive.setups.contains(setup) {
                archive.setups.push(setup.clone());
            }
        }
        archive.setups.retain(|setup| records.values().any(|record| record.setup == *setup));

        // For each content, its records and how many names it still goes by.
        let mut by_content: HashMap<&str, (Vec<Record>, usize)> = HashMap::new();
        let mut names: HashMap<&str, usize> = HashMap::new();
        for (name, content) in subjects.keys() {
            by_content.entry(content).or_default().1 += 1;
            *names.entry(name).or_default() += 1;
        }
        let missing = count_missing(&manifests, records.values(), |c| by_content.contains_key(c));
        for record in records.into_values() {
            by_content.get_mut(&*record.subject.content).expect("it is current").0.push(record);
        }
        for subject in subjects.values() {
            let mut subject = subject.clone();
            if names[&*subject.instance] > 1 {
                let hash: String = subject.content.chars().take(6).collect();
                subject.instance = format!("{} ({hash})", subject.instance);
            }
            let (runs, names_left) = by_content.get_mut(&*subject.content).expect("it is current");
            *names_left -= 1;
            let mut runs = if *names_left == 0 { std::mem::take(runs) } else { runs.clone() };
            runs.sort_by_key(|run| (archive.setups.iter().position(|s| *s == run.setup), run.seed));
            runs.iter_mut().for_each(|run| run.subject.clone_from(&subject));
            archive.records.extend(runs);
        }

        let clashes = names.values().filter(|&&uses| uses > 1).count();
        let notes = [
            (missing, "Runs that have no record yet"),
            (stale, "Records left out because their instance has been edited"),
            (archive.repeats.len(), "Runs made more than once, of which the latest stands"),
            (clashes, "Names that the folders use for different instances, told apart by a hash"),
        ];
        let notes = notes.into_iter().filter(|&(count, _)| count > 0);
        archive.notes.extend(notes.map(|(count, what)| format!("{what}: {count}.")));
        archive
    }
}

/// How many runs of the experiments' current instances have no record.
fn count_missing<'a>(
    manifests: &'a [Manifest],
    records: impl Iterator<Item = &'a Record>,
    is_current: impl Fn(&str) -> bool,
) -> usize {
    let setups: Vec<&Setup> = manifests.iter().flat_map(|manifest| &manifest.setups).collect();
    let column = |setup: &Setup| setups.iter().position(|&other| other == setup);
    let mut missing = HashSet::new();
    for Manifest { instances, setups, seeds, .. } in manifests {
        for column in setups.iter().map(column) {
            for subject in instances.iter().filter(|subject| is_current(&subject.content)) {
                missing.extend(seeds.iter().map(|&seed| (&*subject.content, column, seed)));
            }
        }
    }
    for record in records {
        missing.remove(&(&*record.subject.content, column(&record.setup), record.seed));
    }
    missing.len()
}

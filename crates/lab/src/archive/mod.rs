//! Which records a report stands on.

mod names;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use indexmap::IndexMap;

use crate::manifest::Manifest;
use crate::{Error, Record, Setup, Store, Subject};

/// Which of a folder's records are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// Those of its experiments as they last ran.
    #[default]
    Current,
    /// Also those of instances, columns and seeds that the experiments no longer have.
    All,
}

/// The records that a report stands on, each run once.
#[derive(Debug, Default)]
pub struct Archive {
    /// The setups that have records, in the order of their experiments.
    pub setups: Vec<Setup>,
    /// The instances that have records, in the same order. One in two families is here twice.
    pub instances: Vec<Runs>,
    /// Earlier records of runs that were made more than once. They must agree with the later ones.
    pub repeats: Vec<Record>,
    /// What a reader should know of the records that are missing or left out.
    pub notes: Vec<String>,
}

/// An instance of a family, and its records.
#[derive(Debug)]
pub struct Runs {
    /// The instance. No other content has its name.
    pub subject: Subject,
    /// By setup, and then by seed.
    pub records: Vec<Record>,
}

impl Archive {
    /// Reads the results in these folders.
    pub fn load(folders: &[PathBuf], scope: Scope) -> Result<Self, Error> {
        let mut gathering = Gathering::default();
        for folder in folders {
            let store = Store::new(folder);
            folder.metadata().map_err(Error::at(folder))?;
            let mut records = Vec::new();
            gathering.notes.extend(store.read(|record| records.push(record))?);
            let mut manifests = store.manifests()?;
            if records.is_empty() && manifests.is_empty() {
                let cause = "holds no results: give the --out folder of `relsieve run`";
                return Err(Error::Refused(format!("{} {cause}", folder.display())));
            }
            for manifest in manifests.iter_mut().filter(|_| folders.len() > 1) {
                manifest.label = format!("{}: {}", folder.display(), manifest.label);
            }
            gathering.add_folder(manifests, records, scope);
        }
        let older = gathering.records.len();
        let archive = gathering.finish();
        if archive.instances.is_empty() {
            let hint = if older > 0 { "; --all-runs shows its older runs" } else { "" };
            return Err(Error::Refused(format!("no run of the experiment has finished yet{hint}")));
        }
        Ok(archive)
    }

    /// The archive of one experiment's records.
    pub(crate) fn of(manifest: Manifest, records: Vec<Record>) -> Self {
        let mut gathering = Gathering::default();
        gathering.add_folder(vec![manifest], records, Scope::Current);
        gathering.finish()
    }

    /// The records of each instance in turn.
    pub fn records(&self) -> impl Iterator<Item = &Record> + Clone {
        self.instances.iter().flat_map(|runs| &runs.records)
    }
}

/// A run of some instance: the number of its setup, and its seed.
type Slot = (usize, u64);

/// Records as they are gathered, before their instances are named.
#[derive(Default)]
struct Gathering {
    manifests: Vec<Manifest>,
    setups: Vec<Setup>,
    /// By content and slot.
    records: IndexMap<(String, Slot), Record>,
    /// Records that are wanted whether or not an experiment lists them, as places in `records`.
    unlisted: Vec<usize>,
    repeats: Vec<Record>,
    notes: Vec<String>,
}

impl Gathering {
    fn number(&mut self, setup: &Setup) -> usize {
        self.setups.iter().position(|known| known == setup).unwrap_or_else(|| {
            self.setups.push(setup.clone());
            self.setups.len() - 1
        })
    }

    fn add_folder(&mut self, manifests: Vec<Manifest>, mut records: Vec<Record>, scope: Scope) {
        for setup in manifests.iter().flat_map(|manifest| &manifest.setups) {
            self.number(setup);
        }
        let takes_all = scope == Scope::All || manifests.is_empty();
        let is_partly_listed = manifests.iter().any(Manifest::hides_others);
        let subjects = manifests.iter().flat_map(|manifest| &manifest.instances);
        let contents: HashMap<_, _> = subjects.map(|s| (&s.instance, &s.content)).collect();
        let is_edited = |s: &Subject| contents.get(&s.instance).is_some_and(|&c| *c != s.content);

        // A run that a later build made again in the same folder was replaced on purpose.
        records.sort_by_key(|record| record.ended);
        let last_build: HashMap<String, String> =
            records.iter().map(|r| (r.id.clone(), r.provenance.build.clone())).collect();
        records.retain(|record| last_build[&record.id] == record.provenance.build);
        for record in records {
            let is_wanted = takes_all
                || (is_partly_listed && record.format == 1 && !is_edited(&record.subject));
            let place = self.add_record(record);
            self.unlisted.extend(is_wanted.then_some(place));
        }
        self.manifests.extend(manifests);
    }

    fn add_record(&mut self, mut record: Record) -> usize {
        let key = (record.subject.content.clone(), (self.number(&record.setup), record.seed));
        let Some((place, _, kept)) = self.records.get_full_mut(&key) else {
            return self.records.insert_full(key, record).0;
        };
        if record.ended >= kept.ended {
            std::mem::swap(kept, &mut record);
        }
        self.repeats.push(record);
        place
    }

    /// Each instance of each family, with the runs that are wanted of it.
    fn wanted(&mut self) -> Vec<(Subject, Vec<Slot>)> {
        let mut manifests = std::mem::take(&mut self.manifests);
        names::part_families(&mut manifests);
        let key = |s: &Subject| (s.family.clone(), s.instance.clone(), s.content.clone());
        let mut wanted: IndexMap<_, (Subject, Vec<Slot>)> = IndexMap::new();
        for Manifest { setups, seeds, instances, .. } in manifests {
            let setups: Vec<_> = setups.iter().map(|setup| self.number(setup)).collect();
            for subject in instances {
                let (_, slots) = wanted.entry(key(&subject)).or_insert((subject, Vec::new()));
                slots.extend(setups.iter().flat_map(|&s| seeds.iter().map(move |&seed| (s, seed))));
            }
        }
        // Such a record goes by its instance's present names, or else by the one it was run under.
        let mut listed: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, (_, _, content)) in wanted.keys().enumerate() {
            listed.entry(content.clone()).or_default().push(place);
        }
        for &place in &self.unlisted {
            let ((content, slot), Record { subject, .. }) =
                self.records.get_index(place).expect("no record was removed");
            match listed.get(content) {
                Some(places) => places.iter().for_each(|&place| wanted[place].1.push(*slot)),
                None => {
                    let new = || (subject.clone(), Vec::new());
                    wanted.entry(key(subject)).or_insert_with(new).1.push(*slot);
                }
            }
        }
        wanted.into_values().collect()
    }

    fn finish(mut self) -> Archive {
        let mut wanted = self.wanted();
        names::part_instances(wanted.iter_mut().map(|(subject, _)| subject).collect());
        let Self { mut setups, records, mut repeats, mut notes, .. } = self;

        // A record moves to the last instance that wants it, and is copied for the others.
        let (mut uses, mut missing) = (vec![0usize; records.len()], HashSet::new());
        let mut places_of = |subject: &Subject, mut slots: Vec<Slot>| {
            slots.sort_unstable();
            slots.dedup();
            let (mut key, mut places) = ((subject.content.clone(), (0, 0)), Vec::new());
            for slot in slots {
                key.1 = slot;
                match records.get_index_of(&key) {
                    Some(place) => places.push(place),
                    None => drop(missing.insert(key.clone())),
                }
            }
            places.iter().for_each(|&place| uses[place] += 1);
            places
        };
        let wanted: Vec<_> =
            wanted.into_iter().map(|(s, slots)| (places_of(&s, slots), s)).collect();
        let older = uses.iter().filter(|&&uses| uses == 0).count();
        let shown = || records.iter().zip(&uses).filter(|&(_, &uses)| uses > 0).map(|(r, _)| r);
        if !repeats.is_empty() {
            let shown: HashSet<_> = shown().map(|(_, record)| &record.id).collect();
            repeats.retain(|record| shown.contains(&record.id));
        }
        let mut has_records = vec![false; setups.len()];
        shown().for_each(|((_, (setup, _)), _)| has_records[*setup] = true);
        let mut has_records = has_records.into_iter();
        setups.retain(|_| has_records.next() == Some(true));

        let mut records: Vec<_> = records.into_values().map(Some).collect();
        let mut instances = Vec::new();
        for (places, subject) in wanted.into_iter().filter(|(places, _)| !places.is_empty()) {
            let take = |place: usize| {
                uses[place] -= 1;
                let record = &mut records[place];
                let record = if uses[place] == 0 { record.take() } else { record.clone() };
                Record { subject: subject.clone(), ..record.expect("it has a use left") }
            };
            instances.push(Runs { records: places.into_iter().map(take).collect(), subject });
        }

        let counts = [
            (missing.len(), "Runs that have no record yet"),
            (older, "Runs left out as no longer in their experiment, which --all-runs shows"),
            (repeats.len(), "Runs made more than once, of which the latest stands"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        notes.extend(counts.map(|(count, what)| format!("{what}: {count}.")));
        Archive { setups, instances, repeats, notes }
    }
}

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::encode::json;
use crate::{Experiment, FORMAT, Origin, Setup, Subject, digest, spell, system};

/// What an experiment held when it last ran, which tells current records from older ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u32,
    /// Tells its files from those of the folder's other experiments. It is in the file's name.
    #[serde(skip)]
    pub key: String,
    /// Milliseconds since 1970.
    pub written: u64,
    /// What a report calls the experiment, where it must tell it from another.
    #[serde(default)]
    pub label: String,
    /// The experiment file from the results folder, and from the root: either may be moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub setups: Vec<Setup>,
    pub seeds: Vec<u64>,
    pub instances: Vec<Subject>,
    /// For each family that is named after a folder or a collection, a hash of its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub homes: BTreeMap<String, String>,
}

impl Manifest {
    /// The manifest of an experiment whose results go to `folder`.
    pub fn new(experiment: &Experiment, instances: Vec<Subject>, folder: &Path) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let from_folder = |path: &Path| {
            let path = canonical(path);
            text(&pathdiff::diff_paths(&path, canonical(folder)).unwrap_or(path))
        };
        let (identity, label, paths) = match &experiment.origin {
            Origin::File(file) => {
                let relative = from_folder(file);
                let label = relative.trim_start_matches("../").to_owned();
                (json(&relative), label, vec![relative, text(&canonical(file))])
            }
            Origin::Command { inputs, options } => {
                let mut places: Vec<_> = inputs.iter().map(|input| from_folder(input)).collect();
                places.sort();
                let names: Vec<_> = inputs.iter().take(3).map(|input| text(input)).collect();
                let options = unusual(options);
                let label = (names.join(" ") + &options).trim().to_owned();
                (json(&(places, options)), label, Vec::new())
            }
        };
        let families = experiment.members.chunk_by(|a, b| a.instance.family == b.instance.family);
        let homes = families.filter_map(|members| {
            let home = digest(members[0].home.as_ref()?.as_os_str().as_encoded_bytes());
            Some((members[0].instance.family.clone(), home))
        });
        Self {
            format: FORMAT,
            key: key(&identity),
            written: system::now(),
            label,
            paths,
            setups: experiment.setups.clone(),
            seeds: experiment.seeds.clone(),
            instances,
            homes: homes.collect(),
        }
    }

    /// Keeps the columns of an earlier command line on the same inputs. A command line is not
    /// edited as a file is, so a later one adds to it.
    pub fn inherit_columns(&mut self, earlier: Self) {
        if self.paths.is_empty() {
            let mut setups = earlier.setups;
            self.setups.retain(|setup| !setups.contains(setup));
            setups.append(&mut self.setups);
            self.setups = setups;
        }
    }

    /// Whether `earlier`, under another key in `folder`, is this experiment before something moved.
    pub fn replaces(&self, earlier: &Self, folder: &Path) -> bool {
        let Some(file) = self.paths.last().map(Path::new) else { return false };
        let name = file.file_name().unwrap_or_default();
        if earlier.format == 1 {
            return earlier.key == key(name.as_encoded_bytes());
        }
        let Some(earlier_file) = earlier.paths.last().map(Path::new) else { return false };
        let found: Vec<_> =
            earlier.paths.iter().filter_map(|path| folder.join(path).canonicalize().ok()).collect();
        if !found.is_empty() {
            return found.iter().any(|found| found == file);
        }
        let contents: HashSet<_> = self.instances.iter().map(|s| &s.content).collect();
        (earlier_file.ends_with(name) || earlier.setups == self.setups)
            && earlier.instances.iter().any(|subject| contents.contains(&subject.content))
    }

    /// In format 1 all command lines shared one manifest, which lists only the last of them.
    pub fn hides_others(&self) -> bool {
        self.format == 1 && self.key == key(b"")
    }
}

fn key(identity: &[u8]) -> String {
    digest(identity)[..12].to_owned()
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// The options that differ from their defaults, such as ` model=cover`.
fn unusual(options: &relsieve_instances::Options) -> String {
    let usual = json!(relsieve_instances::Options::default());
    let Value::Object(chosen) = json!(options) else { return String::new() };
    spell(chosen.iter().filter(|&(name, value)| usual[name] != *value))
}

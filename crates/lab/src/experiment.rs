use std::path::{Path, PathBuf};

use relsieve_instances::Instance;
use serde_json::{Map, Value};

use crate::Setup;

/// Instances, setups and seeds. Each combination of the three is a run.
#[derive(Debug)]
pub struct Experiment {
    /// The instances.
    pub members: Vec<Member>,
    /// The columns.
    pub setups: Vec<Setup>,
    /// The seeds of the search.
    pub seeds: Vec<u64>,
    /// How often a short run is made again for its time.
    pub repeats: u32,
    /// What tells it from other experiments.
    pub origin: Origin,
}

impl Experiment {
    /// The default of [`Experiment::repeats`].
    pub const REPEATS: u32 = 5;

    /// Accepts no repeats, or enough to measure their noise.
    pub fn check_repeats(repeats: u32) -> Result<u32, String> {
        let usable = matches!(repeats, 0 | 3..=1000);
        usable.then_some(repeats).ok_or("the repeats must be 0, or from 3 to 1000".into())
    }
}

/// Where an experiment was written down.
#[derive(Debug)]
pub enum Origin {
    /// In the file with this absolute path.
    File(PathBuf),
    /// On a command line.
    Command {
        /// The files and folders that it names.
        inputs: Vec<PathBuf>,
        /// How it reads them.
        options: relsieve_instances::Options,
    },
}

impl Origin {
    /// The folder that its paths are relative to.
    pub(crate) fn folder(&self) -> &Path {
        match self {
            Self::File(file) => file.parent().unwrap_or(file),
            Self::Command { .. } => Path::new("."),
        }
    }
}

/// An instance of an experiment.
#[derive(Debug)]
pub struct Member {
    /// The instance.
    pub instance: Instance,
    /// The values that swept parameters had when it was generated.
    pub parameters: Map<String, Value>,
    /// The folder or the collection that its family is named after, unless the user named it.
    pub home: Option<PathBuf>,
}

impl Member {
    /// An instance of the family with this name.
    pub fn of_family(mut instance: Instance, family: &str) -> Self {
        instance.family = family.to_owned();
        Self { instance, parameters: Map::new(), home: None }
    }

    /// An instance as it was listed from a path: its family is its collection, or else its folder.
    pub fn listed(instance: Instance) -> Self {
        let numbered = instance.name.rsplit_once('#').filter(|(_, n)| n.parse::<u64>().is_ok());
        let path = Path::new(&instance.name);
        let folder = path.parent().filter(|folder| folder.file_name().is_some());
        let home = numbered.map(|(file, _)| Path::new(file)).or(folder).unwrap_or(path).to_owned();
        Self { instance, parameters: Map::new(), home: Some(home) }
    }
}

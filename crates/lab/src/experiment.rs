use std::path::{Path, PathBuf};

use relsieve_instances::Instance;
use serde_json::{Map, Value};

use crate::record::digest;
use crate::{Error, Setup, file};

/// Instances, setups and seeds. Each combination of the three is a run.
#[derive(Debug)]
pub struct Experiment {
    /// The instances.
    pub members: Vec<Member>,
    /// The columns.
    pub setups: Vec<Setup>,
    /// The seeds of the search.
    pub seeds: Vec<u64>,
    /// The absolute path of its file, if it has one.
    pub file: Option<PathBuf>,
}

/// An instance of an experiment.
#[derive(Debug)]
pub struct Member {
    /// The instance.
    pub instance: Instance,
    /// The values that swept parameters had when it was generated.
    pub parameters: Map<String, Value>,
}

impl From<Instance> for Member {
    fn from(instance: Instance) -> Self {
        Self { instance, parameters: Map::new() }
    }
}

impl Experiment {
    /// Each setup on each instance, with seed 0.
    pub fn new(instances: Vec<Instance>, setups: Vec<Setup>) -> Self {
        let members = instances.into_iter().map(Member::from).collect();
        Self { members, setups, seeds: vec![0], file: None }
    }

    /// Reads an experiment file, and finds its instances.
    pub fn load(path: &Path) -> Result<Self, Error> {
        file::load(path)
    }

    /// The folder that its paths are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new("."))
    }

    /// Tells its files in a results folder from those of other experiments.
    pub(crate) fn key(&self) -> String {
        let name = self.file.as_deref().and_then(Path::file_name).unwrap_or_default();
        digest(name.as_encoded_bytes())[..12].to_owned()
    }
}

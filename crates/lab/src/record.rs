use std::fmt;

use relsieve_solver::Work;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Setup;

/// The version of the stored formats: experiment files, records and manifests.
pub const FORMAT: u32 = 1;

/// All that is known of one run. It is stored as one flat line of JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// A hash of the instance's content, the setup and the seed.
    pub id: String,
    /// What was run on.
    #[serde(flatten)]
    pub subject: Subject,
    /// What was run.
    #[serde(flatten)]
    pub setup: Setup,
    /// The seed of the search.
    pub seed: u64,
    /// What came of it.
    #[serde(flatten)]
    pub measures: Measures,
    /// Who ran it.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// When it ended, in milliseconds since 1970.
    pub ended: u64,
}

/// An instance, as records name it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// Its name, unique within an experiment.
    pub instance: String,
    /// The group that it is reported in.
    pub family: String,
    /// A hash of its content.
    pub content: String,
    /// The parameters that its generator was swept over.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub parameters: Map<String, Value>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It reached its goal, and there is a solution.
    Sat,
    /// It showed that there is no solution.
    Unsat,
    /// It was to stop at the root, and the closure there leaves the answer open.
    Consistent,
    /// It ran out of time.
    #[default]
    Timeout,
    /// It ran out of memory.
    Memout,
    /// The reader, the level or the outside solver refused the instance.
    Unsupported,
    /// It died, or gave a wrong solution.
    Crash,
}

impl Outcome {
    /// Whether the run reached its goal.
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Sat | Self::Unsat | Self::Consistent)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a run measured. A counter is missing when the run did not live to report it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measures {
    /// How it ended.
    pub outcome: Outcome,
    /// The cause of a refusal or a crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Solutions found.
    pub solutions: u64,
    /// Branching decisions.
    pub decisions: Option<u64>,
    /// Propagations that ended in a wipe-out.
    pub failures: Option<u64>,
    /// Work that does not depend on the machine.
    pub work: Option<Work>,
    /// The closure at the root, if it was reached.
    pub root: Option<Root>,
    /// CPU seconds of set-up, propagation and search.
    pub seconds: f64,
    /// CPU seconds spent reading the instance.
    pub read_seconds: f64,
}

/// The closure at the root. After a wipe-out nothing is left.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Root {
    /// Values in the declared domains.
    pub declared_values: u64,
    /// Values left.
    pub values: u64,
    /// A hash of the domains left.
    pub domains: String,
    /// Tuples that `gac` leaves, unless they are too many to count.
    pub gac_tuples: Option<u64>,
    /// Tuples left, unless they are too many to count.
    pub tuples: Option<u64>,
    /// CPU seconds of set-up and propagation.
    pub seconds: f64,
}

impl Root {
    /// Values removed from the declared domains.
    pub fn values_removed(&self) -> u64 {
        self.declared_values.saturating_sub(self.values)
    }

    /// Tuples removed from the closure of `gac`. A level that leaves more has removed none.
    pub fn tuples_removed(&self) -> Option<u64> {
        Some(self.gac_tuples?.saturating_sub(self.tuples?))
    }
}

/// The program and the machine that made a record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The program's version.
    pub version: String,
    /// A hash of its executable.
    pub build: String,
    /// The machine's name.
    pub host: String,
    /// Its processor and system.
    pub machine: String,
}

/// A short hash that is the same on every machine and in every release.
pub(crate) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Compact JSON of plain data, which cannot fail.
pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("maps have text keys")
}

/// [`json`] and a line end, ready for a single write.
pub(crate) fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = json(value);
    line.push(b'\n');
    line
}

use std::fmt;

use relsieve_solver::{Coverage, Work};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Closure, Setup};

/// The version of the stored formats: experiment files, records and manifests.
pub const FORMAT: u32 = 2;

/// Refuses what a later release has stored.
pub(crate) fn check_format(format: u32) -> Result<(), String> {
    if format > FORMAT {
        return Err(format!("format {format} needs a later relsieve; this one reads {FORMAT}"));
    }
    Ok(())
}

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
    /// Its name.
    pub instance: String,
    /// The group that it is reported in.
    pub family: String,
    /// A hash of its content.
    pub content: String,
    /// The parameters that its generator was swept over.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub parameters: Map<String, Value>,
    /// Whether its constraints on the same variables were merged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub merge_scopes: bool,
}

/// Parameters as they follow a name, such as ` arity=3 model=cover`.
pub fn spell<'a>(parameters: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    parameters.map(|(key, value)| format!(" {key}={}", plain(value))).collect()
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
    /// It reached its limit of time or of failures.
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
    /// The cause of a refusal or a crash, or what else a reader must know of the outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Solutions found.
    pub solutions: u64,
    /// The exact count in decimal, where it is too large for `solutions`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub large_count: Option<String>,
    /// Branching decisions.
    pub decisions: Option<u64>,
    /// Propagations that ended in a wipe-out.
    pub failures: Option<u64>,
    /// Work that does not depend on the machine.
    pub work: Option<Work>,
    /// How many constraints got the level, if that is one on the constraints that fit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// The closure at the root, if it was reached.
    pub root: Option<Root>,
    /// CPU seconds of set-up, propagation and search.
    pub seconds: f64,
    /// How sure `seconds` is, if the run was timed more than once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// CPU seconds spent reading the instance.
    pub read_seconds: f64,
}

/// The repeats of a short run, the least of which is its time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// How many were timed.
    pub repeats: u32,
    /// How far their median lies above the least, as a share of it.
    pub noise: f64,
}

impl Timing {
    /// Below this many seconds a run is short: cold caches and the state of the heap would
    /// decide too much of a single timing.
    pub const SHORT: f64 = 0.5;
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
    /// The values left. Records of format 1 have only the hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closure: Option<Closure>,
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

    /// Whether the records show a value that is left here and removed in `other`.
    pub fn exceeds(&self, other: &Self) -> bool {
        match self.closure.as_ref().zip(other.closure.as_ref()) {
            Some((ours, theirs)) if self.declared_values == other.declared_values => {
                !ours.is_within(theirs)
            }
            // A subset of the same size is the same set, which the hashes show.
            _ if self.values == other.values => self.domains != other.domains,
            _ => self.values > other.values,
        }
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

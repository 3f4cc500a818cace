use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How far a run goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The closure at the root, with no search.
    Root,
    /// One solution.
    #[default]
    First,
    /// Every solution.
    All,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Root => "root only",
            Self::First => "first solution",
            Self::All => "all solutions",
        })
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "root" => Ok(Self::Root),
            "first" => Ok(Self::First),
            "all" => Ok(Self::All),
            _ => Err(format!("unknown goal `{name}`: use root, first or all")),
        }
    }
}

/// What one run may spend.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU seconds, reading and set-up included.
    pub timeout: f64,
    /// Mebibytes.
    pub memory: u64,
    /// Failures, a limit that is the same on every machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_failures: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: 60.0, memory: 4096, max_failures: None }
    }
}

impl Limits {
    /// Accepts a time limit above zero that a clock can hold.
    pub fn check_timeout(seconds: f64) -> Result<f64, String> {
        let usable = seconds > 0.0 && seconds <= 1e9;
        usable
            .then_some(seconds)
            .ok_or("the timeout must be above 0 and at most 1e9 seconds".into())
    }

    /// Accepts a memory limit that leaves room for the program itself.
    pub fn check_memory(mebibytes: u64) -> Result<u64, String> {
        let usable = (32..=1 << 26).contains(&mebibytes);
        let cause = "the memory limit is in MiB, and must lie between 32 and 67108864";
        usable.then_some(mebibytes).ok_or(cause.into())
    }

    /// Accepts a limit on failures that lets a search begin.
    pub fn check_failures(failures: u64) -> Result<u64, String> {
        (failures > 0).then_some(failures).ok_or("the limit on failures must be at least 1".into())
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.memory << 20
    }
}

/// One column of a report: all that decides a run but its instance and its seed.
///
/// Names are kept as text, so that records outlive the levels of the build that reads them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The level maintained, or the name of an outside solver.
    pub level: String,
    /// The level's algorithm, unless it is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<String>,
    /// A level enforced at the root only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preprocess: Option<String>,
    /// Where in the tree the level runs, unless that is everywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// The search, unless the goal is the root or the solver an outside one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    /// The program and arguments of an outside solver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// A hash of the files that make up the outside solver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// How far the run goes.
    pub goal: Goal,
    /// What it may spend.
    #[serde(flatten)]
    pub limits: Limits,
}

impl Setup {
    /// A level with its default algorithm and no search named.
    pub fn new(level: impl Into<String>, goal: Goal, limits: Limits) -> Self {
        let (level, (algorithm, preprocess, when, search, command, program)) =
            (level.into(), Default::default());
        Self { level, algorithm, preprocess, when, search, command, program, goal, limits }
    }
}

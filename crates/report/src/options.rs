//! What the user can ask of a report.

use std::str::FromStr;

use relsieve_lab::Setup;

use crate::Error;
use crate::label::{Names, find, labels};

/// What a report shows.
#[derive(Clone, Debug)]
pub struct Options {
    /// Which instances are summed up together.
    pub by: By,
    /// The label or the level of the column that the others are compared with; else the first.
    pub baseline: Option<String>,
    /// The tables.
    pub topics: Vec<Topic>,
    /// What [`Topic::Paper`] shows. Without any, it shows the usual ones for the goal.
    pub measures: Vec<Measure>,
    /// Whether several groups that have the same columns are followed by their union.
    pub with_total: bool,
    /// Whether CSV and JSON have a line for each group and column, and not for each run.
    pub summary: bool,
    /// Whether text may use a terminal's bold type.
    pub styled: bool,
    /// The heading of the HTML page.
    pub title: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            by: By::default(),
            baseline: None,
            topics: Topic::NAMED.map(|(_, topic)| topic).into(),
            measures: Vec::new(),
            with_total: true,
            summary: false,
            styled: false,
            title: "Consistency levels compared".into(),
        }
    }
}

impl Options {
    /// Checks that the baseline is one of these setups, which can be done before they are run.
    pub fn check(&self, setups: &[&Setup]) -> Result<(), Error> {
        let unknown = self.baseline.clone().filter(|name| find(setups, name).is_empty());
        unknown.map_or(Ok(()), |name| {
            Err(Error::Unknown { kind: "column", name, choices: labels(setups, Names::Short) })
        })
    }
}

/// The choice with this name, or the names that there are.
fn choose<T: Copy>(choices: &[(&str, T)], name: &str) -> Result<T, String> {
    let name = name.trim().replace('_', "-");
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
    found.map(|&(_, choice)| choice).ok_or_else(|| format!("use one of {}", names()))
}

/// Which instances are summed up together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum By {
    /// Those of a family.
    #[default]
    Family,
    /// Those of a family that share the values of its swept parameters.
    Parameters,
    /// Each on its own.
    Instance,
    /// All of them.
    All,
}

impl FromStr for By {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = [
            ("family", Self::Family),
            ("parameters", Self::Parameters),
            ("instance", Self::Instance),
            ("all", Self::All),
        ];
        choose(&named, name)
    }
}

/// What one table of a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Pruning, failures and time.
    Overview,
    /// Groups as rows and levels as columns, for each chosen [`Measure`].
    Paper,
    /// Outcomes, PAR2 and the virtual best.
    Solved,
    /// Wins and losses against the baseline, with their statistics.
    Paired,
    /// Work that does not depend on the machine.
    Work,
}

impl Topic {
    /// Every table, in the order of a full report.
    const NAMED: [(&str, Self); 5] = [
        ("overview", Self::Overview),
        ("paper", Self::Paper),
        ("solved", Self::Solved),
        ("paired", Self::Paired),
        ("work", Self::Work),
    ];
}

impl FromStr for Topic {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose(&Self::NAMED, name)
    }
}

/// One block of [`Topic::Paper`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Instances solved.
    Solved,
    /// Branches of the form `x = a`.
    Nodes,
    /// Propagations that ended in a wipe-out.
    Failures,
    /// Instances solved with no wrong decision.
    BacktrackFree,
    /// The geometric mean of CPU time.
    Time,
    /// Its arithmetic mean.
    MeanTime,
    /// Values removed at the root.
    Removals,
    /// Tuples removed at the root.
    Tuples,
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = [
            ("solved", Self::Solved),
            ("nodes", Self::Nodes),
            ("failures", Self::Failures),
            ("backtrack-free", Self::BacktrackFree),
            ("time", Self::Time),
            ("mean-time", Self::MeanTime),
            ("removals", Self::Removals),
            ("tuples", Self::Tuples),
        ];
        choose(&named, name)
    }
}

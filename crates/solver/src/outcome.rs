//! What a run found, or why it could not be made.

use std::fmt::Display;

use num_bigint::BigUint;
use relsieve_ac::Coverage;
use relsieve_kernel::Work;
use relsieve_model::{Value, Violation};

use crate::Choice;

/// How propagation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The level holds, and no domain is empty.
    Consistent,
    /// A domain became empty, so there is no solution.
    Wipeout,
    /// The deadline passed, or the run was cancelled.
    Unknown,
}

/// Whether a model has a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// One was found.
    Sat,
    /// The whole tree holds none.
    Unsat,
    /// A limit came first.
    Unknown,
}

impl Status {
    /// The word for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Consistent => "consistent",
            Self::Wipeout => "wipeout",
            Self::Unknown => "unknown",
        }
    }
}

impl Answer {
    /// The word for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sat => "sat",
            Self::Unsat => "unsat",
            Self::Unknown => "unknown",
        }
    }
}

/// The result of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// How many solutions were found or counted, over all declared variables, up to `u64::MAX`.
    pub solutions: u64,
    /// Whether `solutions` is the exact count: the tree was exhausted, and the count fits.
    pub complete: bool,
    /// The exact count, however large, if the tree was exhausted.
    pub count: Option<BigUint>,
    /// The first solution, checked against the model as posted.
    pub solution: Option<Vec<Value>>,
    /// Branches of the form `x = a`.
    pub decisions: u64,
    /// Propagations that ended in a wipe-out, the root's included.
    pub failures: u64,
    /// How often search went back to the root.
    pub restarts: u64,
    /// The work of propagation, at the root and in search.
    pub work: Work,
    /// Under `L@N`, how many constraints got the level, `gac`, and less.
    pub coverage: Option<Coverage>,
    /// What `auto` and `fast` chose, in order.
    pub choices: Vec<Choice>,
}

impl Outcome {
    /// What the search proved.
    pub fn answer(&self) -> Answer {
        match (self.solutions, self.complete) {
            (1.., _) => Answer::Sat,
            (0, true) => Answer::Unsat,
            (0, false) => Answer::Unknown,
        }
    }
}

/// A name that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// It is not that of a level, an algorithm or a search.
    #[error("unknown {kind} {given:?}; the choices are {choices}")]
    Unknown {
        /// What it should name.
        kind: String,
        /// The name.
        given: String,
        /// The names that there are.
        choices: String,
    },
    /// A level of this name is registered already.
    #[error("there is a level {0:?} already")]
    Taken(String),
    /// It could not be told apart in a list of levels.
    #[error("{0:?} cannot name a level: use lower-case letters, digits, '-', '_' and ':'")]
    Unfit(String),
}

impl NameError {
    pub(crate) fn unknown(
        kind: &str,
        given: &str,
        choices: impl IntoIterator<Item: Display>,
    ) -> Self {
        let choices: Vec<_> = choices.into_iter().map(|choice| choice.to_string()).collect();
        Self::Unknown {
            kind: kind.to_owned(),
            given: given.to_owned(),
            choices: choices.join(", "),
        }
    }
}

/// Why a run could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The level cannot be enforced exactly within the memory budget. The text names the cause.
    #[error("{0}")]
    Refused(String),
    /// The algorithm is not one of the level's.
    #[error(transparent)]
    Name(#[from] NameError),
    /// Search found an assignment that is no solution, which is a fault in the engine.
    #[error("internal error: search found an assignment that is no solution: {0}")]
    Unsound(#[from] Violation),
}

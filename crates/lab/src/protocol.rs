//! What a batch and its workers say to each other, in one line of JSON a message.

use std::path::PathBuf;

use relsieve_instances::Instance;
use serde::{Deserialize, Serialize};

use crate::{Measures, Outcome, Setup, Timing};

/// Work on one instance with one seed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub instance: Instance,
    /// The hash of the instance.
    pub content: String,
    pub seed: u64,
    /// The folder that an outside solver starts in.
    pub folder: PathBuf,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    /// Make one run.
    Run(Setup),
    /// Time short runs that have been made: each setup with its seconds, and how many repeats.
    Time(Vec<(Setup, f64)>, u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    /// Something that the user should know.
    Notice(String),
    /// What is known so far, in case the worker does not live to say more.
    Partial(Measures),
    /// The run is over.
    Done(Measures),
    /// The input is at fault, which is not an outcome of the run.
    Rejected(Rejection),
    /// The run did not stop when it was told to, so the worker ends.
    Overran(Overrun),
    /// For each run of a [`Task::Time`], unless a repeat did not finish.
    Timed(Vec<Option<Timed>>),
}

/// Which limit on time a run has passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Overrun {
    Cpu,
    Sleep,
}

impl Overrun {
    /// What the record says beside `timeout`.
    pub fn detail(self) -> Option<String> {
        (self == Self::Sleep).then(|| "it slept for longer than its time limit".into())
    }
}

/// The least times of a run's repeats.
#[derive(Serialize, Deserialize)]
pub(crate) struct Timed {
    pub seconds: f64,
    pub root_seconds: f64,
    pub timing: Timing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rejection {
    pub cause: String,
    /// Whether the input is well formed, but beyond what relsieve reads.
    pub unsupported: bool,
}

impl Rejection {
    pub fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), unsupported: false }
    }

    /// The outcome to record, if there is one.
    pub fn measures(&self) -> Option<Measures> {
        let detail = Some(self.cause.clone());
        self.unsupported.then(|| Measures {
            outcome: Outcome::Unsupported,
            detail,
            ..Measures::default()
        })
    }
}

impl From<relsieve_instances::Error> for Rejection {
    fn from(error: relsieve_instances::Error) -> Self {
        Self { cause: error.to_string(), unsupported: error.is_unsupported() }
    }
}

//! The worker's side of a batch: one line of JSON in for each run, and replies out.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use relsieve_instances::Instance;
use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::record::json_line;
use crate::{Measures, Outcome, Setup, outside, system};

/// A run, as a worker gets it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub instance: Instance,
    /// The hash of the instance.
    pub content: String,
    pub setup: Setup,
    pub seed: u64,
    /// The folder that an outside solver starts in.
    pub folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    /// What is known so far, in case the worker does not live to say more.
    Partial(Measures),
    /// The run is over.
    Done(Measures),
    /// The input is at fault, which is not an outcome of the run.
    Rejected(Rejection),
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

/// Makes the runs that a batch sends to standard input, until the batch ends.
pub fn serve() -> io::Result<()> {
    system::become_worker()?;
    let mut engine = Engine::default();
    let mut output = io::stdout().lock();
    // If the batch died before this worker was tied to it, this greeting fails.
    output.write_all(b"\n")?;
    for line in io::stdin().lock().lines() {
        let job: Job = serde_json::from_str(&line?)?;
        let result = match &job.setup.command {
            Some(command) => outside::run(&job, command),
            None => {
                system::limit_memory(job.setup.limits.bytes())?;
                engine.run(&job, |known| {
                    // The last reply reports a closed pipe.
                    drop(output.write_all(&json_line(&Reply::Partial(known.clone()))));
                })
            }
        };
        output.write_all(&json_line(&result.map_or_else(Reply::Rejected, Reply::Done)))?;
    }
    Ok(())
}

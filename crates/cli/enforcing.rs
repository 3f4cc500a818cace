//! What `propagate`, `solve` and `explain` share: their arguments, and the loop over instances.

use std::io::{self, BufWriter, Seek, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use rayon::prelude::*;
use relsieve_instances::Instance;
use relsieve_model::{Model, Value, VarId};
use relsieve_solver::{Config, Error, Level, Search, Solver};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::SpooledTempFile;

use crate::input::{Reading, unless_stopped};

/// How many instances of a collection are done, on all cores, before their results are printed.
const BATCH: usize = 256;
/// Meanwhile, an instance's output beyond this waits in a temporary file.
const HELD_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Enforcing {
    /// An XCSP, CNF, Sudoku, Minesweeper or exact-cover file, or `-`
    input: PathBuf,
    /// One of the level's algorithms, which `relsieve list` shows
    #[arg(long, value_name = "A")]
    algorithm: Option<String>,
    /// Seconds for each instance, reading and set-up included
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// MiB for tabulated constraints and combinations; past it, a level is refused
    #[arg(long, value_name = "MIB", default_value_t = (Config::MEMORY_BUDGET >> 20) as u32)]
    memory_budget: u32,
    /// How many instances of a collection at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// One JSON object a line, one for each instance
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    reading: Reading,
}

/// One instance, ready for a command.
pub struct Job<'a> {
    pub name: &'a str,
    /// Whether the input holds others too.
    pub is_one_of_many: bool,
    /// `None` if time ran out while it was being read.
    pub model: Option<Model>,
    pub config: Config,
    pub started: Instant,
}

/// What a command does with each instance.
pub trait Task: Sync {
    fn run(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()>;

    /// What it prints, without `--json`, for an instance or a level that is refused.
    fn unsupported(&self) -> &'static str {
        ""
    }
}

impl Enforcing {
    /// The configuration of these arguments. SIGINT and SIGTERM end its runs as a time-out does.
    pub fn config(&self, level: &Level, search: Search) -> anyhow::Result<Config> {
        let cancel = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, cancel.clone())?;
        }
        let config = Config {
            algorithm: self.algorithm.clone(),
            cancel: Some(cancel),
            memory_budget: (self.memory_budget as usize) << 20,
            ..Config::new(level.clone(), search)
        };
        Solver::new(&Model::new(), &config)
            .map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n")))?;
        Ok(config)
    }

    /// Runs a task on each instance of the input. A bad one is reported, and the others are done.
    pub fn run(&self, config: &Config, task: &impl Task) -> anyhow::Result<ExitCode> {
        let (started, mut out) = (Instant::now(), BufWriter::new(io::stdout().lock()));
        let timed =
            |started| Config { deadline: self.timeout.map(|t| started + t), ..config.clone() };
        let (reading, input) = (self.reading.clone(), self.input.clone());
        let mut all_done = true;
        match self.in_time(&timed(started), move || reading.list(&[input])).transpose() {
            Err(error) => {
                all_done = self.report(&self.input.to_string_lossy(), Err(error), task, &mut out)?
            }
            Ok(None) => {
                let (name, config) = (&self.input.to_string_lossy(), timed(started));
                task.run(
                    &Job { name, is_one_of_many: false, model: None, config, started },
                    &mut out,
                )?;
            }
            Ok(Some(instances)) if instances.len() == 1 => {
                all_done =
                    self.run_one(&instances[0], false, timed(started), started, task, &mut out)?;
            }
            Ok(Some(instances)) => {
                let threads = self.jobs.map_or(0, NonZeroUsize::get);
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
                let run = |instance| {
                    let (started, mut text) = (Instant::now(), SpooledTempFile::new(HELD_BYTES));
                    self.run_one(instance, true, timed(started), started, task, &mut text)
                        .map(|done| (done, text))
                };
                for batch in instances.chunks(BATCH).take_while(|_| !is_cancelled(config)) {
                    for result in pool.install(|| batch.par_iter().map(run).collect::<Vec<_>>()) {
                        let (done, mut text) = result?;
                        all_done &= done;
                        text.rewind()?;
                        io::copy(&mut text, &mut out)?;
                    }
                    out.flush()?;
                }
            }
        }
        out.flush()?;
        Ok(if all_done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Does work that cannot be interrupted, unless the run's time is up first.
    fn in_time<T: Send + 'static>(
        &self,
        config: &Config,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        /// Up to this size a file is read sooner than anyone interrupts, and than two threads start.
        const SMALL_FILE_BYTES: u64 = 1 << 18;
        let is_small = |file: std::fs::Metadata| file.is_file() && file.len() <= SMALL_FILE_BYTES;
        if self.timeout.is_none() && self.input.metadata().is_ok_and(is_small) {
            return Some(work());
        }
        let is_late = || config.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        unless_stopped(|| is_cancelled(config) || is_late(), work)
    }

    fn run_one(
        &self,
        instance: &Instance,
        is_one_of_many: bool,
        config: Config,
        started: Instant,
        task: &impl Task,
        out: &mut dyn Write,
    ) -> anyhow::Result<bool> {
        // A thread for each of many puzzles would cost more than reading it.
        let model = if is_one_of_many && self.timeout.is_none() {
            instance.model().map(Some)
        } else {
            let instance = instance.clone();
            self.in_time(&config, move || instance.model()).transpose()
        };
        let name = &instance.name;
        let result = model
            .map_err(Into::into)
            .and_then(|model| task.run(&Job { name, is_one_of_many, model, config, started }, out));
        self.report(name, result, task, out)
    }

    /// Prints what went wrong with an instance, if anything did. Returns whether all went well.
    fn report(
        &self,
        name: &str,
        result: anyhow::Result<()>,
        task: &impl Task,
        out: &mut dyn Write,
    ) -> anyhow::Result<bool> {
        let Err(error) = result else { return Ok(true) };
        let (unsupported, message) =
            match (error.downcast_ref::<relsieve_instances::Error>(), error.downcast_ref()) {
                (Some(error), _) => (error.is_unsupported(), error.to_string()),
                (_, Some(Error::Refused(cause))) => {
                    (true, format!("{name}: {cause}; --memory-budget sets it"))
                }
                _ => return Err(error),
            };
        eprintln!("error: {message}");
        if self.json {
            let status = if unsupported { "unsupported" } else { "error" };
            writeln!(out, "{}", json!({ "instance": name, "status": status, "error": message }))?;
        } else if unsupported {
            write!(out, "{}", task.unsupported())?;
        }
        Ok(false)
    }
}

fn is_cancelled(config: &Config) -> bool {
    config.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// A value as JSON: a number, or the symbol that it stands for.
pub fn json_value(model: &Model, var: VarId, value: Value) -> serde_json::Value {
    model.symbol(var, value).map_or_else(|| value.into(), Into::into)
}

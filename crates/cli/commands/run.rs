use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indicatif::{ProgressBar, ProgressStyle};
use relsieve_lab::{Batch, Event, Experiment, Finished, JobArray, Plan, Redo, Shard, Store};
use relsieve_report::{count, counted, duration};
use signal_hook::consts::{SIGINT, SIGTERM};

/// The exit status that shells give to a command that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// Run a batch from an experiment file; the same command resumes it
#[derive(clap::Args)]
#[command(after_help = r#"The smallest experiment file, with paths relative to it:
  instances = ["tables/*.xml"]
  levels = ["gac", "r1:2", "rstar:2"]
  search = ["lex"]
  timeout = 60

Examples:
  relsieve run experiment.toml --out runs
  relsieve run experiment.toml --out runs --slurm -- --partition=short --time=2:00:00"#)]
pub struct Args {
    /// The experiment file
    #[arg(value_name = "EXPERIMENT.toml")]
    experiment: PathBuf,
    /// The folder for the records
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    #[arg(required_if_eq("slurm", "true"))]
    out: Option<PathBuf>,
    /// Print the number of runs and the worst-case CPU time, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// How many runs at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run only part I of N
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// Make saved runs again: crashes, other-builds, or both
    #[arg(long, value_delimiter = ',', value_name = "WHICH")]
    redo: Vec<Redo>,
    /// Submit what is missing as a Slurm job array
    #[arg(long)]
    slurm: bool,
    /// The size of the job array [default: an hour of worst case a shard, and at most 64]
    #[arg(long, value_name = "N", requires = "slurm")]
    shards: Option<NonZeroUsize>,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH OPTION", requires = "slurm")]
    sbatch: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let plan = Plan::new(Experiment::load(&args.experiment)?)?;
    let store = args.out.as_ref().map(Store::new);
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let batch =
        Batch { shard, redo: &args.redo, jobs: args.jobs, ..Batch::new(&plan, store.as_ref()) };
    if args.dry_run {
        describe(&batch)?;
    }
    if args.slurm {
        submit(&JobArray::new(&batch, args.shards)?, &args)?;
    }
    if args.dry_run || args.slurm {
        return Ok(ExitCode::SUCCESS);
    }

    let finished = execute(&batch)?;
    let outcomes = finished.made.iter().map(|(outcome, &n)| format!(", {} {outcome}", count(n)));
    eprintln!(
        "Made {}{}. Saved before: {}.",
        counted(finished.made.values().sum(), "run"),
        outcomes.collect::<String>(),
        count(finished.reused),
    );
    if finished.was_stopped {
        eprintln!("Stopped with {} to go. The same command resumes.", count(finished.missing));
    }
    Ok(status(&finished, finished.rejections.iter()))
}

/// Runs a batch behind a progress bar, until it ends or a signal stops it.
pub fn execute(batch: &Batch) -> anyhow::Result<Finished> {
    let stop = Arc::new(AtomicBool::new(false));
    let exits = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, exits.clone())?;
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let template = "{wide_bar} {human_pos}/{human_len} runs in {elapsed}, about {eta} left";
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?);
    let finished = batch.run(&stop, |event| match event {
        Event::Notice(notice) => bar.suspend(|| eprintln!("note: {notice}")),
        Event::Started { pending } => {
            bar.set_length(pending as u64);
            bar.enable_steady_tick(std::time::Duration::from_millis(200));
        }
        Event::Ran => bar.inc(1),
    });
    bar.finish_and_clear();
    // With no run left to protect, a signal ends the program at once.
    exits.store(true, std::sync::atomic::Ordering::Relaxed);
    Ok(finished?)
}

/// Prints what was wrong with the inputs, and returns the exit status.
pub fn status<'a>(finished: &Finished, faults: impl Iterator<Item = &'a String>) -> ExitCode {
    let faults = faults.inspect(|fault| eprintln!("error: {fault}")).count();
    ExitCode::from(if finished.was_stopped { INTERRUPTED } else { u8::from(faults > 0) })
}

fn describe(batch: &Batch) -> anyhow::Result<()> {
    let Plan { experiment, subjects, runs, .. } = batch.plan;
    let pending = batch.pending()?;
    let worst = batch.plan.worst_case(pending.iter().copied());
    let factors = [
        counted(subjects.len(), "instance"),
        counted(experiment.setups.len(), "column"),
        counted(experiment.seeds.len(), "seed"),
    ];
    let mut out = io::stdout().lock();
    writeln!(out, "{}: {}", counted(runs.len(), "run"), factors.join(" x "))?;
    writeln!(out, "to run now: {}", count(pending.len()))?;
    Ok(writeln!(out, "worst-case CPU time: {} s ({:.2} hours)", worst.ceil(), worst / 3600.0)?)
}

fn submit(array: &JobArray, args: &Args) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let longest = duration(array.unfinished.values().copied().fold(0.0, f64::max));
    let (unfinished, shards) = (array.unfinished.len(), array.shards);
    writeln!(out, "unfinished shards: {unfinished} of {shards}, the longest {longest} at worst")?;
    if args.dry_run {
        return Ok(write!(out, "\n{}", array.script)?);
    }
    let done = array.submit(&args.sbatch)?;
    writeln!(out, "already in the queue: {}\nsubmitted now: {}", done.waiting, done.submitted)?;
    Ok(done.answer.lines().try_for_each(|line| writeln!(out, "{line}"))?)
}

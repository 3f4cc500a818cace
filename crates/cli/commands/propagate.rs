use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use relsieve_model::{Model, Value, VarId};
use relsieve_solver::{Config, Level, Search, Solver, Status};
use serde_json::json;

use crate::enforcing::{Enforcing, Job, Task};

/// No machine prints a value faster, so a closure that needs longer than is left is not begun.
const LEAST_TIME_A_VALUE: Duration = Duration::from_nanos(5);

/// A longer run of consecutive values is shown as its ends.
const LONGEST_RUN: usize = 30;

const UNPRINTED: &str = "the level was reached, but time ran out before its closure was printed";

/// Show what a level leaves at the root, without search
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve propagate instances/three-tables.xml --level rstar:2
  relsieve propagate puzzles.txt --level sac --json")]
pub struct Args {
    /// The level to enforce
    #[arg(long, value_name = "L", default_value = "gac")]
    level: Level,
    #[command(flatten)]
    enforcing: Enforcing,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.enforcing.run(&args.enforcing.config(&args.level, Search::Lex)?, &args)
}

impl Task for Args {
    fn run(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut solver =
            job.model.as_ref().map(|model| Solver::new(model, &job.config)).transpose()?;
        let status = solver.as_mut().map_or(Ok(Status::Unknown), Solver::propagate)?;
        let seconds = job.started.elapsed().as_secs_f64();
        let closure =
            job.model.as_ref().zip(solver.as_ref()).filter(|_| status == Status::Consistent);
        let coverage = solver.as_ref().and_then(Solver::coverage);
        if !self.enforcing.json {
            writeln!(out, "{}: {} is {}", job.name.escape_debug(), self.level, verdict(status))?;
            coverage.iter().try_for_each(|coverage| writeln!(out, "{coverage}"))?;
            if let Some((model, solver)) = closure
                && !print_closure(job, model, solver, out)?
            {
                writeln!(out, "{UNPRINTED}")?;
            }
            return Ok(());
        }
        // A closure can be far larger than the memory, so the object is written as it goes, and
        // its status last.
        let (name, level) = (json!(job.name), json!(self.level.to_string()));
        write!(out, r#"{{"instance":{name},"level":{level}"#)?;
        if let Some(coverage) = coverage {
            write!(out, r#","coverage":{}"#, json!(coverage))?;
        }
        let mut status = status;
        if let Some((model, solver)) = closure
            && !write_closure(job, model, solver, out)?
        {
            eprintln!("note: {}: {UNPRINTED}", job.name);
            status = Status::Unknown;
        }
        let (status, work) = (status.name(), solver.as_ref().map(Solver::work).unwrap_or_default());
        let (work, seconds) = (json!(work), json!(seconds));
        Ok(writeln!(out, r#","status":"{status}","work":{work},"seconds":{seconds}}}"#)?)
    }
}

/// Whether the job may go on for `time` more.
fn has_time(job: &Job, time: Duration) -> bool {
    let Config { deadline, cancel, .. } = &job.config;
    deadline.is_none_or(|deadline| Instant::now() + time < deadline)
        && !cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// Writes the fields `domains`, `tuples` and `pairs`. Returns false if time ran out first.
fn write_closure(
    job: &Job,
    model: &Model,
    solver: &Solver,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let left: usize = model.var_ids().map(|var| solver.size(var)).sum();
    if !has_time(job, LEAST_TIME_A_VALUE.mul_f64(left as f64)) {
        return Ok(false);
    }
    write!(out, r#","domains":{{"#)?;
    let (mut text, mut digits) = (Vec::new(), itoa::Buffer::new());
    for var in model.var_ids() {
        if !has_time(job, Duration::ZERO) {
            return write!(out, "}}").map(|()| false);
        }
        text.clear();
        text.extend((var.index() > 0).then_some(b','));
        serde_json::to_writer(&mut text, model.name(var))?;
        text.extend(b":[");
        for value in solver.values(var) {
            match model.symbol(var, value) {
                Some(symbol) => serde_json::to_writer(&mut text, symbol)?,
                None => text.extend(digits.format(value).as_bytes()),
            }
            text.push(b',');
        }
        text.pop_if(|last| *last == b',');
        text.push(b']');
        out.write_all(&text)?;
    }
    write!(out, r#"}},"tuples":"#)?;
    serde_json::to_writer(&mut *out, &solver.all_tuple_counts())?;
    solver.pairs().iter().try_for_each(|pairs| write!(out, r#","pairs":{pairs}"#))?;
    Ok(true)
}

/// How propagation ended, after "the level is".
pub fn verdict(status: Status) -> &'static str {
    match status {
        Status::Consistent => "reached",
        Status::Wipeout => "a wipe-out, so there is no solution",
        Status::Unknown => "unknown, since time ran out",
    }
}

/// The values of a variable, for people.
fn spell(model: &Model, var: VarId, values: &[Value]) -> String {
    let mut words = Vec::new();
    for run in values.chunk_by(|&a, &b| b - 1 == a) {
        match *run {
            [first, .., last] if run.len() > LONGEST_RUN && model.symbol(var, first).is_none() => {
                words.push(format!("{first}..{last}"));
            }
            _ => words.extend(run.iter().map(|&value| model.spell(var, value))),
        }
    }
    words.join(" ")
}

/// Returns false if time ran out first.
fn print_closure(
    job: &Job,
    model: &Model,
    solver: &Solver,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let declared: usize = model.var_ids().map(|var| model.domain(var).len()).sum();
    let left: usize = model.var_ids().map(|var| solver.size(var)).sum();
    let fixed = model.var_ids().filter(|&var| solver.size(var) == 1).count();
    writeln!(
        out,
        "{left} of {declared} values left, {fixed} of {} variables fixed",
        model.var_ids().len()
    )?;
    if let Some(pairs) = solver.pairs() {
        writeln!(out, "the added tables allow {pairs} pairs of values")?;
    }
    let width = model.var_ids().map(|var| model.name(var).chars().count()).max().unwrap_or(0);
    for var in model.var_ids() {
        if !has_time(job, Duration::ZERO) {
            return Ok(false);
        }
        let values = spell(model, var, &Vec::from_iter(solver.values(var)));
        writeln!(out, "  {:width$}  {values}", model.name(var))?;
    }
    let counts = model.constraint_ids().zip(solver.tuple_counts());
    let counts: Vec<_> = counts.filter_map(|(id, count)| Some((id, count?))).collect();
    if !counts.is_empty() {
        let live: u128 = counts.iter().map(|count| u128::from(count.1)).sum();
        writeln!(out, "{live} live tuples in {} tables", counts.len())?;
    }
    for (id, count) in counts {
        writeln!(out, "  {}  {count}", model.describe(id))?;
    }
    Ok(true)
}

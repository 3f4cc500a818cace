use std::io::Write;
use std::process::ExitCode;

use relsieve_model::Model;
use relsieve_solver::{Level, Search, Solver, Status};
use serde_json::json;

use crate::enforcing::{Enforcing, Job, Task, json_value};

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
        if !self.enforcing.json {
            writeln!(out, "{}: {} is {}", job.name.escape_debug(), self.level, verdict(status))?;
            return closure.map_or(Ok(()), |(model, solver)| print_closure(model, solver, out));
        }
        let mut line = json!({ "instance": job.name, "level": self.level.to_string(), "status": status.name() });
        if let Some((model, solver)) = closure {
            let values =
                |var| solver.values(var).map(|value| json_value(model, var, value)).collect();
            let domains = model.var_ids().map(|var| (model.name(var).to_owned(), values(var)));
            line["domains"] = domains.collect::<serde_json::Map<_, _>>().into();
            line["tuples"] = solver.tuple_counts().into();
        }
        line["work"] = json!(solver.as_ref().map(Solver::work).unwrap_or_default());
        line["seconds"] = seconds.into();
        Ok(writeln!(out, "{line}")?)
    }
}

/// How propagation ended, after "the level is".
pub fn verdict(status: Status) -> &'static str {
    match status {
        Status::Consistent => "reached",
        Status::Wipeout => "a wipe-out, so there is no solution",
        Status::Unknown => "unknown, since time ran out",
    }
}

fn print_closure(model: &Model, solver: &Solver, out: &mut dyn Write) -> anyhow::Result<()> {
    let declared: usize = model.var_ids().map(|var| model.domain(var).len()).sum();
    let left: usize = model.var_ids().map(|var| solver.size(var)).sum();
    let fixed = model.var_ids().filter(|&var| solver.size(var) == 1).count();
    writeln!(
        out,
        "{left} of {declared} values left, {fixed} of {} variables fixed",
        model.var_ids().len()
    )?;
    let width = model.var_ids().map(|var| model.name(var).chars().count()).max().unwrap_or(0);
    for var in model.var_ids() {
        let values: Vec<String> = solver.values(var).map(|value| model.spell(var, value)).collect();
        writeln!(out, "  {:width$}  {}", model.name(var), values.join(" "))?;
    }
    let counts = model.constraint_ids().zip(solver.tuple_counts());
    let counts: Vec<_> = counts.filter_map(|(id, count)| Some((id, count?))).collect();
    if !counts.is_empty() {
        let live: u128 = counts.iter().map(|count| u128::from(count.1)).sum();
        writeln!(out, "{live} live tuples in {} tables", counts.len())?;
    }
    counts
        .into_iter()
        .try_for_each(|(id, count)| Ok(writeln!(out, "  {}  {count}", model.describe(id))?))
}

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

use relsieve_model::{Model, Value};
use relsieve_solver::{Answer, Config, Error, Level, Outcome, Search, Solver, When};
use serde_json::json;

use crate::enforcing::{Enforcing, Job, Task, json_value};

/// Search for solutions, maintaining a level at every node
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve solve instance.xml.lzma --timeout 60
  relsieve solve instances/three-tables.xml --level rstar:2 --search lex --all --json")]
pub struct Args {
    /// The level to maintain
    #[arg(long, value_name = "L", default_value = "auto")]
    level: Level,
    /// A level to enforce first, at the root only
    #[arg(long, value_name = "L")]
    preprocess: Option<Level>,
    /// Where the level runs, with gac elsewhere: always, depth:D (down to D decisions) or peaks
    #[arg(long, value_name = "W", default_value = "always")]
    when: When,
    /// lex, static, dom, dom-deg, dom-ddeg, dom-wdeg, btd or fast; add +d-way, and +max, +median or +random
    #[arg(long, value_name = "S", default_value = "fast")]
    search: Search,
    /// Breaks ties in `--search fast`, and draws the values of +random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Count all solutions
    #[arg(long, conflicts_with = "solutions")]
    all: bool,
    /// Stop after this many solutions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    solutions: u64,
    /// Print every solution found, not only the first
    #[arg(long, conflicts_with = "json")]
    print_all: bool,
    /// Stop after this many failures
    #[arg(long, value_name = "N")]
    max_failures: Option<u64>,
    #[command(flatten)]
    enforcing: Enforcing,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let config = Config {
        preprocess: args.preprocess.clone(),
        when: args.when,
        seed: args.seed,
        max_failures: args.max_failures,
        ..args.enforcing.config(&args.level, args.search)?
    };
    args.enforcing.run(&config, &args)
}

impl Task for Args {
    fn run(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        if job.is_one_of_many && !self.enforcing.json {
            writeln!(out, "c {}", job.name.escape_debug())?;
        }
        let outcome = job.model.as_ref().map(|model| self.solve(model, &job.config, out));
        let outcome = outcome.transpose()?.unwrap_or_default();
        if self.enforcing.json {
            print_json(job, &outcome, out)
        } else {
            self.print_protocol(job, &outcome, out)
        }
    }

    fn unsupported(&self) -> &'static str {
        "s UNSUPPORTED\n"
    }
}

impl Args {
    fn solve(
        &self,
        model: &Model,
        config: &Config,
        out: &mut dyn Write,
    ) -> anyhow::Result<Outcome> {
        let (mut solver, limit) =
            (Solver::new(model, config)?, (!self.all).then_some(self.solutions));
        if !self.print_all {
            return Ok(solver.solve(limit)?);
        }
        let mut printed: anyhow::Result<()> = Ok(());
        let outcome = solver.solve_with(limit, |values| {
            printed = model.check(values).map_err(|violation| Error::from(violation).into());
            if printed.is_ok() {
                printed = print_solution(model, values, out);
            }
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        printed?;
        Ok(outcome?)
    }

    /// The lines of the XCSP competition.
    fn print_protocol(
        &self,
        job: &Job,
        outcome: &Outcome,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let Outcome { decisions, failures, restarts, work, .. } = outcome;
        let (solutions, complete) = (solutions(outcome), outcome.count.is_some());
        let status = match outcome.answer() {
            Answer::Sat => "SATISFIABLE",
            Answer::Unsat => "UNSATISFIABLE",
            Answer::Unknown => "UNKNOWN",
        };
        writeln!(out, "s {status}")?;
        if let (Some(model), Some(values), false) = (&job.model, &outcome.solution, self.print_all)
        {
            print_solution(model, values, out)?;
        }
        writeln!(out, "d FOUND SOLUTIONS {solutions}")?;
        writeln!(out, "d {}COMPLETE EXPLORATION", if complete { "" } else { "IN" })?;
        if !complete && (self.all || self.solutions > outcome.solutions) {
            writeln!(out, "c search was cut short, so the count is partial")?;
        }
        writeln!(out, "d DECISIONS {decisions}\nd FAILURES {failures}\nd RESTARTS {restarts}")?;
        writeln!(out, "d REVISIONS {}\nd COMBINATIONS {}", work.revisions, work.combinations)?;
        writeln!(out, "d JOIN SEARCHES {}\nd PROBES {}", work.join_searches, work.probes)?;
        writeln!(out, "d REBUILDS {}", work.rebuilds)?;
        outcome.choices.iter().try_for_each(|choice| writeln!(out, "c chose {choice}"))?;
        if let Some(coverage) = outcome.coverage {
            writeln!(out, "c {coverage}")?;
        }
        Ok(writeln!(out, "d SECONDS {:.6}", job.started.elapsed().as_secs_f64())?)
    }
}

/// The count, or else how many are known.
fn solutions(outcome: &Outcome) -> String {
    outcome.count.as_ref().map_or_else(|| outcome.solutions.to_string(), ToString::to_string)
}

fn print_solution(model: &Model, values: &[Value], out: &mut dyn Write) -> anyhow::Result<()> {
    Ok(relsieve_xcsp::instantiation(model, values)
        .lines()
        .try_for_each(|line| writeln!(out, "v {line}"))?)
}

fn print_json(job: &Job, outcome: &Outcome, out: &mut dyn Write) -> anyhow::Result<()> {
    let solution = job.model.as_ref().zip(outcome.solution.as_ref()).map(|(model, values)| {
        let entry = |(var, &value)| (model.name(var).to_owned(), json_value(model, var, value));
        model.var_ids().zip(values).map(entry).collect::<serde_json::Map<_, _>>()
    });
    let mut line = json!({
        "instance": job.name,
        "level": job.config.level.to_string(),
        "status": outcome.answer().name(),
        "solutions": null,
        "complete": outcome.count.is_some(),
        "solution": solution,
        "decisions": outcome.decisions,
        "failures": outcome.failures,
        "restarts": outcome.restarts,
        "work": outcome.work,
        "choices": Vec::from_iter(outcome.choices.iter().map(ToString::to_string)),
        "seconds": job.started.elapsed().as_secs_f64(),
    });
    if let Some(coverage) = outcome.coverage {
        line["coverage"] = json!(coverage);
    }
    if job.config.when != When::Always {
        line["when"] = json!(job.config.when.to_string());
    }
    // A `Value` holds no integer past 64 bits. Quotes inside a string are escaped, so the first match
    // is the field.
    let count = format!(r#""solutions":{}"#, solutions(outcome));
    Ok(writeln!(out, "{}", line.to_string().replacen(r#""solutions":null"#, &count, 1))?)
}

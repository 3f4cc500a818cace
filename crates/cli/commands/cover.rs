use std::io::{self, BufWriter, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use relsieve_cover::{Engine, Limits, Outcome, Problem, Solver};
use serde_json::json;

use crate::input::before;

/// Solve an exact-cover problem in Knuth's format
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve cover instances/cover/queens-8.dlx --all
  relsieve cover instances/cover/queens-8.dlx --solutions 3 --print")]
pub struct Args {
    /// A line of items, then one option a line; - for standard input
    file: PathBuf,
    /// Count all solutions
    #[arg(long, conflicts_with = "solutions")]
    all: bool,
    /// Stop at N solutions
    #[arg(long, value_name = "N", default_value = "1")]
    solutions: NonZeroU64,
    /// Print every solution, not only the first
    #[arg(long, conflicts_with = "json")]
    print: bool,
    /// What solves
    #[arg(long, value_name = "E", default_value = "dlx", ignore_case = true)]
    engine: EngineName,
    /// Give up after T seconds
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// The most threads, as for other commands; one problem is searched on one
    #[arg(long = "jobs", short = 'j', value_name = "N")]
    _jobs: Option<NonZeroUsize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    /// Algorithm X on bitsets
    Dlx,
    /// The same search on Knuth's Dancing Links
    Links,
    /// A SAT solver
    Sat,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let limits = Limits {
        solutions: (!args.all).then_some(args.solutions.get()),
        deadline: args.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
        failures: None,
    };
    let engine = match args.engine {
        EngineName::Dlx => Engine::Bitsets,
        EngineName::Links => Engine::Links,
        EngineName::Sat => Engine::Sat,
    };
    let file = args.file.clone();
    let set_up = move || -> anyhow::Result<(Solver, Problem)> {
        let text = relsieve_instances::read_text(&file)?;
        let problem: Problem = text.parse().with_context(|| file.display().to_string())?;
        Ok((Solver::new(&problem, engine), problem))
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match before(limits.deadline, set_up).transpose()? {
        Some((solver, problem)) => search(solver, &problem, limits, &args, &mut out)?,
        None => Outcome::default(),
    };
    let Outcome { solutions, complete, solution, decisions, failures } = outcome;
    let status = match (solutions, complete) {
        (1.., _) => "sat",
        (0, true) => "unsat",
        (0, false) => "unknown",
    };
    if args.json {
        let json = json!({
            "status": status, "solutions": solutions, "complete": complete, "solution": solution,
            "decisions": decisions, "failures": failures,
        });
        writeln!(out, "{json}")?;
    } else {
        let extent = if complete { "in all" } else { "before the search stopped" };
        let plural = if solutions == 1 { "" } else { "s" };
        writeln!(
            out,
            "{solutions} solution{plural} {extent}; decisions {decisions}, failures {failures}"
        )?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Searches, and prints the solutions that are asked for.
fn search(
    mut solver: Solver,
    problem: &Problem,
    limits: Limits,
    args: &Args,
    out: &mut impl Write,
) -> anyhow::Result<Outcome> {
    let (mut shown, mut written) = (0, Ok(()));
    let outcome = solver.solve_with([], limits, |options| {
        if args.print || (shown == 0 && !args.json) {
            shown += 1;
            written = write_solution(out, problem, shown, options);
            // Printing can take far longer than the search between two of its looks at the clock.
            if written.is_err() || limits.is_late() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    });
    written?;
    let sound = outcome.solution.as_ref().is_none_or(|options| problem.is_solution(options));
    anyhow::ensure!(sound, "internal error: the engine found options that are no solution");
    Ok(outcome)
}

fn write_solution(
    out: &mut impl Write,
    problem: &Problem,
    number: u64,
    options: &[usize],
) -> io::Result<()> {
    let mut options = options.to_vec();
    options.sort_unstable();
    let width = problem.option_count().to_string().len();
    writeln!(out, "solution {number}")?;
    options.into_iter().try_for_each(|o| writeln!(out, "  {o:>width$}: {}", problem.spell(o)))
}

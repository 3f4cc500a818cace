use std::num::NonZeroU64;
use std::process::ExitCode;

use clap::error::ErrorKind;
use relsieve_solver::{Config, Level, Search};
use relsieve_sudoku::{Answer, Encoding, Engine, Entry, Givens, SolveOptions, Solver};
use serde::Serialize;

use super::Stream;

/// Say whether each puzzle has no, one or several solutions, and print the first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve sudoku solve instances/sudoku/inkala2012.txt
  relsieve sudoku solve instances/sudoku/hard.txt --model cover --level rstar:2 --json")]
pub struct Args {
    #[command(flatten)]
    stream: Stream,
    /// Stop counting at N solutions; 2 proves uniqueness
    #[arg(long, value_name = "N", default_value = "2")]
    solutions: NonZeroU64,
    /// auto (the fastest), csp, dlx (exact cover on bitsets), links (on Dancing Links) or sat
    #[arg(long, value_name = "E")]
    engine: Option<Engine>,
    #[command(flatten)]
    csp: Csp,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "These imply --engine csp")]
struct Csp {
    /// alldiff, table, binary or cover [default: alldiff]
    #[arg(long, value_name = "M")]
    model: Option<Encoding>,
    /// How the givens enter the model: domains or constraints [default: domains]
    #[arg(long, value_name = "HOW")]
    givens: Option<Givens>,
    /// The level to maintain [default: auto]
    #[arg(long, value_name = "L")]
    level: Option<Level>,
    /// How to branch [default: fast]
    #[arg(long, value_name = "S")]
    search: Option<Search>,
}

#[derive(Serialize)]
struct Json {
    line: usize,
    solutions: u64,
    complete: bool,
    solution: Option<String>,
    decisions: u64,
    failures: u64,
}

pub fn run(Args { stream, solutions, engine, csp }: Args) -> anyhow::Result<ExitCode> {
    let engine = match engine {
        _ if csp == Csp::default() => engine.unwrap_or_default(),
        None | Some(Engine::Auto | Engine::Csp) => Engine::Csp,
        Some(other) => {
            let message =
                format!("--model, --givens, --level and --search are not for --engine {other}\n");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message).into());
        }
    };
    let options = SolveOptions {
        engine,
        solutions: solutions.get(),
        timeout: stream.timeout,
        encoding: csp.model.unwrap_or_default(),
        givens: csp.givens.unwrap_or_default(),
        config: Config::new(
            csp.level.unwrap_or_else(Level::auto),
            csp.search.unwrap_or(Search::Fast),
        ),
    };
    let new_worker = |alone| {
        let mut solver = Solver::new(options.clone());
        let show = if stream.json {
            json
        } else if alone {
            grid
        } else {
            line
        };
        move |entry: &Entry| Ok(show(entry, solver.solve(&entry.puzzle)?))
    };
    stream.each(new_worker, |out, text| writeln!(out, "{text}"))
}

fn json(entry: &Entry, answer: Answer) -> String {
    let Answer { solutions, complete, solution, decisions, failures } = answer;
    let solution = solution.map(|grid| grid.to_string());
    let json = Json { line: entry.line, solutions, complete, solution, decisions, failures };
    serde_json::to_string(&json).expect("numbers and text can be written")
}

fn grid(entry: &Entry, answer: Answer) -> String {
    format!("{}{answer}", answer.solution.as_ref().unwrap_or(&entry.puzzle).grid())
}

fn line(entry: &Entry, answer: Answer) -> String {
    format!("{} {answer}", answer.solution.as_ref().unwrap_or(&entry.puzzle))
}

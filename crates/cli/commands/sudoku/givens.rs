use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use relsieve_solver::{Config, Level, Search};
use relsieve_sudoku::{Arm, ArmResult, Encoding, Experiment, Reader, Spread};
use serde_json::json;

use crate::text::table;

const INKALA: &str = include_str!("../../../../instances/sudoku/inkala2012.txt");

/// Time givens as domains against givens as constraints, and show the noise
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relsieve sudoku givens --model binary --level fc")]
pub struct Args {
    /// The puzzles of one round [default: Arto Inkala's of 2012]
    file: Option<PathBuf>,
    /// alldiff, table, binary or cover
    #[arg(long, value_name = "M", default_value_t)]
    model: Encoding,
    /// The level to maintain
    #[arg(long, value_name = "L", default_value = "gac")]
    level: Level,
    /// How to branch
    #[arg(long, value_name = "S", default_value = "dom")]
    search: Search,
    /// Stop each search at N solutions
    #[arg(long, value_name = "N", default_value = "1")]
    solutions: NonZeroU64,
    /// How often each way is timed; a 95% interval takes at least 6
    #[arg(long, value_name = "N", default_value_t = 51, value_parser = clap::value_parser!(u32).range(6..))]
    rounds: u32,
    /// Print one JSON object for each way
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut puzzles, mut status) = (Vec::new(), ExitCode::SUCCESS);
    match &args.file {
        None => puzzles.push(INKALA.parse()?),
        Some(file) => {
            for entry in Reader::new(relsieve_instances::open(file)?) {
                match entry {
                    Ok(entry) => puzzles.push(entry.puzzle),
                    Err(error) => status = super::name_bad_puzzle(file, &error),
                }
            }
        }
    }
    if puzzles.is_empty() {
        return Ok(status);
    }
    let experiment = Experiment {
        encoding: args.model,
        config: Config::new(args.level, args.search),
        solutions: args.solutions.get(),
        rounds: NonZeroUsize::new(args.rounds as usize).expect("there are at least 6"),
    };
    let results = experiment.run(&puzzles)?;
    let text = if args.json { json(&results) } else { text(&results, args.rounds) };
    writeln!(io::stdout(), "{text}")?;
    Ok(status)
}

fn json(results: &[ArmResult]) -> String {
    let spread = |Spread { low, median, high }| json!({"low": low, "median": median, "high": high});
    let line = |&ArmResult { arm, failures, seconds, ratio }| {
        let (seconds, ratio) = (spread(seconds), spread(ratio));
        json!({"givens": arm.name(), "failures": failures, "seconds": seconds, "ratio": ratio})
            .to_string()
    };
    results.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn text(results: &[ArmResult], rounds: u32) -> String {
    let figures = |Spread { low, median, high }, unit: f64| {
        [format!("{:.3}", median * unit), format!("{:.3} to {:.3}", low * unit, high * unit)]
    };
    let row = |&ArmResult { arm, failures, seconds, ratio }| {
        [[arm.to_string(), failures.to_string()], figures(seconds, 1e3), figures(ratio, 1.0)]
            .concat()
    };
    let header = ["givens", "failures", "ms", "95% interval", "ratio", "95% interval"];
    let constraints = results[Arm::Constraints as usize].ratio;
    let finding = match constraints {
        Spread { low, .. } if low > 1.0 => "Constraints are slower than domains.",
        Spread { high, .. } if high < 1.0 => "Constraints are faster than domains.",
        _ => "The difference between constraints and domains is within the noise.",
    };
    let note = format!("Medians of {rounds} rounds. \"{}\" differs by noise alone.", Arm::Control);
    format!("{}\n\n{note}\n{finding}", table(&header, results.iter().map(row)))
}

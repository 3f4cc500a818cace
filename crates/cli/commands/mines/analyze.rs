use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use relsieve_minesweeper::{Analysis, Error, Inference, Position, ReadOptions, Reason, draw, read};
use relsieve_solver::Level;
use serde_json::json;

use super::Levels;
use crate::input::Minefield;
use crate::text::table;

/// How many positions are analysed, on all cores, before their results are printed.
const BATCH: usize = 64;

/// Show the cells that each level decides, exact mine probabilities and the best guess
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve mines analyze instances/mines/ladder.mine --svg board.svg
  relsieve generate mines --seed 1 | relsieve mines analyze - --levels gac,rstar:2 --json")]
pub struct Args {
    /// A .mine file, a plain grid or a .mbf layout, or - for standard input
    file: PathBuf,
    /// The levels to set against `exact` [default: gac,r1:2,r1:3,rstar:2,rstar:3]
    #[arg(long, alias = "level", value_name = "L,L", value_parser = Inference::parse_list)]
    levels: Option<Levels>,
    #[command(flatten)]
    minefield: Minefield,
    /// The number of mines, flagged ones included, for a grid with no header
    #[arg(long, value_name = "N")]
    mines: Option<usize>,
    /// Also draw the board into this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Seconds for each level on each position; a level that needs more is left out
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// How many positions at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { minefield: Minefield { trust_flags, click, dot }, mines, .. } = args;
    let file = args.file.display();
    let bytes = relsieve_instances::read_bytes(&args.file)?;
    let options = ReadOptions { trust_flags, click, dot, mines };
    let positions = read(&bytes, &options).with_context(|| file.to_string())?;
    let count = positions.len();
    ensure!(
        count == 1 || args.svg.is_none(),
        "{file} holds {count} positions, and --svg draws one"
    );
    let defaults = || Level::defaults().into_iter().map(Inference::Level).collect();
    let levels = args.levels.clone().unwrap_or_else(defaults);

    let threads = args.jobs.map_or(0, NonZeroUsize::get).min(count);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let analyze = |position: &Position| Analysis::new(position.clone(), &levels, args.timeout);
    let analyses = positions
        .chunks(BATCH)
        .flat_map(|batch| pool.install(|| batch.par_iter().map(analyze).collect::<Vec<_>>()));

    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut all_done = true;
    for (number, analysis) in (1..).zip(analyses) {
        let name = if count == 1 { file.to_string() } else { format!("{file}#{number}") };
        match analysis {
            Ok(analysis) => {
                if number > 1 && !args.json {
                    writeln!(out)?;
                }
                all_done &= show(&mut out, &name, &analysis, &args)?;
            }
            Err(cause) => {
                eprintln!("error: {name}: {cause}");
                all_done = false;
                // The lines of a collection stay in step with its positions.
                if args.json && count > 1 {
                    writeln!(out, "{}", json!({ "error": cause.to_string() }))?;
                }
            }
        }
    }
    out.flush()?;
    Ok(if all_done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints an analysis, and says what it lacks. Returns whether all went well.
fn show(
    out: &mut impl Write,
    name: &str,
    analysis: &Analysis,
    args: &Args,
) -> anyhow::Result<bool> {
    if let Some(path) = &args.svg {
        let image = draw::Svg(analysis).to_string().into_bytes();
        relsieve_instances::save(&[(path.clone(), image)], &[&args.file])?;
    }
    if args.json {
        serde_json::to_writer(&mut *out, analysis)?;
        writeln!(out)?;
    } else {
        write!(out, "{name}: ")?;
        describe(out, analysis)?;
    }
    out.flush()?;
    for level in &analysis.timed_out {
        eprintln!("note: {name}: {level} ran out of time, so it is left out");
    }
    match &analysis.probabilities {
        Ok(_) => {}
        Err(cause @ Error::NoMineCount) => {
            eprintln!("note: {name}: `exact` used the clues only, and {cause}");
        }
        Err(cause) => {
            eprintln!("error: {name}: {cause}");
            return Ok(false);
        }
    }
    Ok(true)
}

fn describe(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let position = &analysis.position;
    let mines = position.mines().map(|mines| format!("x{mines}")).unwrap_or_default();
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    writeln!(out, "{}{mines}\n\n{}", position.grid(), draw::board(analysis, colour))?;

    let forced = analysis.forced().map(|forced| forced.cells().count());
    let rows = analysis.findings.iter().enumerate().map(|(index, finding)| {
        let decided = &finding.decided;
        let found = decided.cells().count();
        [
            format!("{}  {}", draw::letter(index), finding.inference),
            decided.safe.len().to_string(),
            decided.mines.len().to_string(),
            forced.map_or(found.to_string(), |forced| format!("{found} of {forced}")),
        ]
    });
    writeln!(out, "{}", table(["   level", "safe", "mines", "forced cells found"], rows))?;

    if let Ok(probabilities) = &analysis.probabilities {
        writeln!(out, "\nChance of a mine, in percent (0 and * are certain):\n")?;
        write!(out, "{}", draw::risks(probabilities))?;
    }
    match &analysis.guess {
        Some(guess) if guess.reason == Reason::Safe => {
            writeln!(out, "\nClick {}: {}.", guess.cell, guess.reason)
        }
        Some(guess) => {
            let (cell, risk) = (guess.cell, 100.0 * guess.risk);
            writeln!(out, "\nBest guess: {cell}, with a risk of {risk:.2}%: {}.", guess.reason)
        }
        None => Ok(()),
    }
}

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use relsieve_minesweeper::{
    Analysis, Cell, Dot, Error, Inference, ReadOptions, Reason, draw, read,
};
use relsieve_solver::Level;

use super::Levels;
use crate::text::table;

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
    /// Take flags for mines, not for hidden cells
    #[arg(long)]
    trust_flags: bool,
    /// The first click on a .mbf layout, counted from 0
    #[arg(long, value_name = "X,Y")]
    click: Option<Cell>,
    /// What a dot is in a grid: hidden or zero
    #[arg(long, value_name = "MEANING")]
    dot: Option<Dot>,
    /// The number of mines, flagged ones included, for a grid with no header
    #[arg(long, value_name = "N")]
    mines: Option<usize>,
    /// Also draw the board into this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Fail if the levels take more than this many seconds on a position
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { trust_flags, click, dot, mines, .. } = args;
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
    let levels = args.levels.unwrap_or_else(defaults);

    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    for (number, position) in (1..).zip(positions) {
        let name = if count == 1 { file.to_string() } else { format!("{file}#{number}") };
        let deadline = args.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let analysis = Analysis::new(position, &levels, deadline).context(name.clone())?;
        if let Some(path) = &args.svg {
            std::fs::write(path, draw::Svg(&analysis).to_string())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if args.json {
            serde_json::to_writer(&mut out, &analysis)?;
            writeln!(out)?;
        } else {
            write!(out, "{}{name}: ", if number > 1 { "\n" } else { "" })?;
            describe(&mut out, &analysis)?;
        }
        out.flush()?;
        match &analysis.probabilities {
            Ok(_) => {}
            Err(cause @ Error::NoMineCount) => {
                eprintln!("note: {name}: `exact` used the clues only, and {cause}");
            }
            Err(cause) => {
                eprintln!("error: {name}: {cause}");
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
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

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use relsieve_instances::{Encoding, Target};
use relsieve_solver::Level;

use crate::input::{Reading, before};

/// Write an instance in another solver's format
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve convert instances/three-tables.xml --to dimacs
  relsieve convert instances/three-tables.xml --to flatzinc --encode rstar:2 | fzn-gecode -a -")]
pub struct Args {
    /// An XCSP, CNF, Sudoku, Minesweeper or exact-cover file with one instance, or - for standard input
    input: PathBuf,
    /// The format to write to standard output
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = crate::text::one_of(&Target::ALL))]
    to: Target,
    /// Add tables and variables, so that arc consistency prunes as this level does: r1:M or rstar:M
    #[arg(long, value_name = "L", value_parser = encoding)]
    encode: Option<Encoding>,
    /// Fail after T seconds
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    reading: Reading,
}

fn encoding(name: &str) -> Result<Encoding, String> {
    Encoding::try_from(&name.parse::<Level>().map_err(|error| error.to_string())?)
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let deadline = args.timeout.map(|timeout| Instant::now() + timeout);
    before(deadline, move || convert(&args)).context("time ran out, so the export is not whole")?
}

fn convert(args: &Args) -> anyhow::Result<ExitCode> {
    let export = args.reading.one(&args.input)?.export(args.to, args.encode)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    export.write(&mut out)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

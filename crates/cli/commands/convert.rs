use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use relsieve_instances::{Encoding, Target};

use crate::input::Reading;

/// Write an instance in another solver's format
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve convert instances/three-tables.xml --to dimacs
  relsieve convert instances/three-tables.xml --to flatzinc --encode rstar:2 | fzn-gecode -a -")]
pub struct Args {
    /// An XCSP, Sudoku, Minesweeper or exact-cover file with one instance, or - for standard input
    input: PathBuf,
    /// The format to write to standard output
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    /// Add tables and variables, so that arc consistency prunes as this level does: r1:M or rstar:M
    #[arg(long, value_name = "L")]
    encode: Option<Encoding>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let export = args.reading.one(&args.input)?.export(args.to, args.encode)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    export.write(&mut out)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

//! `sudoku`: what its subcommands share.

mod givens;
mod grade;
mod solve;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use relsieve_sudoku::{Entry, Error, ReadError, Reader, map_in_order};

/// Solve and grade Sudoku puzzles
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relsieve sudoku solve instances/sudoku/inkala2012.txt")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Solve(solve::Args),
    Grade(grade::Args),
    Givens(givens::Args),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        Command::Solve(args) => solve::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Givens(args) => givens::run(args),
    }
}

/// A file whose puzzles are done one by one.
#[derive(clap::Args)]
struct Stream {
    /// Puzzles from 4 x 4 to 25 x 25, as lines, grids, CSV, JSON or OpenSudoku; - for standard input
    file: PathBuf,
    /// Seconds for each run
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// Threads [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object a puzzle
    #[arg(long)]
    json: bool,
}

impl Stream {
    /// Runs a worker on each puzzle, and lets `print` write each result in order. `new_worker` is
    /// told whether the file holds just one puzzle. A bad puzzle is named, and fails the command.
    fn each<T: Send, W: FnMut(&Entry) -> Result<T, Error>>(
        &self,
        new_worker: impl Fn(bool) -> W + Sync,
        mut print: impl FnMut(&mut dyn Write, T) -> io::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let mut entries = Reader::new(relsieve_instances::open(&self.file)?);
        let head: Vec<_> = entries.by_ref().take(2).collect();
        let alone = head.len() == 1;
        let new_worker = || {
            let mut worker = new_worker(alone);
            move |entry: Result<Entry, ReadError>| {
                let entry = entry?;
                worker(&entry).map_err(|e| ReadError { line: entry.line, cause: e.to_string() })
            }
        };
        let watched = io::stdout().is_terminal();
        let mut out =
            BufWriter::with_capacity(if watched { 0 } else { 1 << 16 }, io::stdout().lock());
        let mut status = ExitCode::SUCCESS;
        map_in_order(
            head.into_iter().chain(entries),
            self.jobs,
            new_worker,
            |result| match result {
                Ok(result) => print(&mut out, result),
                Err(error) => {
                    out.flush()?;
                    status = name_bad_puzzle(&self.file, &error);
                    Ok(())
                }
            },
        )?;
        out.flush()?;
        Ok(status)
    }
}

fn name_bad_puzzle(file: &Path, error: &ReadError) -> ExitCode {
    eprintln!("error: {}: {error}", file.display());
    ExitCode::FAILURE
}

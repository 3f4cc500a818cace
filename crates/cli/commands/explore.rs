use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use relsieve_explore::{Scene, Server};

use crate::input::Reading;

/// Watch the levels work on a Sudoku, a Minesweeper board or a small network, in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve explore
  relsieve explore instances/three-tables.xml --port 8080")]
pub struct Args {
    /// What the page opens on. Of a file with several puzzles, the first
    input: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 is any free one [default: 7357, or a free one]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// The seconds that a level gets for each question
    #[arg(long, value_name = "T", default_value = "10", value_parser = crate::text::seconds)]
    timeout: Duration,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let instances = args.reading.list(args.input.as_slice())?;
    if instances.len() > 1 {
        eprintln!("note: the page opens on the first of {} instances", instances.len());
    }
    let opening =
        instances.first().map(Scene::of).transpose().context("cannot explore the input")?;
    let server = Server::bind(args.port, opening, args.timeout)?;
    println!("{}", server.url());
    eprintln!("Open that address in a browser. Press Ctrl-C to stop.");
    server.run()?;
    Ok(ExitCode::SUCCESS)
}

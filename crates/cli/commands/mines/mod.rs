mod analyze;
mod play;

use std::process::ExitCode;

use relsieve_minesweeper::Inference;

/// Analyse Minesweeper positions, and play games, by level
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve mines analyze instances/mines/ladder.mine
  relsieve mines play --board expert --games 1000")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(alias = "analyse")]
    Analyze(analyze::Args),
    Play(play::Args),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        Command::Analyze(args) => analyze::run(args),
        Command::Play(args) => play::run(args),
    }
}

/// A list that clap takes for one value, since a comma inside parentheses does not split it.
type Levels = Vec<Inference>;

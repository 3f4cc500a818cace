//! One module a command, each with its `Args` and its `run`.

mod compare;
mod completions;
mod convert;
mod cover;
mod dragnet;
mod explain;
mod explore;
mod generate;
mod list;
mod mines;
mod propagate;
mod report;
mod run;
mod solve;
mod sudoku;
mod worker;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Args),
    Propagate(propagate::Args),
    Solve(solve::Args),
    Explain(explain::Args),
    List(list::Args),
    Generate(generate::Args),
    Convert(convert::Args),
    Run(run::Args),
    Report(report::Args),
    Sudoku(sudoku::Args),
    Cover(cover::Args),
    Mines(mines::Args),
    Dragnet(dragnet::Args),
    Explore(explore::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

/// `solve` alone. Declaring every command's arguments takes longer than solving a small model.
#[derive(clap::Subcommand)]
pub enum OnlySolve {
    Solve(solve::Args),
}

impl From<OnlySolve> for Command {
    fn from(OnlySolve::Solve(args): OnlySolve) -> Self {
        Self::Solve(args)
    }
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Compare(args) => compare::run(args),
            Self::Propagate(args) => propagate::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Explain(args) => explain::run(args),
            Self::List(args) => list::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Run(args) => run::run(args),
            Self::Report(args) => report::run(args),
            Self::Sudoku(args) => sudoku::run(args),
            Self::Cover(args) => cover::run(args),
            Self::Mines(args) => mines::run(args),
            Self::Dragnet(args) => dragnet::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Worker(args) => worker::run(args),
        }
    }
}

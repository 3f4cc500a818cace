//! The relsieve command line, and everything in [`relsieve_solver`].
//!
//! A program that calls [`register`] and then [`main`] is relsieve with a level of its own.

mod commands;
mod enforcing;
mod input;
mod text;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{Command, OnlySolve};
pub use relsieve_solver::*;

#[cfg(doctest)]
#[doc = include_str!("../../docs/extending.md")]
struct Extending;

/// Shows what each consistency level buys and costs
#[derive(Parser)]
#[command(name = "relsieve", version)]
struct Cli<C: Subcommand> {
    #[command(subcommand)]
    command: C,
}

/// Runs the command that this process was given: arguments in, text out.
pub fn main() -> ExitCode {
    let command = match std::env::args_os().nth(1) {
        Some(name) if name == "solve" => Cli::<OnlySolve>::parse().command.into(),
        _ => Cli::<Command>::parse().command,
    };
    command.run().unwrap_or_else(|error| {
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            usage.exit();
        }
        if error.chain().any(is_closed_pipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// A reader that has seen enough, such as `head`, is not an error.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let from_json = || error.downcast_ref::<serde_json::Error>()?.io_error_kind();
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind).or_else(from_json);
    kind == Some(io::ErrorKind::BrokenPipe)
}

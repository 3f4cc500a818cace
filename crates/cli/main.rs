//! The `relsieve` binary: arguments in, text out.

mod commands;
mod enforcing;
mod input;
mod text;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Shows what each consistency level buys and costs
#[derive(Parser)]
#[command(name = "relsieve", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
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

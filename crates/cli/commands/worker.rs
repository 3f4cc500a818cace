use std::process::ExitCode;

/// Make the runs that a batch sends (started by `run` and `compare`)
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    relsieve_lab::serve()?;
    Ok(ExitCode::SUCCESS)
}

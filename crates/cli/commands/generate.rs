use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::error::ErrorKind;
use rayon::prelude::*;
use relsieve_instances::{Export, Family, Format, Instance, Spec};

/// Make seeded instances
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "FAMILY",
    subcommand_help_heading = "Families",
    after_help = "Example:\n  relsieve generate random --arity 4 --tuples 200 --seed 1 > random.xml"
)]
pub struct Args {
    #[command(subcommand)]
    family: Family,
    /// Equal seeds give equal instances
    #[arg(
        long,
        global = true,
        help_heading = "Seeds and output",
        value_name = "N",
        default_value_t = 0
    )]
    seed: u64,
    /// Make this many, with consecutive seeds
    #[arg(
        long,
        global = true,
        help_heading = "Seeds and output",
        value_name = "N",
        default_value_t = 1
    )]
    count: usize,
    /// Write one new file for each instance into this folder, not to standard output
    #[arg(long, global = true, help_heading = "Seeds and output", value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long, global = true, help_heading = "Seeds and output", value_name = "N")]
    jobs: Option<usize>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let usage = |message: String| clap::Error::raw(ErrorKind::ValueValidation, message + "\n");
    args.family.check().map_err(|error| usage(error.to_string()))?;
    let is_xcsp = args.family.format() == Format::Xcsp;
    if is_xcsp && args.count > 1 && args.out.is_none() {
        return Err(usage("an XCSP file holds one instance, so --count needs --out".into()).into());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.unwrap_or(0)).build()?;
    // Puzzles are small and vary in cost; networks can be huge.
    let at_once = pool.current_num_threads() * if is_xcsp { 1 } else { 16 };
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for first in (0..args.count).step_by(at_once) {
        let make = |index: usize| {
            let seed = args.seed.wrapping_add(index as u64);
            let spec = Spec { family: args.family.clone(), seed };
            (spec.file_name(), Instance::generated(spec).export_as_is())
        };
        let indices = first..args.count.min(first.saturating_add(at_once));
        for (name, export) in pool.install(|| indices.into_par_iter().map(make).collect::<Vec<_>>())
        {
            match &args.out {
                Some(folder) => save(&export?, folder, &name)
                    .with_context(|| folder.join(&name).display().to_string())?,
                None => export?.write(&mut stdout)?,
            }
        }
        stdout.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Never replaces a file, which may hold an instance of other parameters.
fn save(export: &Export, folder: &Path, name: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = BufWriter::new(File::create_new(folder.join(name))?);
    export.write(&mut file)?;
    file.flush()
}

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use rayon::prelude::*;
use relsieve_instances::{Export, Format, GENERATORS, Generator, Instance, Spec};
use serde_json::{Map, Value};

/// Make seeded instances
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "FAMILY",
    subcommand_help_heading = "Families",
    after_help = "Example:\n  relsieve generate random --arity 4 --tuples 200 --seed 1 > random.xml"
)]
pub struct Args {
    #[command(subcommand)]
    call: Call,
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
    #[arg(long, short, global = true, help_heading = "Seeds and output", value_name = "N")]
    jobs: Option<usize>,
}

/// A family and the parameters that were typed for it.
struct Call {
    family: &'static str,
    parameters: Map<String, Value>,
}

fn subcommand(&Generator { name, about, example, parameters, .. }: &Generator) -> Command {
    let options = parameters.iter().map(|parameter| {
        let option = Arg::new(parameter.name).long(parameter.name).help(parameter.help);
        match parameter.placeholder {
            Some(placeholder) => option.value_name(placeholder).default_value(parameter.default),
            None => option.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        }
    });
    let example = format!("Example:\n  relsieve generate {name} {example}");
    Command::new(name).about(about).after_help(example).args(options)
}

impl clap::Subcommand for Call {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(GENERATORS.iter().map(subcommand))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        GENERATORS.iter().any(|generator| generator.name == name)
    }
}

impl clap::FromArgMatches for Call {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let called = GENERATORS.iter().find_map(|g| Some((g, matches.subcommand_matches(g.name)?)));
        let (generator, typed) = called.ok_or(clap::Error::new(ErrorKind::MissingSubcommand))?;
        let parameters = generator.parameters.iter().filter_map(|parameter| {
            let text = typed.get_one::<String>(parameter.name)?;
            Some((parameter.name.to_owned(), text.as_str().into()))
        });
        Ok(Self { family: generator.name, parameters: parameters.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|call| *self = call)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let usage = |message: String| clap::Error::raw(ErrorKind::ValueValidation, message + "\n");
    let Spec { family, .. } = Spec::from_parameters(args.call.family, args.call.parameters)
        .map_err(|error| usage(error.to_string()))?;
    let is_xcsp = family.format() == Format::Xcsp;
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
            let spec = Spec { family: family.clone(), seed };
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
    // A run that is cut short leaves no half of an instance under its name.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut file = BufWriter::new(draft.as_file_mut());
    export.write(&mut file)?;
    file.into_inner()?;
    draft.persist_noclobber(folder.join(name))?;
    Ok(())
}

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use relsieve_instances::{Instance, Options as ReadOptions};
use relsieve_lab::{Batch, Experiment, Goal, Grid, Limits, Plan, Store};
use relsieve_report::{Options, Report, Topic};
use relsieve_solver::{Level, Search};

use super::report::Showing;
use super::run::{execute, status};
use crate::input::Reading;

/// A file of `instances/`, by name and content.
macro_rules! embedded {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../instances/", $path)))
    };
}

/// The files of the built-in suite, each with its family.
const SUITE: &[(&str, (&str, &str))] = &[
    ("three tables", embedded!("three-tables.xml")),
    ("Sudoku, easy", embedded!("sudoku/easy.txt")),
    ("Sudoku, medium", embedded!("sudoku/medium.txt")),
    ("Sudoku, hard", embedded!("sudoku/hard.txt")),
    ("Sudoku, Inkala 2012", embedded!("sudoku/inkala2012.txt")),
    ("Minesweeper", embedded!("mines/expert.mine")),
    ("parity chain", embedded!("dubois-15.xml")),
];

/// One value of `--levels`. The alias keeps clap from reading it as several.
type Levels = Vec<Level>;

/// Show what each level buys and costs: pruning, failures and time
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve compare
  relsieve compare --tables overview,work
  relsieve compare puzzles.txt --levels gac,sac,rstar:2 --goal root
  relsieve compare tables/ --levels rstar:2 --algorithms all --search lex --format csv")]
pub struct Args {
    /// Files or folders [default: the built-in suite]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The levels to compare [default: gac,r1:2,r1:3,rstar:2,rstar:3]
    #[arg(long, alias = "level", value_name = "L,L", value_parser = Level::parse_list)]
    levels: Vec<Levels>,
    /// Give each of these algorithms, or `all`, a row of its own, and show their work
    #[arg(long, alias = "algorithm", value_delimiter = ',', value_name = "A,A")]
    algorithms: Vec<String>,
    /// A level to enforce at the root only, before each of the levels
    #[arg(long, value_name = "L")]
    preprocess: Option<Level>,
    /// The search, or several
    #[arg(long, value_delimiter = ',', default_value = "dom-ddeg", value_name = "S")]
    search: Vec<Search>,
    /// Stop at the `root`, at the `first` solution, or after `all`
    #[arg(long, default_value = "first")]
    goal: Goal,
    /// Seconds for each run
    #[arg(long, default_value_t = Limits::default().timeout, value_name = "T")]
    timeout: f64,
    /// MiB for each run
    #[arg(long, default_value_t = Limits::default().memory, value_name = "MIB")]
    memory: u64,
    /// How many runs at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also save the runs, to resume them or to `report` on them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let misuse = |cause: String| clap::Error::raw(ErrorKind::ValueValidation, cause + "\n");
    let limits = Limits {
        timeout: Limits::check_timeout(args.timeout).map_err(misuse)?,
        memory: Limits::check_memory(args.memory).map_err(misuse)?,
    };
    let grid = Grid {
        levels: if args.levels.is_empty() { Level::defaults() } else { args.levels.concat() },
        algorithms: args.algorithms.clone(),
        preprocess: vec![args.preprocess],
        searches: args.search,
        goal: args.goal,
        limits,
    };
    let setups = grid.setups().map_err(misuse)?;
    let work = (!args.algorithms.is_empty()).then_some(Topic::Work);
    let topics = [Topic::Overview].into_iter().chain(work).collect();
    let options = args.showing.options(Options { topics, with_total: false, ..Options::default() });
    options.check(&Vec::from_iter(&setups)).map_err(|error| misuse(error.to_string()))?;

    let mut instances = args.reading.list(&args.inputs)?;
    if args.inputs.is_empty() {
        instances = suite(&args.reading.options())?;
    }
    // A file that is named by itself has rows of its own.
    let named: HashSet<_> = args.inputs.iter().map(|path| path.to_string_lossy()).collect();
    for instance in instances.iter_mut().filter(|instance| named.contains(&*instance.name)) {
        instance.family = instance.name.clone();
    }

    let plan = Plan::new(Experiment::new(instances, setups))?;
    let store = args.out.map(Store::new);
    let batch = Batch { jobs: args.jobs, keep_records: true, ..Batch::new(&plan, store.as_ref()) };
    let mut finished = execute(&batch)?;
    let archive = finished.take_archive(&plan);
    if !archive.records.is_empty() {
        args.showing.print(&Report::new(&archive, options)?)?;
    }
    anyhow::ensure!(!finished.made.contains_key("crash"), "a run crashed");
    Ok(status(&finished, finished.rejections.iter().chain(&finished.unreadable)))
}

fn suite(options: &ReadOptions) -> anyhow::Result<Vec<Instance>> {
    let mut instances = Vec::new();
    for &(family, (name, content)) in SUITE {
        for mut instance in relsieve_instances::list_bytes(name, content.as_bytes(), options)? {
            instance.family = family.into();
            instances.push(instance);
        }
    }
    Ok(instances)
}

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use relsieve_instances::{Instance, Options as ReadOptions};
use relsieve_lab::{Batch, Experiment, Goal, Grid, Limits, Member, Origin, Plan, Redo, Store};
use relsieve_report::{Options, Report, Topic};
use relsieve_solver::{Level, Search, When};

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
    /// Where each level runs, with gac elsewhere: always, depth:D or peaks, or several
    #[arg(long, value_delimiter = ',', default_value = "always", value_name = "W")]
    when: Vec<When>,
    /// The search, or several
    #[arg(long, value_delimiter = ',', default_value = "dom-ddeg", value_name = "S")]
    search: Vec<Search>,
    /// Stop at the `root`, at the `first` solution, or after `all`
    #[arg(long, default_value = "first")]
    goal: Goal,
    /// CPU seconds for each run
    #[arg(long, default_value_t = Limits::default().timeout, value_name = "T")]
    timeout: f64,
    /// Stop each run at this many failures, a limit that is the same on every machine
    #[arg(long, value_name = "N")]
    max_failures: Option<u64>,
    /// How often a short run is made again for its time; 0 if only the counts matter
    #[arg(long, default_value_t = Experiment::REPEATS, value_name = "N")]
    repeats: u32,
    /// MiB for each run
    #[arg(long, default_value_t = Limits::default().memory, value_name = "MIB")]
    memory: u64,
    /// How many runs at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also save the runs, to resume them or to `report` on them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make saved runs again: crashes, other-builds, or both
    #[arg(long, value_delimiter = ',', value_name = "WHICH", requires = "out")]
    redo: Vec<Redo>,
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
        max_failures: args.max_failures.map(Limits::check_failures).transpose().map_err(misuse)?,
    };
    let repeats = Experiment::check_repeats(args.repeats).map_err(misuse)?;
    let grid = Grid {
        levels: if args.levels.is_empty() { Level::defaults() } else { args.levels.concat() },
        algorithms: args.algorithms.clone(),
        preprocess: vec![args.preprocess],
        whens: args.when,
        searches: args.search,
        goal: args.goal,
        limits,
    };
    let setups = grid.setups().map_err(misuse)?;
    let work = (!args.algorithms.is_empty()).then_some(Topic::Work);
    let topics = [Topic::Overview].into_iter().chain(work).collect();
    let options = args.showing.options(Options { topics, with_total: false, ..Options::default() });
    options.check(&Vec::from_iter(&setups)).map_err(|error| misuse(error.to_string()))?;

    let members = match &args.inputs[..] {
        [] => suite(&args.reading.options())?,
        inputs => members(args.reading.list(inputs)?, inputs),
    };
    let origin = Origin::Command { inputs: args.inputs, options: args.reading.options() };
    let plan = Plan::new(Experiment { members, setups, seeds: vec![0], repeats, origin })?;
    let store = args.out.map(Store::new);
    let batch = Batch {
        jobs: args.jobs,
        redo: &args.redo,
        keep_records: true,
        ..Batch::new(&plan, store.as_ref())
    };
    let mut finished = execute(&batch)?;
    let archive = finished.take_archive(&plan);
    if !archive.instances.is_empty() {
        args.showing.print(&Report::new(&archive, options)?)?;
    }
    anyhow::ensure!(!finished.made.contains_key("crash"), "a run crashed");
    Ok(status(&finished, finished.rejections.iter().chain(&finished.unreadable)))
}

/// A file that is named by itself has rows of its own.
fn members(instances: Vec<Instance>, inputs: &[PathBuf]) -> Vec<Member> {
    let named: HashSet<_> = inputs.iter().map(|path| path.to_string_lossy()).collect();
    let member = |instance: Instance| match named.get(&*instance.name) {
        Some(name) => Member::of_family(instance, name),
        None => Member::listed(instance),
    };
    instances.into_iter().map(member).collect()
}

fn suite(options: &ReadOptions) -> anyhow::Result<Vec<Member>> {
    let mut members = Vec::new();
    for &(family, (name, content)) in SUITE {
        let instances = relsieve_instances::list_bytes(name, content.as_bytes(), options)?;
        members.extend(instances.into_iter().map(|instance| Member::of_family(instance, family)));
    }
    Ok(members)
}

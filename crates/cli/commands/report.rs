use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use relsieve_lab::{Archive, Scope};
use relsieve_report::{By, Format, Measure, Options, Report, Selection, Topic};

/// Make tables and plots from saved runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve report runs
  relsieve report runs --baseline rstar:2 --format html > report.html
  relsieve report runs --tables paper --measures solved,nodes,time --columns gac,wrstar:3 --format latex
  relsieve report runs more-runs --out paper/figures")]
pub struct Args {
    /// Folders that `relsieve run` has written
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Show only these columns, in this order: labels or levels
    #[arg(long, visible_alias = "levels", value_name = "C,C")]
    columns: Vec<String>,
    /// Show only these families, in this order
    #[arg(long, value_name = "F,F")]
    families: Vec<String>,
    /// Also show the runs that their experiment no longer has
    #[arg(long)]
    all_runs: bool,
    #[command(flatten)]
    showing: Showing,
    /// Write every format, and each plot as SVG, into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["format", "json", "summary"])]
    out: Option<PathBuf>,
}

/// The arguments that say how to show results.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Showing {
    /// text, markdown, csv, json, latex, macros or html
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Sum up by family, parameters, instance or all
    #[arg(long, default_value = "family", value_name = "GROUP")]
    by: By,
    /// The column that the others are compared with [default: the first]
    #[arg(long, value_name = "LEVEL")]
    baseline: Option<String>,
    /// Any of overview, paper, solved, paired and work
    #[arg(long, value_delimiter = ',', value_name = "T,T")]
    tables: Option<Vec<Topic>>,
    /// The blocks of the paper table: solved, nodes, failures, backtrack-free, time, mean-time,
    /// removals, tuples
    #[arg(long, value_delimiter = ',', value_name = "M,M")]
    measures: Vec<Measure>,
    /// In CSV and JSON, give a line to each group and column, not to each run
    #[arg(long)]
    summary: bool,
    /// The heading of the HTML page
    #[arg(long)]
    title: Option<String>,
}

impl Showing {
    /// `defaults`, with what the user has chosen.
    pub fn options(&self, defaults: Options) -> Options {
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let implied = (!self.measures.is_empty()).then(|| vec![Topic::Paper]);
        Options {
            by: self.by,
            baseline: self.baseline.clone(),
            topics: self.tables.clone().or(implied).unwrap_or(defaults.topics),
            measures: self.measures.clone(),
            summary: self.summary,
            styled: io::stdout().is_terminal() && !plain,
            title: self.title.clone().unwrap_or(defaults.title),
            ..defaults
        }
    }

    pub fn print(&self, report: &Report) -> io::Result<()> {
        let format = if self.json { Format::Json } else { self.format };
        if format.is_data() {
            print_notes(report);
        }
        let mut out = BufWriter::new(io::stdout().lock());
        report.write(format, &mut out)?;
        out.flush()
    }
}

fn print_notes(report: &Report) {
    report.notes().iter().for_each(|note| eprintln!("note: {note}"));
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let scope = if args.all_runs { Scope::All } else { Scope::Current };
    let mut archive = Archive::load(&args.folders, scope)?;
    Selection { columns: args.columns, families: args.families }.apply(&mut archive)?;
    let report = Report::new(&archive, args.showing.options(Options::default()))?;
    match &args.out {
        Some(folder) => {
            print_notes(&report);
            eprintln!("Wrote {} files to {}.", report.save(folder)?, folder.display());
        }
        None => args.showing.print(&report)?,
    }
    Ok(ExitCode::SUCCESS)
}

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use relsieve_lab::Archive;
use relsieve_report::{By, Format, Options, Report, Topic};

/// Make tables and plots from saved runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve report runs
  relsieve report runs --baseline rstar:2 --format html > report.html
  relsieve report runs more-runs --out paper/figures")]
pub struct Args {
    /// Folders that `relsieve run` has written
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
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
    /// Any of overview, solved, paired and work
    #[arg(long, value_delimiter = ',', value_name = "T,T")]
    tables: Option<Vec<Topic>>,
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
        Options {
            by: self.by,
            baseline: self.baseline.clone(),
            topics: self.tables.clone().unwrap_or(defaults.topics),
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
    let archive = Archive::load(&args.folders)?;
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

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use relsieve_dragnet::{
    Channel, Column, Contacts, Date, Format, Inquiry, Listing, Named, Person, Query, printable,
    suspects,
};

/// List the chains of calls and texts that could have carried information, and the suspects
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("logs").required(true).multiple(true))]
#[command(after_help = "Example:
  relsieve dragnet --calls instances/dragnet/calls.csv --texts instances/dragnet/texts.csv \\
    --from 'Ada Quill' 'Bram Oake' --to 'Zoë Marsh' --since 3.3.2025 --until 9.3.2025")]
pub struct Args {
    /// A log of calls, which link both ways: caller, callee, date
    #[arg(long, value_name = "FILE", group = "logs")]
    calls: Vec<PathBuf>,
    /// A log of texts, which link sender to receiver: sender, receiver, date
    #[arg(long, value_name = "FILE", group = "logs")]
    texts: Vec<PathBuf>,
    /// Those who had the information
    #[arg(long, value_name = "NAME", required = true, num_args = 1..)]
    from: Vec<String>,
    /// Who received it [default: anyone]
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// The first day, as d.m.yyyy or yyyy-mm-dd, with a time if you like. Dates then never decrease along a chain
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// The last day. Dates then never decrease along a chain
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    /// The most people between the two ends of a chain
    #[arg(long, value_name = "N")]
    max_between: Option<u32>,
    /// Stop after this many chains
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Name the suspects and list no chain, which is quick on any log
    #[arg(long)]
    suspects_only: bool,
    /// How to write the chains
    #[arg(long, value_enum, default_value_t = Style::Table)]
    format: Style,
    /// Short for `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Instead, write as XCSP3 the CSP of the chains with exactly N people between the ends
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000))]
    #[arg(conflicts_with_all = ["format", "json", "limit", "suspects_only", "max_between"])]
    xcsp3: Option<u32>,
    #[command(flatten)]
    columns: Columns,
}

#[derive(clap::Args, Clone)]
#[command(
    next_help_heading = "Columns, by title or by number from 1; give several titles for several logs"
)]
struct Columns {
    /// Who called or wrote
    #[arg(long, value_name = "C", alias = "from-column")]
    sender_column: Vec<Column>,
    /// Who was called or written to
    #[arg(long, value_name = "C", alias = "to-column")]
    receiver_column: Vec<Column>,
    /// The date, with or without a time of day
    #[arg(long, value_name = "C")]
    date_column: Vec<Column>,
    /// The time of day, where it stands apart; 0 for none
    #[arg(long, value_name = "C")]
    time_column: Vec<Column>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    #[value(alias = "text")]
    Table,
    Json,
    Dot,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let contacts = read(&args)?;
    let mut sources: Vec<_> = args.from.iter().filter_map(|name| find(&contacts, name)).collect();
    let target = args.to.as_ref().map(|name| find(&contacts, name));
    if target == Some(None) {
        sources.clear();
    }
    let query = Query { sources, target: target.flatten(), max_between: args.max_between };
    if let Some(between) = args.xcsp3 {
        let mut out = BufWriter::new(io::stdout().lock());
        Inquiry::new(&contacts, &query).write_xcsp3(between, &mut out)?;
        out.flush()?;
        return Ok(ExitCode::SUCCESS);
    }

    let format = match (args.json, args.format) {
        (true, _) | (_, Style::Json) => Format::Json,
        (_, Style::Table) => Format::Table,
        (_, Style::Dot) => Format::Dot,
    };
    // Programs read the other formats, so words for people stay out of them.
    let mut notes: Box<dyn Write> =
        if format == Format::Table { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
    let suspects = if args.suspects_only {
        suspects(&contacts, &query)
    } else {
        let inquiry = Inquiry::new(&contacts, &query);
        let mut listing = Listing::new(&contacts, format, io::stdout())?;
        let flow = inquiry.for_each_chain(|chain| {
            if Some(listing.count()) == args.limit {
                return ControlFlow::Break(Ok(listing.count()));
            }
            listing.add(chain).map_or_else(|e| ControlFlow::Break(Err(e)), ControlFlow::Continue)
        })?;
        let cut_off_after = flow.break_value().transpose()?;
        listing.finish(cut_off_after.is_some())?;
        if let Some(limit) = cut_off_after {
            writeln!(notes, "The list is cut off by --limit {limit}: there are more chains.")?;
        }
        inquiry.suspects().to_vec()
    };
    let names: Vec<_> = suspects.iter().map(|&person| printable(contacts.name(person))).collect();
    writeln!(
        notes,
        "Suspects: {}",
        if names.is_empty() { "none".into() } else { names.join("; ") }
    )?;
    Ok(ExitCode::SUCCESS)
}

fn read(args: &Args) -> anyhow::Result<Contacts> {
    let (since, until) = (args.since.unwrap_or(Date::MIN), args.until.unwrap_or(Date::MAX));
    if since.is_after(until) {
        let cause = format!("--since {since} is after --until {until}\n");
        return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause).into());
    }
    let Columns {
        sender_column: sender,
        receiver_column: receiver,
        date_column: date,
        time_column: time,
    } = args.columns.clone();
    let window = args.since.or(args.until).map(|_| since..=until);
    let mut contacts = Contacts::new(window).with_columns(Named { sender, receiver, date, time });
    for (channel, paths) in [(Channel::Call, &args.calls), (Channel::Text, &args.texts)] {
        for path in paths {
            let text = relsieve_instances::read_text(path)?;
            if text.trim().is_empty() {
                eprintln!("warning: {}: the log is empty, so it links no one", path.display());
            }
            let odd = contacts.read(channel, &text).with_context(|| path.display().to_string())?;
            if let Some(odd) = odd {
                eprintln!("warning: {}: {odd}", path.display());
            }
        }
    }
    if let Some(title) = contacts.missing_title() {
        anyhow::bail!("no log has a column with the title {title:?}");
    }
    Ok(contacts)
}

fn find(contacts: &Contacts, name: &str) -> Option<Person> {
    let person = contacts.find(name);
    if person.is_none() {
        let hint = contacts.nearest(name).map(|near| format!("; the nearest name is {near:?}"));
        eprintln!("warning: {name:?} is in no row{}", hint.unwrap_or_default());
    }
    person
}

use std::io::{self, Write};
use std::process::ExitCode;

use relsieve_solver::{Algorithm, Search, catalogue};
use serde_json::json;

/// List the levels with their order and algorithms, and the searches
#[derive(clap::Args)]
#[command(after_help = "Example:
  relsieve list --json")]
pub struct Args {
    /// One JSON object a line, one for each level
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout().lock();
    if args.json {
        for entry in catalogue() {
            let algorithm = |a: &Algorithm| json!({ "name": a.name(), "max_m": a.max_m() });
            let line = json!({
                "level": entry.name,
                "algorithms": entry.algorithms.iter().map(algorithm).collect::<Vec<_>>(),
                "implies": entry.implies,
                "literature": entry.literature,
                "summary": entry.summary,
            });
            writeln!(out, "{line}")?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "Levels (--level)")?;
    for entry in catalogue() {
        let name = |a: &Algorithm| {
            a.max_m().map_or(a.name().to_owned(), |m| format!("{} (M <= {m})", a.name()))
        };
        let algorithms: Vec<String> = entry.algorithms.iter().map(name).collect();
        writeln!(out, "  {:12} {}: {}", entry.name, entry.literature, entry.summary)?;
        if !entry.implies.is_empty() {
            writeln!(out, "  {:12} at least as strong as: {}", "", entry.implies.join(", "))?;
        }
        if algorithms.len() > 1 {
            writeln!(out, "  {:12} algorithms: {}", "", algorithms.join(", "))?;
        }
    }
    writeln!(
        out,
        "\nThe order compares domains. A greater M is at least as strong, and M = 1 is gac."
    )?;
    writeln!(
        out,
        "singleton:L grows with L, and takes the algorithms of L.\nL@N is L on the tables and on the constraints of at most N tuples.\n\nSearches (--search)"
    )?;
    for search in Search::ALL {
        writeln!(out, "  {search:12} {}", search.summary())?;
    }
    for (name, summary) in Search::MODIFIERS {
        writeln!(out, "  +{name:11} {summary}")?;
    }
    Ok(ExitCode::SUCCESS)
}

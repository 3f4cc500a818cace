use std::io::{self, Write};
use std::process::ExitCode;

use relsieve_solver::{Algorithm, Search, catalogue, draw_order};
use serde_json::json;

const ORDER: &str = "\
The order compares domains. A greater I or M is at least as strong, and M = 1 is gac where no table
is added. singleton:L grows with L, and takes the algorithms of L. L@N is L on the tables and on the
constraints of at most N tuples. Each main level is strictly stronger than those drawn under it, and
incomparable with the rest; one in brackets is drawn further up.";

const ADVICE: &str = "\
Try first, beside gac:
  tables that share two or more variables   r1:2, rstar:2, then rstar:3
  binary constraints                        maxrpc, sac; at the root only, cdc and pc
  global constraints                        nsac, sac, rstar:2@10000
  to see how much there is to remove        minimal";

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
                "also_known_as": entry.also_known_as,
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
        if let Some(names) = entry.also_known_as {
            writeln!(out, "  {:12} also known as: {names}", "")?;
        }
        if !entry.implies.is_empty() {
            writeln!(out, "  {:12} at least as strong as: {}", "", entry.implies.join(", "))?;
        }
        if algorithms.len() > 1 {
            writeln!(out, "  {:12} algorithms: {}", "", algorithms.join(", "))?;
        }
    }
    writeln!(out, "\n{ORDER}\n\n{}\n{ADVICE}\n\nSearches (--search)", draw_order())?;
    for search in Search::ALL {
        writeln!(out, "  {search:12} {}", search.summary())?;
    }
    for (name, summary) in Search::MODIFIERS {
        writeln!(out, "  +{name:11} {summary}")?;
    }
    Ok(ExitCode::SUCCESS)
}

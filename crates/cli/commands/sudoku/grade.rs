use std::io::{self, Write};
use std::process::ExitCode;

use relsieve_solver::Level;
use relsieve_sudoku::{Closure, Encoding, Entry, Grader, Grading, Tally, Verdict};
use serde_json::json;

use super::Stream;
use crate::text::table;

/// Say which levels solve each puzzle without search
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve sudoku grade instances/sudoku/hard.txt --levels gac,rstar:2,rstar:3,sac
  relsieve sudoku grade instances/sudoku/inkala2012.txt --levels sac --candidates")]
pub struct Args {
    #[command(flatten)]
    stream: Stream,
    /// alldiff, table, binary or cover
    #[arg(long, value_name = "M", default_value_t)]
    model: Encoding,
    /// The levels to try [default: gac,r1:2,r1:3,rstar:2,rstar:3]
    #[arg(long, value_name = "L,L", value_parser = Level::parse_list)]
    levels: Option<std::vec::Vec<Level>>,
    /// Show the candidates that each level leaves
    #[arg(long)]
    candidates: bool,
    /// Print only the table of totals
    #[arg(long, conflicts_with_all = ["candidates", "json"])]
    summary: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let levels = args.levels.clone().unwrap_or_else(Level::defaults);
    let new_worker = |alone| {
        let mut grader = Grader::new(args.model, &levels, args.stream.timeout);
        move |entry: &Entry| Ok((entry.line, alone, grader.grade(&entry.puzzle)?))
    };
    let (mut tallies, mut count, mut unsolved) = (Vec::new(), 0, 0);
    let status = args.stream.each(new_worker, |out, (line, alone, grading)| {
        if args.stream.json {
            return writeln!(out, "{}", json(line, &grading, args.candidates));
        }
        if alone && !args.summary {
            writeln!(out, "{}\n\n{}", levels_table(&grading), sentence(&grading))?;
        } else {
            grading.add_to(&mut tallies);
            count += 1;
            unsolved += u64::from(grading.solving().next().is_none());
            if !args.summary {
                writeln!(out, "line {line}: {}", sentence(&grading))?;
            }
        }
        let stuck = grading.0.iter().filter(|c| args.candidates && c.verdict == Verdict::Stuck);
        { stuck }
            .try_for_each(|Closure { level, left, .. }| write!(out, "\n{level}\n{}", left.grid()))
    })?;
    if count > 0 {
        let gap = if args.summary { "" } else { "\n" };
        let (totals, model) = (totals_table(&tallies, count), args.model);
        let last =
            format!("Puzzles: {count}. Solved by none of these levels on {model}: {unsolved}.");
        writeln!(io::stdout(), "{gap}{totals}\n\n{last}")?;
    }
    Ok(status)
}

fn names<'a>(levels: impl Iterator<Item = &'a Level>) -> Vec<String> {
    levels.map(Level::to_string).collect()
}

fn json(line: usize, grading: &Grading, with_marks: bool) -> serde_json::Value {
    let level = |Closure { level, verdict, left }: &Closure| {
        let solved = *verdict == Verdict::Solved;
        let mut json = json!({"solved": solved, "candidates": left.open_candidates(), "status": verdict.name()});
        if with_marks {
            json["left"] = left.to_string().into();
        }
        (level.to_string(), json)
    };
    let levels: serde_json::Map<_, _> = grading.0.iter().map(level).collect();
    json!({"line": line, "levels": levels, "weakest": names(grading.weakest())})
}

fn sentence(grading: &Grading) -> String {
    let with = |verdict| {
        names(grading.0.iter().filter(|c| c.verdict == verdict).map(|c| &c.level)).join(", ")
    };
    let [solved, wipeout, unknown] =
        [Verdict::Solved, Verdict::Wipeout, Verdict::Unknown].map(with);
    let late = if unknown.is_empty() { unknown } else { format!("; out of time at {unknown}") };
    if !solved.is_empty() {
        format!("solved by {solved} (weakest: {}){late}", names(grading.weakest()).join(", "))
    } else if !wipeout.is_empty() {
        format!("no solution, as shown by {wipeout}{late}")
    } else {
        format!("not solved without search{late}")
    }
}

fn levels_table(grading: &Grading) -> String {
    let row = |Closure { level, verdict, left }: &Closure| {
        let counts = [left.given_count(), left.open_candidates()].map(|count| count.to_string());
        [[level.to_string(), verdict.name().to_owned()], counts].concat()
    };
    table(&["level", "result", "cells filled", "candidates left"], grading.0.iter().map(row))
}

fn totals_table(tallies: &[Tally], count: u64) -> String {
    let header =
        ["level", "solved", "share", "weakest", "candidates left", "no solution", "timeouts"];
    let rare = tallies.iter().any(|tally| tally.wipeouts + tally.unknown > 0);
    let columns = header.len() - if rare { 0 } else { 2 };
    let row = |tally: &Tally| {
        let share = format!("{:.1}%", 100.0 * tally.solved as f64 / count as f64);
        let rest = [tally.weakest, tally.candidates, tally.wipeouts, tally.unknown];
        let first = [tally.level.to_string(), tally.solved.to_string(), share];
        first
            .into_iter()
            .chain(rest.map(|total| total.to_string()))
            .take(columns)
            .collect::<Vec<_>>()
    };
    table(&header[..columns], tallies.iter().map(row))
}

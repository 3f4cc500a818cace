use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use relsieve_minesweeper::{Board, Inference, Policy, Score, Series, Start};
use serde_json::json;

use super::Levels;
use crate::text::table;

/// Play seeded games, the same for each level, and show the win rates
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve mines play --board expert --games 10000 --seed 1
  relsieve mines play --board 16x16x40 --level gac,r1:2,rstar:2,exact --guess random")]
pub struct Args {
    /// WxHxM, or beginner (9x9x10), intermediate (16x16x40) or expert (30x16x99)
    #[arg(long, alias = "preset", default_value = "expert")]
    board: Board,
    /// The number of games for each level
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Picks the layouts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where deduction stops: levels, or `exact`
    #[arg(long, alias = "levels", value_name = "L,L", default_value = "exact", value_parser = Inference::parse_list)]
    level: Levels,
    /// random, safest or lookahead. Under a level, risks are estimated from single clues
    #[arg(long, value_name = "G", default_value_t)]
    guess: Policy,
    /// What the first click is promised: safe, or opening (it shows a zero)
    #[arg(long, value_name = "RULE", default_value_t)]
    start: Start,
    /// Seconds for each level; the games that were finished by then are reported
    #[arg(long, value_name = "T", value_parser = crate::text::seconds)]
    timeout: Option<Duration>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { board, games, seed, guess, start, .. } = args;
    let series = Series { board, start, seed };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.unwrap_or(0)).build()?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} games, {eta} left")?;
    let mut out = io::stdout().lock();
    let (mut rows, mut cut_short) = (Vec::new(), Vec::new());
    for level in &args.level {
        let bar = ProgressBar::new(games).with_style(style.clone()).with_message(level.to_string());
        let deadline = args.timeout.map(|timeout| Instant::now() + timeout);
        let score = pool.install(|| series.play(level, guess, games, deadline, || bar.inc(1)));
        bar.finish_and_clear();
        let score = score?;
        if score.games < games {
            cut_short
                .push(format!("{level} ran out of time after the first {} games.", score.games));
        }
        if args.json {
            let record = json!({
                "level": level.to_string(),
                "guess": guess.to_string(),
                "board": board.to_string(),
                "start": start.to_string(),
                "seed": seed,
                "games": score.games,
                "complete": score.games == games,
                "wins": score.wins,
                "interval": score.interval(),
                "guesses": score.guesses,
                "needless_guesses": score.needless_guesses,
                "seconds": score.time.as_secs_f64(),
            });
            writeln!(out, "{record}")?;
        }
        rows.push(row(level, &score, games));
    }
    if !args.json {
        let header = ["level", "wins", "win rate", "95% interval", "guesses", "needless", "ms"];
        let plural = if games == 1 { "" } else { "s" };
        writeln!(
            out,
            "{games} game{plural} on {board}, start {start}, guess {guess}, seed {seed}\n"
        )?;
        writeln!(out, "{}\n", table(header, rows.into_iter()))?;
        writeln!(
            out,
            "The last three are per game. A guess is needless while a safe cell exists."
        )?;
        cut_short.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn row(level: &Inference, score: &Score, games: u64) -> [String; 7] {
    if score.games == 0 {
        return std::array::from_fn(|at| if at == 0 { level.to_string() } else { "-".to_owned() });
    }
    let played = if score.games < games { format!(" of {}", score.games) } else { String::new() };
    let [low, high] = score.interval().map(|end| 100.0 * end);
    [
        level.to_string(),
        format!("{}{played}", score.wins),
        format!("{:.2}%", 100.0 * score.per_game(score.wins)),
        format!("{low:.2} to {high:.2}"),
        format!("{:.2}", score.per_game(score.guesses)),
        format!("{:.2}", score.per_game(score.needless_guesses)),
        format!("{:.3}", 1000.0 * score.time.as_secs_f64() / score.games as f64),
    ]
}

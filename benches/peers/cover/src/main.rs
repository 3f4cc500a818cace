//! Counts all solutions of each `.dlx` file named, with xcov and with both of relsieve's
//! representations. Each time includes set-up, and is the best of the runs that fit in a second.

use std::error::Error;
use std::time::Instant;

use relsieve_cover::{Engine, Limits, Problem, Solver};
use xcov::{DlxBuilder, ExactCoverProblem, MrvExactCoverSearch};

fn count_with_xcov(problem: &Problem) -> u64 {
    let primary = problem.primary_count();
    let mut builder = DlxBuilder::new(primary, problem.items().len() - primary);
    for option in (0..problem.option_count()).map(|option| problem.option(option)) {
        assert!(option.iter().all(|entry| entry.colour.is_none()), "xcov has no colours");
        let mut items: Vec<_> = option.iter().map(|entry| entry.item as usize + 1).collect();
        items.sort_unstable();
        builder.add_option(&items);
    }
    let mut search = MrvExactCoverSearch::new(builder.build());
    std::iter::from_fn(|| search.search().then_some(())).count() as u64
}

/// The count, and the least seconds that it took.
fn time(count: impl Fn() -> u64) -> (u64, f64) {
    let (begun, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let solutions = count();
        best = best.min(start.elapsed().as_secs_f64());
        if begun.elapsed().as_secs() >= 1 {
            return (solutions, best);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| problem | solutions | xcov (s) | links (s) | dlx (s) | xcov / dlx |");
    println!("|---|--:|--:|--:|--:|--:|");
    for path in std::env::args_os().skip(1).map(std::path::PathBuf::from) {
        let problem: Problem = std::fs::read_to_string(&path)?.parse()?;
        let (solutions, peer) = time(|| count_with_xcov(&problem));
        let [links, bitsets] = [Engine::Links, Engine::Bitsets].map(|engine| {
            let count = || Solver::new(&problem, engine).solve([], Limits::default()).solutions;
            let (found, seconds) = time(count);
            assert_eq!(found, solutions, "{engine:?} and xcov disagree");
            seconds
        });
        let (name, ratio) = (path.file_stem().unwrap_or_default().display(), peer / bitsets);
        println!("| {name} | {solutions} | {peer:.4} | {links:.4} | {bitsets:.4} | {ratio:.1} |");
    }
    Ok(())
}

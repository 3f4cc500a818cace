//! Every engine, model and way of giving the givens counts what backtracking counts.

use std::num::NonZeroUsize;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use relsieve_solver::{Config, Level, Search};
use relsieve_sudoku::{
    Digits, Encoding, Engine, Experiment, Givens, Puzzle, Shape, SolveOptions, Solver, map_in_order,
};

use crate::{INKALA, naive};

/// Each engine, and for the constraint solver each model with each kind of givens.
pub fn all_options(solutions: u64) -> Vec<SolveOptions> {
    let base = || SolveOptions { solutions, ..SolveOptions::default() };
    let others = Engine::ALL.iter().filter(|&&engine| engine != Engine::Csp);
    let mut all: Vec<_> = others.map(|&engine| SolveOptions { engine, ..base() }).collect();
    for &encoding in Encoding::ALL {
        let csp = |&givens| SolveOptions { engine: Engine::Csp, encoding, givens, ..base() };
        all.extend(Givens::ALL.iter().map(csp));
    }
    all
}

#[test]
fn all_ways_count_what_backtracking_counts() {
    const LIMIT: u64 = 30;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let sides = [[4; 15], [6; 15], [4; 15]].concat();
    let mut puzzles: Vec<_> =
        sides.iter().map(|&side| naive::random_puzzle(&mut random, side)).collect();
    puzzles[0].set(3, Digits::default());
    let counts: Vec<_> = puzzles.iter().map(|puzzle| naive::count(puzzle, LIMIT)).collect();
    assert!([0, 1, 2].iter().all(|count| counts.contains(count)), "{counts:?}");
    for options in all_options(LIMIT) {
        let mut solver = Solver::new(options.clone());
        for (puzzle, &count) in puzzles.iter().zip(&counts) {
            let answer = solver.solve(puzzle).unwrap();
            assert_eq!(answer.solutions, count, "{puzzle} {options:?}");
            assert!(answer.complete || count == LIMIT);
            assert_eq!(answer.solution.map_or(0, |grid| naive::count(&grid, 2)), count.min(1));
        }
    }
}

#[test]
fn each_model_works_at_each_level() {
    let blank = Puzzle::blank(Shape::with_side(4).unwrap());
    for &encoding in Encoding::ALL {
        for level in Level::parse_list("fc,gac,r1:2,r1:3,rstar:2,rstar:3,maxrpwc,sac").unwrap() {
            let config = Config::new(level, Search::Lex);
            let base = SolveOptions { engine: Engine::Csp, solutions: 1000, ..Default::default() };
            let answer = Solver::new(SolveOptions { encoding, config, ..base }).solve(&blank);
            assert_eq!(answer.unwrap().solutions, 288);
        }
    }
}

#[test]
fn inkalas_puzzle_has_its_published_solution() {
    let solution =
        "812753649943682175675491283154237896369845721287169534521974368438526917796318452";
    for options in all_options(2).into_iter().filter(|options| options.encoding != Encoding::Table)
    {
        let answer = Solver::new(options).solve(&INKALA.parse().unwrap()).unwrap();
        assert!(answer.is_unique());
        assert_eq!(answer.solution.unwrap().to_string(), solution);
    }
}

#[test]
fn a_grid_that_breaks_a_rule_or_a_given_is_no_solution() {
    let puzzle: Puzzle = "1...............".parse().unwrap();
    let solves = |grid: &str| puzzle.is_solved_by(&grid.parse().unwrap());
    assert!(solves("1234341221434321"));
    assert!(
        !solves("2134342112434312") && !solves("1234234134124123") && !solves("123434122143432.")
    );
}

#[test]
fn a_timeout_ends_a_count_that_would_not_end() {
    let blank = Puzzle::blank(Shape::CLASSIC);
    for &engine in Engine::ALL {
        let timeout = Some(Duration::from_millis(5));
        let options = SolveOptions { engine, timeout, solutions: u64::MAX, ..Default::default() };
        assert!(!Solver::new(options).solve(&blank).unwrap().complete);
    }
}

#[test]
fn the_arms_of_the_experiment_walk_one_tree() {
    let experiment = Experiment {
        encoding: Encoding::AllDiff,
        config: Config::new(Level::gac(), Search::Dom),
        solutions: 1,
        rounds: NonZeroUsize::MIN,
    };
    let results = experiment.run(&[INKALA.parse().unwrap()]).unwrap();
    assert!(results.iter().all(|arm| arm.failures > 0 && arm.failures == results[0].failures));
    assert_eq!((results.len(), results[0].ratio.median), (4, 1.0));
}

#[test]
fn an_endless_stream_is_mapped_in_order_until_the_sink_fails() {
    for jobs in [1, 3].map(NonZeroUsize::new) {
        let mut expected = 0_u64;
        let sink = |square| {
            assert_eq!(square, expected * expected);
            expected += 1;
            if expected < 50_000 { Ok(()) } else { Err("enough") }
        };
        assert_eq!(map_in_order(0.., jobs, || |n: u64| n * n, sink), Err("enough"));
    }
}

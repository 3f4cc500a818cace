//! Grading gives each level's own closure, whatever work it skips.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use relsieve_solver::{Config, Level, Search, Solver, Status};
use relsieve_sudoku::{Encoding, Givens, Grader, Puzzle, Shape, Verdict, generate};

use crate::naive;

/// The closure of one level on the puzzle's own model, or none after a wipe-out.
fn alone(encoding: Encoding, level: &Level, puzzle: &Puzzle) -> Option<Puzzle> {
    let model = encoding.model(puzzle, Givens::Constraints).unwrap();
    let mut solver = Solver::new(&model, &Config::new(level.clone(), Search::Lex)).unwrap();
    let consistent = solver.propagate().unwrap() == Status::Consistent;
    consistent.then(|| encoding.decode(puzzle, |var, value| solver.values(var).any(|v| v == value)))
}

#[test]
fn skipping_work_changes_no_closure() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let six = Shape::with_side(6).unwrap();
    let mut puzzles: Vec<_> = (0..6).map(|seed| generate(six, None, seed).unwrap()).collect();
    puzzles
        .extend([4, 6].repeat(5).into_iter().map(|side| naive::random_puzzle(&mut random, side)));
    let levels = Level::parse_list("sac,rstar:3,fc,r1:2,gac,rstar:2").unwrap();
    for &encoding in Encoding::ALL {
        let mut grader = Grader::new(encoding, &levels, None);
        for puzzle in &puzzles {
            for (closure, level) in grader.grade(puzzle).unwrap().0.iter().zip(&levels) {
                let left = (closure.verdict != Verdict::Wipeout).then(|| closure.left.clone());
                assert_eq!(&closure.level, level);
                assert_eq!(left, alone(encoding, level, puzzle), "{encoding} {level} {puzzle}");
            }
        }
    }
}

#[test]
fn the_weakest_levels_are_the_minimal_ones_and_are_tallied() {
    let levels = Level::parse_list("rstar:3,sac,r1:3,rstar:2,sac").unwrap();
    let mut grader = Grader::new(Encoding::AllDiff, &levels, None);
    let [solved, clashing, open] = ["123434122143432.", "11..............", "................"]
        .map(|puzzle| grader.grade(&puzzle.parse().unwrap()).unwrap());
    assert!(solved.weakest().eq(&levels[1..4]));
    assert_eq!(clashing.weakest().count() + open.weakest().count(), 0);
    let mut tallies = Vec::new();
    [solved, clashing, open].iter().for_each(|grading| grading.add_to(&mut tallies));
    let totals: Vec<_> =
        tallies.iter().map(|t| [t.solved, t.weakest, t.wipeouts, t.candidates]).collect();
    assert_eq!(totals, [[1, 0, 1, 64], [1, 1, 1, 64], [1, 1, 1, 64], [1, 1, 1, 64]]);
}

//! Generated puzzles are seeded, unique, minimal, and of the wanted grade.

use relsieve_solver::Level;
use relsieve_sudoku::{Encoding, Error, Grade, Grader, Shape, generate};

use crate::naive;

#[test]
fn a_puzzle_has_one_solution_and_needs_every_given() {
    for (side, seed) in [(4, 1), (4, 2), (6, 3), (8, 4), (9, 5), (9, 6)] {
        let shape = Shape::with_side(side).unwrap();
        let puzzle = generate(shape, None, seed).unwrap();
        assert_eq!(naive::count(&puzzle, 2), 1);
        for cell in (0..shape.cell_count()).filter(|&cell| puzzle.cells()[cell].len() == 1) {
            let mut fewer = puzzle.clone();
            fewer.set(cell, shape.all_digits());
            assert_eq!(naive::count(&fewer, 2), 2);
        }
        assert_eq!(generate(shape, None, seed).unwrap(), puzzle);
        assert_ne!(generate(shape, None, seed + 1).unwrap(), puzzle);
    }
}

#[test]
fn a_wanted_grade_is_the_weakest_level_that_solves() {
    for (encoding, name) in
        [(Encoding::AllDiff, "gac"), (Encoding::AllDiff, "sac"), (Encoding::Cover, "r1:2")]
    {
        let grade = Grade { encoding, level: name.parse().unwrap() };
        let puzzle = generate(Shape::CLASSIC, Some(&grade), 1).unwrap();
        let grading =
            Grader::new(encoding, &[Level::gac(), grade.level.clone()], None).grade(&puzzle);
        assert!(grading.unwrap().weakest().eq([&grade.level]));
    }
}

#[test]
fn a_grid_too_large_to_prove_minimal_is_refused() {
    assert!(matches!(
        generate(Shape::with_side(25).unwrap(), None, 1),
        Err(Error::NotGenerated(_))
    ));
}

//! Seeded puzzles that have one solution, and more if any given is taken away.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use relsieve_cover::{self as cover, Limits};
use relsieve_solver::Level;

use crate::grade::is_weaker;
use crate::{Digit, Digits, Encoding, Error, Grader, Puzzle, Shape, SolveOptions, Solver};

/// Proving that a larger puzzle is minimal takes hours.
const LARGEST_SIDE: usize = 16;

/// A wanted grade is given up after this many puzzles of 9 x 9, and fewer of a larger size.
const ATTEMPTS: usize = 20_000;

/// The puzzles that `level` solves, and that no weaker one of [`Level::defaults`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grade {
    /// The model on which the levels run.
    pub encoding: Encoding,
    /// The weakest level that solves the puzzle.
    pub level: Level,
}

/// A minimal puzzle with one solution. The same arguments give the same puzzle on every machine.
pub fn generate(shape: Shape, grade: Option<&Grade>, seed: u64) -> Result<Puzzle, Error> {
    if shape.side() > LARGEST_SIDE {
        let cause = format!("minimal puzzles are made up to {LARGEST_SIDE} x {LARGEST_SIDE}");
        return Err(Error::NotGenerated(format!("{cause}: proving one of {shape} takes too long")));
    }
    let solver = Solver::new(SolveOptions { solutions: 1, ..SolveOptions::default() });
    let mut generator = Generator { shape, solver, random: ChaCha8Rng::seed_from_u64(seed) };
    let Some(Grade { encoding, level }) = grade else { return generator.minimal_puzzle() };
    let mut levels = Level::defaults();
    levels.retain(|other| is_weaker(other, level));
    levels.push(level.clone());
    let mut grader = Grader::new(*encoding, &levels, None);
    let attempts = ATTEMPTS / 3_usize.pow(shape.side().saturating_sub(9) as u32);
    for _ in 0..attempts {
        let puzzle = generator.minimal_puzzle()?;
        if grader.grade(&puzzle)?.weakest().any(|weakest| weakest == level) {
            return Ok(puzzle);
        }
    }
    Err(Error::NotGenerated(format!(
        "{level} is the weakest level that solves none of {attempts} puzzles on the {encoding} \
         model: try another level or model"
    )))
}

struct Generator {
    shape: Shape,
    solver: Solver,
    random: ChaCha8Rng,
}

impl Generator {
    fn shuffled<T>(&mut self, values: impl Iterator<Item = T>) -> Vec<T> {
        let mut values: Vec<_> = values.collect();
        values.shuffle(&mut self.random);
        values
    }

    /// Scatters two of each digit, and completes the grid unless that turns out to be hard.
    fn full_grid(&mut self) -> Puzzle {
        let shape = self.shape;
        let limits = Limits { failures: Some(1000), ..Limits::solutions(1) };
        loop {
            let mut seeds = Puzzle::blank(shape);
            let mut used = vec![Digits::default(); 3 * shape.side()];
            let digits: Vec<Digit> = self.shuffled(shape.digits().chain(shape.digits()));
            for (cell, digit) in self.shuffled(0..shape.cell_count()).into_iter().zip(digits) {
                let units = shape.units_of(cell);
                if units.iter().all(|&unit| !used[unit].contains(digit)) {
                    seeds.set(cell, Digits::only(digit));
                    units.iter().for_each(|&u| used[u] = used[u].iter().chain([digit]).collect());
                }
            }
            if let Some(grid) =
                self.solver.by_cover(&seeds, cover::Engine::Bitsets, limits).solution
            {
                // The search tries small digits first, which must not show.
                let renamed = self.shuffled(shape.digits());
                let rename = |digit: Digit| renamed[usize::from(digit) - 1];
                return grid.with_cells(|cell| grid.cells()[cell].iter().map(rename).collect());
            }
        }
    }

    /// Takes away each given in turn, unless another digit would then fit there.
    fn minimal_puzzle(&mut self) -> Result<Puzzle, Error> {
        let blank = self.shape.all_digits();
        let mut puzzle = self.full_grid();
        for cell in self.shuffled(0..self.shape.cell_count()) {
            let given = puzzle.cells()[cell];
            puzzle.set(cell, blank.without(given));
            let needed = self.solver.solve(&puzzle)?.solutions > 0;
            puzzle.set(cell, if needed { given } else { blank });
        }
        Ok(puzzle)
    }
}

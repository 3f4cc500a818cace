//! The rules of Sudoku, written out with no help from the crate's geometry or engines.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use relsieve_sudoku::{Digits, Puzzle, Shape};

/// Whether two different cells share a row, a column or a box.
pub fn are_peers(shape: Shape, a: usize, b: usize) -> bool {
    let place = |cell| (cell / shape.side(), cell % shape.side());
    let block = |(row, column)| (row / shape.box_height(), column / shape.box_width());
    let (p, q) = (place(a), place(b));
    a != b && (p.0 == q.0 || p.1 == q.1 || block(p) == block(q))
}

/// The number of solutions, up to `limit`, by backtracking on a cell with the fewest digits.
pub fn count(puzzle: &Puzzle, limit: u64) -> u64 {
    fn search(shape: Shape, cells: &[Digits], open: &[usize], limit: u64) -> u64 {
        let Some(&cell) = open.iter().min_by_key(|&&cell| cells[cell].len()) else { return 1 };
        let rest: Vec<_> = open.iter().copied().filter(|&other| other != cell).collect();
        let mut found = 0;
        for digit in cells[cell].iter() {
            let mut next = cells.to_vec();
            for &peer in rest.iter().filter(|&&other| are_peers(shape, cell, other)) {
                next[peer] = next[peer].without(Digits::only(digit));
            }
            if found < limit {
                found += search(shape, &next, &rest, limit - found);
            }
        }
        found
    }
    let open: Vec<_> = (0..puzzle.cells().len()).collect();
    search(puzzle.shape(), puzzle.cells(), &open, limit)
}

/// A puzzle with givens and pencil marks, of which a few are wrong.
pub fn random_puzzle(random: &mut ChaCha8Rng, side: usize) -> Puzzle {
    let shape = Shape::with_side(side).unwrap();
    let share = random.random_range(0.25..0.5);
    Puzzle::blank(shape).with_cells(|cell| {
        let (row, column) = (cell / side, cell % side);
        let slip = usize::from(random.random_ratio(1, 2 * (side * side) as u32));
        let digit = (row * shape.box_width() + row / shape.box_height() + column + slip) % side + 1;
        let kept = if random.random_bool(share) {
            0.0
        } else if cell % 5 == 0 {
            0.6
        } else {
            1.0
        };
        shape.digits().filter(|&other| other == digit as u8 || random.random_bool(kept)).collect()
    })
}

//! Answers for small boards, straight from the rules.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_minesweeper::{Cell, Grid, Position, Tile};

/// A set of cells, one bit each in reading order.
pub type Cells = u64;

pub fn bit(grid: Grid, cell: Cell) -> Cells {
    1 << grid.index(cell)
}

fn around(grid: Grid, centre: Cell) -> Cells {
    let touches = |cell: &Cell| cell.x.abs_diff(centre.x).max(cell.y.abs_diff(centre.y)) == 1;
    grid.cells().filter(touches).map(|cell| bit(grid, cell)).sum()
}

/// Every layout that fits `clues`, the flags and `total`.
pub fn layouts_for(position: &Position, clues: &[(Cell, u8)], total: Option<usize>) -> Vec<Cells> {
    let grid = position.grid();
    let set = |tile| position.cells_with(tile).map(|cell| bit(grid, cell)).sum::<Cells>();
    let (hidden, flags) = (set(Tile::Hidden), set(Tile::Flag));
    let mut sums: Vec<_> = clues.iter().map(|&(cell, n)| (around(grid, cell), n.into())).collect();
    sums.extend(total.map(|total| (Cells::MAX, total as u32)));
    let subsets = std::iter::successors(Some(hidden), |&set| Some(set.checked_sub(1)? & hidden));
    let fits = |mines: &Cells| sums.iter().all(|&(cells, n)| (cells & mines).count_ones() == n);
    subsets.map(|mines| mines | flags).filter(fits).collect()
}

/// Every layout that fits the position.
pub fn layouts(position: &Position) -> Vec<Cells> {
    layouts_for(position, &Vec::from_iter(position.clues()), position.mines())
}

/// A possible position with at most `hidden` hidden cells. Zeros do not open their neighbours.
pub fn random_position(seed: u64, hidden: usize) -> Position {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let grid = Grid::new(random.random_range(1..=7), random.random_range(1..=6)).unwrap();
    let density = random.random_range(0.1..0.5);
    let mines: Cells =
        grid.cells().filter(|_| random.random_bool(density)).map(|cell| bit(grid, cell)).sum();
    let mut position = Position::hidden(grid, Some(mines.count_ones() as usize));
    let wanted = random.random_range(hidden / 2..=hidden).min(grid.area() * 3 / 4);
    while position.cells_with(Tile::Hidden).count() > wanted {
        let cell = grid.cells().nth(random.random_range(0..grid.area())).unwrap();
        if mines & bit(grid, cell) == 0 {
            position.set(cell, Tile::Open((around(grid, cell) & mines).count_ones() as u8));
        } else if random.random_bool(0.2) {
            position.set(cell, Tile::Flag);
        }
    }
    position
}

/// Best play, by trying every click in every position.
pub struct GameTree {
    neighbours: Vec<Cells>,
    known: HashMap<Vec<Cells>, usize>,
}

impl GameTree {
    pub fn new(grid: Grid) -> Self {
        Self {
            neighbours: grid.cells().map(|cell| around(grid, cell)).collect(),
            known: HashMap::new(),
        }
    }

    /// The layouts that best play wins.
    pub fn wins(&mut self, layouts: &[Cells]) -> usize {
        if let Some(&wins) = self.known.get(layouts) {
            return wins;
        }
        let clicks = (0..self.neighbours.len()).filter_map(|cell| self.wins_after(layouts, cell));
        let wins = clicks.max().unwrap_or(layouts.len()).max(1);
        self.known.insert(layouts.to_vec(), wins);
        wins
    }

    /// The layouts won after a click on the cell with this index, unless it changes nothing.
    pub fn wins_after(&mut self, layouts: &[Cells], cell: usize) -> Option<usize> {
        let mut parts = vec![Vec::new(); 9];
        for &mines in layouts.iter().filter(|&mines| mines >> cell & 1 == 0) {
            parts[(mines & self.neighbours[cell]).count_ones() as usize].push(mines);
        }
        parts.retain(|part| !part.is_empty());
        let informs = parts.iter().all(|part| part.len() < layouts.len());
        informs.then(|| parts.iter().map(|part| self.wins(part)).sum())
    }
}

//! Pictures of an [`Analysis`]. Each decided cell bears the letter of the weakest level that
//! decides it, so no picture depends on colour.

mod svg;
mod text;

pub use svg::Svg;
pub use text::{board, risks};

use crate::{Analysis, Cell, Tile};

/// The letter of the finding at this place in [`Analysis::findings`].
pub fn letter(finding: usize) -> char {
    ('a'..='z').nth(finding).unwrap_or('+')
}

/// What a picture shows in a cell.
#[derive(Clone, Copy)]
enum Face {
    Tile(Tile),
    Decided { finding: usize, mine: bool },
    BestGuess,
}

/// The face of each cell, in reading order.
fn faces(analysis: &Analysis) -> Vec<(Cell, Face)> {
    let grid = analysis.position.grid();
    let mut faces: Vec<_> =
        grid.cells().map(|cell| (cell, Face::Tile(analysis.position.tile(cell)))).collect();
    if let Some(guess) = &analysis.guess {
        faces[grid.index(guess.cell)].1 = Face::BestGuess;
    }
    for (finding, found) in analysis.findings.iter().enumerate().rev() {
        for (cells, mine) in [(&found.decided.safe, false), (&found.decided.mines, true)] {
            cells
                .iter()
                .for_each(|&cell| faces[grid.index(cell)].1 = Face::Decided { finding, mine });
        }
    }
    faces
}

/// A risk in whole percent, which is 0 or 100 only if the cell is forced.
fn percent(risk: f64) -> f64 {
    if risk.fract() == 0.0 { 100.0 * risk } else { (100.0 * risk).round().clamp(1.0, 99.0) }
}

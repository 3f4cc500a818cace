//! Boards for the terminal, three characters a cell.

use super::{Face, faces, letter, percent};
use crate::{Analysis, Grid, Probabilities, Tile};

const GREEN: &str = "1;32";
const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const FAINT: &str = "2";

/// The position with its decided cells and the best guess, and a key. `colour` adds ANSI codes.
pub fn board(analysis: &Analysis, colour: bool) -> String {
    let paint = |style, text: &str| {
        if colour { format!("\x1b[{style}m{text:>3}\x1b[0m") } else { format!("{text:>3}") }
    };
    let cells = faces(analysis).into_iter().map(|(_, face)| match face {
        Face::Tile(Tile::Hidden) => paint(FAINT, "#"),
        Face::Tile(Tile::Open(0)) => paint(FAINT, "."),
        Face::Tile(tile) => format!("{:>3}", tile.symbol()),
        Face::Decided { finding, mine: false } => paint(GREEN, &letter(finding).to_string()),
        Face::Decided { finding, mine: true } => paint(RED, &format!("*{}", letter(finding))),
        Face::BestGuess => paint(YELLOW, "?"),
    });
    with_axes(analysis.position.grid(), cells)
        + "\na: safe by level a   *a: a mine by level a   #: undecided   ?: best guess\n"
}

/// The chance of a mine on each hidden cell, in percent, with `*` for a certain mine.
pub fn risks(probabilities: &Probabilities) -> String {
    let grid = probabilities.grid();
    let cells = grid.cells().map(|cell| match probabilities.of(cell) {
        None => "  .".to_owned(),
        Some(1.0) => "  *".to_owned(),
        Some(risk) => format!("{:>3}", percent(risk)),
    });
    with_axes(grid, cells)
}

fn with_axes(grid: Grid, mut cells: impl Iterator<Item = String>) -> String {
    let margin = (grid.height() - 1).to_string().len();
    // Two digits are all that fit above a column.
    let columns: String = (0..grid.width()).map(|x| format!("{:>3}", x % 100)).collect();
    let mut text = format!("{:margin$}  {columns}\n", "");
    text += &format!("{:margin$} +{}\n", "", "-".repeat(columns.len()));
    for y in 0..grid.height() {
        let row: String = cells.by_ref().take(grid.width()).collect();
        text += &format!("{y:>margin$} |{row}\n");
    }
    text
}

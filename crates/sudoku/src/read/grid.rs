//! Gathers rows into grids.
//!
//! Rows are judged a paragraph at a time, so that a grid with a row too few or too many is one
//! error, and does not shift the grids after it.

use std::mem::take;

use super::line::{Row, is_small_puzzle};
use super::{Entry, Queue, ReadError, cells, located};
use crate::Shape;

/// A paragraph is cut after this many rows, which is a multiple of each usual side.
const LONGEST_PARAGRAPH: usize = 3600;

/// The rows that are not yet part of a puzzle.
#[derive(Default)]
pub struct Rows {
    /// The first bands of a grid, from earlier paragraphs.
    bands: Vec<Row>,
    paragraph: Vec<Row>,
}

impl Rows {
    /// Adds a row.
    pub fn push(&mut self, row: Row, queue: &mut Queue) {
        self.paragraph.push(row);
        if self.bands.len() + self.paragraph.len() == LONGEST_PARAGRAPH {
            self.gap(queue);
        }
    }

    /// Ends the paragraph. A grid that is not complete may go on in the next.
    pub fn gap(&mut self, queue: &mut Queue) {
        let mut rows = take(&mut self.paragraph);
        if rows.iter().all(|row| row.filled() == 0) && self.bands.is_empty() || rows.is_empty() {
            return;
        }
        if self.bands.is_empty() && are_small_puzzles(&rows) {
            let read = |row: &Row| located(row.line, cells::from_line(&row.cells.concat()));
            return queue.extend(rows.iter().filter(|row| row.filled() > 0).map(read));
        }
        let side = side_of(&rows);
        let total = self.bands.len() + rows.len();
        if rows.len().is_multiple_of(side) || (total > side && !total.is_multiple_of(side)) {
            read_grids(take(&mut self.bands), queue);
        }
        self.bands.append(&mut rows);
        if self.bands.len() >= side_of(&self.bands) {
            read_grids(take(&mut self.bands), queue);
        }
    }

    /// Ends the grid.
    pub fn end(&mut self, queue: &mut Queue) {
        self.gap(queue);
        read_grids(take(&mut self.bands), queue);
    }
}

/// Whether lines of 16 symbols are 4 x 4 puzzles, and not the rows of a 16 x 16 one.
fn are_small_puzzles(rows: &[Row]) -> bool {
    let filled = || rows.iter().filter(|row| row.filled() > 0);
    let small = filled().filter(|row| is_small_puzzle(row.cells.concat().bytes())).count();
    let could_be_grid = rows.len().is_multiple_of(16) && rows.iter().all(|row| row.fits(16));
    small == filled().count() || (2 * small >= filled().count() && !could_be_grid)
}

/// The side that most rows fit. Where empty fields leave a choice, the number of rows settles it.
fn side_of(rows: &[Row]) -> usize {
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let filled = rows.iter().filter(|row| row.filled() > 0).count();
    let merit = |&side: &usize| {
        let fitting = rows.iter().filter(|row| row.fits(side)).count();
        let whole = rows.len().is_multiple_of(side) || filled.is_multiple_of(side);
        (fitting, Shape::with_side(side).is_some(), whole, side.isqrt().pow(2) == side, side)
    };
    (1..=widest).max_by_key(merit).unwrap_or(1)
}

fn read_grids(mut rows: Vec<Row>, queue: &mut Queue) {
    if rows.iter().all(|row| row.filled() == 0) {
        return;
    }
    let side = side_of(&rows);
    // A spreadsheet's spare rows, and a number above the grid, are no part of it.
    if rows.iter().filter(|row| row.filled() > 0).count().is_multiple_of(side) {
        rows.retain(|row| row.filled() > 0);
    } else if rows.len() > side && rows.len() % side == 1 && !rows[0].fits(side) {
        rows.remove(0);
    }
    let cause = match (Shape::with_side(side), rows.len()) {
        (Some(shape), count) if count.is_multiple_of(side) => {
            return queue.extend(rows.chunks(side).map(|rows| read_grid(shape, rows)));
        }
        (_, 1) => cells::wrong_length(rows[0].filled()),
        (Some(shape), count) => format!("the grid has {count} rows, but {shape} needs {side}"),
        (None, _) => format!("the rows have {side} cells, and no Sudoku has that many"),
    };
    queue.push_back(located(rows[0].line, Err(cause)));
}

fn read_grid(shape: Shape, rows: &[Row]) -> Result<Entry, ReadError> {
    let side = shape.side();
    if let Some(row) = rows.iter().find(|row| !row.fits(side)) {
        let cause = format!("the row has {} cells, but the others have {side}", row.filled());
        return Err(ReadError { line: row.line, cause });
    }
    let text = |cell: usize| rows[cell / side].cells.get(cell % side).map_or("", String::as_str);
    let texts: Vec<_> = (0..shape.cell_count()).map(text).collect();
    match cells::from_texts(shape, &texts) {
        Ok(puzzle) => Ok(Entry { line: rows[0].line, puzzle }),
        Err(bad) => Err(ReadError { line: rows[bad.cell / side].line, cause: bad.cause }),
    }
}

//! Finds the grids in some rows, among labels, rules and a spreadsheet's spare cells.

use super::cells;
use super::entry::{Entry, Found, ReadError, located};
use super::line::is_small_puzzle;
use super::row::{Row, are_labels};
use crate::Shape;

/// Where the cells of each grid stand.
#[derive(Clone, Copy)]
struct Layout {
    shape: Shape,
    /// How many rows are above them.
    top: usize,
    /// How many columns are before them.
    left: usize,
}

/// The puzzles of the rows, unless they make no whole number of grids.
pub fn read(rows: &[Row]) -> Option<Vec<Found>> {
    let sure: Vec<_> = rows.iter().filter(|row| !row.may_be_rule && row.filled() > 0).collect();
    if sure.is_empty() {
        return Some(Vec::new());
    }
    if are_small_puzzles(&sure) {
        let read = |row: &&Row| located(row.line, cells::from_line(&row.cells.concat()));
        return Some(sure.iter().map(read).collect());
    }
    // A row of dashes or of empty cells is a row of blanks where other rows have such blanks.
    let side = side_of(&sure, 0);
    let is_blank_row = |row: &Row| {
        let blank = &row.cells[0];
        row.fits(side) && sure.iter().any(|other| other.cells.contains(blank))
    };
    let all: Vec<_> = rows.iter().filter(|row| !row.may_be_rule || is_blank_row(row)).collect();
    let is_filled = |row: &&Row| row.filled() > 0;
    let inner = &all[all.iter().position(is_filled)?..=all.iter().rposition(is_filled)?];
    // Empty rows are a spreadsheet's spare ones if the grid is whole without them.
    let has_dashes = all.iter().any(|row| row.may_be_rule);
    let readings = if has_dashes { [&all[..], inner, &sure] } else { [&sure[..], &all, inner] };
    let side = side_of(&all, 0);
    let labelled = [&all[..], inner, &sure].map(|rows| (rows, true));
    let found = labelled.into_iter().chain(readings.map(|rows| (rows, false))).find_map(
        |(rows, has_labels)| {
            let layout = Layout::of(rows)?;
            let fits =
                if has_labels { layout.top + layout.left > 0 } else { layout.shape.side() == side };
            fits.then(|| layout.read(rows))
        },
    );
    let found = in_margins(&all).or(found);
    found.or_else(|| {
        let below = is_caption(sure[0], side).then_some(&sure[1..])?;
        Some(Layout::of(below)?.read(below))
    })
}

/// Why [`read`] finds no grids.
pub fn faults(rows: &[Row]) -> Vec<Found> {
    let rows: Vec<_> = rows.iter().filter(|row| !row.may_be_rule).collect();
    let (side, count) = (side_of(&rows, 0), rows.len());
    let labels = column_labels(rows[0]).filter(|&labels| labels + 1 == side);
    let cause = match (Shape::with_side(side), labels) {
        _ if count == 1 || (side > Shape::MAX_SIDE && count.abs_diff(side) > 1) => {
            let fault = |row: &&Row| located(row.line, Err(cells::wrong_length(row.width())));
            return rows.iter().filter(|row| row.filled() > 0).map(fault).collect();
        }
        _ if side > Shape::MAX_SIDE => cells::too_large(side),
        (_, Some(labels)) => {
            format!("the sheet has {labels} labelled columns, but not as many labelled rows")
        }
        (Some(shape), _) => format!("the grid has {count} rows, but {shape} needs {side}"),
        (None, _) => format!("the rows have {side} cells, and no Sudoku has that many"),
    };
    vec![located(rows[0].line, Err(cause))]
}

/// The side that most rows fit after `left` columns. Where empty fields leave a choice, the number
/// of rows settles it.
pub fn side_of(rows: &[&Row], left: usize) -> usize {
    let widths = rows.iter().map(|row| row.cells.len().saturating_sub(left));
    let widest = widths.clone().max().unwrap_or(0);
    let filled = rows.iter().filter(|row| row.filled() > 0).count();
    let merit = |&side: &usize| {
        let fitting = rows.iter().filter(|row| !row.may_be_rule && row.fits(left + side)).count();
        let whole = rows.len().is_multiple_of(side) || filled.is_multiple_of(side);
        (fitting, Shape::with_side(side).is_some(), whole, side.isqrt().pow(2) == side, side)
    };
    (1..=widest.min(Shape::MAX_SIDE)).chain([widest.max(1)]).max_by_key(merit).unwrap_or(1)
}

/// Whether lines of 16 symbols are 4 x 4 puzzles, and not the rows of a 16 x 16 one.
fn are_small_puzzles(rows: &[&Row]) -> bool {
    let small = rows.iter().filter(|row| is_small_puzzle(row.cells.concat().bytes())).count();
    let could_be_grid = rows.len().is_multiple_of(16) && rows.iter().all(|row| row.fits(16));
    small == rows.len() || (2 * small >= rows.len() && !could_be_grid)
}

/// Whether a line above a grid is a number or a date, and no row with a cell too few or too many.
fn is_caption(row: &Row, side: usize) -> bool {
    let text = row.cells.concat();
    let is_date =
        matches!(text.split('.').map(str::len).collect::<Vec<_>>()[..], [1 | 2, 1 | 2, 4]);
    is_date
        || row.filled().abs_diff(side) > 1 && !row.cells[1..row.filled()].contains(&String::new())
}

/// How many columns a row labels.
pub fn column_labels(row: &Row) -> Option<usize> {
    let labels = row.cells[..row.filled()].iter().map(String::as_str).skip_while(|c| c.is_empty());
    are_labels(labels.clone()).then(|| labels.count())
}

/// A 9 x 9 puzzle that does not start in the first column of its sheet.
fn in_margins(rows: &[&Row]) -> Option<Vec<Found>> {
    let shape = Shape::with_side(9)?;
    let left =
        rows.iter().map(|row| row.filled()).max()?.checked_sub(9).filter(|&left| left > 0)?;
    let top = (rows.iter().rposition(|row| row.filled() > 0)? + 1).checked_sub(9)?;
    let is_clear = |row: &&Row| row.is_ragged && row.cells.iter().take(left).all(String::is_empty);
    (rows.iter().all(is_clear) && rows[..top].iter().all(|row| row.filled() == 0))
        .then(|| Layout { shape, top, left }.read(&rows[..top + 9]))
}

impl Layout {
    fn of(rows: &[&Row]) -> Option<Self> {
        let labels = column_labels(rows.first()?).unwrap_or(0);
        let has_corner = labels > 0 && rows[0].cells[0].is_empty();
        let plain = side_of(rows, 0);
        let is_square = |side: usize| side.isqrt().pow(2) == side;
        // The first row may well be 1 to 9, so it is taken for labels only if it is one too many.
        let choices = [
            (labels, 1, 1),
            (labels.saturating_sub(1), 1, 1),
            (if has_corner { 0 } else { labels }, 1, 0),
            (if is_square(plain - 1) && rows.len() == plain { plain - 1 } else { 0 }, 1, 1),
            (side_of(rows, 1), 0, 1),
            (if has_corner && is_square(labels) { 0 } else { plain }, 0, 0),
        ];
        choices.into_iter().find_map(|(side, top, left)| {
            let layout = Self { shape: Shape::with_side(side)?, top, left };
            let fits = |grid: &[&Row]| {
                grid.len() == top + side
                    && (top == 0 || column_labels(grid[0]).unwrap_or(0) == labels)
                    && (left == 0 || are_labels(grid[top..].iter().map(|row| &*row.cells[0])))
            };
            rows.chunks(top + side).all(fits).then_some(layout)
        })
    }

    fn read(self, rows: &[&Row]) -> Vec<Found> {
        let grids = rows.chunks(self.top + self.shape.side());
        grids.map(|rows| self.read_grid(&rows[self.top..])).collect()
    }

    fn read_grid(self, rows: &[&Row]) -> Found {
        let (side, left) = (self.shape.side(), self.left);
        if let Some(row) = rows.iter().find(|row| !row.fits(left + side)) {
            let width = row.width().saturating_sub(left);
            let cause = format!("the row has {width} cells, but the others have {side}");
            return Err(ReadError { line: row.line, cause });
        }
        let text = |cell: usize| rows[cell / side].cells.get(left + cell % side).map_or("", |c| c);
        let texts: Vec<_> = (0..self.shape.cell_count()).map(text).collect();
        match cells::from_texts(self.shape, &texts) {
            Ok(puzzle) => Ok(Entry { line: rows[0].line, puzzle }),
            Err(bad) => Err(ReadError { line: rows[bad.cell / side].line, cause: bad.cause }),
        }
    }
}

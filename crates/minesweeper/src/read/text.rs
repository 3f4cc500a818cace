//! `.mine` files, and plain grids, which are the same without the header.
//!
//! One row too few or too many proves false mines. So only words and rules are passed over, and
//! any other line is a row or an error.

use super::options::{Dot, ReadError, ReadOptions};
use super::row::{BLANK, Line, Mark, mark};
use crate::board::dimensions;
use crate::{Board, Cell, Grid, Position, Tile};

/// Rows with empty lines between them are bands of one board while they are fewer than this.
const SMALLEST_BOARD: usize = 6;

/// The numbers of a `WxHxM` line. A date such as `3/1/25` is none.
fn header(line: &Line) -> Option<[usize; 3]> {
    dimensions(line.text).filter(|_| line.text.contains(['x', 'X', '×']))
}

pub(super) fn looks_like_position(start: &str) -> bool {
    const TITLES: usize = 10;
    let mut lines = Line::all(start);
    lines.retain(|line| !line.text.is_empty());
    let has_letter =
        |row: &Line| row.text.contains(['H', 'h', 'F', '?']) || row.text.contains("##");
    // A row of a Sudoku whose blanks are X can pass for a header, but not for one that fits.
    let starts_board = |pair: &[Line]| {
        header(&pair[0]).is_some_and(|[width, height, mines]| {
            has_letter(&pair[1]) || (pair[1].width() == width && mines / height.max(1) <= width)
        })
    };
    let rows: Vec<_> = lines.iter().filter(|line| line.is_mostly_cells()).collect();
    lines.windows(2).take(TITLES).any(starts_board)
        || (2 * rows.len() >= lines.len()
            && rows.iter().all(|row| row.cells().is_ok())
            && rows.iter().any(|row| has_letter(row) && row.text.contains(char::is_alphanumeric)))
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Vec<Position>, ReadError> {
    let mut lines = Line::all(text);
    if !has_header(&lines) {
        return Ok(vec![plain_grid(&lines, options)?]);
    }
    // The header says how many cells there are, so a spreadsheet's spare fields can hide none.
    lines.retain(|line| !line.text.is_empty());
    let mut positions = Vec::new();
    let mut rest = lines.as_slice();
    while let Some((at, size)) = rest.iter().enumerate().find_map(|(at, l)| Some((at, header(l)?)))
    {
        let [width, height, mines] = size;
        let fault = |cause: String| ReadError::at(rest[at].number, cause);
        let board = Board::new(width, height, mines).map_err(|error| fault(error.to_string()))?;
        check_no_rows(&rest[..at], width)?;
        let (rows, after) = split_rows(&rest[at + 1..], width, height);
        // A bad row is the likelier cause of a wrong count.
        rows.iter().take(height).try_for_each(|row| cells(row, width).map(drop))?;
        if rows.len() != height {
            return Err(fault(format!("the header says {height} rows, but {} follow", rows.len())));
        }
        positions.push(position(board.grid(), Some(mines), &rows, options)?);
        let remarks = after.iter().take_while(|line| header(line).is_none()).count();
        check_no_rows(&after[..remarks], width)?;
        rest = &after[remarks..];
    }
    Ok(positions)
}

/// In a grid that hides cells with `x` and nothing else, a row such as `1x2x1` is not a header.
fn has_header(lines: &[Line]) -> bool {
    let rows: Vec<_> = lines.iter().filter(|line| line.is_mostly_cells()).collect();
    let Some(first) = lines.iter().find(|line| header(line).is_some()) else { return false };
    let others = || rows.iter().filter(|row| row.number != first.number);
    let uses = |is: fn(char) -> bool| others().any(|row| row.symbols().any(is));
    let hides_otherwise = uses(|c| !matches!(c, 'x' | 'X') && mark(c) == mark('x'))
        || (uses(|c| c == '.') && !uses(|c| matches!(c, 'x' | 'X')));
    let is_on_top = others().all(|row| row.number > first.number);
    others().next().is_none()
        || hides_otherwise
        || others().any(|row| row.width() != first.width())
        || (is_on_top && header(first).is_some_and(|[width, ..]| width == first.width()))
}

/// The rows below a header, however many there are, and the lines after them.
fn split_rows<'l, 't>(
    lines: &'l [Line<'t>],
    width: usize,
    height: usize,
) -> (Vec<Line<'t>>, &'l [Line<'t>]) {
    let mut rows = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_rule(width)) {
        let is_row = match (rows.len() < height, header(line)) {
            (true, Some(_)) => line.width() == width,
            (true, None) => true,
            (false, Some(_)) => false,
            (false, None) => line.could_be_row(width) || line.cells().is_ok(),
        };
        if !is_row {
            return (rows, &lines[at..]);
        }
        rows.push(*line);
    }
    (rows, &[])
}

/// Words and numbers may stand around a board, but no row with a hidden cell.
fn check_no_rows(lines: &[Line], width: usize) -> Result<(), ReadError> {
    let is_row = |line: &&Line| {
        cells(line, width).is_ok() && line.symbols().any(|symbol| !symbol.is_ascii_digit())
    };
    let cause = "this row belongs to no position: give each its WxHxM header";
    lines.iter().find(is_row).map_or(Ok(()), |row| Err(ReadError::at(row.number, cause)))
}

fn plain_grid(lines: &[Line], options: &ReadOptions) -> Result<Position, ReadError> {
    let fault = |line: &Line, cause: &str| Err(ReadError::at(line.number, cause));
    let mut widths: Vec<_> =
        lines.iter().filter(|l| l.is_mostly_cells()).map(Line::width).collect();
    widths.sort_unstable();
    let Some(&width) = widths.get(widths.len() / 2) else {
        return Err(ReadError::new("no position: expected a header such as 9x9x10, then rows"));
    };
    let has_tabs = lines.iter().any(|line| line.text.contains('\t'));
    // An empty field may stand for zeros or for hidden cells, unless both are written out.
    let has = |tile| {
        let rows = lines.iter().filter(|line| line.is_mostly_cells() && line.width() == width);
        rows.flat_map(Line::symbols).any(|symbol| mark(symbol) == Some(Mark::Tile(tile)))
    };
    let may_be_cells = !(has(Tile::Open(0)) && has(Tile::Hidden));
    let is_row = |line: &Line| match line.text {
        "" => may_be_cells && (has_tabs || line.has_empty_end()),
        _ => line.is_mostly_cells() || line.could_be_row(width) || numbers(line).is_some(),
    };
    let first = lines.iter().position(is_row).unwrap_or_default();
    let lines = &lines[first..=lines.iter().rposition(is_row).unwrap_or_default()];
    let is_kept = |line: &&Line| is_row(line) || !(line.text.is_empty() || line.is_rule(width));
    let rows: Vec<_> = lines.iter().filter(is_kept).copied().collect();

    let (top, last) = (&rows[0], rows.iter().rfind(|row| row.width() > 0).unwrap_or(&rows[0]));
    if let Some(numbers) = numbers(top).filter(|numbers| numbers.len() > 1 && rows.len() > 1) {
        let size = [width, rows.len() - 1];
        let is_size =
            numbers.len() <= 3 && (numbers[..2] == size || [numbers[1], numbers[0]] == size);
        let is_labels = numbers.len() > 3
            && numbers[0] <= 1
            && numbers.is_sorted_by(|a, b| b.wrapping_sub(*a) == 1);
        if is_size || is_labels || top.is_spaced() != last.is_spaced() || top.width() != width {
            return fault(
                top,
                "these numbers could be a size or labels, and not clues: start with a WxHxM header, such as 9x9x10",
            );
        }
    }
    for row in &rows {
        cells(row, width)?;
        if (may_be_cells && row.has_empty_end()) || row.indent() != last.indent() {
            return fault(row, &format!("{BLANK}; or add a WxHxM header"));
        }
    }
    let bands: Vec<_> = lines
        .chunk_by(|above, below| above.number + 1 == below.number && !below.text.is_empty())
        .collect();
    if bands.len() > 1 && bands.iter().all(|band| band.len() >= width.clamp(2, SMALLEST_BOARD)) {
        let cause = "empty lines split the grid: remove them, or give each position a WxHxM header";
        return fault(&bands[1][0], cause);
    }
    position(Grid::new(width, rows.len()).map_err(ReadError::new)?, None, &rows, options)
}

/// The numbers of a line that has nothing else, such as `9 9 10` or `9x9`.
fn numbers(line: &Line) -> Option<Vec<usize>> {
    let is_no_row = line.cells().is_err();
    let is_cross = |c| matches!(c, 'x' | 'X' | '×') && is_no_row;
    let words = line.text.split(|c: char| c.is_whitespace() || ",;\"".contains(c) || is_cross(c));
    words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

fn cells(row: &Line, width: usize) -> Result<Vec<Mark>, ReadError> {
    let marks = row.cells().map_err(|cause| ReadError::at(row.number, cause))?;
    if marks.len() != width {
        let cause = format!("the row has {} cells, not {width}", marks.len());
        return Err(ReadError::at(row.number, cause));
    }
    Ok(marks)
}

fn position(
    grid: Grid,
    mines: Option<usize>,
    rows: &[Line],
    options: &ReadOptions,
) -> Result<Position, ReadError> {
    let mut position = Position::hidden(grid, options.mines.or(mines));
    let mut dots = Vec::new();
    let mut written = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, mark) in cells(row, grid.width())?.into_iter().enumerate() {
            match mark {
                Mark::Dot => dots.push(Cell { x, y }),
                Mark::Tile(tile) => written.push((Cell { x, y }, tile)),
            }
        }
    }
    dots.iter().for_each(|&cell| position.set(cell, Tile::Open(0)));
    written.iter().for_each(|&(cell, tile)| position.set(cell, tile));
    if let Some(first) = dots.first() {
        let dot = options.dot.or_else(|| settle_dot(&position, &dots, &written));
        let dot = dot.ok_or_else(|| {
            let fix = "say which with --dot hidden or --dot zero";
            ReadError::at(
                rows[first.y].number,
                format!("'.' could be a hidden cell or a zero: {fix}"),
            )
        })?;
        if dot == Dot::Hidden {
            dots.iter().for_each(|&cell| position.set(cell, Tile::Hidden));
        }
    }
    if !options.trust_flags {
        let flags = written.iter().filter(|(_, tile)| *tile == Tile::Flag);
        flags.for_each(|&(cell, _)| position.set(cell, Tile::Hidden));
    }
    Ok(position)
}

/// What the dots stand for, if the rest of the grid leaves one reading. `as_zeros` is the
/// position in which they are zeros.
fn settle_dot(as_zeros: &Position, dots: &[Cell], written: &[(Cell, Tile)]) -> Option<Dot> {
    let has = |wanted: Tile| written.iter().any(|&(_, tile)| tile == wanted);
    // A game opens every neighbour of a zero.
    let could_be_zero = |&dot: &Cell| {
        as_zeros.grid().neighbours(dot).all(|cell| matches!(as_zeros.tile(cell), Tile::Open(_)))
    };
    match (has(Tile::Hidden), has(Tile::Open(0))) {
        (false, true) => Some(Dot::Hidden),
        (true, false) if dots.iter().all(could_be_zero) => Some(Dot::Zero),
        (false, false) if !has(Tile::Flag) && !written.is_empty() => Some(Dot::Hidden),
        _ => None,
    }
}

//! `.mine` files, and plain grids, which are the same without the header.

use super::row::{self, Mark};
use super::{Dot, ReadError, ReadOptions};
use crate::board::dimensions;
use crate::{Board, Cell, Grid, Position, Tile};

/// A trimmed line and its number.
type Line<'a> = (usize, &'a str);

fn filled_lines(text: &str) -> Vec<Line<'_>> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(row::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty()).collect()
}

pub(super) fn looks_like_position(start: &str) -> bool {
    const TITLES: usize = 10;
    let lines = filled_lines(start);
    if lines.iter().take(TITLES).any(|(_, line)| dimensions(line).is_some()) {
        return true;
    }
    let rows: Vec<_> = lines.iter().filter(|(_, line)| row::resembles_row(line)).collect();
    let has_letter = |line: &str| line.contains(['H', 'h', 'F', '?']) || line.contains("##");
    2 * rows.len() >= lines.len()
        && rows.iter().all(|(_, line)| row::parse(line).is_ok())
        && rows.iter().any(|(_, line)| has_letter(line) && line.contains(char::is_alphanumeric))
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Vec<Position>, ReadError> {
    let lines = filled_lines(text);
    let mut positions = Vec::new();
    let mut rest = lines.as_slice();
    while let Some((&(number, line), below)) = rest.split_first() {
        rest = below;
        match dimensions(line) {
            // In a grid that hides cells with `x`, a row such as `1x2x1` is not a header.
            Some(_) if positions.is_empty() && is_plain_grid(&lines, line) => break,
            Some([width, height, mines]) => {
                let board = Board::new(width, height, mines)
                    .map_err(|error| ReadError::at(number, error))?;
                let (rows, after) = rest.split_at_checked(height).ok_or_else(|| {
                    let cause = format!("the header says {height} rows, but {} follow", rest.len());
                    ReadError::at(number, cause)
                })?;
                positions.push(position(board.grid(), Some(mines), rows, options)?);
                rest = after;
            }
            None => {}
        }
    }
    if positions.is_empty() {
        positions.push(plain_grid(&lines, options)?);
    }
    Ok(positions)
}

/// Whether `header` is as long as every other line, and does not describe them.
fn is_plain_grid(lines: &[Line], header: &str) -> bool {
    let describes = |[width, height, _]: [usize; 3]| width == header.len() && height < lines.len();
    lines.len() > 1
        && lines.iter().all(|(_, line)| line.len() == header.len())
        && !(lines[0].1 == header && dimensions(header).is_some_and(describes))
}

fn plain_grid(lines: &[Line], options: &ReadOptions) -> Result<Position, ReadError> {
    let is_row = |(_, line): &Line| row::resembles_row(line);
    let (Some(first), Some(last)) = (lines.iter().position(is_row), lines.iter().rposition(is_row))
    else {
        return Err(ReadError::new("no position: expected a header such as 9x9x10, then rows"));
    };
    let rows = &lines[first..=last];
    let spacing = |pair: &[Line]| pair[1].0 - pair[0].0;
    if let Some(pair) = rows.windows(2).find(|pair| spacing(pair) != spacing(rows)) {
        let cause = "empty lines split the grid: remove them, or give each position a WxHxM header";
        return Err(ReadError::at(pair[1].0, cause));
    }
    let (number, line) = rows[0];
    let width = row::parse(line).map_err(|cause| ReadError::at(number, cause))?.len();
    position(Grid::new(width, rows.len()).map_err(ReadError::new)?, None, rows, options)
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
    for (y, &(number, line)) in rows.iter().enumerate() {
        let marks = row::parse(line).map_err(|cause| ReadError::at(number, cause))?;
        if marks.len() != grid.width() {
            let cause = format!("the row has {} cells, not {}", marks.len(), grid.width());
            return Err(ReadError::at(number, cause));
        }
        for (x, mark) in marks.into_iter().enumerate() {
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
            ReadError::at(rows[first.y].0, format!("'.' could be a hidden cell or a zero: {fix}"))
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

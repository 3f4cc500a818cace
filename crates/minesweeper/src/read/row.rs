//! One line of a grid.

use crate::Tile;

/// What a character of a grid says about its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Tile(Tile),
    /// A zero to some tools and a hidden cell to others.
    Dot,
}

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

fn mark(symbol: char) -> Option<Mark> {
    Some(match symbol {
        '0'..='8' => Mark::Tile(Tile::Open(symbol as u8 - b'0')),
        'H' | 'h' | 'm' | '?' | '#' | 'x' | 'X' => Mark::Tile(Tile::Hidden),
        'F' | 'f' | 'M' | '*' | '!' => Mark::Tile(Tile::Flag),
        '.' => Mark::Dot,
        _ => return None,
    })
}

fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '"' || SEPARATORS.contains(&symbol)
}

/// A line without the spaces, quotes and empty fields that editors and spreadsheets put around it.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(is_padding)
}

/// Whether most of a line is cells. A row with a typing error is then reported, not skipped as
/// a title.
pub(super) fn resembles_row(line: &str) -> bool {
    let symbols = || line.chars().filter(|&symbol| !is_padding(symbol));
    2 * symbols().filter_map(mark).count() > symbols().count()
}

/// The cells of a trimmed line, which are all adjacent or all separated.
pub(super) fn parse(line: &str) -> Result<Vec<Mark>, String> {
    const GAP: &str = "a cell is blank or has several characters: write 0 for an open cell with \
                       no number, and H for a hidden one";
    let symbols = line.chars().filter(|&symbol| !is_padding(symbol));
    let unknown = |symbol| format!("{symbol:?} is not a cell: expected 0 to 8, H or F");
    let marks = symbols.map(|symbol| mark(symbol).ok_or_else(|| unknown(symbol)));
    let marks = marks.collect::<Result<Vec<_>, _>>()?;
    let is_single = |field: &str| trim(field).len() == 1;
    let regular = if line.contains(SEPARATORS) {
        line.split(SEPARATORS).all(is_single)
    } else {
        !line.contains(is_padding) || line.split_whitespace().all(is_single)
    };
    if regular { Ok(marks) } else { Err(GAP.to_owned()) }
}

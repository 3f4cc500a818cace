//! What one line of a file is, judged by itself.

use super::cells;
use super::entry::{Found, is_full, located};
use super::row::{NARROWEST, Row, are_labels, is_drawing, is_separator, label, words};
use crate::Shape;
use crate::alphabet::is_blank_mark;

/// A field of this many symbols is meant for a 9 x 9 puzzle, and is no id or hash.
pub const NEARLY_A_PUZZLE: usize = 70;

/// One line of a file.
pub enum Line {
    /// A comment or a rule, which may stand inside a grid.
    Ignored,
    /// An empty line, which stands between grids or between the bands of one.
    Gap,
    /// Words, which end the grid before them, unless it lacks a row and they could be one.
    Words(Row),
    /// One row of a grid.
    Row(Row),
    /// Whole puzzles, or attempts at them.
    Puzzles(Vec<Found>),
}

impl Line {
    /// Classifies the line with this number.
    pub fn classify(number: usize, text: &str) -> Self {
        let one = |puzzle| Self::Puzzles(vec![located(number, puzzle)]);
        // Most lines of a large file are a bare puzzle.
        if text.len() == 81 && text.bytes().all(|symbol| matches!(symbol, b'.' | b'0'..=b'9')) {
            return one(cells::from_line(text));
        }
        let start = text.trim_start().trim_start_matches('"');
        if start.starts_with('#') || start.starts_with("//") {
            return Self::Ignored;
        }
        let before = |text, mark| str::split_once(text, mark).map_or(text, |(head, _)| head);
        let text = [" #", "\t#", "//"].into_iter().fold(text, before);
        if is_rule(text) {
            let row = Row { may_be_rule: true, ..Row::split(number, text) };
            let is_dash = |cell: &String| cell == "-" || cell == "_";
            let could_be_row = Shape::with_side(row.cells.len()).is_some() && !text.contains('+');
            return if could_be_row && row.cells.iter().all(is_dash) {
                Self::Row(row)
            } else {
                Self::Ignored
            };
        }
        if has_rounded_puzzle(text) {
            return one(Err(
                "a spreadsheet has turned the puzzle into a number and lost its digits: \
                            import the original file with that column as text"
                    .into(),
            ));
        }
        let puzzles = puzzle_fields(number, text);
        if !puzzles.is_empty() {
            return Self::Puzzles(puzzles);
        }
        let mut row = Row::split(number, text);
        // A name may come before the cells of a whole puzzle, as in `board = [[4, 0, ...`.
        let name = row.cells.iter().take_while(|cell| !cell.bytes().all(is_cell_symbol)).count();
        if row.cells.len() == name + 81 {
            row.cells.drain(..name);
        }
        let is_long = row.filled() > Shape::MAX_SIDE + 1 || row.cells.len() >= 36;
        if row.filled() == 0 && (row.cells.len() < NARROWEST || is_long) {
            return Self::Gap;
        }
        let after_corner = row.cells.iter().skip(1).map(String::as_str);
        if !is_row(text, &row) || (is_long && are_labels(after_corner)) {
            return Self::Words(row);
        }
        // A long row is a whole puzzle, unless its numbers show a grid that is as wide.
        let shape = [row.cells.len(), row.filled()].into_iter().find_map(Shape::with_cells);
        let is_past = |cell: &&String, side| cell.parse::<usize>().is_ok_and(|value| value > side);
        match shape
            .filter(|shape| row.cells.iter().filter(|c| is_past(c, shape.side())).count() < 3)
        {
            Some(shape) if is_long => {
                let texts: Vec<_> = row.cells[..shape.cell_count()].iter().map(|c| &**c).collect();
                one(cells::from_texts(shape, &texts).map_err(|bad| bad.cause))
            }
            _ => Self::Row(row),
        }
    }
}

pub fn is_cell_symbol(symbol: u8) -> bool {
    symbol.is_ascii_digit() || is_blank_mark(symbol)
}

/// Whether the line is drawn across a grid, as `------+------` or `.-----.-----.` are.
fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '_' | '\u{2500}'..='\u{257f}');
    let is_joint = |c: char| is_drawing(c) || is_separator(c) || matches!(c, '*' | '.');
    let strokes =
        || text.chars().filter(|&c| is_stroke(c) && !matches!(c, '│' | '┃' | '║')).count();
    text.chars().all(|c| is_stroke(c) || is_joint(c))
        && strokes() > text.matches('.').count()
        // Dashes that each stand alone are the blanks of an empty row.
        && (text.contains(":-") || text.split(is_separator).any(|word| word.chars().count() > 1))
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|field| !field.is_empty())
}

/// Whether a puzzle has become `4.00E+80`, or the solution beside it has kept only 15 digits.
fn has_rounded_puzzle(text: &str) -> bool {
    let is_scientific = |field: &str| {
        let exponent = || field.split_once(['E', 'e'])?.1.strip_prefix('+')?.parse::<u8>().ok();
        field.len() < 26
            && exponent().is_some_and(|exponent| exponent >= 50)
            && field.parse::<f64>().is_ok()
    };
    let is_cut = |field: &str| {
        let digits = field.trim_end_matches('0');
        field.len() == 81 && digits.len() == 15 && !digits.bytes().any(is_blank_mark)
    };
    (text.contains('+') || text.contains("000000000000000000000000"))
        && fields(text).any(|field| is_scientific(field) || (is_cut(field) && field != text.trim()))
}

/// Whether a field is too long for a row, and mostly cells.
pub fn is_line_form(field: &str) -> bool {
    let symbols = field.bytes().filter(|&symbol| is_cell_symbol(symbol)).count();
    let full_of_letters = field.len() >= 81 && !field.contains(['/', ' ']);
    let is_drawn = field.contains(is_drawing) && field.len() < 81;
    field.len() > Shape::MAX_SIDE && (2 * symbols > field.len() || full_of_letters) && !is_drawn
}

/// The puzzles in line form, among any id, rating, count or solution.
fn puzzle_fields(number: usize, text: &str) -> Vec<Found> {
    let mut long: Vec<_> = fields(text).filter(|field| is_line_form(field)).collect();
    if long.iter().any(|field| field.len() >= NEARLY_A_PUZZLE) {
        long.retain(|field| field.len() >= NEARLY_A_PUZZLE || field.contains(".."));
    } else if long.is_empty() && fields(text).count() > 1 {
        // Alone on its line, a 4 x 4 puzzle could be a row of 16, which its neighbours settle.
        long.extend(fields(text).filter(|field| is_small_puzzle(field.bytes())));
    }
    let has_blanks = |field: &&str| field.bytes().any(is_blank_mark);
    if long.iter().any(has_blanks) {
        long.retain(has_blanks);
    } else {
        long.dedup();
    }
    // Past 9 x 9 the mark of a blank may be a digit, so only reading tells a solution.
    let mut found: Vec<_> = long.iter().map(|f| located(number, cells::from_line(f))).collect();
    if !found.iter().all(is_full) {
        found.retain(|found| !is_full(found));
    }
    found
}

/// Whether these symbols could be a 4 x 4 puzzle.
pub fn is_small_puzzle(mut symbols: impl ExactSizeIterator<Item = u8>) -> bool {
    symbols.len() == 16
        && symbols.all(|symbol| matches!(symbol, b'1'..=b'4') || is_blank_mark(symbol))
}

/// Tells a row, even one with slips in it, from a title, a date or a number above a grid.
fn is_row(text: &str, row: &Row) -> bool {
    let is_date = |word: &str| word.split(['-', '/']).map(str::len).eq([4, 2, 2]);
    if row.cells.len() < NARROWEST || words(text).any(is_date) {
        return false;
    }
    let is_short_name = row.cells.len() < 6
        && words(text).any(|word| {
            word.len() > 1
                && word.contains(char::is_alphabetic)
                && !word.bytes().all(is_cell_symbol)
        });
    if is_short_name {
        return false;
    }
    let has_label = row.cells.len() > NARROWEST && label(&row.cells[0]).is_some();
    let cells = &row.cells[usize::from(has_label)..];
    let is_slip = |cell: &&String| !cell.trim_start_matches('u').bytes().all(is_cell_symbol);
    let slips: Vec<_> = cells.iter().filter(is_slip).collect();
    // A slip, or another program's blank, is the same each time. A title starts with a word.
    let starts_with_word =
        slips.len() == 1 && !has_label && is_slip(&&cells[0]) && cells[0].len() > 2;
    if slips.iter().all(|slip| *slip == slips[0]) && !starts_with_word {
        return true;
    }
    let symbols: Vec<_> = row.cells.iter().flat_map(|cell| cell.bytes()).collect();
    let letters: Vec<_> = symbols.iter().filter(|&&symbol| !is_cell_symbol(symbol)).collect();
    let is_digit = |symbol: &&u8| {
        char::from(**symbol)
            .to_digit(36)
            .is_some_and(|value| (value as usize) < 10 + row.cells.len())
    };
    let distinct = || (1..letters.len()).all(|index| !letters[..index].contains(&letters[index]));
    let has_blanks = symbols.iter().filter(|&&symbol| symbol == b'.').count() > 1;
    row.cells.len() > 9
        && symbols.len() <= row.filled()
        && (has_blanks
            || (letters.iter().all(is_digit) && (row.filled() > Shape::MAX_SIDE || distinct())))
}

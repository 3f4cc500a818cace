//! What one line of a file is, judged by itself.

use super::cells::{self, is_blank};
use crate::alphabet::is_blank_mark;
use crate::{Puzzle, Shape};

/// What sets apart the fields of a spreadsheet's row, so that an empty field is a cell.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// The side of the smallest grid.
const NARROWEST: usize = 4;

/// One line of a file.
pub enum Line {
    /// A comment or a rule, which may stand inside a grid.
    Ignored,
    /// An empty line, which stands between grids or between the bands of one.
    Gap,
    /// Words, which end the grid before them.
    Title,
    /// One row of a grid.
    Row(Row),
    /// A whole puzzle, or an attempt at one.
    Puzzle(Result<Puzzle, String>),
}

/// One row of a grid.
pub struct Row {
    /// Its line in the file.
    pub line: usize,
    /// The text of each cell, empty for an empty field.
    pub cells: Vec<String>,
}

impl Row {
    /// The number of cells up to the last that is not an empty field.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it can be a row of `side` cells. Spreadsheets add and drop empty fields at the end,
    /// so where empty fields are the blanks, those at the end may be missing.
    pub fn fits(&self, side: usize) -> bool {
        let ragged = || {
            self.cells.iter().any(String::is_empty) && !self.cells.iter().any(|cell| is_blank(cell))
        };
        self.filled() == side || (self.filled() < side && ragged())
    }
}

impl Line {
    /// Classifies the line with this number.
    pub fn classify(number: usize, text: &str) -> Self {
        let start = text.trim_start().trim_start_matches('"');
        if start.starts_with('#') || start.starts_with("//") {
            return Self::Ignored;
        }
        let text = [" #", "\t#", "//"].iter().fold(text, |text, mark| before(text, mark));
        if let Some(field) = puzzle_field(text) {
            return Self::Puzzle(cells::from_line(field));
        }
        if is_rule(text) {
            return Self::Ignored;
        }
        let row = Row { line: number, cells: split_cells(text) };
        let shape = [row.cells.len(), row.filled()].into_iter().find_map(Shape::with_cells);
        match shape {
            _ if row.filled() == 0 && row.cells.len() < NARROWEST => Self::Gap,
            _ if !is_row(text, &row) => Self::Title,
            _ if row.filled() <= Shape::MAX_SIDE && row.cells.len() < 36 => Self::Row(row),
            _ if row.filled() == 0 => Self::Gap,
            Some(shape) => {
                let texts: Vec<_> = row.cells[..shape.cell_count()].iter().map(|c| &**c).collect();
                Self::Puzzle(cells::from_texts(shape, &texts).map_err(|bad| bad.cause))
            }
            None => Self::Puzzle(Err(cells::wrong_length(row.filled()))),
        }
    }
}

fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    // The test is far quicker than setting up a search, and most lines are a bare puzzle.
    let last = mark.as_bytes()[mark.len() - 1];
    if !text.as_bytes().contains(&last) {
        return text;
    }
    text.split_once(mark).map_or(text, |(head, _)| head)
}

fn is_drawing(symbol: char) -> bool {
    matches!(symbol, '|' | '!' | '+' | '\u{2500}'..='\u{257f}')
}

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | ':' | '|' | '"' | '\'' | '[' | ']' | '{' | '}' | '(' | ')')
        || symbol.is_whitespace()
}

fn is_cell_symbol(symbol: u8) -> bool {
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
        && text.split(is_separator).any(|word| word.chars().count() > 1)
}

/// The field that holds a puzzle in line form, among any id, rating, count or solution.
fn puzzle_field(text: &str) -> Option<&str> {
    let is_long = |field: &&str| {
        let symbols = field.bytes().filter(|&symbol| is_cell_symbol(symbol)).count();
        let full_of_letters = field.len() >= 81 && !field.contains('/');
        field.len() > Shape::MAX_SIDE && (2 * symbols > field.len() || full_of_letters)
    };
    let fields = || text.split(is_separator).filter(|field| !field.is_empty());
    let has_blanks =
        |field: &str| field.bytes().any(|s| is_blank_mark(s) && !s.is_ascii_alphabetic());
    let rank = |field: &&str| std::cmp::Reverse((has_blanks(field), field.len()));
    if let Some(field) = fields().filter(is_long).min_by_key(rank) {
        let is_drawn = field.contains(is_drawing) && field.len() < 81;
        return (!is_drawn && !is_rule(text)).then_some(field);
    }
    // Alone on its line, a 4 x 4 puzzle could be a row of 16, which its neighbours settle.
    fields().find(|field| is_small_puzzle(field.bytes())).filter(|_| fields().count() > 1)
}

/// Whether these symbols could be a 4 x 4 puzzle.
pub fn is_small_puzzle(mut symbols: impl ExactSizeIterator<Item = u8>) -> bool {
    symbols.len() == 16
        && symbols.all(|symbol| matches!(symbol, b'1'..=b'4') || is_blank_mark(symbol))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || is_drawing(c)).filter(|word| !word.is_empty())
}

/// Data frames write a column that has empty fields as decimals, such as `6.0`.
fn without_zero_decimals(word: &str) -> &str {
    word.strip_suffix(".0").filter(|whole| whole.parse::<i8>().is_ok()).unwrap_or(word)
}

/// The cells of a row: its fields, its words, or the characters of its words.
fn split_cells(text: &str) -> Vec<String> {
    for delimiter in DELIMITERS {
        let fields = || text.split(delimiter);
        let count = fields().count();
        let has_row_in_field = fields().any(|field| words(field).map(str::len).sum::<usize>() > 8);
        if count >= NARROWEST && !has_row_in_field && fields().all(|field| words(field).count() < 2)
        {
            let cells =
                fields().filter(|field| !field.contains(is_drawing) || words(field).count() > 0);
            return cells.map(|field| words(field).map(without_zero_decimals).collect()).collect();
        }
    }
    let words: Vec<_> = words(text).collect();
    let length = words.first().map_or(0, |word| word.len());
    // A word for each box, or for each row of a whole puzzle.
    let packed = words.iter().all(|word| word.len() == length)
        && (words.len() <= length.min(5) || (words.len() == length && text.contains(['.', '0'])));
    if packed || words.len() < NARROWEST {
        words.iter().flat_map(|word| word.chars()).map(String::from).collect()
    } else {
        words.into_iter().map(String::from).collect()
    }
}

/// Tells a row, even one with a slip in it, from a title, a date or a number above a grid.
fn is_row(text: &str, row: &Row) -> bool {
    let symbols: Vec<_> = row.cells.iter().flat_map(|cell| cell.bytes()).collect();
    let letters: Vec<_> = symbols.iter().filter(|&&symbol| !is_cell_symbol(symbol)).collect();
    let is_date = |word: &str| word.split(['-', '/']).map(str::len).eq([4, 2, 2]);
    if row.cells.len() < NARROWEST || words(text).any(is_date) {
        return false;
    }
    // A slip is one cell among several good ones.
    let slips = row.cells.iter().filter(|cell| !cell.bytes().all(is_cell_symbol)).count();
    let good = row.cells.iter().filter(|cell| !cell.is_empty()).count() - slips;
    let leads = row.cells[0].len() > 1 && !row.cells[0].bytes().all(is_cell_symbol);
    if slips == 0 || (slips == 1 && good > 1 && !leads) {
        return true;
    }
    let width = row.filled();
    let is_digit = |symbol: &&u8| {
        char::from(**symbol)
            .to_digit(36)
            .is_some_and(|value| (value as usize) < 10 + row.cells.len())
    };
    let distinct = (1..letters.len()).all(|index| !letters[..index].contains(&letters[index]));
    let has_blanks = symbols.iter().filter(|&&symbol| symbol == b'.').count() > 1;
    row.cells.len() > 9
        && symbols.len() <= width
        && (has_blanks || (letters.iter().all(is_digit) && (distinct || width > Shape::MAX_SIDE)))
}

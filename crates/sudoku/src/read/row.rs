//! From one line to the cells of a row.

use super::cells::is_blank;

/// What sets apart the fields of a spreadsheet's row, so that an empty field is a cell.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// The side of the smallest grid.
pub const NARROWEST: usize = 4;

/// One row of a grid.
pub struct Row {
    /// Its line in the file.
    pub line: usize,
    /// The text of each cell, empty for an empty field.
    pub cells: Vec<String>,
    /// Whether it may lack empty cells at its end, or have spare ones, as a spreadsheet's may.
    pub is_ragged: bool,
    /// Whether it is all dashes, and so a rule unless the grid's blanks are dashes.
    pub may_be_rule: bool,
}

impl Row {
    pub fn split(line: usize, text: &str) -> Self {
        // NumPy saves 6 as `6.000e+00`, and that plus is no part of a rule.
        let text = &text.replace("0e+00", "0");
        let (cells, is_ragged) = match (fields(text), drawn_cells(text)) {
            (_, Some(cells)) => (cells, false),
            (Some(cells), _) => (cells, true),
            _ => (spaced_cells(text), false),
        };
        Self { line, cells, is_ragged, may_be_rule: false }
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of cells that it is sure to have.
    pub fn width(&self) -> usize {
        if self.is_ragged { self.filled() } else { self.cells.len() }
    }

    /// Whether it can be a row of `width` cells. Empty fields at the end may be missing only where
    /// empty fields are the blanks.
    pub fn fits(&self, width: usize) -> bool {
        // A row's label may be 0, which is no blank.
        let has_empty_blanks = || {
            self.cells.iter().any(String::is_empty) && !self.cells[1..].iter().any(|c| is_blank(c))
        };
        self.width() == width || (self.is_ragged && self.filled() < width && has_empty_blanks())
    }
}

fn is_bar(symbol: char) -> bool {
    matches!(symbol, '|' | '!' | '│' | '┃' | '║' | '┆' | '┊' | '╎' | '‖')
}

pub fn is_drawing(symbol: char) -> bool {
    is_bar(symbol) || matches!(symbol, '+' | '\u{2500}'..='\u{257f}')
}

pub fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | ':' | '|' | '"' | '\'' | '[' | ']' | '{' | '}' | '(' | ')')
        || symbol.is_whitespace()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || is_drawing(c)).filter(|word| !word.is_empty())
}

/// Data frames and NumPy write whole numbers as `6.0` or `6.`.
pub fn without_zero_decimals(word: &str) -> &str {
    let Some((whole, decimals)) = word.split_once('.') else { return word };
    let is_zero = decimals.bytes().all(|digit| digit == b'0');
    if is_zero && whole.parse::<i8>().is_ok() { whole } else { word }
}

/// The fields of a spreadsheet's row.
fn fields(text: &str) -> Option<Vec<String>> {
    let is_cell = |(at, field): (usize, &str)| {
        let most_words = if at == 0 && field.contains(char::is_alphabetic) { 2 } else { 1 };
        words(field).count() <= most_words
            && words(field).map(without_zero_decimals).map(str::len).sum::<usize>() <= 9
    };
    let splits =
        |&at: &char| text.split(at).count() >= NARROWEST && text.split(at).enumerate().all(is_cell);
    let fields = text.split(DELIMITERS.into_iter().find(splits)?);
    let cells = fields.filter(|field| !field.contains(is_drawing) || words(field).count() > 0);
    Some(cells.map(|field| words(field).map(without_zero_decimals).collect()).collect())
}

/// The cells of a ruled row whose blanks are spaces, which only their places show.
fn drawn_cells(text: &str) -> Option<Vec<String>> {
    let parts: Vec<_> = text.split(is_bar).collect();
    let [left, inner @ .., right] = &parts[..] else { return None };
    let inner: Vec<_> = inner.iter().copied().filter(|part| !part.is_empty()).collect();
    let has_marks = inner.iter().any(|part| part.contains(['.', '_', '*', '-', '\t', ',', ';']));
    if inner.is_empty()
        || has_marks
        || !inner.iter().chain([left, right]).all(|part| part.is_ascii())
    {
        return None;
    }
    let label = || Some(left.trim().to_owned()).filter(|label| !label.is_empty());
    let (width, is_closed) = (inner[0].len(), right.trim().is_empty());
    let framed = || Some(label().into_iter().chain(boxes(&inner).filter(|_| is_closed)?).collect());
    let unframed = || {
        let outer = [format!("{left:>width$}"), format!("{:width$}", right.trim_end())];
        boxes(&[&[&*outer[0]], &inner[..], &[&*outer[1]]].concat())
    };
    let cell_by_cell = || {
        let last = Some(right.trim().to_owned()).filter(|_| !is_closed);
        let cells = inner.iter().map(|part| without_zero_decimals(part.trim()).to_owned());
        let cells: Vec<_> = label().into_iter().chain(cells).chain(last).collect();
        let is_cell = |cell: &String| cell.len() <= 2;
        (cells.len() >= NARROWEST && cells.iter().all(is_cell)).then_some(cells)
    };
    // Next to a 0 that is a blank, a gap is a cell that is missing.
    let has_gaps = |cells: &Vec<String>| {
        let has_zeros = cells.len() < 16 && cells[1..].iter().any(|cell| cell == "0");
        cells.iter().any(String::is_empty) && !has_zeros
    };
    framed().or_else(unframed).or_else(cell_by_cell).filter(has_gaps)
}

/// The cells of boxes that are equally wide, with each cell packed, spaced or padded on both sides.
fn boxes(parts: &[&str]) -> Option<Vec<String>> {
    let (count, width) = (parts.len(), parts[0].len());
    let spacings =
        [(count, 1, 0), (count, 2, 1), (count, 3, 0), (count + 1, 1, 0), (count + 1, 2, 1)];
    let (_, pitch, _) =
        spacings.into_iter().find(|(cells, pitch, rest)| cells * pitch + rest == width)?;
    let mut cells = Vec::new();
    for (at, symbol) in parts.iter().flat_map(|part| part.char_indices()) {
        if at % pitch == pitch / 2 {
            cells.push(symbol.to_string().trim().to_owned());
        } else if symbol != ' ' {
            return None;
        }
    }
    (count > 1 && parts.iter().all(|part| part.len() == width)).then_some(cells)
}

/// The words of a row, or the characters of its words.
fn spaced_cells(text: &str) -> Vec<String> {
    let words: Vec<_> = words(text).collect();
    // A word for each box, or for each row of a whole puzzle.
    let is_packed = |words: &[&str]| {
        let length = words.first().map_or(0, |word| word.len());
        words.iter().all(|word| word.len() == length)
            && (words.len() <= length.min(5)
                || (words.len() == length && text.contains(['.', '0'])))
    };
    let has_label =
        || words[0].len() == 1 && is_packed(&words[1..]) && words[1].len() == words.len() - 1;
    if words.len() < NARROWEST || is_packed(&words) || has_label() {
        words.iter().flat_map(|word| word.chars()).map(String::from).collect()
    } else {
        words.into_iter().map(|word| without_zero_decimals(word).to_owned()).collect()
    }
}

/// The place that a label such as `3`, `C`, `r3` or `V3` names.
pub fn label(cell: &str) -> Option<usize> {
    let cell = cell.to_ascii_lowercase();
    if let &[letter @ b'a'..=b'z'] = cell.as_bytes() {
        return Some(usize::from(letter - b'a'));
    }
    let prefixes = ["row", "r", "column", "col", "c", "v", ""];
    prefixes
        .iter()
        .find_map(|prefix| cell.strip_prefix(prefix)?.trim_start_matches('_').parse().ok())
}

/// Whether the cells are labels that count up. Letters may leave out I.
pub fn are_labels<'c>(cells: impl Iterator<Item = &'c str> + Clone) -> bool {
    let follows = |(one, next): (&str, &str)| {
        label(one).is_some_and(|place| place.checked_add(1) == label(next))
            || (one.eq_ignore_ascii_case("h") && next.eq_ignore_ascii_case("j"))
    };
    cells.clone().count() >= NARROWEST && cells.clone().zip(cells.skip(1)).all(follows)
}

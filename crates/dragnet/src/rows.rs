//! The rows of a log as CSV, and their lines.

use csv::StringRecord;

/// Why a log cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl ReadError {
    pub(crate) fn at(text: &str, row: &StringRecord, cause: impl ToString) -> Self {
        Self { line: Lines::new(text).of(row), cause: cause.to_string() }
    }
}

pub(crate) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

pub(crate) fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c == '\0')
}

/// The columns of `row` that hold something.
pub(crate) fn filled(row: &StringRecord) -> impl Iterator<Item = usize> {
    (0..row.len()).filter(|&column| !cell(row, column).is_empty())
}

/// Turns the positions of rows, taken in order, into lines. The `csv` crate's own count is off
/// after an empty line or a CRLF.
pub(crate) struct Lines<'t> {
    text: &'t [u8],
    offset: usize,
    line: usize,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn of(&mut self, row: &StringRecord) -> usize {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        while let Some(&byte) = self.text.get(self.offset)
            && (self.offset < start || b"\r\n".contains(&byte))
        {
            self.offset += 1;
            let is_lone_return = byte == b'\r' && self.text.get(self.offset) != Some(&b'\n');
            self.line += usize::from(byte == b'\n' || is_lone_return);
        }
        self.line
    }
}

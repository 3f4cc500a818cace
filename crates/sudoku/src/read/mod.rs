//! Reads puzzles in the forms that people save, one at a time.
//!
//! [`line`] says what each line of plain text is, [`grid`] gathers the rows, [`layout`] finds the
//! grids in them, and [`cells`] turns the text of the cells into a puzzle. Only words, comments and
//! rules are passed over: any other line is part of a puzzle or of an error.

mod cells;
mod entry;
mod grid;
mod json;
mod layout;
mod line;
mod open_sudoku;
mod row;
mod text;

use std::io::{self, BufRead};
use std::str::FromStr;

pub use self::entry::{Entry, ReadError};
use self::entry::{Queue, located};
use self::text::Text;
use crate::Puzzle;

/// In bytes. A puzzle's longest form, pencil marks for 25 x 25, has 15,625.
const LONGEST_LINE: usize = 1 << 20;

/// In bytes, for an XML document or a JSON value, which are read whole.
const LARGEST_DOCUMENT: usize = 256 << 20;

/// The puzzles of a text, in order. Plain text and JSON Lines take constant memory.
///
/// A bad puzzle is an error in its place, and reading goes on after it. A text with no puzzle at
/// all yields one error.
pub struct Reader<R> {
    input: R,
    text: Vec<u8>,
    line: usize,
    after_carriage_return: bool,
    plain: Text,
    queue: Queue,
    found_any: bool,
    ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self {
            input,
            text: Vec::new(),
            line: 0,
            after_carriage_return: false,
            plain: Text::default(),
            queue: Queue::new(),
            found_any: false,
            ended: false,
        }
    }

    /// Reads up to the next LF, CRLF or CR, and adds it to `text`. Returns false at the end of the input.
    fn read_line(&mut self) -> io::Result<bool> {
        let start = self.text.len();
        self.line += 1;
        if self.after_carriage_return && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        while self.text.len() <= LARGEST_DOCUMENT {
            let buffer = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.text.extend(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok(end.is_some() || self.text.len() > start);
            }
        }
        Err(io::Error::other("the line or document is longer than 256 MiB, so reading stops here"))
    }

    /// Adds lines to `text` while the last one leaves a document open.
    fn read_document(&mut self, mut stays_open: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let mut start = 0;
        while stays_open(&self.text[start..]) {
            self.text.push(b'\n');
            start = self.text.len();
            if !self.read_line()? {
                self.text.pop();
                break;
            }
        }
        Ok(())
    }

    /// Takes in one line, or one document. Returns false at the end of the input.
    fn advance(&mut self) -> io::Result<bool> {
        self.text.clear();
        if !self.read_line()? {
            return Ok(false);
        }
        if self.text.starts_with("\u{feff}".as_bytes()) {
            self.text.drain(..'\u{feff}'.len_utf8());
        }
        let (first, start) = (self.line, self.text.trim_ascii_start());
        if !self.found_any && open_sudoku::starts(start) {
            self.read_document(|_| true)?;
            open_sudoku::read(&self.text, first, &mut self.queue);
            return Ok(false);
        }
        let may_be_json = matches!(start, [b'[' | b'{', ..])
            || (start.starts_with(b"\"") && start.contains(&b'\\'));
        if may_be_json {
            let mut brackets = json::Brackets::default();
            self.read_document(|line| brackets.stay_open(line))?;
        }
        let text = String::from_utf8_lossy(&self.text);
        if may_be_json && let Some(found) = json::read(&text, first) {
            self.plain.end(&mut self.queue);
            self.queue.extend(found);
            return Ok(true);
        }
        for (number, line) in (first..).zip(text.split('\n')) {
            if line.len() > LONGEST_LINE {
                return Err(io::Error::other(
                    "the line is longer than 1 MiB, so reading stops here",
                ));
            }
            self.plain.push(number, line, &mut self.queue);
        }
        Ok(true)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.queue.is_empty() && !self.ended {
            let outcome = self.advance();
            self.ended = !matches!(outcome, Ok(true));
            if self.ended {
                self.plain.end(&mut self.queue);
            }
            if let Err(error) = outcome {
                self.queue.push_back(located(self.line, Err(error.to_string())));
            }
        }
        if !std::mem::replace(&mut self.found_any, true) && self.queue.is_empty() {
            let cause = "there is no Sudoku here: expected 81 cells on a line, or a grid of rows";
            return Some(located(1, Err(cause.into())));
        }
        self.queue.pop_front()
    }
}

impl FromStr for Puzzle {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let first = Reader::new(text.as_bytes()).next().expect("a reader yields at least once");
        first.map(|entry| entry.puzzle)
    }
}

/// Whether `head`, the start of a file, holds a good puzzle among its first few.
pub fn looks_like_sudoku(head: &str) -> bool {
    const TRIED: usize = 20;
    Reader::new(head.as_bytes()).take(TRIED).any(|entry| entry.is_ok())
}

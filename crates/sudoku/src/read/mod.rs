//! Reads puzzles in the forms that people save, one at a time.
//!
//! [`line`] says what each line is, [`grid`] gathers rows into grids, and [`cells`] turns the text
//! of the cells into a puzzle.

mod cells;
mod grid;
mod line;
mod open_sudoku;

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::str::FromStr;

use self::grid::Rows;
use self::line::Line;
use crate::Puzzle;

/// In bytes. A puzzle's longest form, pencil marks for 25 x 25, has 15,625.
const LONGEST_LINE: usize = 1 << 20;

/// A puzzle and its place in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The puzzle.
    pub puzzle: Puzzle,
}

/// Why one puzzle cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// What has been read and not yet handed out.
type Queue = VecDeque<Result<Entry, ReadError>>;

fn located(line: usize, puzzle: Result<Puzzle, String>) -> Result<Entry, ReadError> {
    puzzle.map(|puzzle| Entry { line, puzzle }).map_err(|cause| ReadError { line, cause })
}

/// The puzzles of a text, in order and in constant memory.
///
/// A bad puzzle is an error in its place, and reading goes on after it. A text with no puzzle at
/// all yields one error.
pub struct Reader<R> {
    input: R,
    text: Vec<u8>,
    line: usize,
    after_carriage_return: bool,
    rows: Rows,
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
            rows: Rows::default(),
            queue: Queue::new(),
            found_any: false,
            ended: false,
        }
    }

    /// Reads up to the next LF, CRLF or CR into `text`. Returns false at the end of the input.
    fn read_line(&mut self) -> io::Result<bool> {
        self.text.clear();
        self.line += 1;
        if self.after_carriage_return && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        while self.text.len() <= LONGEST_LINE {
            let buffer = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.text.extend(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok(end.is_some() || !self.text.is_empty());
            }
        }
        Ok(true)
    }

    /// Takes in one line. Returns false at the end of the input.
    fn advance(&mut self) -> io::Result<bool> {
        if !self.read_line()? {
            return Ok(false);
        }
        let text = String::from_utf8_lossy(&self.text);
        let text = text.trim_start_matches('\u{feff}');
        if !self.found_any && open_sudoku::starts(text) {
            let mut xml = text.as_bytes().to_vec();
            xml.extend((self.text.len() <= LONGEST_LINE).then_some(b'\n'));
            self.input.read_to_end(&mut xml)?;
            open_sudoku::read(&xml, self.line, &mut self.queue);
            return Ok(false);
        }
        if self.text.len() > LONGEST_LINE {
            return Err(io::Error::other("the line is longer than 1 MiB, so reading stops here"));
        }
        match Line::classify(self.line, text) {
            Line::Ignored => {}
            Line::Gap => self.rows.gap(&mut self.queue),
            Line::Title => self.rows.end(&mut self.queue),
            Line::Row(row) => self.rows.push(row, &mut self.queue),
            Line::Puzzle(puzzle) => {
                self.rows.end(&mut self.queue);
                self.queue.push_back(located(self.line, puzzle));
            }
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
                self.rows.end(&mut self.queue);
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

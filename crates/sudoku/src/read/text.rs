//! Puzzles as lines and grids of plain text.

use super::entry::Queue;
use super::grid::Rows;
use super::line::Line;

/// Takes the lines of a text one by one.
#[derive(Default)]
pub struct Text {
    rows: Rows,
    /// In a saved game of SadMan Sudoku, `[Puzzle]` is followed by sections such as `[State]`.
    has_puzzle_section: bool,
    is_in_other_section: bool,
}

impl Text {
    /// Takes the line with this number.
    pub fn push(&mut self, number: usize, line: &str, queue: &mut Queue) {
        if let Some(name) = section(line) {
            const OF_THE_GAME: [&str; 5] =
                ["state", "solution", "pencilmarks", "colours", "colors"];
            let is = |known: &str| name.eq_ignore_ascii_case(known);
            self.has_puzzle_section |= is("puzzle");
            self.is_in_other_section = self.has_puzzle_section && OF_THE_GAME.into_iter().any(is);
            return self.rows.end(queue);
        }
        match Line::classify(number, line) {
            Line::Gap => {
                self.is_in_other_section &= !line.trim().is_empty();
                self.rows.gap(queue);
            }
            Line::Ignored => {}
            _ if self.is_in_other_section => {}
            Line::Words(words) => self.rows.push_words(words, queue),
            Line::Row(row) => self.rows.push(row, queue),
            Line::Puzzles(found) => {
                self.rows.end(queue);
                queue.extend(found);
            }
        }
    }

    /// Ends any grid.
    pub fn end(&mut self, queue: &mut Queue) {
        self.rows.end(queue);
    }
}

/// The name of a section, such as `[Puzzle]`.
fn section(line: &str) -> Option<&str> {
    let name = line.trim().strip_prefix('[')?.strip_suffix(']')?;
    name.bytes().all(|symbol| symbol.is_ascii_alphabetic()).then_some(name)
}

//! Gathers rows into grids.
//!
//! Rows are judged a paragraph at a time, so that a grid with a row too few or too many is one
//! error, and does not shift the grids after it.

use std::mem::take;

use super::entry::Queue;
use super::layout::{self, column_labels, side_of};
use super::row::Row;
use crate::Shape;

/// A paragraph is cut after this many rows, which is a multiple of each usual side.
const LONGEST_PARAGRAPH: usize = 3600;

/// The rows that are not yet part of a puzzle.
#[derive(Default)]
pub struct Rows {
    /// The line of words above them.
    title: Option<Row>,
    /// The first bands of a grid, from earlier paragraphs, and then the current paragraph.
    rows: Vec<Row>,
    paragraph_start: usize,
    /// How many of them are not rules.
    count: usize,
}

impl Rows {
    /// Adds a row.
    pub fn push(&mut self, row: Row, queue: &mut Queue) {
        self.count += usize::from(!row.may_be_rule);
        self.rows.push(row);
        if self.count == LONGEST_PARAGRAPH {
            self.gap(queue);
        }
    }

    /// Takes a line of words, which is a bad row if the grid before it lacks one as wide.
    pub fn push_words(&mut self, words: Row, queue: &mut Queue) {
        if words.line == self.rows.last().map_or(0, |last| last.line + 1)
            && lacks(&self.rows, &words)
        {
            return self.push(words, queue);
        }
        self.end(queue);
        self.title = Some(words);
    }

    /// Ends the paragraph. A grid that is not complete may go on in the next.
    pub fn gap(&mut self, queue: &mut Queue) {
        let (bands, paragraph) = self.rows.split_at(self.paragraph_start);
        if paragraph.is_empty() {
            return;
        }
        let is_header = matches!(bands, [row] if column_labels(row) == Some(paragraph.len()));
        let alone = if bands.is_empty() || is_header { None } else { layout::read(paragraph) };
        if let Some(found) = alone.filter(|found| !found.is_empty()) {
            self.rows.truncate(self.paragraph_start);
            self.give_up(queue);
            queue.extend(found);
        } else if let Some(found) = layout::read(&self.rows) {
            *self = Self::default();
            queue.extend(found);
        } else if self.count > side_of(&Vec::from_iter(&self.rows), 0)
            || self.rows.len() > 4 * Shape::MAX_SIDE
        {
            self.give_up(queue);
        } else {
            self.paragraph_start = self.rows.len();
        }
    }

    /// Ends the grid.
    pub fn end(&mut self, queue: &mut Queue) {
        self.gap(queue);
        self.give_up(queue);
    }

    /// Reports the rows, which make no grid as they stand.
    fn give_up(&mut self, queue: &mut Queue) {
        let Self { title, mut rows, .. } = take(self);
        if let Some(title) =
            title.filter(|title| lacks(&rows, title) && title.line + 1 == rows[0].line)
        {
            rows.insert(0, title);
        }
        queue.extend(layout::read(&rows).unwrap_or_else(|| layout::faults(&rows)));
    }
}

/// Whether `rows` are short of a grid, and `words` has a digit and is as wide as they are.
fn lacks(rows: &[Row], words: &Row) -> bool {
    let has_digit = words.cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    has_digit
        && !rows.is_empty()
        && words.fits(side_of(&Vec::from_iter(rows), 0))
        && layout::read(rows).is_none()
}

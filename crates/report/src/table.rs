//! A table, before any format has been chosen. All its text is plain, and is escaped on the way out.

use crate::figure::Quality;

/// The characters between two columns.
const GAP: usize = 1;

/// The first column holds labels; the others hold numbers.
#[derive(Clone)]
pub struct Table {
    pub title: &'static str,
    /// Each heading in two lines, which keeps the table narrow.
    pub headings: Vec<[String; 2]>,
    pub sections: Vec<Section>,
    /// How to read it.
    pub caption: String,
    /// What a cell that is marked as the best is.
    pub best: &'static str,
    /// Whether its columns are levels. Marks then carry the verdict, so plain text needs them too.
    pub is_by_level: bool,
}

/// The rows of one group, or of one measure.
#[derive(Clone)]
pub struct Section {
    pub name: String,
    /// Facts that its rows share.
    pub facts: String,
    pub rows: Vec<Vec<Cell>>,
    /// Sentences that follow the rows.
    pub remarks: Vec<String>,
}

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    pub is_best: bool,
    pub quality: Quality,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), is_best: false, quality: Quality::Exact }
    }
}

impl Table {
    /// The columns that hold the names of a table by level, and that each of its pieces repeats.
    pub const LABELS: usize = 2;

    /// The headings, each on one line.
    pub fn flat_headings(&self) -> impl Iterator<Item = String> {
        self.headings.iter().map(|lines| lines.join(" ").trim().to_owned())
    }

    /// The caption, and the meaning of each mark that the table has. `mark` is how the format
    /// shows the best, if it does.
    pub fn legend(&self, mark: Option<&str>) -> String {
        let has = |test: fn(&Cell) -> bool| {
            self.sections.iter().flat_map(|s| &s.rows).flatten().any(test)
        };
        let best = mark.filter(|_| has(|cell| cell.is_best));
        let best = best.map(|mark| format!("{mark} marks {}.", self.best));
        let bound = has(|cell| cell.quality == Quality::AtLeast).then_some(
            "≥ marks a lower bound: a run that was stopped counts with what it had reached.",
        );
        let partial = has(|cell| cell.quality == Quality::Partial)
            .then_some("A figure in parentheses is over fewer runs than its neighbours.");
        let sentences = [Some(&*self.caption), best.as_deref(), bound, partial];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The characters in each column's widest cell or line of heading.
    pub fn widths(&self) -> Vec<usize> {
        let widest = |column: usize| {
            let cells = self.sections.iter().flat_map(|s| &s.rows).map(|row| &row[column].text);
            cells.chain(&self.headings[column]).map(|text| console::measure_text_width(text)).max()
        };
        (0..self.headings.len()).filter_map(widest).collect()
    }

    /// How many blocks of a table by level can stand side by side in about this many characters,
    /// such that each band has nearly as many.
    pub fn blocks_abreast(&self, width: usize) -> usize {
        let (widths, blocks) = (self.widths(), self.sections.len());
        let span = |widths: &[usize]| widths.iter().map(|width| width + GAP).sum::<usize>();
        let (labels, levels) = widths.split_at(Self::LABELS);
        let most = (width.saturating_sub(span(labels)) / span(levels)).max(1);
        blocks.div_ceil(blocks.div_ceil(most))
    }

    /// A table by level, cut between its columns into pieces of about this many characters.
    pub fn pieces(&self, width: usize) -> Vec<Self> {
        const FEWEST_LEVELS: usize = 3;
        if !self.is_by_level {
            return vec![self.clone()];
        }
        let widths = self.widths();
        let (labels, levels) = widths.split_at(Self::LABELS);
        let room = width.saturating_sub(labels.iter().map(|width| width + GAP).sum());
        let mean = levels.iter().sum::<usize>().div_ceil(levels.len()) + GAP;
        let pieces = levels.len().div_ceil((room / mean).max(FEWEST_LEVELS));
        let columns: Vec<usize> = (Self::LABELS..widths.len()).collect();
        let piece = |levels: &[usize]| {
            let kept = || (0..Self::LABELS).chain(levels.iter().copied());
            let mut piece = self.clone();
            piece.headings = kept().map(|column| self.headings[column].clone()).collect();
            for row in piece.sections.iter_mut().flat_map(|section| &mut section.rows) {
                *row = kept().map(|column| row[column].clone()).collect();
            }
            piece
        };
        columns.chunks(levels.len().div_ceil(pieces)).map(piece).collect()
    }
}

/// A user's text without the characters that would act on a terminal, end a line or break XML.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

//! One line of a file, as the cells that it would be.

use crate::Tile;

/// What a character of a grid says about its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Tile(Tile),
    /// A zero to some tools and a hidden cell to others.
    Dot,
}

pub(super) const BLANK: &str = "a cell is blank (empty) or has several characters: write 0 for an \
                                open cell with no number, and H for a hidden one";

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub(super) fn mark(symbol: char) -> Option<Mark> {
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

/// A line that is not all spaces.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    /// From 1.
    pub number: usize,
    whole: &'t str,
    /// Without the spaces, quotes and empty fields that editors and spreadsheets put around it.
    pub text: &'t str,
}

impl<'t> Line<'t> {
    pub fn all(text: &'t str) -> Vec<Self> {
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
        let has_fields = |line: &str| !line.trim().is_empty() || line.contains('\t');
        let line = |(number, whole): (_, &'t str)| Self {
            number,
            whole,
            text: whole.trim_matches(is_padding),
        };
        lines.filter(|(_, line)| has_fields(line)).map(line).collect()
    }

    pub fn symbols(&self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|&symbol| !is_padding(symbol))
    }

    pub fn width(&self) -> usize {
        self.symbols().count()
    }

    /// Whether its cells are set apart.
    pub fn is_spaced(&self) -> bool {
        self.text.contains(is_padding)
    }

    /// How many spaces and empty fields are before it.
    pub fn indent(&self) -> usize {
        self.whole.chars().take_while(|&symbol| is_padding(symbol)).filter(|&c| c != '"').count()
    }

    /// Whether it starts or ends with an empty field. Bars at its ends are a frame, and tabs are
    /// mere space unless they also stand between its cells.
    pub fn has_empty_end(&self) -> bool {
        let is_field_end = |c| matches!(c, ',' | ';') || (c == '\t' && self.text.contains('\t'));
        let bare = self.whole.trim_matches([' ', '"']);
        bare.starts_with(is_field_end) || bare.ends_with(is_field_end)
    }

    /// Whether most of it is cells.
    pub fn is_mostly_cells(&self) -> bool {
        2 * self.symbols().filter_map(mark).count() > self.width()
    }

    /// Whether it is as long as a row, and unlike words has few kinds of character that are no
    /// cell. Or whether it has as many fields, and most are single. Another tool's row, such as
    /// `----`, or one with a slip is then reported, and not taken for a title.
    pub fn could_be_row(&self, width: usize) -> bool {
        let mut others: Vec<_> = self.symbols().filter(|&symbol| mark(symbol).is_none()).collect();
        others.sort_unstable();
        others.dedup();
        let fields: Vec<_> = match self.text.contains(SEPARATORS) {
            true => self.text.split(SEPARATORS).collect(),
            false => self.text.split_whitespace().collect(),
        };
        let cells = fields.iter().filter(|field| field.trim_matches(is_padding).len() == 1).count();
        let has_cell = self.symbols().any(|symbol| mark(symbol).is_some());
        (self.width() == width && (others.len() <= 2 || self.is_mostly_cells()))
            || (fields.len() == width && 2 * cells >= width && has_cell && !self.is_rule(width))
    }

    /// Whether it is drawn across the grid, as `+---+---+` is.
    pub fn is_rule(&self, width: usize) -> bool {
        let is_stroke = |c| matches!(c, '-' | '+' | '=' | '_' | ':' | '\u{2500}'..='\u{257f}');
        let has_run = self.text.split(is_padding).any(|word| word.chars().count() > 1);
        has_run && self.symbols().all(is_stroke) && self.width() != width
    }

    /// Its cells, which are all adjacent or all separated.
    pub fn cells(&self) -> Result<Vec<Mark>, String> {
        let unknown = |symbol| {
            let dashes = if symbol == '-' { ", as dashes could be hidden or open" } else { "" };
            format!("{symbol:?} is not a cell{dashes}: expected 0 to 8, H or F")
        };
        let marks = self.symbols().map(|symbol| mark(symbol).ok_or_else(|| unknown(symbol)));
        let marks = marks.collect::<Result<Vec<_>, _>>()?;
        let is_single = |field: &str| field.trim_matches(is_padding).len() == 1;
        let is_regular = if self.text.contains(SEPARATORS) {
            self.text.split(SEPARATORS).all(is_single)
        } else {
            !self.is_spaced() || self.text.split_whitespace().all(is_single)
        };
        if is_regular && !marks.is_empty() { Ok(marks) } else { Err(BLANK.to_owned()) }
    }
}

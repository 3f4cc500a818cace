//! A table, before any format has been chosen. All its text is plain, and is escaped on the way out.

/// The first column holds labels; the others hold numbers.
pub struct Table {
    pub title: &'static str,
    /// Each heading in two lines, which keeps the table narrow.
    pub headings: Vec<[String; 2]>,
    pub sections: Vec<Section>,
    /// How to read it.
    pub caption: String,
}

/// The rows of one group.
pub struct Section {
    pub name: String,
    /// Facts that its rows share.
    pub facts: String,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// Whether it is the best of its column in its section.
    pub is_best: bool,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, is_best: false }
    }
}

impl Table {
    /// The headings, each on one line.
    pub fn flat_headings(&self) -> impl Iterator<Item = String> {
        self.headings.iter().map(|lines| lines.join(" ").trim().to_owned())
    }
}

/// A user's text without the characters that would act on a terminal, end a line or break XML.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

//! One file for each way to write a report.

mod data;
mod html;
mod latex;
mod markdown;
mod text;

use std::collections::HashMap;
use std::io::{self, Write};
use std::str::FromStr;

use crate::Report;

/// A way to write a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Tables for a terminal.
    #[default]
    Text,
    /// Tables in GitHub's Markdown.
    Markdown,
    /// One row a run.
    Csv,
    /// One line a run.
    Json,
    /// Tables for `booktabs`, with the macros. The file compiles alone, or inside a document.
    Latex,
    /// Only the LaTeX macros, for the numbers in a paper's prose.
    Macros,
    /// One page that holds the tables and the plots.
    Html,
}

impl Format {
    /// Whether the format is for programs, and so has no place for [`Report::notes`].
    pub fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json | Self::Macros)
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "text" => Ok(Self::Text),
            "markdown" | "md" => Ok(Self::Markdown),
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "latex" | "tex" => Ok(Self::Latex),
            "macros" => Ok(Self::Macros),
            "html" => Ok(Self::Html),
            _ => Err("use text, markdown, csv, json, latex, macros or html".into()),
        }
    }
}

impl Report<'_> {
    /// Writes the report.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.render(format, self.options.summary, out)
    }

    pub(crate) fn render(
        &self,
        format: Format,
        summary: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Csv => data::write_csv(data::rows(self, summary), out),
            Format::Json => data::write_json(data::rows(self, summary), out),
            Format::Latex => latex::write(self, out),
            Format::Macros => latex::write_macros(self, out),
            Format::Html => html::write(self, out),
        }
    }
}

/// Makes distinct names of letters, digits and hyphens, which are safe in a path or a macro.
#[derive(Default)]
pub(crate) struct Slugs {
    /// How often each name has been asked for.
    uses: HashMap<String, usize>,
}

impl Slugs {
    pub fn of(&mut self, text: &str) -> String {
        const LONGEST: usize = 80;
        let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        stem.truncate(LONGEST);
        let uses = self.uses.entry(stem.clone()).or_default();
        *uses += 1;
        // No stem has two hyphens in a row, so a numbered name is new too.
        if *uses == 1 && !stem.is_empty() { stem } else { format!("{stem}--{uses}") }
    }
}

//! One file for each way to write a report.

mod data;
mod html;
mod latex;
mod macros;
mod markdown;
mod tex;
mod text;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

pub use self::markdown::escape as escape_markdown;
pub use self::tex::{OPENING as LATEX_OPENING, escape as escape_latex};
use crate::plots::plots;
use crate::{Error, Report};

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

    /// Writes the report in every format, and each plot as SVG. Returns how many files that makes.
    ///
    /// It writes nothing if it would replace a file that is not its own, or that was edited.
    pub fn save(&self, folder: &Path) -> Result<usize, Error> {
        let failed = |cause| Error::Io { path: folder.to_owned(), cause };
        let documents = [
            ("report.html", Format::Html, false),
            ("tables.md", Format::Markdown, false),
            ("tables.tex", Format::Latex, false),
            ("macros.tex", Format::Macros, false),
            ("summary.csv", Format::Csv, true),
            ("runs.csv", Format::Csv, false),
        ];
        let mut files = Vec::new();
        for (name, format, summary) in documents {
            let mut text = Vec::new();
            self.render(format, summary, &mut text).map_err(failed)?;
            files.push((folder.join(name), text));
        }
        let mut paper = Vec::new();
        latex::write_paper_table(self, &mut paper).map_err(failed)?;
        files.push((folder.join("levels-table.tex"), paper));
        for plot in plots(self) {
            files.push((folder.join(plot.name + ".svg"), plot.chart.svg().into_bytes()));
        }
        fs::create_dir_all(folder).map_err(failed)?;
        relsieve_instances::save(&files, &[])?;
        Ok(files.len())
    }

    fn render(&self, format: Format, summary: bool, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Csv => data::write_csv(data::rows(self, summary), out),
            Format::Json => data::write_json(data::rows(self, summary), out),
            Format::Latex => latex::write(self, out),
            Format::Macros => macros::write(self, out),
            Format::Html => html::write(self, out),
        }
    }
}

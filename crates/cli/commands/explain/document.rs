//! Headings, paragraphs, steps and tables, in each format. All text is plain, and is escaped here.

use std::io::{self, Write};

use comfy_table::{Table, presets};
use relsieve_report::{LATEX_OPENING, escape_latex, escape_markdown};

/// A `tabular` cannot break across pages, so a table is cut into pieces of this many rows.
const ROWS_A_PAGE: usize = 40;
/// In text, what belongs to a step stands under its sentence.
const INDENT: &str = "      ";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

pub struct Document<'o> {
    format: Format,
    out: &'o mut dyn Write,
    is_open: bool,
}

impl<'o> Document<'o> {
    pub fn new(format: Format, out: &'o mut dyn Write) -> Self {
        Self { format, out, is_open: false }
    }

    /// The preamble waits for the first text, so that a refused run writes nothing.
    fn out(&mut self) -> io::Result<&mut dyn Write> {
        if !std::mem::replace(&mut self.is_open, true) && self.format == Format::Latex {
            writeln!(self.out, "{LATEX_OPENING}")?;
        }
        Ok(self.out)
    }

    pub fn close(mut self) -> io::Result<()> {
        if self.format == Format::Latex { writeln!(self.out()?, "\\relsieveend") } else { Ok(()) }
    }

    fn escape(&self, text: &str) -> String {
        match self.format {
            Format::Text => text.replace(char::is_control, "\u{fffd}"),
            Format::Markdown => escape_markdown(text),
            Format::Latex => escape_latex(text),
        }
    }

    /// As [`Self::escape`], for the start of a line, where Markdown has headings and lists too.
    fn escape_line(&self, text: &str) -> String {
        let (mut text, is_markdown) = (self.escape(text), self.format == Format::Markdown);
        let number = text.bytes().take_while(u8::is_ascii_digit).count();
        if is_markdown && text[number..].starts_with(['#', '-', '+', '.', ')']) {
            text.insert(number, '\\');
        }
        text
    }

    /// The title has depth 1.
    pub fn heading(&mut self, depth: usize, text: &str) -> io::Result<()> {
        let text = self.escape(text);
        match self.format {
            Format::Text => writeln!(self.out()?, "{text}"),
            Format::Markdown => writeln!(self.out()?, "{} {text}\n", "#".repeat(depth)),
            Format::Latex => {
                writeln!(self.out()?, "\\{}section*{{{text}}}\n", "sub".repeat(depth - 1))
            }
        }
    }

    pub fn paragraph(&mut self, text: &str) -> io::Result<()> {
        self.indented("", text)
    }

    /// A paragraph that belongs to the step before it.
    pub fn remark(&mut self, text: &str) -> io::Result<()> {
        self.indented(INDENT, text)
    }

    fn indented(&mut self, indent: &str, text: &str) -> io::Result<()> {
        let text = self.escape_line(text);
        match self.format {
            Format::Text => writeln!(self.out()?, "{indent}{text}"),
            Format::Markdown => writeln!(self.out()?, "{text}\n"),
            Format::Latex => {
                writeln!(self.out()?, "{{\\raggedright\\noindent {text}\\par}}\\smallskip")
            }
        }
    }

    pub fn step(&mut self, number: &str, text: &str) -> io::Result<()> {
        let text = self.escape(text);
        match self.format {
            Format::Text => writeln!(self.out()?, "{number:>4}. {text}"),
            Format::Markdown => writeln!(self.out()?, "**{number}. {text}**\n"),
            Format::Latex => writeln!(
                self.out()?,
                "\\medskip{{\\raggedright\\noindent\\textbf{{{number}. {text}}}\\par}}\\nobreak"
            ),
        }
    }

    pub fn list(&mut self, items: &[String]) -> io::Result<()> {
        let (opening, bullet, closing) = match self.format {
            Format::Text => ("", format!("{INDENT}- "), ""),
            Format::Markdown => ("", "- ".to_owned(), "\n"),
            Format::Latex => {
                ("\\begin{itemize}\\itemsep0pt\n", "\\item ".to_owned(), "\\end{itemize}\n")
            }
        };
        let items: String =
            items.iter().map(|item| format!("{bullet}{}\n", self.escape_line(item))).collect();
        write!(self.out()?, "{opening}{items}{closing}")
    }

    /// The last column may hold sentences.
    pub fn table(&mut self, headings: &[String], rows: &[Vec<String>]) -> io::Result<()> {
        let escape = |row: &[String]| row.iter().map(|cell| self.escape(cell)).collect::<Vec<_>>();
        let (headings, rows): (_, Vec<_>) =
            (escape(headings), rows.iter().map(|row| escape(row)).collect());
        let (format, out) = (self.format, self.out()?);
        match format {
            Format::Text => {
                let mut table = Table::new();
                table.load_preset(presets::NOTHING).set_header(headings).add_rows(rows);
                table.trim_fmt().lines().try_for_each(|line| writeln!(out, "{INDENT} {line}"))
            }
            Format::Markdown => {
                writeln!(out, "| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()))?;
                rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
                writeln!(out)
            }
            Format::Latex => rows.chunks(ROWS_A_PAGE).try_for_each(|rows| {
                let is_prose = rows.iter().filter_map(|row| row.last()).any(|cell| cell.len() > 40);
                let last = if is_prose { "p{0.42\\linewidth}" } else { "l" };
                let columns = "l".repeat(headings.len() - 1) + last;
                writeln!(out, "\\nobreak\\noindent\\quad{{\\small\\tabcolsep4pt\\begin{{tabular}}{{{columns}}}")?;
                writeln!(out, "\\toprule\n{} \\\\\n\\midrule", headings.join(" & "))?;
                rows.iter().try_for_each(|row| writeln!(out, "{} \\\\", row.join(" & ")))?;
                writeln!(out, "\\bottomrule\n\\end{{tabular}}}}\\par\\medskip")
            }),
        }
    }
}

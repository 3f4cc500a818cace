use std::io::{self, Write};

use serde_json::Value;

use super::Slugs;
use super::data::fields;
use crate::table::{Cell, Section, Table};
use crate::{Report, number};

/// LaTeX makes `\@nodocument` a `\relax` at `\begin{document}`, which tells the two uses apart.
const OPENING: &str = r"% Compile this file alone, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\relsieveend{}
\else
  \documentclass{article}
  \usepackage{booktabs}
  \addtolength{\textwidth}{4cm}\addtolength{\oddsidemargin}{-2cm}
  \def\relsieveend{\end{document}}
  \begin{document}
\fi
";

const MACRO: &str = r"% \relsieve{GROUP}{COLUMN}{FIGURE} prints a figure that is defined below.
\providecommand{\relsieve}[3]{\ifcsname relsieve/#1/#2/#3\endcsname
  \csname relsieve/#1/#2/#3\endcsname\else
  \PackageError{relsieve}{The report has no figure #1/#2/#3}{}\fi}
";

/// A `tabular` cannot break across pages, so a table is cut into pieces of about this many rows.
const ROWS_A_PAGE: usize = 36;

/// A section, and those of its rows that go into one piece.
type Excerpt<'a> = (&'a Section, &'a [Vec<Cell>]);

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{OPENING}")?;
    for table in report.tables() {
        let mut pieces: Vec<Vec<Excerpt>> = Vec::new();
        let mut room = 0;
        for section in &table.sections {
            for rows in section.rows.chunks(ROWS_A_PAGE) {
                if rows.len() + 2 > room {
                    pieces.push(Vec::new());
                    room = ROWS_A_PAGE + 2;
                }
                room -= rows.len() + 2;
                pieces.last_mut().expect("one was pushed").push((section, rows));
            }
        }
        writeln!(out, "\\begin{{center}}\\small\n\\textbf{{{}}}\\par\\nobreak", table.title)?;
        pieces.iter().try_for_each(|piece| write_tabular(&table, piece, out))?;
        let caption = escape(&table.caption);
        writeln!(out, "\\nobreak\\medskip\\parbox{{0.9\\linewidth}}{{\\footnotesize {caption}}}")?;
        writeln!(out, "\\end{{center}}\n")?;
    }
    let closing = [format!("{} {}", report.conditions(), report.origin())];
    for sentence in closing.into_iter().chain(report.notes()) {
        writeln!(out, "{{\\footnotesize\\raggedright\\noindent {}\\par}}", escape(&sentence))?;
    }
    writeln!(out)?;
    write_macros(report, out)?;
    writeln!(out, "\\relsieveend")
}

fn write_tabular(table: &Table, sections: &[Excerpt], out: &mut dyn Write) -> io::Result<()> {
    let columns = table.headings.len();
    writeln!(out, "\\medskip\\begin{{tabular}}{{l{}}}\n\\toprule", "r".repeat(columns - 1))?;
    for line in 0..2 {
        let headings: Vec<_> = table.headings.iter().map(|lines| escape(&lines[line])).collect();
        writeln!(out, "{} \\\\", headings.join(" & "))?;
    }
    for (section, rows) in sections {
        let (name, facts) = (escape(&section.name), escape(&section.facts));
        // A paragraph, so that a long line of facts does not stretch the last column.
        let width = format!("p{{{:.2}\\linewidth}}", (0.11 * columns as f64).clamp(0.5, 0.9));
        writeln!(
            out,
            "\\midrule\n\\multicolumn{{{columns}}}{{{width}}}{{\\textit{{{name}}}: {facts}}} \\\\"
        )?;
        for row in *rows {
            writeln!(out, "\\quad {} \\\\", row.iter().map(cell).collect::<Vec<_>>().join(" & "))?;
        }
    }
    writeln!(out, "\\bottomrule\n\\end{{tabular}}\\par")
}

fn cell(cell: &Cell) -> String {
    let text = match cell.text.split_once("x ").filter(|(_, w)| ["faster", "slower"].contains(w)) {
        Some((ratio, word)) => format!("{}$\\times$ {word}", escape(ratio)),
        None if cell.text == number::NONE => "--".into(),
        None => escape(&cell.text),
    };
    if cell.is_best { format!("\\textbf{{{text}}}") } else { text }
}

pub fn write_macros(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{MACRO}")?;
    let mut groups = Slugs::default();
    for part in report.parts() {
        let (group, mut columns) = (groups.of(&part.group.name), Slugs::default());
        let mut define = |column: &str, figure: &str, value: &Value| {
            let Some(value) = value.as_f64() else { return Ok(()) };
            let text = escape(&match figure {
                "p_value" => number::probability(value),
                _ if figure.ends_with("seconds") || figure == "par2" => number::seconds(value),
                _ if figure.contains("speed_up") => number::ratio(value),
                _ => number::quantity(value),
            });
            let name = format!("relsieve/{group}/{column}/{}", figure.replace('_', "-"));
            writeln!(out, "\\expandafter\\gdef\\csname {name}\\endcsname{{{text}}}%")
        };
        let best = columns.of("virtual best");
        define(&best, "solved", &part.summaries.best_solved.into())?;
        define(&best, "par2", &part.summaries.best_par2.into())?;
        for (column, label) in part.group.labels.iter().enumerate() {
            let slug = columns.of(label);
            let figures = fields(&part.summaries.columns[column]).into_iter();
            for (figure, value) in figures.chain(fields(&part.paired()[column])) {
                define(&slug, &figure, &value)?;
            }
        }
    }
    Ok(())
}

/// Text that pdflatex sets as it stands, with no package and in its default font encoding.
fn escape(text: &str) -> String {
    const ACCENTED: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ";
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // The typewriter font has these at their ASCII codes.
            '\\' | '^' | '~' | '"' | '$' => escaped += &format!("\\texttt{{\\char{}}}", c as u32),
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            // These would join their neighbours in ligatures, or pass for an optional argument.
            '`' | '[' | '*' => escaped.extend(['{', '}', c]),
            '-' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            'µ' => escaped += "$\\mu$",
            ' '..='~' => escaped.push(c),
            _ if ACCENTED.contains(c) => escaped.push(c),
            _ => escaped += &format!("(U+{:04X})", c as u32),
        }
    }
    escaped
}

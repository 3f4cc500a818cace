use std::io::{self, Write};

use super::macros;
use super::tex::{OPENING, escape, escape_verdicts};
use crate::label::Names;
use crate::table::{Cell, Section, Table};
use crate::{Report, Topic, number};

/// `\relsievefit{BOX}` shrinks a box that is wider than the line, if graphicx is there to do it.
const FIT: &str = r"\long\gdef\relsievefit#1{{\setbox0\hbox{#1}\leavevmode
  \ifdim\wd0>\linewidth\ifdefined\resizebox\resizebox{\linewidth}{!}{\box0}\else\box0\fi
  \else\box0\fi}}%";

/// A `tabular` cannot break across pages, so a table is cut into pieces of about this many rows,
const ROWS_A_PAGE: usize = 40;
/// and one with a column for each level into pieces of about this many characters.
const WIDEST: usize = 96;
/// The width of a character in a table, in ems, and of the space between two columns.
const EMS: (f64, f64) = (0.45, 1.2);

/// A section, and the range of its rows that goes into one piece.
type Excerpt<'a> = (&'a Section, std::ops::Range<usize>);

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let names = Names::Literature;
    writeln!(out, "{OPENING}{FIT}\n")?;
    writeln!(out, "\\noindent {}\n", escape_verdicts(&report.opening(names)))?;
    for table in report.tables(names) {
        writeln!(out, "\\begin{{center}}\\small\n\\textbf{{{}}}\\par\\nobreak", table.title)?;
        write_tabulars(&table, out)?;
        let legend = escape(&table.legend(Some("Bold")));
        writeln!(out, "\\nobreak\\medskip\\parbox{{0.9\\linewidth}}{{\\footnotesize {legend}}}")?;
        writeln!(out, "\\end{{center}}\n")?;
    }
    let closing = [format!("{} {}", report.conditions(names), report.origin())];
    for sentence in closing.into_iter().chain(report.notes()) {
        writeln!(out, "{{\\footnotesize\\raggedright\\noindent {}\\par}}", escape(&sentence))?;
    }
    writeln!(out)?;
    macros::write(report, out)?;
    writeln!(out, "\\relsieveend")
}

/// The table of [`Topic::Paper`] alone, for a float that the author captions.
pub fn write_paper_table(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let table = report.table(Topic::Paper, Names::Literature);
    writeln!(
        out,
        "% \\input this in a table float. It needs booktabs; graphicx lets it shrink to fit."
    )?;
    writeln!(out, "% \\relsievelegend then says how to read it.\n{FIT}")?;
    writeln!(out, "\\gdef\\relsievelegend{{{}}}%", escape(&table.legend(Some("Bold"))))?;
    write_tabulars(&table, out)
}

fn write_tabulars(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    for table in table.pieces(WIDEST) {
        let mut pages: Vec<Vec<Excerpt>> = Vec::new();
        let mut room = 0;
        for section in &table.sections {
            let prose = 2 + section.remarks.len();
            for start in (0..section.rows.len()).step_by(ROWS_A_PAGE) {
                let rows = start..section.rows.len().min(start + ROWS_A_PAGE);
                if rows.len() + prose > room {
                    pages.push(Vec::new());
                    room = ROWS_A_PAGE + prose;
                }
                room -= rows.len() + prose;
                pages.last_mut().expect("one was pushed").push((section, rows));
            }
        }
        pages.iter().try_for_each(|page| write_tabular(&table, page, out))?;
    }
    Ok(())
}

fn write_tabular(table: &Table, sections: &[Excerpt], out: &mut dyn Write) -> io::Result<()> {
    let columns = table.headings.len();
    writeln!(
        out,
        "\\medskip\\relsievefit{{\\begin{{tabular}}{{l{}}}\n\\toprule",
        "r".repeat(columns - 1)
    )?;
    for line in (0..2).filter(|&line| table.headings.iter().any(|lines| !lines[line].is_empty())) {
        let headings: Vec<_> = table.headings.iter().map(|lines| escape(&lines[line])).collect();
        writeln!(out, "{} \\\\", headings.join(" & "))?;
    }
    // A paragraph a little narrower than the table, so that it does not stretch the last column.
    let width: f64 = table.widths().iter().map(|&width| EMS.0 * width as f64 + EMS.1).sum();
    let paragraph = |text: String| {
        format!(
            "\\multicolumn{{{columns}}}{{p{{{:.0}em}}}}{{\\raggedright {text}}} \\\\",
            width - 2.0 * EMS.1
        )
    };
    for (section, rows) in sections {
        let (name, facts) = (escape(&section.name), escape(&section.facts));
        writeln!(out, "\\midrule\n{}", paragraph(format!("\\textit{{{name}}}: {facts}")))?;
        for row in &section.rows[rows.clone()] {
            writeln!(out, "\\quad {} \\\\", row.iter().map(cell).collect::<Vec<_>>().join(" & "))?;
        }
        if rows.end == section.rows.len() && !section.remarks.is_empty() {
            let remarks = escape_verdicts(&section.remarks.join(" "));
            writeln!(out, "{}", paragraph(format!("\\footnotesize {remarks}")))?;
        }
    }
    writeln!(out, "\\bottomrule\n\\end{{tabular}}}}\\par")
}

fn cell(cell: &Cell) -> String {
    let text = if cell.text == number::NONE { "--".into() } else { escape_verdicts(&cell.text) };
    if cell.is_best { format!("\\textbf{{{text}}}") } else { text }
}

use std::io::{self, Write};
use std::ops::Range;

use super::macros;
use super::tex::{OPENING, escape, escape_verdicts};
use crate::label::Names;
use crate::table::{Cell, Section, Table};
use crate::{Report, Topic, number};

/// `\relsievefit{BOX}` shrinks a box that is wider than the line, if graphicx is there to do it.
const FIT: &str = r"\long\gdef\relsievefit#1{{\tabcolsep4pt\setbox0\hbox{#1}\leavevmode
  \ifdim\wd0>\linewidth\ifdefined\resizebox\resizebox{\linewidth}{!}{\box0}\else\box0\fi
  \else\box0\fi}}%";

/// A `tabular` cannot break across pages, so a table is cut into pieces of about this many rows,
const ROWS_A_PAGE: usize = 32;
/// and one with a column for each level into pieces of about this many characters.
const WIDEST: usize = 104;
/// The width of a character in a table, in ems, and of the space between two columns.
const EMS: (f64, f64) = (0.45, 0.9);

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let names = Names::Literature;
    writeln!(out, "{OPENING}{FIT}\n")?;
    writeln!(out, "\\noindent {}\n", escape_verdicts(&report.opening(names)))?;
    for table in report.tables(names) {
        writeln!(out, "\\begin{{center}}\\small\n\\textbf{{{}}}\\par\\nobreak", table.title)?;
        if table.is_by_level {
            write_blocks(&table, ROWS_A_PAGE, out)?
        } else {
            write_sections(&table, out)?
        }
        let legend = legend(&table);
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
    writeln!(out, "\\gdef\\relsievelegend{{{}}}%", legend(&table))?;
    // A float does not break, so there is nothing to gain from cutting it.
    writeln!(out, "{{\\small")?;
    write_blocks(&table, usize::MAX / 2, out)?;
    writeln!(out, "}}%")
}

/// The legend of a table. Blocks side by side have room only for their names, so it explains them.
fn legend(table: &Table) -> String {
    let blocks = table.sections.iter().filter(|_| table.is_by_level);
    let blocks = blocks.map(|block| format!("{}: {}. ", block.name, block.facts));
    escape(&(blocks.collect::<String>() + &table.legend(Some("Bold"))))
}

/// Deals bands of rows, each with lines of its own around them, into tabulars of `height` lines.
/// Returns, for each tabular, its bands and the rows that it has of each.
fn paginate(
    bands: impl Iterator<Item = (usize, usize)>,
    height: usize,
) -> Vec<Vec<(usize, Range<usize>)>> {
    let (mut pages, mut room) = (Vec::<Vec<_>>::new(), 0);
    for (band, (rows, around)) in bands.enumerate() {
        for start in (0..rows).step_by(height) {
            let rows = start..rows.min(start + height);
            if rows.len() + around > room {
                pages.push(Vec::new());
                room = height + around;
            }
            room -= rows.len() + around;
            pages.last_mut().expect("one was pushed").push((band, rows));
        }
    }
    pages
}

fn tabular(columns: usize, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    let alignment = "r".repeat(columns - 1);
    writeln!(out, "\\medskip\\relsievefit{{\\begin{{tabular}}{{l{alignment}}}\n\\toprule")?;
    writeln!(out, "{}\n\\bottomrule\n\\end{{tabular}}}}\\par", lines.join("\n"))
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("{} \\\\", cells.into_iter().collect::<Vec<_>>().join(" & "))
}

fn heading_lines(headings: &[&[String; 2]]) -> Vec<String> {
    let filled = (0..2).filter(|&n| headings.iter().any(|lines| !lines[n].is_empty()));
    filled.map(|n| line(headings.iter().map(|lines| escape(&lines[n])))).collect()
}

/// A table with a section for each group.
fn write_sections(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns = table.headings.len();
    // A paragraph a little narrower than the table, so that it does not stretch the last column.
    let width: f64 = table.widths().iter().map(|&width| EMS.0 * width as f64 + EMS.1).sum();
    let kind = format!("p{{{:.0}em}}", width - 2.0 * EMS.1);
    let paragraph =
        |text| line([format!("\\multicolumn{{{columns}}}{{{kind}}}{{\\raggedright {text}}}")]);
    let sizes = table.sections.iter().map(|s| (s.rows.len(), 2 + s.remarks.len()));
    for page in paginate(sizes, ROWS_A_PAGE) {
        let mut lines = heading_lines(&Vec::from_iter(&table.headings));
        for (section, rows) in page.into_iter().map(|(n, rows)| (&table.sections[n], rows)) {
            let (name, facts) = (escape(&section.name), escape(&section.facts));
            lines.extend(["\\midrule".into(), paragraph(format!("\\textit{{{name}}}: {facts}"))]);
            let has_remarks = rows.end == section.rows.len() && !section.remarks.is_empty();
            lines.extend(
                section.rows[rows]
                    .iter()
                    .map(|row| format!("\\quad {}", line(row.iter().map(cell)))),
            );
            let remarks = escape_verdicts(&section.remarks.join(" "));
            lines.extend(has_remarks.then(|| paragraph(format!("\\footnotesize {remarks}"))));
        }
        tabular(columns, &lines, out)?;
    }
    Ok(())
}

/// A table with a block for each measure: as many side by side as fit, and the others below them.
fn write_blocks(table: &Table, height: usize, out: &mut dyn Write) -> io::Result<()> {
    for table in table.pieces(WIDEST) {
        let (labels, levels) = table.headings.split_at(Table::LABELS);
        let bands = table.sections.chunks(table.blocks_abreast(WIDEST)).collect::<Vec<_>>();
        let sizes = bands.iter().map(|blocks| (blocks[0].rows.len(), 3));
        for page in paginate(sizes, height) {
            let mut lines = Vec::new();
            for (blocks, rows) in page.into_iter().map(|(n, rows)| (bands[n], rows)) {
                lines.extend((!lines.is_empty()).then(|| "\\midrule".into()));
                let name = |block: &Section| {
                    format!("\\multicolumn{{{}}}{{c}}{{{}}}", levels.len(), block.name)
                };
                lines.push(line(
                    labels.iter().map(|_| String::new()).chain(blocks.iter().map(name)),
                ));
                let firsts = (0..blocks.len()).map(|n| labels.len() + n * levels.len() + 1);
                lines.push(
                    firsts
                        .map(|n| format!("\\cmidrule(l){{{n}-{}}}", n + levels.len() - 1))
                        .collect(),
                );
                let headings = labels.iter().chain(blocks.iter().flat_map(|_| levels));
                lines.extend(heading_lines(&headings.collect::<Vec<_>>()));
                lines.push("\\midrule".into());
                lines.extend(rows.map(|row| {
                    let figures = blocks.iter().flat_map(|block| &block.rows[row][labels.len()..]);
                    line(blocks[0].rows[row][..labels.len()].iter().chain(figures).map(cell))
                }));
            }
            tabular(labels.len() + bands[0].len() * levels.len(), &lines, out)?;
        }
    }
    Ok(())
}

fn cell(cell: &Cell) -> String {
    let text = if cell.text == number::NONE { "--".into() } else { escape_verdicts(&cell.text) };
    if cell.is_best { format!("\\textbf{{{text}}}") } else { text }
}

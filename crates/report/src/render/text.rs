use std::io::{self, Write};

use console::{Alignment, Style, measure_text_width, pad_str};

use crate::Report;
use crate::label::Names;
use crate::table::{Cell, Table, printable};

/// The width that prose is wrapped to.
const WIDTH: usize = 80;
/// Past this, a table with a column for each level is cut into several.
const WIDEST_TABLE: usize = 90;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let bold = Style::new().bold().force_styling(report.options.styled);
    writeln!(out, "{}\n", wrap(&printable(&report.opening(Names::Short)), ""))?;
    for mut table in report.tables(Names::Short) {
        let needs_stars = table.is_by_level && !report.options.styled;
        let mark =
            if needs_stars { Some("A star") } else { report.options.styled.then_some("Bold") };
        if needs_stars {
            add_stars(&mut table);
        }
        writeln!(out, "{}\n", bold.apply_to(table.title))?;
        for piece in table.pieces(WIDEST_TABLE) {
            write_table(&piece, &bold, out)?;
            writeln!(out)?;
        }
        writeln!(out, "{}\n", wrap(&table.legend(mark), ""))?;
    }
    writeln!(out, "{}", wrap(&report.conditions(Names::Short), ""))?;
    report
        .notes()
        .iter()
        .try_for_each(|note| writeln!(out, "{}", wrap(&format!("Note: {note}"), "  ")))
}

fn add_stars(table: &mut Table) {
    let cells = table.sections.iter_mut().flat_map(|section| &mut section.rows).flatten();
    cells.filter(|cell| cell.is_best).for_each(|cell| cell.text.insert(0, '*'));
}

fn write_table(table: &Table, bold: &Style, out: &mut dyn Write) -> io::Result<()> {
    let headings: [Vec<Cell>; 2] =
        [0, 1].map(|line| table.headings.iter().map(|h| h[line].clone().into()).collect());
    let widths = table.widths();
    let line = |row: &[Cell]| {
        let mut line = String::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            let style = if cell.is_best { bold.clone().green() } else { Style::new() };
            let text = style.apply_to(printable(&cell.text)).to_string();
            let side = if column == 0 { Alignment::Left } else { Alignment::Right };
            line = line + "  " + &pad_str(&text, width, side, None);
        }
        line.trim_end().to_owned()
    };
    let mut lines = headings.iter().map(|row| line(row)).filter(|line| !line.is_empty());
    lines.try_for_each(|line| writeln!(out, "{line}"))?;
    let rule = "-".repeat(widths.iter().map(|width| width + 2).sum());
    for (position, section) in table.sections.iter().enumerate() {
        writeln!(out, "{}", if position == 0 { &rule } else { "" })?;
        let (name, facts) = (bold.apply_to(printable(&section.name)), printable(&section.facts));
        writeln!(out, "{}", wrap(&format!("{name}: {facts}"), "    "))?;
        section.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))?;
        if !section.remarks.is_empty() {
            writeln!(out, "  {}", wrap(&printable(&section.remarks.join(" ")), "  "))?;
        }
    }
    Ok(())
}

/// Breaks text between words, and indents the lines after the first.
fn wrap(text: &str, indent: &str) -> String {
    let (mut wrapped, mut used) = (String::new(), indent.len());
    for word in text.split(' ') {
        let width = measure_text_width(word);
        if !wrapped.is_empty() && used + 1 + width > WIDTH {
            wrapped = wrapped + "\n" + indent;
            used = indent.len();
        } else if !wrapped.is_empty() {
            wrapped.push(' ');
            used += 1;
        }
        wrapped.push_str(word);
        used += width;
    }
    wrapped
}

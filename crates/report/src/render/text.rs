use std::io::{self, Write};

use console::{Alignment, Style, measure_text_width, pad_str};

use crate::Report;
use crate::table::{Cell, Table, printable};

/// The width that prose is wrapped to.
const WIDTH: usize = 80;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let bold = Style::new().bold().force_styling(report.options.styled);
    for table in report.tables() {
        writeln!(out, "{}\n", bold.apply_to(table.title))?;
        write_table(&table, &bold, out)?;
        writeln!(out, "\n{}\n", wrap(&table.caption, ""))?;
    }
    writeln!(out, "{}", wrap(&report.conditions(), ""))?;
    report
        .notes()
        .iter()
        .try_for_each(|note| writeln!(out, "{}", wrap(&format!("Note: {note}"), "  ")))
}

fn write_table(table: &Table, bold: &Style, out: &mut dyn Write) -> io::Result<()> {
    let headings: [Vec<Cell>; 2] =
        [0, 1].map(|line| table.headings.iter().map(|h| h[line].clone().into()).collect());
    let rows = || headings.iter().chain(table.sections.iter().flat_map(|section| &section.rows));
    let widest = |column: usize| rows().map(|row| measure_text_width(&row[column].text)).max();
    let widths: Vec<_> = (0..table.headings.len()).filter_map(widest).collect();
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
    headings.iter().try_for_each(|row| writeln!(out, "{}", line(row)))?;
    let rule = "-".repeat(widths.iter().map(|width| width + 2).sum());
    for (position, section) in table.sections.iter().enumerate() {
        writeln!(out, "{}", if position == 0 { &rule } else { "" })?;
        let (name, facts) = (bold.apply_to(printable(&section.name)), printable(&section.facts));
        writeln!(out, "{}", wrap(&format!("{name}: {facts}"), "    "))?;
        section.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))?;
    }
    Ok(())
}

/// Breaks text between words, and indents the lines after the first.
fn wrap(text: &str, indent: &str) -> String {
    let (mut wrapped, mut used) = (String::new(), 0);
    for word in text.split(' ') {
        let width = measure_text_width(word);
        if used > 0 && used + 1 + width > WIDTH {
            wrapped = wrapped + "\n" + indent;
            used = indent.len();
        } else if used > 0 {
            wrapped.push(' ');
            used += 1;
        }
        wrapped.push_str(word);
        used += width;
    }
    wrapped
}

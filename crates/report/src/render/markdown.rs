use std::io::{self, Write};

use crate::Report;
use crate::table::{Cell, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for table in report.tables() {
        writeln!(out, "## {}\n", table.title)?;
        let headings: Vec<_> = table.flat_headings().map(|heading| escape(&heading)).collect();
        for section in &table.sections {
            writeln!(out, "**{}**: {}\n", escape(section.name.trim()), escape(&section.facts))?;
            writeln!(out, "| {} |", headings.join(" | "))?;
            writeln!(out, "|:--|{}", "--:|".repeat(headings.len() - 1))?;
            for row in &section.rows {
                writeln!(out, "| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "{}\n", escape(&table.caption))?;
    }
    writeln!(out, "{} {}", escape(&report.conditions()), escape(&report.origin()))?;
    report.notes().iter().try_for_each(|note| writeln!(out, "\nNote: {}", escape(note)))
}

fn cell(cell: &Cell) -> String {
    if cell.is_best { format!("**{}**", escape(&cell.text)) } else { escape(&cell.text) }
}

/// Text that never starts a line can be markup only through these characters.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

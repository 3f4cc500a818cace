use std::io::{self, Write};

use crate::Report;
use crate::label::Names;
use crate::table::{Cell, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n", escape(&report.opening(Names::Short)))?;
    for table in report.tables(Names::Short) {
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
            if !section.remarks.is_empty() {
                writeln!(out, "{}\n", escape(&section.remarks.join(" ")))?;
            }
        }
        writeln!(out, "{}\n", escape(&table.legend(Some("Bold"))))?;
    }
    writeln!(out, "{} {}", escape(&report.conditions(Names::Short)), escape(&report.origin()))?;
    report.notes().iter().try_for_each(|note| writeln!(out, "\nNote: {}", escape(note)))
}

fn cell(cell: &Cell) -> String {
    if cell.is_best { format!("**{}**", escape(&cell.text)) } else { escape(&cell.text) }
}

/// Keeps text from being read as Markdown, provided that it does not start a line.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

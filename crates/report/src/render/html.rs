use std::io::{self, Write};

use crate::Report;
use crate::plots::plots;
use crate::table::{Table, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let title = escape(&report.options.title);
    let style = include_str!("report.css");
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>"
    )?;
    let (conditions, origin) = (escape(&report.conditions()), escape(&report.origin()));
    writeln!(out, "<p class=\"aside\">{conditions}<br>{origin}</p>")?;
    for note in report.notes() {
        writeln!(out, "<p class=\"note\">{}</p>", escape(&note))?;
    }
    let mut tables = report.tables();
    tables.by_ref().take(1).try_for_each(|table| write_table(&table, out))?;
    for plots in plots(report).chunk_by(|a, b| a.heading == b.heading) {
        writeln!(out, "<h2>{}</h2>\n<div class=\"plots\">", escape(&plots[0].heading))?;
        for plot in plots {
            let (svg, caption) = (plot.chart.svg(), escape(&plot.caption));
            writeln!(out, "<figure>\n{svg}<figcaption>{caption}</figcaption>\n</figure>")?;
        }
        writeln!(out, "</div>")?;
    }
    tables.try_for_each(|table| write_table(&table, out))?;
    writeln!(out, "</body>\n</html>")
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let (title, caption) = (table.title, escape(&table.caption));
    writeln!(out, "<h2>{title}</h2>\n<p class=\"aside\">{caption}</p>")?;
    write!(out, "<div class=\"table\"><table>\n<thead><tr>")?;
    for heading in table.flat_headings() {
        write!(out, "<th scope=\"col\">{}</th>", escape(&heading))?;
    }
    writeln!(out, "</tr></thead>")?;
    for section in &table.sections {
        let (name, facts) = (escape(&section.name), escape(&section.facts));
        let span = table.headings.len();
        writeln!(
            out,
            "<tbody>\n<tr><th scope=\"rowgroup\" colspan=\"{span}\">{name} \
             <span class=\"aside\">{facts}</span></th></tr>"
        )?;
        for row in &section.rows {
            write!(out, "<tr><th scope=\"row\">{}</th>", escape(&row[0].text))?;
            for cell in &row[1..] {
                let class = if cell.is_best { " class=\"best\"" } else { "" };
                write!(out, "<td{class}>{}</td>", escape(&cell.text))?;
            }
            writeln!(out, "</tr>")?;
        }
        writeln!(out, "</tbody>")?;
    }
    writeln!(out, "</table></div>")
}

/// Users' text goes between tags only, never into an attribute.
fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

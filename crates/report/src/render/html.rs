use std::io::{self, Write};

use crate::Report;
use crate::label::Names;
use crate::plots::plots;
use crate::table::{Cell, Table, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let title = escape(&report.options.title);
    let style = include_str!("report.css");
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>"
    )?;
    writeln!(out, "<p class=\"opening\">{}</p>", escape(&report.opening(Names::Short)))?;
    let (conditions, origin) = (escape(&report.conditions(Names::Short)), escape(&report.origin()));
    writeln!(out, "<p class=\"aside\">{conditions}<br>{origin}</p>")?;
    for note in report.notes() {
        writeln!(out, "<p class=\"note\">{}</p>", escape(&note))?;
    }
    let mut tables = report.tables(Names::Short);
    tables.by_ref().take(2).try_for_each(|table| write_table(&table, out))?;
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
    let (title, legend) = (table.title, escape(&table.legend(Some("Bold green"))));
    writeln!(out, "<h2>{title}</h2>\n<p class=\"aside\">{legend}</p>")?;
    // The box scrolls, so a keyboard must be able to reach it.
    write!(out, "<div class=\"table\" tabindex=\"0\" role=\"region\" aria-label=\"{title}\">")?;
    write!(out, "<table>\n<thead><tr>")?;
    for [above, below] in &table.headings {
        write!(out, "<th scope=\"col\">{} <br>{}</th>", escape(above), escape(below))?;
    }
    writeln!(out, "</tr></thead>")?;
    let span = table.headings.len();
    let prose = |text: &str| {
        format!("<tr class=\"prose\"><td colspan=\"{span}\"><div>{}</div></td></tr>", escape(text))
    };
    let class = |cell: &Cell| if cell.is_best { " class=\"best\"" } else { "" };
    for section in &table.sections {
        let name = escape(&section.name);
        writeln!(
            out,
            "<tbody>\n<tr><th scope=\"rowgroup\" colspan=\"{span}\"><div>{name}</div></th></tr>"
        )?;
        writeln!(out, "{}", prose(&section.facts))?;
        for row in &section.rows {
            write!(
                out,
                "<tr><th scope=\"row\"{}><div>{}</div></th>",
                class(&row[0]),
                escape(&row[0].text)
            )?;
            for cell in &row[1..] {
                write!(out, "<td{}>{}</td>", class(cell), escape(&cell.text))?;
            }
            writeln!(out, "</tr>")?;
        }
        if !section.remarks.is_empty() {
            writeln!(out, "{}", prose(&section.remarks.join(" ")))?;
        }
        writeln!(out, "</tbody>")?;
    }
    writeln!(out, "</table></div>")
}

/// Users' text goes between tags only, never into an attribute.
fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

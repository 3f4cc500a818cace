//! LaTeX macros, for the numbers in a paper's prose.

use std::io::{self, Write};

use super::data::figures;
use super::tex::{escape, escape_verdicts};
use crate::label::Names;
use crate::slug::slugs;
use crate::{Report, number};

const LOOK_UP: &str = r"% \relsieve{GROUP}{COLUMN}{FIGURE} prints a figure that is defined below.
\providecommand{\relsieve}[3]{\ifcsname relsieve/#1/#2/#3\endcsname
  \csname relsieve/#1/#2/#3\endcsname\else
  \PackageError{relsieve}{The report has no figure #1/#2/#3}{}\fi}
";

/// Sets the names that the report makes up apart from a user's, which may be the same.
const OURS: &str = "\0";

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{LOOK_UP}")?;
    writeln!(
        out,
        "\\gdef\\relsieveverdict{{{}}}%",
        escape_verdicts(&report.opening(Names::Literature))
    )?;
    let total = report.total().map(|total| OURS.to_owned() + &total.group.name);
    let names = report.groups.iter().map(|part| &*part.group.name).chain(total.as_deref());
    for (part, group) in report.parts().zip(slugs(names)) {
        writeln!(out, "% {group}: {}", escape(&part.group.name))?;
        let mut define = |column: &str, figure: &str, text: String| {
            let name = format!("relsieve/{group}/{column}/{}", figure.replace('_', "-"));
            writeln!(
                out,
                "\\expandafter\\gdef\\csname {name}\\endcsname{{{}}}%",
                escape_verdicts(&text)
            )
        };
        let best = OURS.to_owned() + "virtual best";
        let labels = part.group.columns().map(|column| part.group.label(column, Names::Short));
        let columns = slugs(labels.chain([&*best]));
        let (best, columns) = columns.split_last().expect("the virtual best is there");
        for (column, key) in columns.iter().enumerate() {
            for (name, figure) in figures(part, column) {
                let Some(text) = figure.map(|figure| figure.text(unit_of(name))) else { continue };
                match name.strip_prefix("virtual_best_") {
                    Some(name) if column == 0 => define(best, name, text)?,
                    Some(_) => {}
                    None => define(key, name, text)?,
                }
            }
            if let Some(duel) = &part.duels[column] {
                define(key, "verdict", duel.verdict().to_string())?;
            }
        }
    }
    Ok(())
}

fn unit_of(figure: &str) -> fn(f64) -> String {
    match figure {
        "p_value" => number::probability,
        _ if figure.ends_with("seconds") || figure.ends_with("par2") => number::seconds,
        _ if figure.contains("speed_up") => number::ratio,
        _ => number::quantity,
    }
}

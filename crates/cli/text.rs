//! Small pieces of reading and writing that several commands share.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use comfy_table::{CellAlignment, Row, Table, presets};
use relsieve_lab::Limits;

/// Parses `--timeout`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().map_err(|_| "expected a number of seconds")?;
    Limits::check_timeout(seconds).map(Duration::from_secs_f64)
}

/// Parses the name of one of `choices`, which each have a value, a name and a line of help.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(T, &str, &str)],
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|given| {
        let chosen = choices.iter().find(|choice| choice.1.eq_ignore_ascii_case(&given));
        chosen.expect("clap has checked the name").0
    })
}

/// A table with a name at the left of each row, and figures after it.
pub fn table(header: impl Into<Row>, rows: impl IntoIterator<Item: Into<Row>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

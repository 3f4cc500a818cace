//! The contacts of one log, row by row.

use csv::StringRecord;
use rustc_hash::FxHashMap;

use crate::columns::{Columns, Named, could_be_contact, is_remark};
use crate::date::{Date, DateError, First};
use crate::rows::{ReadError, cell, filled, reader};
use crate::time::{Time, Zone};
use crate::titles::role;

/// A row that holds a contact.
pub(crate) struct Contact<'r> {
    pub row: &'r StringRecord,
    pub sender: &'r str,
    pub receiver: &'r str,
    /// The date and its zone, or why there is none.
    pub date: Result<(Date, Option<Zone>), String>,
}

/// Whether the day or the month is first in dates such as `02/03/2017`, if some row proves it.
fn proven_order(text: &str, columns: &Columns) -> Option<First> {
    let column = columns.date?;
    let rows = reader(text, columns.separator).into_records().skip(columns.preamble).flatten();
    let mut proofs = rows.filter_map(|row| Date::read(cell(&row, column), None).ok()?.proves);
    proofs.next().filter(|&first| proofs.all(|other| other == first))
}

/// Calls `visit` on each row below the header, but for empty rows, remarks and the header again.
pub(crate) fn for_each_contact(
    text: &str,
    columns: &Columns,
    named: &Named,
    mut visit: impl FnMut(Contact) -> Result<(), String>,
) -> Result<(), ReadError> {
    let order = std::cell::LazyCell::new(|| proven_order(text, columns));
    let read = |text: &str| {
        let spelt = match Date::read(text, None) {
            _ if text.is_empty() => return Err("the date is missing".to_owned()),
            Err(DateError::Ambiguous(_)) => Date::read(text, *order),
            other => other,
        };
        spelt.map(|spelt| (spelt.date, spelt.zone)).map_err(|error| error.to_string())
    };
    // A log has many rows for each day, but few for each time.
    let mut days = FxHashMap::<String, _>::default();
    let mut date_of = |row: &StringRecord| {
        let [date, time] = [columns.date, columns.time].map(|at| at.map_or("", |at| cell(row, at)));
        let (date, zone) = match days.get(date) {
            Some(known) => Result::clone(known),
            None if date.contains(':') => read(date),
            None => days.entry(date.to_owned()).or_insert(read(date)).clone(),
        }?;
        if time.is_empty() {
            return Ok((date, zone));
        }
        let (time, zone) =
            Time::read(time).ok_or_else(|| DateError::Time(time.into()).to_string())?;
        Ok((date.at(time), zone))
    };
    let mut take = |row: &StringRecord| {
        let (sender, receiver) = (cell(row, columns.sender), cell(row, columns.receiver));
        // A message may run over several lines, but a name may not, and no line of it is a contact.
        let swallows = |text: &str| text.split(['\n', '\r']).skip(1).any(could_be_contact);
        if row.as_slice().contains(['\n', '\r'])
            && ([sender, receiver].concat().contains(['\n', '\r']) || row.iter().any(swallows))
        {
            return Err("a quotation mark is not closed".to_owned());
        }
        let date = date_of(row);
        // Logs that were pasted together repeat their headers.
        if date.is_err() && role(sender).is_some() && named.is_header(row) {
            let titles = |row: &StringRecord| {
                Vec::from_iter(filled(row).map(|at| (at, role(cell(row, at)))))
            };
            let is_same = columns.header.as_ref().is_some_and(|first| titles(first) == titles(row));
            return if is_same {
                Ok(())
            } else {
                Err("another header starts here: split the file".into())
            };
        }
        if sender.is_empty() || receiver.is_empty() {
            let role = if sender.is_empty() { "sender" } else { "receiver" };
            return Err(format!("the {role} is missing"));
        }
        // Two names whose odd letters were both lost would be one person.
        if [sender, receiver].iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            return Err("a name is not valid text: save the log as UTF-8".to_owned());
        }
        if filled(row).any(|column| column >= columns.width) {
            return Err(format!("expected {} cells, found {}", columns.width, row.len()));
        }
        visit(Contact { row, sender, receiver, date })
    };
    let (mut rows, mut row) = (reader(text, columns.separator), StringRecord::new());
    let mut preamble = 0..columns.preamble;
    while rows.read_record(&mut row).map_err(|error| ReadError::at(text, &row, error))? {
        if preamble.next().is_none() && !is_remark(&row) && Some(&row) != columns.header.as_ref() {
            take(&row).map_err(|cause| ReadError::at(text, &row, cause))?;
        }
    }
    Ok(())
}

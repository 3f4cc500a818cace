//! The people and contacts of some logs.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use csv::StringRecord;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use unicode_normalization::UnicodeNormalization;

use crate::columns::{Columns, cell, filled, reader};
use crate::date::First;
use crate::{Date, DateError};

/// Someone who is named in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Person(pub(crate) u32);

/// What the rows of a log are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Information passes both ways.
    Call,
    /// Information passes from sender to receiver.
    Text,
}

/// Why a log cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// The days in a log that their months lack, such as 31 February. Displays as a notice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OddDates {
    /// Each such date.
    pub dates: BTreeSet<Date>,
    /// The lines that have one, from 1.
    pub lines: Vec<usize>,
}

/// Who contacted whom, and when.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    window: Option<RangeInclusive<Date>>,
    /// From each name's [`key`] to its first spelling.
    names: IndexMap<String, String, FxBuildHasher>,
    pub(crate) calls: Vec<(Person, Person, Date)>,
    pub(crate) texts: Vec<(Person, Person, Date)>,
}

/// Turns the positions of rows, taken in order, into lines. The `csv` crate's own count is off
/// after an empty line or a CRLF.
struct Lines<'t> {
    text: &'t [u8],
    offset: usize,
    line: usize,
}

impl<'t> Lines<'t> {
    fn new(text: &'t str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    fn of(&mut self, row: &StringRecord) -> usize {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        while let Some(&byte) = self.text.get(self.offset)
            && (self.offset < start || b"\r\n".contains(&byte))
        {
            self.offset += 1;
            let is_lone_return = byte == b'\r' && self.text.get(self.offset) != Some(&b'\n');
            self.line += usize::from(byte == b'\n' || is_lone_return);
        }
        self.line
    }
}

impl ReadError {
    pub(crate) fn at(text: &str, row: &StringRecord, cause: impl ToString) -> Self {
        Self { line: Lines::new(text).of(row), cause: cause.to_string() }
    }
}

/// Spellings that differ only in case, spacing or Unicode composition are one name.
fn key(name: &str, key: &mut String) {
    key.clear();
    for word in name.split_whitespace() {
        key.push_str(if key.is_empty() { "" } else { " " });
        if word.is_ascii() {
            key.push_str(word);
        } else {
            key.extend(word.to_lowercase().nfc());
        }
    }
    key.make_ascii_lowercase();
}

/// Calls `visit` on each row that should hold a contact.
fn for_each_row(
    text: &str,
    columns: &Columns,
    mut visit: impl FnMut(&StringRecord) -> Result<(), String>,
) -> Result<(), ReadError> {
    let (mut rows, mut row) = (reader(text, columns.separator), StringRecord::new());
    let mut preamble = 0..columns.preamble;
    while rows.read_record(&mut row).map_err(|error| ReadError::at(text, &row, error))? {
        let is_remark = filled(&row).all(|column| column == 0 && cell(&row, 0).starts_with('#'));
        if preamble.next().is_none() && !is_remark && Some(&row) != columns.header.as_ref() {
            visit(&row).map_err(|cause| ReadError::at(text, &row, cause))?;
        }
    }
    Ok(())
}

/// Whether the day or the month is first in dates such as `02/03/2017`, if some row proves it.
fn proven_order(text: &str, columns: &Columns, column: usize) -> Option<First> {
    let rows = reader(text, columns.separator).into_records().skip(columns.preamble).flatten();
    let mut proofs = rows.filter_map(|row| Date::read(cell(&row, column), None).ok()?.1);
    proofs.next().filter(|&first| proofs.all(|other| other == first))
}

impl Contacts {
    /// No contacts yet. With a window, only those dated inside it are kept, and a chain's dates
    /// never decrease. Without one, dates play no part.
    pub fn new(window: Option<RangeInclusive<Date>>) -> Self {
        Self { window, ..Self::default() }
    }

    /// Adds the rows of a log.
    pub fn read(&mut self, channel: Channel, text: &str) -> Result<Option<OddDates>, ReadError> {
        let Some(columns) = Columns::find(text)? else { return Ok(None) };
        let (mut odd, mut lines) = (OddDates::default(), Lines::new(text));
        let order = std::cell::LazyCell::new(|| proven_order(text, &columns, columns.date?));
        let mut dates = FxHashMap::<String, Result<Date, DateError>>::default();
        let mut scratch = String::new();
        for_each_row(text, &columns, |row| {
            let mut person = |column, role| match cell(row, column) {
                "" => Err(format!("the {role} is missing")),
                name if name.contains(['\n', '\r']) => Err("a quotation mark is not closed".into()),
                name => Ok(self.intern(name, &mut scratch)),
            };
            let from = person(columns.sender, "sender")?;
            let to = person(columns.receiver, "receiver")?;
            if filled(row).any(|column| column >= columns.width) {
                return Err(format!("expected {} cells, found {}", columns.width, row.len()));
            }
            let spelling = columns.date.map_or("", |column| cell(row, column));
            let date = dates.get(spelling).cloned().unwrap_or_else(|| {
                let date = match spelling.parse() {
                    Err(DateError::Ambiguous(_)) => Date::read(spelling, *order).map(|read| read.0),
                    other => other,
                };
                dates.entry(spelling.to_owned()).or_insert(date).clone()
            });
            if let Ok(date) = date
                && !date.exists()
            {
                odd.dates.insert(date);
                odd.lines.push(lines.of(row));
            }
            let date = match (&self.window, date) {
                (None, _) => Date::MIN,
                (_, Err(_)) if spelling.is_empty() => return Err("the date is missing".into()),
                (_, Err(error)) => return Err(error.to_string()),
                (Some(window), Ok(date)) if !window.contains(&date) => return Ok(()),
                (_, Ok(date)) => date,
            };
            let log = if channel == Channel::Call { &mut self.calls } else { &mut self.texts };
            log.push((from, to, date));
            Ok(())
        })?;
        Ok((!odd.lines.is_empty()).then_some(odd))
    }

    fn intern(&mut self, name: &str, scratch: &mut String) -> Person {
        key(name, scratch);
        let index = self.names.get_index_of(scratch.as_str()).unwrap_or_else(|| {
            let tidy = name.split_whitespace().collect::<Vec<_>>().join(" ");
            let tidy = if tidy.is_ascii() { tidy } else { tidy.nfc().collect() };
            self.names.insert_full(scratch.clone(), tidy).0
        });
        Person(index as u32)
    }

    /// Whether chains have dates.
    pub fn is_dated(&self) -> bool {
        self.window.is_some()
    }

    /// The person with this name, if some row has it.
    pub fn find(&self, name: &str) -> Option<Person> {
        let mut wanted = String::new();
        key(name, &mut wanted);
        self.names.get_index_of(&wanted).map(|index| Person(index as u32))
    }

    /// The name in the logs that is nearest to `name`, with its words in either order.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let mut wanted = String::new();
        key(name, &mut wanted);
        let reversed = wanted.rsplit(' ').collect::<Vec<_>>().join(" ");
        let distance =
            |key| strsim::levenshtein(key, &wanted).min(strsim::levenshtein(key, &reversed));
        self.names.iter().min_by_key(|(key, _)| distance(key)).map(|(_, name)| name.as_str())
    }

    /// A person's name, as first spelt.
    pub fn name(&self, person: Person) -> &str {
        &self.names[person.0 as usize]
    }

    pub(crate) fn population(&self) -> usize {
        self.names.len()
    }
}

impl fmt::Display for OddDates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 50;
        fn list(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
            let more = items.len().saturating_sub(SHOWN);
            let shown =
                items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
            if more > 0 { format!("{shown} and {more} more") } else { shown }
        }
        let noun = if self.lines.len() == 1 { "line" } else { "lines" };
        let (lines, dates) = (list(self.lines.iter()), list(self.dates.iter()));
        write!(
            f,
            "{noun} {lines}: the month has no such day ({dates}); kept, and ordered as written"
        )
    }
}

//! The people and contacts of some logs.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use crate::columns::{Columns, Named};
use crate::date::Date;
use crate::log::for_each_contact;
use crate::rows::{Lines, ReadError};
use crate::time::Zone;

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
    named: Named,
    /// The titles of all headers so far, in lower case.
    titles: BTreeSet<String>,
    /// The zone of the first time that had one. Times in other zones are moved to it.
    zone: Option<Zone>,
    /// From each name's [`key`] to its first spelling.
    names: IndexMap<String, String, FxBuildHasher>,
    pub(crate) calls: Vec<(Person, Person, Date)>,
    pub(crate) texts: Vec<(Person, Person, Date)>,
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

impl Contacts {
    /// No contacts yet. With a window, only those dated inside it are kept, and a chain's dates
    /// never decrease. Without one, dates play no part.
    pub fn new(window: Option<RangeInclusive<Date>>) -> Self {
        Self { window, ..Self::default() }
    }

    /// The same, with some columns named for the logs that are still to be read.
    pub fn with_columns(self, named: Named) -> Self {
        Self { named, ..self }
    }

    /// A title that was named, but that no log has had.
    pub fn missing_title(&self) -> Option<&str> {
        self.named.titles().find(|title| !self.titles.contains(*title))
    }

    /// Adds the rows of a log.
    pub fn read(&mut self, channel: Channel, text: &str) -> Result<Option<OddDates>, ReadError> {
        let named = self.named.clone();
        let Some(mut columns) = Columns::find(text, &named, channel == Channel::Call)? else {
            return Ok(None);
        };
        if let Some(doubt) = columns.doubt.take().filter(|_| self.is_dated()) {
            return Err(doubt);
        }
        self.titles
            .extend(columns.header.iter().flatten().map(|title| title.trim().to_lowercase()));
        let (mut odd, mut lines) = (OddDates::default(), Lines::new(text));
        let (mut links, mut scratch) = (Vec::new(), String::new());
        for_each_contact(text, &columns, &named, |contact| {
            let from = self.intern(contact.sender, &mut scratch);
            let to = self.intern(contact.receiver, &mut scratch);
            if let Ok((date, _)) = contact.date
                && !date.exists()
            {
                odd.dates.insert(date.day());
                odd.lines.push(lines.of(contact.row));
            }
            let (date, zone) = if self.is_dated() { contact.date? } else { (Date::MIN, None) };
            links.push((from, to, date, zone));
            Ok(())
        })?;

        // Spreadsheets and data frames write a bare date as its midnight.
        let has_times = links.iter().any(|(_, _, date, _)| date.start() != date.day().start());
        let log = if channel == Channel::Call { &mut self.calls } else { &mut self.texts };
        let window = self.window.clone().unwrap_or(Date::MIN..=Date::MAX);
        for (from, to, date, zone) in links {
            let date = match zone {
                _ if !has_times => date.day(),
                Some(zone) => date.shifted(*self.zone.get_or_insert(zone) - zone),
                None => date,
            };
            if !window.start().is_after(date) && !date.is_after(*window.end()) {
                log.push((from, to, date));
            }
        }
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

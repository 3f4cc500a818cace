//! Dates as logs spell them.

use std::fmt;
use std::str::FromStr;

use crate::time::{DAY, Time, Zone};

/// When a contact was, as precisely as its log says: some day, minute or second.
///
/// The day is from 1 to 31, whatever the month, and ordered as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date {
    /// The number yyyymmdd.
    pub(crate) day: i32,
    time: Time,
}

/// A date, with what else its spelling says.
pub(crate) struct Spelt {
    pub date: Date,
    pub zone: Option<Zone>,
    /// The order that it proves, if its form allows two.
    pub proves: Option<First>,
}

/// Why some text is not a date.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    /// It has no form of a date, or its day or month is out of range.
    #[error("{0:?} is not a date: write d.m.yyyy or yyyy-mm-dd")]
    Malformed(String),
    /// Its day and month could be either way round.
    #[error(
        "the date {0:?} is ambiguous, as day or month may be first: write d.m.yyyy or yyyy-mm-dd"
    )]
    Ambiguous(String),
    /// Its year has two digits.
    #[error("the date {0:?} is ambiguous, as its year is short: write d.m.yyyy or yyyy-mm-dd")]
    ShortYear(String),
    /// Its time of day has no known form.
    #[error("{0:?} is not a time of day: write 15:30, 15:30:05 or 3:30 pm, and a zone as +01:00")]
    Time(String),
    /// It has a zone, which only a log may give.
    #[error("{0:?} has a time zone: write the time on the clock of the logs, without one")]
    Zone(String),
}

/// Which comes first in a date such as `02/03/2017`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum First {
    Day,
    Month,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl Date {
    /// No date is earlier.
    pub const MIN: Self = Self::of_day(0);
    /// No date is later.
    pub const MAX: Self = Self::of_day(99_991_231);

    pub(crate) const fn of_day(day: i32) -> Self {
        Self { day, time: Time::WHOLE_DAY }
    }

    /// The date with this [`Date::start`] and [`Date::end`].
    pub(crate) fn spanning(start: i64, end: i64) -> Self {
        let (day, length) = (i64::from(DAY), (end - start + 1) as i32);
        Self { day: (start / day) as i32, time: Time { start: (start % day) as i32, length } }
    }

    pub(crate) fn at(self, time: Time) -> Self {
        Self { time, ..self }
    }

    /// The whole of its day.
    pub fn day(self) -> Self {
        Self::of_day(self.day)
    }

    /// Its time of day, if it has one.
    pub fn time(self) -> Option<Time> {
        (self.time != Time::WHOLE_DAY).then_some(self.time)
    }

    /// Its first millisecond, on a scale that is good only for comparing.
    pub(crate) fn start(self) -> i64 {
        i64::from(self.day) * i64::from(DAY) + i64::from(self.time.start)
    }

    /// Its last millisecond.
    pub(crate) fn end(self) -> i64 {
        self.start() + i64::from(self.time.length) - 1
    }

    /// Whether all of it is later than all of `other`.
    pub fn is_after(self, other: Self) -> bool {
        self.start() > other.end()
    }

    /// The same moment on a clock that is this many milliseconds ahead.
    pub(crate) fn shifted(mut self, ahead: Zone) -> Self {
        let start = self.time.start + ahead;
        self.time.start = start.rem_euclid(DAY);
        let days = start.div_euclid(DAY);
        for _ in 0..days.abs() {
            let mut numbers = (1..).map(|step| Self::of_day(self.day + step * days.signum()));
            self.day =
                numbers.find(|date| date.exists() || date.day < 0).map_or(0, |d| d.day.max(0));
        }
        self
    }

    fn parts(self) -> (i32, i32, i32) {
        (self.day / 10_000, self.day / 100 % 100, self.day % 100)
    }

    /// Whether the month has this day.
    pub(crate) fn exists(self) -> bool {
        let (year, month, day) = self.parts();
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let last = match month {
            2 => 28 + i32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=last).contains(&day)
    }

    /// Reads a date and any time after it. `first` settles a date that allows both orders.
    pub(crate) fn read(text: &str, first: Option<First>) -> Result<Spelt, DateError> {
        let before_time = text
            .find(':')
            .map_or(text, |colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()));
        let (day, proves) = Self::read_day(text, before_time.trim_end_matches('T'), first)?;
        let (time, zone) = match &text[before_time.len()..] {
            "" => (Time::WHOLE_DAY, None),
            time => Time::read(time).ok_or_else(|| DateError::Time(time.to_owned()))?,
        };
        Ok(Spelt { date: Self { day, time }, zone, proves })
    }

    fn read_day(
        text: &str,
        before_time: &str,
        first: Option<First>,
    ) -> Result<(i32, Option<First>), DateError> {
        let malformed = || DateError::Malformed(text.to_owned());
        let is_needed =
            |word: &&str| !["", "at"].contains(word) && position(&WEEKDAYS, word).is_none();
        let words = before_time.split(|c: char| "./-,".contains(c) || c.is_whitespace());
        let words: Vec<_> = words.filter(is_needed).map(without_ordinal).collect();
        let number = |word: &str| word.parse::<u16>().map(i32::from).map_err(|_| malformed());
        let (year, a, b, order) = match words[..] {
            [all] if all.len() == 8 && all.is_ascii() => {
                (&all[..4], &all[4..6], &all[6..], Some(First::Month))
            }
            [year, month, day] if year.len() == 4 && number(year).is_ok() => {
                (year, month, day, Some(First::Month))
            }
            [a, b, year] if month_named(a).is_some() => (year, a, b, Some(First::Month)),
            [a, b, year] if month_named(b).is_some() || before_time.contains('.') => {
                (year, a, b, Some(First::Day))
            }
            [a, b, year] => (year, a, b, None),
            _ => return Err(malformed()),
        };
        let part = |word| month_named(word).map_or_else(|| number(word), Ok);
        let (a, b) = (part(a)?, part(b)?);
        let year = match (year.len(), number(year)?) {
            (4, year) => year,
            (2, _) => return Err(DateError::ShortYear(text.to_owned())),
            _ => return Err(malformed()),
        };
        let proven = (a > 12).then_some(First::Day).or((b > 12).then_some(First::Month));
        let (month, day) = match order.or(proven).or(first) {
            Some(First::Day) => (b, a),
            None if a != b => return Err(DateError::Ambiguous(text.to_owned())),
            _ => (a, b),
        };
        if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
            return Err(malformed());
        }
        Ok((year * 10_000 + month * 100 + day, proven.filter(|_| order.is_none())))
    }
}

/// Which of `names`, from 1, starts with this word of at least three letters.
fn position(names: &[&str], word: &str) -> Option<i32> {
    if word.len() < 3 || !word.starts_with(char::is_alphabetic) {
        return None;
    }
    let starts = |name: &str| name.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    (1..).zip(names).find(|(_, name)| starts(name)).map(|(number, _)| number)
}

fn month_named(word: &str) -> Option<i32> {
    position(&MONTHS, word)
}

/// `3rd` as `3`.
fn without_ordinal(word: &str) -> &str {
    let bare = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    bare.filter(|bare| bare.len() <= 2).unwrap_or(word)
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Self, DateError> {
        match Self::read(text, None)? {
            Spelt { zone: Some(_), .. } => Err(DateError::Zone(text.to_owned())),
            spelt => Ok(spelt.date),
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, month, day) = self.parts();
        write!(f, "{year:04}-{month:02}-{day:02}")?;
        self.time().map_or(Ok(()), |time| write!(f, " {time}"))
    }
}

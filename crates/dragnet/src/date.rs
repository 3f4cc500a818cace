//! Dates as logs spell them.

use std::fmt;
use std::str::FromStr;

/// A date as the number yyyymmdd, so ordered as written. Its day is from 1 to 31, whatever the month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date(pub(crate) i32);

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

impl Date {
    /// No date is earlier.
    pub const MIN: Self = Self(0);
    /// No date is later.
    pub const MAX: Self = Self(99_991_231);

    fn parts(self) -> (i32, i32, i32) {
        (self.0 / 10_000, self.0 / 100 % 100, self.0 % 100)
    }

    /// Whether the month has this day.
    pub(crate) fn exists(self) -> bool {
        let (year, month, day) = self.parts();
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        day <= match month {
            2 => 28 + i32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    /// Reads a date, and says which order it proves if its form allows two.
    /// `first` settles a date that allows both. A time of day is ignored.
    pub(crate) fn read(
        text: &str,
        first: Option<First>,
    ) -> Result<(Self, Option<First>), DateError> {
        let malformed = || DateError::Malformed(text.to_owned());
        let before_time = text.find(':').map_or(text, |colon| {
            text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T')
        });
        let words: Vec<_> =
            before_time.split(['.', '/', '-', ',', ' ']).filter(|w| !w.is_empty()).collect();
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
        Ok((Self(year * 10_000 + month * 100 + day), proven.filter(|_| order.is_none())))
    }
}

fn month_named(word: &str) -> Option<i32> {
    let starts = |name: &str| name.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    (1..).zip(MONTHS).find(|(_, name)| word.len() >= 3 && starts(name)).map(|(number, _)| number)
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Self, DateError> {
        Self::read(text, None).map(|(date, _)| date)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, month, day) = self.parts();
        write!(f, "{year:04}-{month:02}-{day:02}")
    }
}

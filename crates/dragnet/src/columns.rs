//! Finds the separator, the header and the columns of a log from its first rows.

use std::convert::Infallible;
use std::str::FromStr;

use csv::StringRecord;

use crate::date::{Date, DateError};
use crate::rows::{ReadError, cell, filled, reader};
use crate::time::Time;
use crate::titles::{Role, role, sounds_like_title};

const SAMPLED_ROWS: usize = 200;

/// A tie goes to the first, which names are least likely to hold.
const SEPARATORS: [u8; 4] = *b"\t;|,";

const NAME_THE_PEOPLE: &str = "name the columns with --sender-column and --receiver-column";

/// A column as a user names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// By its place, from 1. No column has the place 0.
    Number(usize),
    /// By its title, in either letter case.
    Title(String),
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Title(text.trim().to_lowercase()), Self::Number))
    }
}

/// The columns that a user has named. Each log takes the first of a list that it has, and falls
/// back on the usual titles.
#[derive(Clone, Debug, Default)]
pub struct Named {
    /// Who called or wrote.
    pub sender: Vec<Column>,
    /// Who was called or written to.
    pub receiver: Vec<Column>,
    /// The date, which may have a time of day.
    pub date: Vec<Column>,
    /// The time of day, where it has a column to itself.
    pub time: Vec<Column>,
}

impl Named {
    fn of(&self, role: Role) -> &[Column] {
        match role {
            Role::Sender => &self.sender,
            Role::Receiver => &self.receiver,
            Role::Date => &self.date,
            Role::Time => &self.time,
            Role::Duration => &[],
        }
    }

    /// The titles among them.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let all = [&self.sender, &self.receiver, &self.date, &self.time].into_iter().flatten();
        all.filter_map(
            |column| if let Column::Title(title) = column { Some(&**title) } else { None },
        )
    }

    /// The columns that `header` gives to a role. More than one means that it leaves a choice.
    fn titled(&self, header: &StringRecord, wanted: Role) -> Vec<usize> {
        let rank = |column| {
            let title = Column::Title(cell(header, column).to_lowercase());
            let usual = role(cell(header, column)).filter(|&(role, _)| role == wanted);
            if self.of(wanted).contains(&title) { Some(0) } else { usual.map(|(_, rank)| rank + 1) }
        };
        let best = (0..header.len()).filter_map(rank).min();
        (0..header.len()).filter(|&column| best.is_some() && rank(column) == best).collect()
    }

    /// Whether `row` has a title for each of the two people.
    pub(crate) fn is_header(&self, row: &StringRecord) -> bool {
        [Role::Sender, Role::Receiver].into_iter().all(|role| !self.titled(row, role).is_empty())
    }
}

/// Where the facts of a log stand.
pub(crate) struct Columns {
    pub separator: u8,
    /// The number of rows before the first contact.
    pub preamble: usize,
    pub header: Option<StringRecord>,
    pub sender: usize,
    pub receiver: usize,
    pub date: Option<usize>,
    pub time: Option<usize>,
    /// What stands in the way of using dates, which a query without them does not mind.
    pub doubt: Option<ReadError>,
    /// No row fills a cell past this many.
    pub width: usize,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || ".,:".contains(c))
}

/// Eight bare digits may be a telephone number, so only a header makes them a date.
fn is_date(text: &str) -> bool {
    !text.bytes().all(|byte| byte.is_ascii_digit())
        && !matches!(text.parse::<Date>(), Err(DateError::Malformed(_)))
}

fn is_time(text: &str) -> bool {
    Time::read(text).is_some()
}

fn is_split(row: &StringRecord) -> bool {
    filled(row).count() >= 2
}

fn is_dated(row: &StringRecord) -> bool {
    filled(row).count() >= 3 && row.iter().any(|text| is_date(text.trim()))
}

/// Whether `line` would be a contact with a date, under some separator.
pub(crate) fn could_be_contact(line: &str) -> bool {
    SEPARATORS
        .iter()
        .any(|&separator| reader(line, separator).records().flatten().any(|row| is_dated(&row)))
}

/// Whether `row` is empty or a `#` remark. A row with a date is never one.
pub(crate) fn is_remark(row: &StringRecord) -> bool {
    let first = cell(row, 0);
    filled(row).all(|column| column == 0 && first.starts_with('#'))
        || (first.starts_with("# ") && !is_dated(row))
}

/// The separator that best splits the first rows, and those rows.
fn sample(text: &str) -> (u8, Vec<StringRecord>) {
    let split = |separator| {
        let rows = reader(text, separator).into_records().take(SAMPLED_ROWS);
        (separator, rows.flatten().collect::<Vec<_>>())
    };
    let fit = |(_, rows): &(u8, Vec<StringRecord>)| {
        let count = |is: fn(&StringRecord) -> bool| rows.iter().filter(|row| is(row)).count();
        (count(is_dated), count(is_split))
    };
    SEPARATORS.into_iter().rev().map(split).max_by_key(fit).expect("there are separators")
}

/// The first rows of a log, below its header if it has one.
struct Sample<'s> {
    named: &'s Named,
    header: Option<&'s StringRecord>,
    body: Vec<&'s StringRecord>,
    width: usize,
    /// R writes no title at all for its column of row numbers, so the titles stand one too far left.
    shift: usize,
}

impl<'s> Sample<'s> {
    fn new(named: &'s Named, header: Option<&'s StringRecord>, rows: &'s [StringRecord]) -> Self {
        let body: Vec<_> = rows.iter().filter(|row| is_split(row) && !is_remark(row)).collect();
        let mut widths: Vec<_> = body.iter().map(|row| row.len()).collect();
        widths.sort_unstable();
        let usual_width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let width = usual_width.max(header.map_or(0, StringRecord::len));
        let mut sample = Self { named, header, body, width, shift: 0 };
        let is_short = header.is_some_and(|header| header.len() + 1 == usual_width);
        let has_last = sample.mostly(width.saturating_sub(1), |text| !text.is_empty());
        sample.shift = usize::from(is_short && has_last && sample.mostly(0, is_number));
        sample
    }

    /// Whether at least half of what a column holds is of a kind.
    fn mostly(&self, column: usize, is: fn(&str) -> bool) -> bool {
        let cells =
            || self.body.iter().map(|row| cell(row, column)).filter(|text| !text.is_empty());
        2 * cells().filter(|text| is(text)).count() >= cells().count().max(1)
    }

    fn holding(&self, is: fn(&str) -> bool) -> Vec<usize> {
        (0..self.width).filter(|&column| self.mostly(column, is)).collect()
    }

    /// The columns that the user or the header gives to a role.
    fn given(&self, role: Role) -> Option<Vec<usize>> {
        let titled = self.header.map(|header| self.named.titled(header, role)).unwrap_or_default();
        let numbered = self.named.of(role).iter().find_map(|column| match column {
            Column::Number(number) => Some(Vec::from_iter(number.checked_sub(1))),
            Column::Title(_) => None,
        });
        let titled = Some(titled).filter(|columns| !columns.is_empty());
        numbered.or(titled.map(|columns| columns.iter().map(|c| c + self.shift).collect()))
    }

    fn people(&self) -> Result<(usize, usize), String> {
        let unclear =
            || format!("cannot tell which columns hold the two people: {NAME_THE_PEOPLE}");
        match [Role::Sender, Role::Receiver].map(|role| self.given(role)) {
            [None, None] => self.people_by_order().ok_or_else(unclear),
            [Some(sender), Some(receiver)] => match (&sender[..], &receiver[..]) {
                (&[sender], &[receiver]) if sender != receiver => Ok((sender, receiver)),
                _ => Err(unclear()),
            },
            _ => Err(unclear()),
        }
    }

    /// Without a header the sender is before the receiver, beside any dates, times and numbers.
    fn people_by_order(&self) -> Option<(usize, usize)> {
        let mut rest = self.holding(|_| true);
        rest.retain(|&column| !self.mostly(column, is_date) && !self.mostly(column, is_time));
        let words: Vec<_> = rest.iter().copied().filter(|&c| !self.mostly(c, is_number)).collect();
        let numbers = self.body.iter().map(|row| cell(row, 0).parse::<u64>().ok());
        let counts_up =
            numbers.collect::<Option<Vec<_>>>().is_some_and(|all| all.is_sorted_by(|a, b| a < b));
        match (&words[..], &rest[..]) {
            (&[a, b], _) => Some((a, b)),
            // Telephone numbers are names too, but row numbers are not.
            (_, &[a, b]) if a > 0 || self.body.len() < 3 || !counts_up || words.is_empty() => {
                Some((a, b))
            }
            (_, &[0, a, b]) if counts_up => Some((a, b)),
            _ => None,
        }
    }

    /// Of the columns that look right, those that the titles pick. What the user names counts
    /// whatever it holds.
    fn choose(&self, role: Role, fitting: Vec<usize>) -> Vec<usize> {
        match self.given(role) {
            Some(given) if fitting.is_empty() || !self.named.of(role).is_empty() => given,
            Some(given) if given.iter().any(|column| fitting.contains(column)) => {
                given.into_iter().filter(|column| fitting.contains(column)).collect()
            }
            _ => fitting,
        }
    }

    /// The columns of the date and of the time of day.
    fn moments(&self, has_durations: bool) -> Result<(Option<usize>, Option<usize>), &'static str> {
        let mut dates = self.choose(Role::Date, self.holding(is_date));
        // A column called "time" may hold whole dates.
        if dates.len() > 1 && self.given(Role::Date).is_none() {
            dates = self.choose(Role::Time, dates);
        }
        let [date] = dates[..] else {
            let several = "several columns hold dates: name one with --date-column";
            return if dates.is_empty() { Ok((None, None)) } else { Err(several) };
        };
        let role_of = |column: usize| role(cell(self.header?, column.checked_sub(self.shift)?));
        let mut clocks = self.holding(is_time);
        clocks.retain(|&column| !matches!(role_of(column), Some((Role::Duration, _))));
        let is_named = !self.named.time.is_empty();
        if !is_named && self.mostly(date, |text| text.contains(':')) {
            return Ok((Some(date), None));
        }
        let is_clear = |column| {
            is_named || role_of(column).is_some() || (self.header.is_none() && !has_durations)
        };
        let mut times = self.choose(Role::Time, clocks);
        times.retain(|&column| column != date);
        match times[..] {
            [] => Ok((Some(date), None)),
            [time] if is_clear(time) => Ok((Some(date), Some(time))),
            _ => Err("a column could hold times of day or durations: \
                      name the times with --time-column, or give --time-column 0"),
        }
    }

    /// Whether the first row of a log with no known header has to be a contact.
    fn starts_with_contact(&self, people: [usize; 2]) -> bool {
        let (first, others) = (self.body[0], &self.body[1..]);
        if is_dated(first) {
            return true;
        }
        let names = people.map(|column| cell(first, column));
        let mut later = others.iter().filter(|row| **row != first);
        let recurs = later.any(|row| people.iter().any(|&c| names.contains(&cell(row, c))));
        let tops_numbers = |&column: &usize| {
            !is_number(cell(first, column))
                && others.len() > 1
                && others.iter().all(|row| !cell(row, column).contains(char::is_alphabetic))
        };
        let is_odd = others.iter().any(|row| is_dated(row)) || people.iter().all(tops_numbers);
        recurs || !(is_odd || first.iter().any(sounds_like_title))
    }
}

impl Columns {
    /// `None` for a log with no contact in it. Only calls have durations.
    pub fn find(text: &str, named: &Named, has_durations: bool) -> Result<Option<Self>, ReadError> {
        let (separator, rows) = sample(text);
        let fault = |row, cause: &str| Err(ReadError::at(text, row, cause));
        let Some(first) = rows.iter().position(|row| is_split(row) && !is_remark(row)) else {
            let cause = "expected a sender and a receiver, separated by a tab, comma or semicolon";
            return rows
                .iter()
                .find(|row| !is_remark(row))
                .map_or(Ok(None), |row| fault(row, cause));
        };
        // Once the user has numbered the people's columns, any title shows a row to be a header.
        let is_numbered = [&named.sender, &named.receiver]
            .iter()
            .all(|columns| columns.iter().any(|column| matches!(column, Column::Number(_))));
        let has_title = |row: &StringRecord| !is_dated(row) && row.iter().any(sounds_like_title);
        let header_at = rows.iter().position(|row| !is_dated(row) && named.is_header(row));
        let header_at = header_at.or((is_numbered && has_title(&rows[first])).then_some(first));
        let header = header_at.map(|at| &rows[at]);
        let preamble = header_at.map_or(first, |at| at + 1);
        let top = header.unwrap_or(&rows[first]);

        let sample = Sample::new(named, header, &rows[preamble..]);
        let people = sample.people();
        let guessed = people.as_ref().map_or([0, 1], |&(sender, receiver)| [sender, receiver]);
        if header.is_none() && !sample.starts_with_contact(guessed) {
            let cells = Vec::from_iter(filled(top).map(|column| cell(top, column))).join(", ");
            let cause = format!("{cells:.80?} is neither a known header nor like the contacts");
            return fault(top, &format!("{cause} below it: correct it, or {NAME_THE_PEOPLE}"));
        }
        let (sender, receiver) = people.map_err(|cause| ReadError::at(text, top, cause))?;
        let moments = sample.moments(has_durations);
        let (date, time) = moments.unwrap_or_default();

        let is_contact = |row: &&StringRecord| {
            let is_name = |column| !cell(row, column).is_empty() && !is_date(cell(row, column));
            let has_date = date.is_none_or(|column| is_date(cell(row, column)));
            (is_name(sender) && is_name(receiver) && has_date && !is_remark(row))
                || (!is_split(row) && could_be_contact(cell(row, 0)))
        };
        if let Some(row) = rows[..header_at.unwrap_or(first)].iter().find(is_contact) {
            return fault(
                row,
                "this could be a contact, but it is above the header, or has other separators",
            );
        }
        let doubt = moments.err().map(|cause| ReadError::at(text, top, cause));
        let (header, width) = (header.cloned(), sample.width);
        Ok(Some(Self { separator, preamble, header, sender, receiver, date, time, doubt, width }))
    }
}

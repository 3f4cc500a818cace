//! Finds the separator, the header and the columns of a log from its first rows.

use csv::StringRecord;

use crate::{Date, DateError, ReadError};

const SAMPLED_ROWS: usize = 200;
const SENDER: [&str; 7] = ["caller", "texter", "sender", "from", "source", "von", "absender"];
const RECEIVER: [&str; 9] =
    ["callee", "called", "textee", "receiver", "recipient", "to", "target", "an", "empfänger"];
const DATE: [&str; 4] = ["date", "datum", "day", "timestamp"];

/// Where the facts of a log stand.
pub(crate) struct Columns {
    pub separator: u8,
    /// The number of rows before the first contact.
    pub preamble: usize,
    pub header: Option<StringRecord>,
    pub sender: usize,
    pub receiver: usize,
    pub date: Option<usize>,
    /// No row fills a cell past this many.
    pub width: usize,
}

pub(crate) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

pub(crate) fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c == '\0')
}

/// The columns of `row` that hold something.
pub(crate) fn filled(row: &StringRecord) -> impl Iterator<Item = usize> {
    (0..row.len()).filter(|&column| !cell(row, column).is_empty())
}

fn is_number(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || ".,:".contains(c))
}

/// Eight bare digits may be a telephone number, so only a header makes them a date.
fn is_date(text: &str) -> bool {
    !text.bytes().all(|byte| byte.is_ascii_digit())
        && !matches!(text.parse::<Date>(), Err(DateError::Malformed(_)))
}

/// The first column whose title is one of `words`, or else has one among its words.
fn titled(header: &StringRecord, words: &[&str]) -> Option<usize> {
    let titles: Vec<_> = header.iter().map(|title| title.trim().to_lowercase()).collect();
    let has_word = |title: &String| title.split([' ', '_', '-']).any(|word| words.contains(&word));
    let exact = titles.iter().position(|title| words.contains(&title.as_str()));
    exact.or_else(|| titles.iter().position(has_word))
}

fn parties(header: &StringRecord) -> Option<(usize, usize)> {
    titled(header, &SENDER).zip(titled(header, &RECEIVER)).filter(|(a, b)| a != b)
}

fn is_dated(row: &StringRecord) -> bool {
    filled(row).count() >= 3 && row.iter().any(|text| is_date(text.trim()))
}

/// The separator that best splits the first rows, and those rows.
fn sample(text: &str) -> (u8, Vec<StringRecord>) {
    let split = |separator| {
        let rows = reader(text, separator).into_records().take(SAMPLED_ROWS);
        (separator, rows.flatten().collect::<Vec<_>>())
    };
    let fit = |rows: &[StringRecord]| {
        let split_rows = rows.iter().filter(|row| filled(row).count() >= 2).count();
        (rows.iter().filter(|row| is_dated(row)).count(), split_rows)
    };
    // A tie goes to the separator that names are least likely to hold.
    [b';', b'|', b',']
        .map(split)
        .into_iter()
        .fold(split(b'\t'), |best, other| if fit(&other.1) > fit(&best.1) { other } else { best })
}

impl Columns {
    /// `None` for a log with no contact in it.
    pub fn find(text: &str) -> Result<Option<Self>, ReadError> {
        let (separator, rows) = sample(text);
        let is_split = |row: &StringRecord| filled(row).count() >= 2;
        let Some(first_split) = rows.iter().position(is_split) else {
            let stray = rows.iter().find(|row| filled(row).count() > 0);
            let cause = "expected a sender and a receiver, separated by a tab, comma or semicolon";
            return stray.map_or(Ok(None), |row| Err(ReadError::at(text, row, cause)));
        };

        // A header names its columns. Failing that, it is the last row with no digit above the
        // dates, where a contact with a mistyped date would have some.
        let first_dated = rows.iter().position(is_dated);
        let above = &rows[..first_dated.unwrap_or(rows.len().min(first_split + 5))];
        let named = above.iter().rposition(|row| parties(row).is_some());
        let unnamed = first_dated.and_then(|dated| {
            let column = rows[dated].iter().position(|text| is_date(text.trim()))?;
            let is_title = |text: &str| !text.is_empty() && !text.contains(char::is_numeric);
            above.iter().rposition(|row| is_split(row) && is_title(cell(row, column)))
        });
        let header_at = named.or(unnamed);
        let preamble = header_at.map_or(first_split, |at| at + 1);
        let body: Vec<_> = rows[preamble..].iter().filter(|row| is_split(row)).collect();
        let header = header_at.map(|at| rows[at].clone());
        let mut widths: Vec<_> = body.iter().map(|row| row.len()).collect();
        widths.sort_unstable();
        let usual_width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let width = usual_width.max(header.as_ref().map_or(0, StringRecord::len));

        let mostly = |column, is: fn(&str) -> bool| {
            2 * body.iter().filter(|row| is(cell(row, column))).count() >= body.len()
        };
        // R writes no title at all for its column of row numbers.
        let is_short = header.as_ref().is_some_and(|header| header.len() + 1 == usual_width);
        let shift = usize::from(is_short && mostly(0, |text| !text.is_empty() && is_number(text)));
        let by_title = header.as_ref().and_then(parties).map(|(a, b)| (a + shift, b + shift));
        let dated: Vec<_> = (0..width).filter(|&column| mostly(column, is_date)).collect();
        let date_by_title = header.as_ref().and_then(|row| titled(row, &DATE)).map(|at| at + shift);
        let date = date_by_title.or(dated.first().copied());

        let rest = (0..width).filter(|c| Some(*c) != date && !dated.contains(c));
        let rest: Vec<_> =
            rest.filter(|&c| body.iter().any(|row| !cell(row, c).is_empty())).collect();
        let words: Vec<_> = rest.iter().copied().filter(|&c| !mostly(c, is_number)).collect();
        let counts_up = || {
            let numbers = body.iter().map(|row| cell(row, 0).parse::<u64>().ok());
            numbers.collect::<Option<Vec<_>>>().is_some_and(|all| all.is_sorted_by(|a, b| a < b))
        };
        let (sender, receiver) = match (by_title, &words[..], &rest[..]) {
            (Some(parties), ..) => parties,
            (_, &[a, b], _) => (a, b),
            // Telephone numbers are names too, but row numbers are not.
            (_, _, &[a, b]) if a > 0 || body.len() < 3 || !counts_up() || words.is_empty() => {
                (a, b)
            }
            (_, _, &[0, a, b]) if counts_up() => (a, b),
            _ => {
                let cause = "cannot tell which columns hold the two people: \
                             add a header that names them `sender` and `receiver`";
                return body.first().map_or(Ok(None), |row| Err(ReadError::at(text, row, cause)));
            }
        };
        Ok(Some(Self { separator, preamble, header, sender, receiver, date, width }))
    }
}

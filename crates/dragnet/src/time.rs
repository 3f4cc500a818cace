//! Times of day as logs spell them.

use std::fmt;

/// These are in milliseconds.
const SECOND: i32 = 1000;
const MINUTE: i32 = 60 * SECOND;
const HOUR: i32 = 60 * MINUTE;
pub(crate) const DAY: i32 = 24 * HOUR;

/// The zones that go by a name, with their hours ahead of UTC.
const ZONES: [(&str, i32); 15] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("bst", 1),
    ("cet", 1),
    ("mez", 1),
    ("cest", 2),
    ("mesz", 2),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

/// The part of a day that a log means: 9:15 is a whole minute, since nothing more is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time {
    /// Milliseconds from midnight.
    pub(crate) start: i32,
    /// A day, a minute, a second or a millisecond.
    pub(crate) length: i32,
}

/// Milliseconds ahead of UTC.
pub(crate) type Zone = i32;

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

/// One or two digits that make a number below `limit`, and what follows them.
fn field(text: &str, limit: i32) -> Option<(i32, &str)> {
    let (digits, rest) = split_digits(text);
    Some((digits.parse().ok().filter(|&number| digits.len() <= 2 && number < limit)?, rest))
}

/// Reads `CET`, `+01:00`, `-0500` or `UTC+2`.
fn zone(text: &str) -> Option<Zone> {
    let (name, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let hours = ZONES.iter().find(|zone| zone.0 == name.trim()).map(|zone| zone.1);
    if offset.is_empty() {
        return Some(hours? * HOUR);
    }
    let digits = offset[1..].replace(':', "");
    let number = digits.parse::<u16>().ok().filter(|_| name.is_empty() || hours == Some(0))?;
    let (hours, minutes) =
        if digits.len() > 2 { (number / 100, number % 100) } else { (number, 0) };
    let size = (hours < 24).then(|| i32::from(hours) * HOUR + i32::from(minutes) * MINUTE)?;
    Some(if offset.starts_with('-') { -size } else { size })
}

impl Time {
    pub(crate) const WHOLE_DAY: Self = Self { start: 0, length: DAY };

    /// Reads `9:15`, `09:15:30.250` or `9:15 pm`, and any zone after it.
    pub(crate) fn read(text: &str) -> Option<(Self, Option<Zone>)> {
        let (hour, rest) = field(text, 24)?;
        let (minute, mut rest) = field(rest.strip_prefix(':')?, 60)?;
        let mut time = Self { start: hour * HOUR + minute * MINUTE, length: MINUTE };
        if let Some(seconds) = rest.strip_prefix(':') {
            let (second, after) = field(seconds, 60)?;
            (time, rest) = (Self { start: time.start + second * SECOND, length: SECOND }, after);
            if let Some((digits, after)) = rest.strip_prefix(['.', ',']).map(split_digits) {
                let thousandths: i32 = format!("{digits:0<3.3}").parse().ok()?;
                (time, rest) = (Self { start: time.start + thousandths, length: 1 }, after);
            }
        }
        let suffix = rest.to_ascii_lowercase().replace('.', "");
        let mut suffix = suffix.trim().trim_start_matches("uhr");
        for (half, noon) in [("am", 0), ("pm", 12)] {
            if let Some(after) = suffix.strip_prefix(half).filter(|_| hour <= 12) {
                time.start += (hour % 12 + noon - hour) * HOUR;
                suffix = after.trim();
            }
        }
        Some((time, if suffix.is_empty() { None } else { Some(zone(suffix)?) }))
    }
}

/// As precise as it was read.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.start / HOUR, self.start % HOUR / MINUTE)?;
        if self.length < MINUTE {
            write!(f, ":{:02}", self.start % MINUTE / SECOND)?;
        }
        if self.length < SECOND {
            write!(f, ".{:03}", self.start % SECOND)?;
        }
        Ok(())
    }
}

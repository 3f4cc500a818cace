//! Knuth's file format: [`Problem`] reads it with `parse` and writes it with `Display`.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::problem::{Entry, Problem};

/// Why a text is not an exact-cover problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// The lines that are neither blank nor comments, with their numbers.
fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('|'))
}

/// Whether `head`, the start of a file, is a line of items and then options over those items.
pub fn looks_like_dlx(head: &str) -> bool {
    const OPTIONS_TRIED: usize = 3;
    let mut lines = content(head).map(|(_, line)| line);
    let Some(Ok(header)) = lines.next().map(Header::read) else { return false };
    let known = |word: &str| header.numbers.contains_key(split_colour(word).0);
    let options: Vec<_> = lines.take(OPTIONS_TRIED).collect();
    if options.is_empty() {
        // The line of items may be longer than the head.
        return head.trim_start_matches('\u{feff}').starts_with('|');
    }
    options.iter().all(|option| option.split_whitespace().all(known))
}

fn split_colour(word: &str) -> (&str, Option<&str>) {
    word.split_once(':').map_or((word, None), |(item, colour)| (item, Some(colour)))
}

/// The line that names the items.
struct Header<'a> {
    primary: Vec<&'a str>,
    secondary: Vec<&'a str>,
    numbers: FxHashMap<&'a str, u32>,
}

impl<'a> Header<'a> {
    fn read(line: &'a str) -> Result<Self, String> {
        let bounded = |word: &&str| {
            word.split_once('|').is_some_and(|(bounds, item)| {
                let is_bound = |c: char| c.is_ascii_digit() || c == ':';
                !item.is_empty() && !bounds.is_empty() && bounds.chars().all(is_bound)
            })
        };
        if let Some(word) = line.split_whitespace().find(bounded) {
            return Err(format!("{word} gives an item a multiplicity, which is not supported"));
        }
        let (primary, secondary) = line.split_once('|').unwrap_or((line, ""));
        if secondary.contains('|') {
            return Err("the line of items has more than one |".into());
        }
        let [primary, secondary]: [Vec<_>; 2] =
            [primary, secondary].map(|names| names.split_whitespace().collect());
        let mut numbers = FxHashMap::default();
        for (number, &name) in (0..).zip(primary.iter().chain(&secondary)) {
            if name.contains(':') {
                return Err(format!("the item {name} has a colon in its name"));
            }
            if numbers.insert(name, number).is_some() {
                return Err(format!("the item {name} is named twice"));
            }
        }
        Ok(Self { primary, secondary, numbers })
    }
}

impl FromStr for Problem {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut lines = content(text);
        let no_items = || ReadError { line: 1, cause: "there is no line of items".into() };
        let (first, items) = lines.next().ok_or_else(no_items)?;
        let header = Header::read(items).map_err(|cause| ReadError { line: first, cause })?;
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let mut problem = Problem::new(owned(&header.primary), owned(&header.secondary));
        let mut colours = FxHashMap::default();
        let mut entries = Vec::new();
        for (line, option) in lines {
            let error = |cause| ReadError { line, cause };
            entries.clear();
            for (name, colour) in option.split_whitespace().map(split_colour) {
                let unknown = || error(format!("{name} is not among the items on line {first}"));
                let item = *header.numbers.get(name).ok_or_else(unknown)?;
                if colour == Some("") {
                    return Err(error(format!("{name} has a colon, but no colour")));
                }
                let number =
                    |name| *colours.entry(name).or_insert_with(|| problem.add_colour(name));
                entries.push(Entry { item, colour: colour.map(number) });
            }
            problem.add_option(&entries).map_err(|cause| error(cause.to_string()))?;
        }
        Ok(problem)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (primary, secondary) = self.items().split_at(self.primary_count());
        write!(out, "{}", primary.join(" "))?;
        if !secondary.is_empty() {
            write!(out, " | {}", secondary.join(" "))?;
        }
        writeln!(out)?;
        (0..self.option_count()).try_for_each(|option| writeln!(out, "{}", self.spell(option)))
    }
}

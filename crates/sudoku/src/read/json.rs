//! Puzzles in JSON: strings, arrays of cells and arrays of rows, alone, in lists or in records.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::cells;
use super::entry::{Found, Queue, is_full, located};
use super::layout;
use super::line::{NEARLY_A_PUZZLE, is_cell_symbol, is_line_form, is_small_puzzle};
use super::row::{NARROWEST, Row, without_zero_decimals};
use super::text::Text;
use crate::Shape;

const DEEPEST: usize = 32;

/// Parts of the keys under which a record has its puzzle, and what was made of it.
const PUZZLE_KEYS: [&str; 7] = ["puzzle", "quiz", "board", "grid", "sudoku", "given", "question"];
const SOLUTION_KEYS: [&str; 5] = ["solution", "solved", "answer", "state", "progress"];

/// Follows the brackets of a value that runs over several lines, to find where it ends.
#[derive(Default)]
pub struct Brackets(isize);

impl Brackets {
    /// Whether the value is still open after this line.
    pub fn stay_open(&mut self, line: &[u8]) -> bool {
        let (mut is_quoted, mut is_escaped) = (false, false);
        for &symbol in line {
            match symbol {
                b'"' if !is_escaped => is_quoted = !is_quoted,
                b'[' | b'{' if !is_quoted => self.0 += 1,
                b']' | b'}' if !is_quoted => self.0 -= 1,
                _ => {}
            }
            is_escaped = symbol == b'\\' && !is_escaped;
        }
        self.0 > 0
    }
}

/// The puzzles of a value that starts on line `first`. `None` if it is better read as plain text:
/// a single row, or the nested lists of some programming language.
pub fn read(text: &str, first: usize) -> Option<Vec<Found>> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let document = Document { text, first, ends };
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    match values.collect::<Result<Vec<_>, _>>() {
        Ok(values) => {
            let found: Vec<_> = values.iter().flat_map(|v| document.find(v, true, 0)).collect();
            (!found.is_empty() || text.trim_start().starts_with('{')).then_some(found)
        }
        Err(error) if text.contains("\":") => {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let line = first + error.line().saturating_sub(1);
            Some(vec![located(line, Err(format!("the JSON is not valid: {cause}")))])
        }
        Err(_) => None,
    }
}

/// The members of an object, in order, even where a key repeats.
struct Members<'t>(Vec<(String, &'t RawValue)>);

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

fn parse<'t, T: Deserialize<'t>>(value: &'t RawValue, opening: char) -> Option<T> {
    value.get().starts_with(opening).then(|| serde_json::from_str(value.get()).ok())?
}

/// The text of a value that could be one cell.
fn cell(value: &RawValue) -> Option<String> {
    match (value.get(), parse::<String>(value, '"')) {
        (_, Some(text)) => (text.len() < NARROWEST).then(|| text.trim().to_owned()),
        ("null", _) => Some(String::new()),
        (text, _) => text.parse::<f64>().is_ok().then(|| without_zero_decimals(text).to_owned()),
    }
}

struct Document<'t> {
    text: &'t str,
    first: usize,
    /// Where each line ends.
    ends: Vec<usize>,
}

impl Document<'_> {
    fn line(&self, value: &RawValue) -> usize {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.first + self.ends.partition_point(|&end| end < offset)
    }

    /// The puzzles in a value. Where one `is_expected`, a short string is a bad one, and not an id.
    fn find(&self, value: &RawValue, is_expected: bool, depth: usize) -> Vec<Found> {
        if depth > DEEPEST {
            vec![located(self.line(value), Err(format!("the JSON is over {DEEPEST} levels deep")))]
        } else if let Some(text) = parse::<String>(value, '"') {
            in_string(self.line(value), text.trim(), is_expected)
        } else if let Some(Members(members)) = parse(value, '{') {
            self.in_record(&members, depth)
        } else if let Some(items) = parse::<Vec<&RawValue>>(value, '[') {
            self.as_grid(value, &items).unwrap_or_else(|| {
                let found = items.iter().flat_map(|item| self.find(item, is_expected, depth + 1));
                let found = found.collect();
                if items.len() == 2 { without_solution(found) } else { found }
            })
        } else {
            Vec::new()
        }
    }

    fn in_record(&self, members: &[(String, &RawValue)], depth: usize) -> Vec<Found> {
        let (mut puzzles, mut solutions) = (Vec::new(), Vec::new());
        for (key, value) in members {
            let key = key.to_lowercase().replace("unsolved", "puzzle");
            let is_among = |keys: &[&str]| keys.iter().any(|known| key.contains(known));
            let is_expected = is_among(&PUZZLE_KEYS) && !key.ends_with("id");
            let is_solution = is_among(&SOLUTION_KEYS) && !key.contains("initial");
            let found = self.find(value, is_expected, depth + 1);
            if is_solution { &mut solutions } else { &mut puzzles }.extend(found);
        }
        without_solution(if puzzles.is_empty() { solutions } else { puzzles })
    }

    /// The puzzle that an array is, if its items are cells or rows.
    fn as_grid(&self, array: &RawValue, items: &[&RawValue]) -> Option<Vec<Found>> {
        if let Some(cells) = items.iter().map(|item| cell(item)).collect::<Option<Vec<_>>>() {
            let texts: Vec<_> = cells.iter().map(String::as_str).collect();
            // A short list of numbers may be a row, or anything else.
            let puzzle = match Shape::with_cells(texts.len()) {
                Some(shape) => cells::from_texts(shape, &texts).map_err(|bad| bad.cause),
                None => Err(cells::wrong_length(texts.len())),
            };
            let is_meant = texts.len() >= NEARLY_A_PUZZLE || puzzle.is_ok();
            return Some(Vec::from_iter(is_meant.then(|| located(self.line(array), puzzle))));
        }
        let row = |item: &&RawValue| {
            let line = self.line(item);
            if let Some(text) = parse::<String>(item, '"') {
                let is_row = text.len() < NEARLY_A_PUZZLE && !is_line_form(&text);
                let symbols = text.bytes().filter(|&symbol| is_cell_symbol(symbol)).count();
                return (is_row && 3 * symbols > text.len()).then(|| Row::split(line, &text));
            }
            let cells = parse::<Vec<&RawValue>>(item, '[')?.into_iter();
            let cells: Vec<_> = cells.map(|c| cell(c).unwrap_or_else(|| c.get().into())).collect();
            let is_row = cells.len() < NEARLY_A_PUZZLE && cells.iter().all(|cell| cell.len() < 10);
            is_row.then_some(Row { line, cells, is_ragged: false, may_be_rule: false })
        };
        let rows = items.iter().map(row).collect::<Option<Vec<_>>>()?;
        let is_wide =
            |row: &&Row| row.cells.len() >= NARROWEST && row.cells.len() <= 2 * rows.len();
        let is_grid = 2 * rows.iter().filter(is_wide).count() > rows.len();
        (is_grid && rows.iter().all(|row| !row.cells.is_empty()))
            .then(|| layout::read(&rows).unwrap_or_else(|| layout::faults(&rows)))
    }
}

fn in_string(line: usize, text: &str, is_expected: bool) -> Vec<Found> {
    let symbols = text.bytes().filter(|&symbol| is_cell_symbol(symbol)).count();
    let is_meant = symbols >= NEARLY_A_PUZZLE || (is_expected && 2 * symbols > text.len().max(20));
    if is_meant || (text.len() >= 81 && is_line_form(text)) {
        let (mut reader, mut queue) = (Text::default(), Queue::new());
        text.lines().for_each(|row| reader.push(line, row, &mut queue));
        reader.end(&mut queue);
        return queue.into();
    }
    let puzzle = cells::from_line(text).ok();
    let puzzle =
        puzzle.filter(|_| text.contains('.') || (is_expected && is_small_puzzle(text.bytes())));
    Vec::from_iter(puzzle.map(|puzzle| located(line, Ok(puzzle))))
}

/// Of a pair, leaves out a full grid that solves the other.
fn without_solution(mut found: Vec<Found>) -> Vec<Found> {
    if let [Ok(a), Ok(b)] = &found[..]
        && (a.puzzle.is_solved_by(&b.puzzle) || b.puzzle.is_solved_by(&a.puzzle))
    {
        drop(found.remove(usize::from(is_full(&found[1]))));
    }
    found
}

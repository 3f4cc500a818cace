//! From the text of each cell to a puzzle.

use crate::alphabet::{Alphabet, is_blank_mark};
use crate::{Digit, Digits, Puzzle, Shape};

/// A cell whose text is no digit of the grid.
pub struct BadCell {
    pub cell: usize,
    pub cause: String,
}

fn bad_cell(shape: Shape, alphabet: Alphabet, cell: usize, text: &str) -> BadCell {
    let (first, last) = (alphabet.spell(1), alphabet.spell(*shape.digits().end()));
    let name = shape.cell_name(cell);
    let cause =
        format!("{name} holds {text:?}, which is neither a blank nor from {first} to {last}");
    BadCell { cell, cause }
}

/// Whether the text of a cell is a mark for "no given". An empty text is none.
pub fn is_blank(text: &str) -> bool {
    matches!(text.as_bytes(), &[symbol] if is_blank_mark(symbol)) || text == "-1" || text == "00"
}

/// Reads the line form, with or without pencil marks.
pub fn from_line(line: &str) -> Result<Puzzle, String> {
    if !line.is_ascii() {
        let symbol = line.chars().find(|symbol| !symbol.is_ascii()).unwrap_or_default();
        return Err(format!("{symbol:?} is neither a blank nor a digit"));
    }
    let (symbols, length) = (line.as_bytes(), line.len());
    let marked =
        (1..=Shape::MAX_SIDE).find(|side| side.pow(3) == length).and_then(Shape::with_side);
    let puzzle = match (Shape::with_cells(length), marked.map(|s| from_pencil_line(s, symbols))) {
        // 64 symbols are a 4 x 4 puzzle if each digit is in its place, and else an 8 x 8 one.
        (Some(_), Some(Ok(puzzle))) if !line.bytes().all(is_blank_mark) => Ok(puzzle),
        (Some(shape), _) => from_symbols(shape, symbols),
        (None, marked) => marked.ok_or_else(|| wrong_length(length))?,
    };
    puzzle.map_err(|bad| bad.cause)
}

/// Says what the nearest usual length is.
pub fn wrong_length(length: usize) -> String {
    if length.isqrt().pow(2) == length && length > 729 {
        return too_large(length.isqrt());
    }
    let expected = match length {
        ..170 => "a 9 x 9 puzzle has 81",
        170..440 => "a 16 x 16 puzzle has 256",
        440..680 => "a 25 x 25 puzzle has 625",
        _ => "a 9 x 9 puzzle has 81, or 729 as pencil marks",
    };
    format!("the line has {length} cells, but {expected}")
}

pub fn too_large(side: usize) -> String {
    format!("the grid is {side} x {side}, and the limit on the side is {}", Shape::MAX_SIDE)
}

fn from_symbols(shape: Shape, symbols: &[u8]) -> Result<Puzzle, BadCell> {
    let alphabet = Alphabet::of(shape, symbols);
    let meanings = alphabet.meanings(shape);
    let cells: Vec<_> = symbols.iter().map(|&symbol| meanings[usize::from(symbol)]).collect();
    if let Some(cell) = cells.iter().position(|candidates| candidates.is_empty()) {
        return Err(bad_cell(shape, alphabet, cell, &char::from(symbols[cell]).to_string()));
    }
    Ok(Puzzle::new(shape, alphabet, cells))
}

/// Each cell has a place for each digit, which holds that digit or a blank.
fn from_pencil_line(shape: Shape, symbols: &[u8]) -> Result<Puzzle, BadCell> {
    let alphabet = Alphabet::of(shape, symbols);
    let read = |(cell, marks): (usize, &[u8])| {
        let mark = |(place, &symbol): (Digit, &u8)| match alphabet.digit(shape, symbol) {
            Some(digit) if digit == place => Some(Ok(digit)),
            None if is_blank_mark(symbol) => None,
            _ => {
                let (name, found) = (shape.cell_name(cell), char::from(symbol));
                let place = alphabet.spell(place);
                let cause =
                    format!("the pencil marks of {name} hold {found:?} in the place of {place}");
                Some(Err(BadCell { cell, cause }))
            }
        };
        shape.digits().zip(marks).filter_map(mark).collect()
    };
    let cells = symbols.chunks(shape.side()).enumerate().map(read).collect::<Result<_, _>>()?;
    Ok(Puzzle::new(shape, alphabet, cells))
}

/// Reads cells that were set apart: symbols, decimal numbers, or groups of candidates.
pub fn from_texts(shape: Shape, texts: &[&str]) -> Result<Puzzle, BadCell> {
    if texts.iter().all(|text| text.len() <= 1) {
        let symbols: Vec<_> =
            texts.iter().map(|text| text.bytes().next().unwrap_or(b'.')).collect();
        return from_symbols(shape, &symbols);
    }
    let blank = |text: &str| text.is_empty() || is_blank(text);
    // In a saved game (.sdx), `u7` is the player's. It may be wrong, and so may any pencil mark.
    let is_players = |text: &str| matches!(text.as_bytes(), [b'u', b'1'..=b'9']);
    let is_missing = |text: &str| ["NA", "NaN", "nan", "None", "null"].contains(&text);
    let is_saved_game = shape.side() == 9 && texts.iter().any(|text| is_players(text));
    if (is_saved_game || texts.iter().any(|text| is_missing(text)))
        && !texts.iter().any(|text| blank(text))
    {
        let is_marks = |text: &str| is_saved_game && text.len() > 1 && text.parse::<u32>().is_ok();
        let is_open = |text| is_players(text) || is_missing(text) || is_marks(text);
        let givens = texts.iter().map(|&text| if is_open(text) { "" } else { text });
        return from_texts(shape, &Vec::from_iter(givens));
    }
    // A grid of candidates has no blanks, so next to a blank, 12 is a mistake and not {1, 2}.
    let groups = shape.side() <= 9 && !texts.iter().any(|text| blank(text));
    let alphabet =
        if shape.side() <= 9 { Alphabet::usual(shape) } else { Alphabet::numbers(shape) };
    let read = |(cell, &text): (usize, &&str)| {
        let candidates = if blank(text) {
            Some(shape.all_digits())
        } else if groups {
            text.bytes().map(|symbol| alphabet.digit(shape, symbol)).collect()
        } else {
            text.parse().ok().filter(|digit| shape.digits().contains(digit)).map(Digits::only)
        };
        candidates.ok_or_else(|| bad_cell(shape, alphabet, cell, text))
    };
    let cells = texts.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    Ok(Puzzle::new(shape, alphabet, cells))
}

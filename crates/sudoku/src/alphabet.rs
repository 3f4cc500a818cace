//! How a puzzle spells its digits. Grids larger than 9 x 9 have no standard.

use crate::{Digit, Digits, Shape};

/// The characters that stand for a blank cell wherever they cannot be a digit.
const BLANK_MARKS: [u8; 7] = *b".0xX_*-";

/// Whether `symbol` is one of [`BLANK_MARKS`].
#[inline]
pub(crate) fn is_blank_mark(symbol: u8) -> bool {
    BLANK_MARKS.iter().fold(false, |found, &mark| found | (mark == symbol))
}

/// Consecutive base-36 digits, one for each digit of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Alphabet {
    /// The base-36 value of the symbol for the digit 1.
    first: u8,
    upper_case: bool,
    /// Whether grids show decimal numbers. The line form always has one symbol a cell.
    numbers: bool,
}

impl Alphabet {
    const FROM_ZERO: u8 = 0;
    const FROM_ONE: u8 = 1;
    const FROM_A: u8 = 10;

    /// `0-f` for 16 x 16, letters above that, and `1-9` and on below.
    pub fn usual(shape: Shape) -> Self {
        let first = match shape.side() {
            ..16 => Self::FROM_ONE,
            16 => Self::FROM_ZERO,
            _ => Self::FROM_A,
        };
        Self { first, upper_case: false, numbers: false }
    }

    /// For a puzzle that was written as decimal numbers from 1.
    pub fn numbers(shape: Shape) -> Self {
        Self { numbers: true, ..Self::usual(shape) }
    }

    /// The alphabet of a puzzle that has these symbols in its cells.
    pub fn of(shape: Shape, symbols: &[u8]) -> Self {
        let side = shape.side();
        if side <= 9 {
            return Self::usual(shape);
        }
        let values = || symbols.iter().filter_map(|&symbol| char::from(symbol).to_digit(36));
        let zeros = values().filter(|&value| value == 0).count();
        let last_from_one = values().any(|value| value as usize == side);
        let other_blanks = symbols.iter().any(|&symbol| symbol != b'0' && is_blank_mark(symbol));
        let first = if !values().any(|value| (1..10).contains(&value)) {
            if values().any(|value| value >= 10) { Self::FROM_A } else { Self::usual(shape).first }
        } else if zeros == 0 {
            if side == 16 && !last_from_one { Self::FROM_ZERO } else { Self::FROM_ONE }
        } else if other_blanks || (zeros <= side && !last_from_one) {
            Self::FROM_ZERO
        } else {
            Self::FROM_ONE
        };
        Self { first, upper_case: symbols.iter().any(u8::is_ascii_uppercase), numbers: false }
    }

    /// The digit that `symbol` stands for.
    #[inline]
    pub fn digit(self, shape: Shape, symbol: u8) -> Option<Digit> {
        let offset = (char::from(symbol).to_digit(36)? as u8).checked_sub(self.first)?;
        (usize::from(offset) < shape.side()).then_some(offset + 1)
    }

    /// The candidates of a cell that holds each byte: none if it is neither a digit nor a blank.
    pub fn meanings(self, shape: Shape) -> [Digits; 256] {
        let mut meanings = [Digits::default(); _];
        BLANK_MARKS.iter().for_each(|&mark| meanings[usize::from(mark)] = shape.all_digits());
        for digit in shape.digits() {
            let symbol = self.symbol(digit);
            meanings[symbol.to_ascii_lowercase() as usize] = Digits::only(digit);
            meanings[symbol.to_ascii_uppercase() as usize] = Digits::only(digit);
        }
        meanings
    }

    /// The character for a digit.
    #[inline]
    pub fn symbol(self, digit: Digit) -> char {
        let symbol = b"0123456789abcdefghijklmnopqrstuvwxyz"[usize::from(self.first + digit - 1)];
        char::from(if self.upper_case { symbol.to_ascii_uppercase() } else { symbol })
    }

    /// A digit as a grid shows it.
    pub fn spell(self, digit: Digit) -> String {
        if self.numbers { digit.to_string() } else { self.symbol(digit).into() }
    }

    /// What stands between the candidates of one cell.
    pub fn joiner(self) -> &'static str {
        if self.numbers { "/" } else { "" }
    }
}

use std::ops::Range;

use serde::{Deserialize, Serialize};

const BASE: u64 = 26;

/// Which of a model's declared values a level has left, in a form that fits in a record.
///
/// The values stand in one row, by variable and then in increasing order. The text gives the
/// lengths of the stretches that are left and removed, in turn. Each length is in base 26, with
/// `a` for 0, and its last digit is a capital.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Closure(String);

impl FromIterator<bool> for Closure {
    /// Takes, for each declared value, whether it is left.
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        let (mut closure, mut in_left, mut length) = (Self::default(), true, 0);
        for is_left in values {
            if is_left != in_left {
                closure.push(length, b'A');
                (in_left, length) = (is_left, 0);
            }
            length += 1;
        }
        closure.push(length, b'A');
        closure
    }
}

impl Closure {
    fn push(&mut self, number: u64, zero: u8) {
        if number >= BASE {
            self.push(number / BASE, b'a');
        }
        self.0.push(char::from(zero + (number % BASE) as u8));
    }

    /// The stretches of values that are left.
    fn left(&self) -> impl Iterator<Item = Range<u64>> {
        let append = |number: u64, digit: u8| {
            let digit = digit.to_ascii_lowercase().saturating_sub(b'a');
            number.saturating_mul(BASE).saturating_add(digit.into())
        };
        let lengths = self.0.split_inclusive(|digit: char| digit.is_ascii_uppercase());
        let stretches = lengths.scan(0u64, move |end, digits| {
            let start = *end;
            *end = start.saturating_add(digits.bytes().fold(0, append));
            Some(start..*end)
        });
        stretches.step_by(2).filter(|stretch| !stretch.is_empty())
    }

    /// Whether `other`, a closure of the same model, has every value that this one has.
    pub fn is_within(&self, other: &Self) -> bool {
        let mut theirs = other.left().peekable();
        self.left().all(|ours| {
            while theirs.next_if(|stretch| stretch.end < ours.end).is_some() {}
            theirs.peek().is_some_and(|stretch| stretch.start <= ours.start)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inclusion_is_that_of_sets() {
        // Wide cells give lengths of several digits.
        for width in [1, 26, 700] {
            let of = |set: u32| (0..5 * width).map(|at| set >> (at / width) & 1 == 1).collect();
            let closures: Vec<Closure> = (0..32).map(of).collect();
            for (a, ours) in closures.iter().enumerate() {
                for (b, theirs) in closures.iter().enumerate() {
                    assert_eq!(ours.is_within(theirs), a & !b == 0, "{ours:?} in {theirs:?}");
                }
            }
        }
    }

    #[test]
    fn the_stored_form_is_the_documented_one() {
        let values = [vec![false; 2], vec![true; 27], vec![false]].concat();
        assert_eq!(Closure::from_iter(values).0, "ACbBB");
    }
}

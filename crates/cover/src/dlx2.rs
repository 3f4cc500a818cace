//! Writes a problem within the limits of Knuth's own program, DLX2.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::problem::{Entry, Problem};

/// The most bytes in the name of an item.
const LONGEST_NAME: usize = 8;

/// A colour is one character. These are the digits of colours that have to be numbered.
const DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// How an item is written.
#[derive(Clone, Default)]
struct Spelling {
    /// One for each digit of its colours. Options agree on a colour when they agree on each digit.
    names: Vec<String>,
    colour_count: usize,
    has_long_colour: bool,
}

impl Problem {
    /// Writes the problem so that DLX2 accepts it, with the same options in the same order.
    ///
    /// An item whose name is too long gets a new one. If an item has a colour of several
    /// characters, its colours are numbered as they appear, and past 62 they take more items.
    pub fn write_dlx2(&self, out: &mut impl Write) -> io::Result<()> {
        let mut spellings = vec![Spelling::default(); self.items().len()];
        let mut colour_numbers = FxHashMap::<Entry, usize>::default();
        for &entry in (0..self.option_count()).flat_map(|option| self.option(option)) {
            let Some(colour) = entry.colour else { continue };
            let spelling = &mut spellings[entry.item as usize];
            colour_numbers.entry(entry).or_insert_with(|| {
                spelling.has_long_colour |= self.colour(colour).len() > 1;
                spelling.colour_count += 1;
                spelling.colour_count - 1
            });
        }

        let taken: FxHashSet<_> = self.items().iter().collect();
        let mut unused = (0_u32..).map(|n| format!("i{n:x}")).filter(|name| !taken.contains(name));
        for (name, spelling) in self.items().iter().zip(&mut spellings) {
            let largest = if spelling.has_long_colour { spelling.colour_count - 1 } else { 0 };
            let digits = 1 + largest.max(1).ilog(DIGITS.len()) as usize;
            let kept = (name.len() <= LONGEST_NAME).then(|| name.clone());
            spelling.names = kept.into_iter().chain(&mut unused).take(digits).collect();
            if spelling.names != [name.as_str()] {
                writeln!(out, "| {name} is written as {}", spelling.names.join(" "))?;
            }
        }

        let mut words: Vec<&str> = spellings.iter().flat_map(|s| &s.names).map(|n| &**n).collect();
        if words.len() > self.primary_count() {
            words.insert(self.primary_count(), "|");
        }
        writeln!(out, "{}", words.join(" "))?;
        let mut line = String::new();
        for option in 0..self.option_count() {
            line.clear();
            for entry in self.option(option) {
                let Spelling { names, has_long_colour, .. } = &spellings[entry.item as usize];
                match entry.colour {
                    None => line.extend([&names[0], " "]),
                    Some(colour) if !has_long_colour => {
                        line.extend([&names[0], ":", self.colour(colour), " "]);
                    }
                    Some(_) => {
                        let mut rest = colour_numbers[entry];
                        for name in names {
                            line.extend([name, ":"]);
                            line.extend([char::from(DIGITS[rest % DIGITS.len()]), ' ']);
                            rest /= DIGITS.len();
                        }
                    }
                }
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

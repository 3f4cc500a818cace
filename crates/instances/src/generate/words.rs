//! Crosswords with no black squares: one variable a cell, one shared table for each word length.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rand::Rng;
use relsieve_model::{Constraint, Domain, Model, Polarity, Relation, Value};
use relsieve_xcsp::limits;
use serde::{Deserialize, Serialize};

use super::parameters::{Arguments, Parameter, at_most};
use super::random::distinct;

/// The letters of made-up words, the likeliest first.
const VOWELS: &[u8] = b"eaiouy";
const CONSONANTS: &[u8] = b"srtnldcmpghbfkwvzxjq";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    rows: usize,
    columns: usize,
    words: Option<usize>,
    pub(super) word_list: Option<PathBuf>,
}

type Word = Vec<char>;

impl Words {
    pub(super) const PARAMETERS: &[Parameter] = &[
        Parameter::new("rows", "R", "Height of the grid").or("4"),
        Parameter::new("columns", "C", "Width of the grid").or("5"),
        Parameter::new("words", "N", "Made-up words of each length [default: 1000]"),
        Parameter::new(
            "word-list",
            "FILE",
            "Take the words from this file, one a line, in place of made-up ones",
        ),
    ];

    pub(super) fn read(given: &Arguments) -> Result<Self, String> {
        given.not_both("words", "word-list")?;
        let side = |name| given.within(name, 2..=100);
        Ok(Self {
            rows: side("rows")?,
            columns: side("columns")?,
            words: given.optional("words")?,
            word_list: given.optional("word-list")?,
        })
    }

    fn count(&self) -> usize {
        self.words.unwrap_or(1000)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.word_list.is_some() {
            return Ok(());
        }
        // Rare words take long to draw, so half of all possible ones is the most.
        let shortest = self.rows.min(self.columns);
        let most = 26_usize.saturating_pow(shortest as u32) / 2;
        at_most(self.count() as f64, most, &format!("made-up words of {shortest} letters"))?;
        let cells = self.count() as f64 * (self.rows + self.columns) as f64;
        at_most(cells, limits::TABLE_CELLS, "table cells (tuples times arity)")
    }

    pub(super) fn generate(&self, rng: &mut impl Rng) -> Result<Model, String> {
        let lengths = BTreeSet::from([self.rows, self.columns]);
        let mut dictionary = BTreeSet::new();
        if let Some(path) = &self.word_list {
            let text = crate::read_text(path).map_err(|error| error.to_string())?;
            dictionary.extend(listed_words(&text).filter(|word| lengths.contains(&word.len())));
            if let Some(length) =
                lengths.iter().find(|&&n| !dictionary.iter().any(|w| w.len() == n))
            {
                return Err(format!("{} has no word of {length} letters", path.display()));
            }
        } else {
            for &length in &lengths {
                dictionary.extend(distinct(self.count(), || made_up_word(length, rng)));
            }
        }
        Ok(self.grid(&dictionary))
    }

    /// The letters a to z are 0 to 25, and any others follow in the order of Unicode.
    fn grid(&self, dictionary: &BTreeSet<Word>) -> Model {
        let letters: BTreeSet<_> = dictionary.iter().flatten().copied().chain('a'..='z').collect();
        let letters = Vec::from_iter(letters);
        let relation = |length: usize| {
            let words = dictionary.iter().filter(|word| word.len() == length);
            let cells =
                words.flatten().map(|letter| letters.partition_point(|l| l < letter) as Value);
            Relation::new(Polarity::Allowed, length, cells.collect())
        };
        let across = relation(self.columns);
        let down = if self.rows == self.columns { across.clone() } else { relation(self.rows) };

        let mut model = Model::new();
        let domain = Domain::from(0..letters.len() as Value);
        let mut cell = |row, column| model.variable(format!("x[{row}][{column}]"), domain.clone());
        let cells: Vec<Vec<_>> =
            (0..self.rows).map(|r| (0..self.columns).map(|c| cell(r, c)).collect()).collect();
        let rows = cells.iter().map(|row| Constraint::table(row.iter().copied(), across.clone()));
        let column = |c: usize| Constraint::table(cells.iter().map(|row| row[c]), down.clone());
        for word in rows.chain((0..self.columns).map(column)) {
            model.post(word).expect("a word is as long as its line");
        }
        model
    }
}

/// The first field of each line, so that `word;score` lists work, if it is all letters.
fn listed_words(text: &str) -> impl Iterator<Item = Word> {
    let fields =
        text.split(['\n', '\r']).filter_map(|line| line.split([';', ',', '\t', '/']).next());
    let words = fields.map(|field| field.trim().trim_matches('"'));
    let words = words.filter(|word| word.chars().all(char::is_alphabetic));
    words.map(|word| word.to_lowercase().chars().collect())
}

/// Vowels and consonants mostly alternate and some letters are rare, as in a real dictionary.
fn made_up_word(length: usize, rng: &mut impl Rng) -> Word {
    let mut is_vowel = rng.random_ratio(1, 4);
    let letter = |_| {
        let letters = if is_vowel { VOWELS } else { CONSONANTS };
        let rarest = rng.random_range(0..letters.len() as u32);
        is_vowel ^= rng.random_ratio(if is_vowel { 8 } else { 7 }, 10);
        char::from(letters[rng.random_range(0..=rarest) as usize])
    };
    (0..length).map(letter).collect()
}

//! Names with numbers in them, such as `rstar:{m}`.

/// Text in which a letter in braces stands for a whole number from 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    start: String,
    /// Each letter, and the text after it.
    rest: Vec<(String, String)>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let mut parts = text.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        let split = |part: &str| {
            let (letter, after) = part.split_once('}').unwrap_or((part, ""));
            (letter.to_owned(), after.to_owned())
        };
        Self { start, rest: parts.map(split).collect() }
    }

    pub fn letters(&self) -> impl Iterator<Item = &str> {
        self.rest.iter().map(|(letter, _)| letter.as_str())
    }

    /// The text, with what `spell` gives for each letter.
    pub fn fill(&self, spell: impl Fn(&str) -> String) -> String {
        let rest = self.rest.iter().map(|(letter, after)| spell(letter) + after);
        std::iter::once(self.start.clone()).chain(rest).collect()
    }

    /// The numbers, if `text` fits. It must be in lower case, with no spaces.
    pub fn read(&self, text: &str) -> Option<Vec<usize>> {
        fn skip<'a>(text: &'a str, literal: &str) -> Option<&'a str> {
            let mut wanted = literal.chars().filter(|c| *c != ' ').flat_map(char::to_lowercase);
            wanted.try_fold(text, |text, c| text.strip_prefix(c))
        }
        let (mut text, mut numbers) = (skip(text, &self.start)?, Vec::new());
        for (_, after) in &self.rest {
            let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
            numbers.push(text[..digits].parse().ok().filter(|&number| number > 0)?);
            text = skip(&text[digits..], after)?;
        }
        text.is_empty().then_some(numbers)
    }
}

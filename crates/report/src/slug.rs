//! Keys of letters, digits and hyphens, which are safe in a path or a macro.

use std::collections::HashMap;

use relsieve_lab::digest;

const LONGEST: usize = 80;

/// Signs that are part of a name, as in `C++` or `rstar:2@0`. Others only separate its words.
const SIGNS: [(char, &str); 4] = [('+', "plus"), ('#', "sharp"), ('*', "star"), ('@', "at")];

fn stem(name: &str) -> String {
    let spelled = name.chars().map(|c| match SIGNS.iter().find(|&&(sign, _)| sign == c) {
        Some((_, word)) => format!(" {word} "),
        None if c.is_ascii_alphanumeric() => c.to_ascii_lowercase().into(),
        None => " ".into(),
    });
    let mut stem = spelled.collect::<String>().split_whitespace().collect::<Vec<_>>().join("-");
    stem.truncate(LONGEST);
    stem
}

/// A key for each of these distinct names, whatever their order.
///
/// Names that would share a key each get a hash of their own, and none keeps the plain key. So a
/// paper that quotes it stops compiling, where it would have printed another name's number.
pub fn slugs<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let stems: Vec<_> = names.into_iter().map(|name| (name, stem(name))).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    stems.iter().for_each(|(_, stem)| *uses.entry(stem).or_default() += 1);
    let key = |(name, stem): &(&str, String)| match uses[&**stem] {
        1 if !stem.is_empty() => stem.clone(),
        // No stem has two hyphens in a row, so this key is new too.
        _ => format!("{stem}--{:.6}", digest(name.as_bytes())),
    };
    stems.iter().map(key).collect()
}

//! A family's parameters are declared once, for the command line and for experiment files alike.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde_json::{Map, Value as Json};

/// One parameter of a family.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name, with `-` between words.
    pub name: &'static str,
    /// What stands for its value in the help. A switch has none.
    pub placeholder: Option<&'static str>,
    /// Its value when it is not given.
    pub default: Option<&'static str>,
    /// What it does.
    pub help: &'static str,
}

impl Parameter {
    pub(super) const fn new(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
    ) -> Self {
        Self { placeholder: Some(placeholder), ..Self::switch(name, help) }
    }

    pub(super) const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, placeholder: None, default: None, help }
    }

    pub(super) const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// A value without the quotes of a JSON string.
pub(super) fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The text of each parameter that is given or has a default.
pub(super) struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// A key may have `_` for `-`.
    pub fn new(parameters: &[Parameter], given: &Map<String, Json>) -> Result<Self, String> {
        let mut texts = Vec::new();
        for (key, value) in given {
            let Some(known) = parameters.iter().find(|p| p.name == key.replace('_', "-")) else {
                let keys: Vec<_> = parameters.iter().map(|p| p.name.replace('-', "_")).collect();
                return Err(format!("{key} is none of {}, seed", keys.join(", ")));
            };
            if texts.iter().any(|&(name, _)| name == known.name) {
                return Err(format!("{key} is given twice"));
            }
            texts.push((known.name, plain(value)));
        }
        texts.extend(parameters.iter().filter_map(|p| Some((p.name, p.default?.to_owned()))));
        Ok(Self(texts))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|argument| argument.0 == name).map(|(_, text)| text.as_str())
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, String> {
        let parse = |text: &str| text.parse().map_err(|e| format!("{name} cannot be {text}: {e}"));
        self.text(name).map(parse).transpose()
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("{name} is missing"))
    }

    pub fn within<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T, String>
    where
        T: FromStr<Err: Display> + Display + PartialOrd,
    {
        let value = Some(self.get(name)?).filter(|value| range.contains(value));
        value.ok_or_else(|| format!("{name} must be from {} to {}", range.start(), range.end()))
    }

    pub fn share(&self, name: &str) -> Result<Option<f64>, String> {
        self.text(name).map(|_| self.within(name, 0.0..=1.0)).transpose()
    }

    pub fn not_both(&self, one: &str, other: &str) -> Result<(), String> {
        match self.text(one).and(self.text(other)) {
            Some(_) => Err(format!("give {one} or {other}, not both")),
            None => Ok(()),
        }
    }
}

/// Refuses what the XCSP reader would, so that a generated file can always be read back.
pub(super) fn at_most(amount: f64, limit: usize, what: &str) -> Result<(), String> {
    if amount > limit as f64 { Err(format!("over the limit of {limit} {what}")) } else { Ok(()) }
}

//! Seeded generators. A family's parameters are declared once, for the command line and for
//! experiment files alike.

mod dubois;
mod puzzles;
mod random;
mod words;

use std::fmt;

use clap::{FromArgMatches, Subcommand};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::{Content, Error, Format, Options};

/// A family of instances, with its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Subcommand)]
#[serde(tag = "family", rename_all = "lowercase")]
pub enum Family {
    /// Random tables on random scopes
    #[command(after_help = "Example:\n  relsieve generate random --arity 3 --variables 20 \
        --domain 5 --constraints 30 --tightness 0.6 --planted --seed 1")]
    Random(random::Random),
    /// A grid whose every row and column is a word
    #[command(after_help = "Example:\n  relsieve generate words --rows 4 --columns 5 --words 800")]
    Words(words::Words),
    /// Dubois's chain of parity constraints, which has no solution
    #[command(after_help = "Example:\n  relsieve generate dubois --degree 15")]
    Dubois(dubois::Dubois),
    /// Minimal Sudokus with one solution
    #[command(after_help = "Example:\n  relsieve generate sudoku --count 10 --grade sac --seed 1")]
    Sudoku(puzzles::Sudoku),
    /// Minesweeper positions from played games
    #[command(after_help = "Example:\n  relsieve generate mines --board beginner --needs r1:2")]
    Mines(puzzles::Mines),
}

/// One call of a generator. Equal calls give equal instances on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    /// What to make.
    pub family: Family,
    /// Which one.
    pub seed: u64,
}

impl Family {
    /// The format that its instances are written in.
    pub fn format(&self) -> Format {
        match self {
            Self::Random(_) | Self::Words(_) | Self::Dubois(_) => Format::Xcsp,
            Self::Sudoku(_) => Format::Sudoku,
            Self::Mines(_) => Format::Mines,
        }
    }

    /// The default options, but with a Sudoku on the model that it is graded for.
    pub(crate) fn options(&self) -> Options {
        match self {
            Self::Sudoku(sudoku) => Options { model: sudoku.model, ..Options::default() },
            _ => Options::default(),
        }
    }

    /// Checks the parameters, without generating anything.
    pub fn check(&self) -> Result<(), Error> {
        let checked = match self {
            Self::Random(random) => random.counts().map(drop),
            Self::Words(words) => words.check(),
            Self::Dubois(_) => Ok(()),
            Self::Sudoku(sudoku) => sudoku.shape().map(drop),
            Self::Mines(mines) => mines.board().map(drop),
        };
        checked.map_err(|cause| Error::invalid(self, cause))
    }
}

impl Spec {
    /// A call from the options of `relsieve generate FAMILY` as keys, `seed` among them.
    /// A key may have `_` for `-`.
    pub fn from_parameters(family: &str, mut parameters: Map<String, Json>) -> Result<Self, Error> {
        let invalid = |cause: String| Error::invalid(format!("generator {family}"), cause);
        let seed = parameters.remove("seed").map_or(Some(0), |seed| seed.as_u64());
        let seed = seed.ok_or_else(|| invalid("seed must be a whole number, 0 or more".into()))?;
        let command =
            Family::augment_subcommands(clap::Command::new("generate").no_binary_name(true));
        let Some(known) = command.find_subcommand(family) else {
            let names: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
            return Err(invalid(format!("it is none of {}", names.join(", "))));
        };
        let mut words = vec![family.to_owned()];
        for (key, value) in parameters {
            let long = key.replace('_', "-");
            let Some(argument) = known.get_arguments().find(|a| a.get_long() == Some(&long)) else {
                let keys: Vec<_> = known.get_arguments().map(|a| a.get_id().as_str()).collect();
                return Err(invalid(format!("{key} is none of {}, seed", keys.join(", "))));
            };
            match value {
                Json::Bool(is_set) if !argument.get_action().takes_values() => {
                    words.extend(is_set.then(|| format!("--{long}")));
                }
                value => words.push(format!("--{long}={}", plain(&value))),
            }
        }
        let parsed = command.try_get_matches_from(words).and_then(|m| Family::from_arg_matches(&m));
        let family = parsed.map_err(|error| {
            let message = error.to_string();
            let cause = message.lines().next().unwrap_or_default();
            invalid(cause.trim_start_matches("error: ").replace("'--", "'"))
        })?;
        family.check()?;
        Ok(Self { family, seed })
    }

    /// Makes the instance.
    pub fn generate(&self) -> Result<Content, Error> {
        self.family.check()?;
        let rng = &mut ChaCha8Rng::seed_from_u64(self.seed);
        let made = match &self.family {
            Family::Random(random) => random.generate(rng).map(Content::Network),
            Family::Words(words) => words.generate(rng).map(Content::Network),
            Family::Dubois(dubois) => Ok(Content::Network(dubois.generate())),
            Family::Sudoku(sudoku) => sudoku.generate(self.seed).map(Content::Sudoku),
            Family::Mines(mines) => mines.generate(self.seed).map(Content::Mines),
        };
        made.map_err(|cause| Error::invalid(self, cause))
    }

    /// A name for its file, such as `dubois-degree-15-seed-0.xml`.
    pub fn file_name(&self) -> String {
        let extension = match self.family.format() {
            Format::Xcsp => "xml",
            Format::Sudoku => "txt",
            Format::Mines => "mine",
            Format::Dlx => "dlx",
        };
        let stem = self.to_string().replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
        format!("{stem}.{extension}")
    }

    /// All that the instance depends on.
    pub(crate) fn identity(&self) -> Result<String, Error> {
        match &self.family {
            Family::Words(words::Words { word_list: Some(path), .. }) => {
                Ok(format!("{self}\n{}", crate::read_text(path)?))
            }
            _ => Ok(self.to_string()),
        }
    }
}

fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The name, and then each parameter that is set, such as `dubois degree=15`.
impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Ok(Json::Object(fields)) = serde_json::to_value(self) else { return Err(fmt::Error) };
        fields.iter().try_for_each(|(key, value)| match value {
            Json::Null | Json::Bool(false) => Ok(()),
            Json::Bool(true) => write!(out, " {key}"),
            _ if key == "family" => out.write_str(&plain(value)),
            _ => write!(out, " {key}={}", plain(value)),
        })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} seed={}", self.family, self.seed)
    }
}

/// Refuses what the XCSP reader would, so that a generated file can always be read back.
fn at_most(amount: f64, limit: usize, what: &str) -> Result<(), String> {
    if amount > limit as f64 { Err(format!("over the limit of {limit} {what}")) } else { Ok(()) }
}

/// The parser of a count that must be 1 or more.
fn positive() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=u64::from(u32::MAX)).into()
}

//! Seeded generators.

mod dubois;
mod parameters;
mod puzzles;
mod random;
mod words;

use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub use self::parameters::Parameter;
use self::parameters::{Arguments, plain};
use crate::{Content, Error, Format, Options};

/// A family of instances, with its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "family", rename_all = "lowercase")]
pub enum Family {
    /// Random tables on random scopes.
    Random(random::Random),
    /// A grid whose every row and column is a word.
    Words(words::Words),
    /// Dubois's chain of parity constraints, which has no solution.
    Dubois(dubois::Dubois),
    /// Minimal Sudokus with one solution.
    Sudoku(puzzles::Sudoku),
    /// Minesweeper positions from played games.
    Mines(puzzles::Mines),
}

/// How a family is called.
pub struct Generator {
    /// The family's name.
    pub name: &'static str,
    /// What it makes.
    pub about: &'static str,
    /// The options of a typical call.
    pub example: &'static str,
    /// What it takes, besides a seed.
    pub parameters: &'static [Parameter],
    read: fn(&Arguments) -> Result<Family, String>,
}

/// Every family.
pub const GENERATORS: &[Generator] = &[
    Generator {
        name: "random",
        about: "Random tables on random scopes",
        example: "--arity 3 --domain 5 --constraints 30 --tightness 0.6 --planted --seed 1",
        parameters: random::Random::PARAMETERS,
        read: |given| random::Random::read(given).map(Family::Random),
    },
    Generator {
        name: "words",
        about: "A grid whose every row and column is a word",
        example: "--rows 4 --columns 5 --words 800",
        parameters: words::Words::PARAMETERS,
        read: |given| words::Words::read(given).map(Family::Words),
    },
    Generator {
        name: "dubois",
        about: "Dubois's chain of parity constraints, which has no solution",
        example: "--degree 15",
        parameters: dubois::Dubois::PARAMETERS,
        read: |given| dubois::Dubois::read(given).map(Family::Dubois),
    },
    Generator {
        name: "sudoku",
        about: "Minimal Sudokus with one solution",
        example: "--count 10 --grade sac --seed 1",
        parameters: puzzles::Sudoku::PARAMETERS,
        read: |given| puzzles::Sudoku::read(given).map(Family::Sudoku),
    },
    Generator {
        name: "mines",
        about: "Minesweeper positions from played games",
        example: "--board beginner --needs r1:2",
        parameters: puzzles::Mines::PARAMETERS,
        read: |given| puzzles::Mines::read(given).map(Family::Mines),
    },
];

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
        let Some(generator) = GENERATORS.iter().find(|generator| generator.name == family) else {
            let names: Vec<_> = GENERATORS.iter().map(|generator| generator.name).collect();
            return Err(invalid(format!("it is none of {}", names.join(", "))));
        };
        let given = Arguments::new(generator.parameters, &parameters).map_err(invalid)?;
        let family = (generator.read)(&given).map_err(invalid)?;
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
            Format::Cnf => "cnf",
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

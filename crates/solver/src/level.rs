//! Levels as values, and their names.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use crate::built_in::{AUTO, GAC};
use crate::family::{Algorithm, Family};
use crate::pattern::Pattern;
use crate::{NameError, registry};

/// A consistency level, such as `gac`, `rstar:2`, `singleton:r1:2` or `rstar:2@1000`.
#[derive(Clone)]
pub struct Level {
    /// How many times `singleton:` stands before the family.
    pub(crate) singletons: usize,
    pub(crate) family: Arc<Family>,
    pub(crate) parameters: Vec<usize>,
    /// The N of `L@N`.
    pub(crate) max_tuples: Option<u64>,
}

/// Makes a family's names known wherever this process reads one: to [`str::parse`], and so to
/// every command and experiment file. It fails if a name is taken, or if the order names no level.
pub fn register(family: Family) -> Result<(), NameError> {
    let level = Level::new(family, &[]);
    let name = level.to_string();
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_:".contains(c);
    if name.is_empty() || !name.chars().all(is_plain) || name.starts_with("singleton:") {
        return Err(NameError::Unfit(name));
    }
    if name.parse::<Level>().is_ok() {
        return Err(NameError::Taken(name));
    }
    for pattern in level.family.implies.iter().chain(&level.family.implied_by) {
        level.fill(pattern).parse::<Level>()?;
    }
    registry::add(level.family);
    Ok(())
}

impl Level {
    /// How deep `singleton:` may nest. Each one multiplies the time by the number of values.
    pub(crate) const MAX_SINGLETONS: usize = 16;

    /// A level of a family that need not be registered. A parameter that is missing is 2.
    pub fn new(family: Family, parameters: &[usize]) -> Self {
        let given = parameters.iter().map(|&parameter| parameter.max(1));
        let parameters = given.chain(std::iter::repeat(2)).take(family.name.letters().count());
        Self::of(&Arc::new(family), parameters.collect())
    }

    pub(crate) fn of(family: &Arc<Family>, parameters: Vec<usize>) -> Self {
        Self { singletons: 0, family: family.clone(), parameters, max_tuples: None }
    }

    /// Generalised arc consistency.
    pub fn gac() -> Self {
        Self::of(&GAC, Vec::new())
    }

    /// Whatever pays, with no promise of strength.
    pub fn auto() -> Self {
        Self::of(&AUTO, Vec::new())
    }

    /// The levels that are compared unless the user names others.
    pub fn defaults() -> Vec<Self> {
        Self::parse_list("gac,r1:2,r1:3,rstar:2,rstar:3").expect("these are built in")
    }

    /// Reads names that are separated by commas. A comma inside parentheses separates nothing.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, NameError> {
        let mut inside = false;
        let names = text.split(|c| {
            inside = c == '(' || (inside && c != ')');
            c == ',' && !inside
        });
        names.map(str::parse).collect()
    }

    /// The parameters, if it is just a level of the family with this pattern, such as `r1:{m}`.
    pub fn parameters_as(&self, family: &str) -> Option<&[usize]> {
        let is_bare = self.singletons == 0 && self.max_tuples.is_none();
        (is_bare && self.family.name == Pattern::new(family)).then_some(&self.parameters)
    }

    /// Whether it adds a table on every pair of variables.
    pub fn adds_tables(&self) -> bool {
        self.family.adds_tables
    }

    /// The N of `L@N`.
    pub fn max_tuples(&self) -> Option<u64> {
        self.max_tuples
    }

    /// The same level, on just the constraints that are plain tables or have at most so many tuples.
    pub fn on_at_most(&self, max_tuples: Option<u64>) -> Self {
        Self { max_tuples, ..self.clone() }
    }

    /// Its name in the literature, such as `wR(*,3)C`.
    pub fn literature(&self) -> String {
        self.spell("singleton ", "SAC", &self.family.literature)
    }

    /// When it holds, in one line.
    pub fn summary(&self) -> String {
        let summary = match self.singletons.checked_sub(1) {
            Some(singletons) => {
                let inner = Self { singletons, ..self.on_at_most(None) };
                format!("assigning any value and enforcing {inner} wipes nothing out")
            }
            None => {
                let letters = self.family.name.letters().zip(&self.parameters);
                letters.fold(self.family.summary.clone(), |summary, (letter, number)| {
                    summary.replace(&format!(" {} ", letter.to_uppercase()), &format!(" {number} "))
                })
            }
        };
        match self.max_tuples {
            Some(n) => format!("{summary}, on tables and on constraints of at most {n} tuples"),
            None => summary,
        }
    }

    /// The names of the algorithms that enforce this level. The first is `default`.
    pub fn algorithms(&self) -> Vec<&str> {
        self.fitting_algorithms().map(Algorithm::name).collect()
    }

    fn fitting_algorithms(&self) -> impl Iterator<Item = &Algorithm> {
        let m = self.parameters.last().copied().unwrap_or(1);
        self.family.algorithms.iter().filter(move |a| a.max_m.is_none_or(|max_m| m <= max_m))
    }

    /// The algorithm with this name, or the default.
    pub(crate) fn algorithm(&self, name: Option<&str>) -> Result<&Algorithm, NameError> {
        let name = name.unwrap_or("default");
        let found = self.fitting_algorithms().find(|a| a.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            NameError::unknown(&format!("{self} algorithm"), name, self.algorithms())
        })
    }

    /// A pattern, with this level's parameters for its letters.
    pub(crate) fn fill(&self, pattern: &Pattern) -> String {
        pattern.fill(|letter| {
            let position = self.family.name.letters().position(|own| own == letter);
            position.map_or_else(|| letter.to_owned(), |at| self.parameters[at].to_string())
        })
    }

    fn spell(&self, singleton: &str, sac: &str, pattern: &Pattern) -> String {
        let name = match self.singletons.checked_sub(1) {
            Some(outer) if self.family.name == GAC.name => singleton.repeat(outer) + sac,
            _ => singleton.repeat(self.singletons) + &self.fill(pattern),
        };
        self.max_tuples.map_or(name.clone(), |n| format!("{name}@{n}"))
    }

    fn parse(text: &str) -> Option<Self> {
        if AUTO.read(text).is_some() {
            return Some(Self::auto());
        }
        let (text, max_tuples) = match text.split_once('@') {
            Some((text, n)) => (text, Some(n.parse().ok()?)),
            None => (text, None),
        };
        let name = text.trim_start_matches("singleton:");
        let outer = (text.len() - name.len()) / "singleton:".len();
        let (singletons, name) = if name == "sac" { (outer + 1, "gac") } else { (outer, name) };
        let read = |family| Some(Self::of(family, family.read(name)?));
        let level = registry::families().iter().find_map(read)?;
        (singletons <= Self::MAX_SINGLETONS).then_some(Self { singletons, max_tuples, ..level })
    }

    fn key(&self) -> (usize, &Pattern, &[usize], Option<u64>) {
        (self.singletons, &self.family.name, &self.parameters, self.max_tuples)
    }
}

impl FromStr for Level {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        Self::parse(&text.to_lowercase().replace(char::is_whitespace, "")).ok_or_else(|| {
            let families = registry::families();
            let names = families.iter().map(|family| family.name.fill(str::to_uppercase));
            let others = ["sac", "singleton:L", "L@N", "auto"].map(str::to_owned);
            NameError::unknown("level", text, names.chain(others))
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spell("singleton:", "sac", &self.family.name))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Level {}

impl Hash for Level {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

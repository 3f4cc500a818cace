//! What defines a level: its names, its place in the order, and its algorithms.

use std::sync::Arc;

use relsieve_ac::{Network, Propagation};
use relsieve_kernel::BuildError;

use crate::pattern::Pattern;

/// Adds a level's propagators to a network, given the level's parameters.
pub(crate) type Install =
    Arc<dyn Fn(&mut Network, &[usize]) -> Result<(), BuildError> + Send + Sync>;

/// One way to enforce a level.
#[derive(Clone)]
pub struct Algorithm {
    pub(crate) name: String,
    pub(crate) max_m: Option<usize>,
    pub(crate) propagation: Propagation,
    pub(crate) install: Option<Install>,
}

impl Algorithm {
    /// An algorithm that adds to arc consistency whatever `install` adds to the network.
    ///
    /// `install` gets the level's parameters, and a network whose domains are arc consistent.
    /// It is called again whenever a run moves to a new engine, and must define the same level.
    pub fn new(
        name: &str,
        install: impl Fn(&mut Network, &[usize]) -> Result<(), BuildError> + Send + Sync + 'static,
    ) -> Self {
        Self { install: Some(Arc::new(install)), ..Self::plain(name, Propagation::Gac) }
    }

    /// An algorithm that looks at one constraint at a time.
    pub(crate) fn plain(name: &str, propagation: Propagation) -> Self {
        Self { name: name.to_owned(), max_m: None, propagation, install: None }
    }

    /// The same, for levels whose last parameter is at most `max_m`.
    pub fn up_to(self, max_m: usize) -> Self {
        Self { max_m: Some(max_m), ..self }
    }

    /// The name that `--algorithm` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The greatest M that it serves, if there is one.
    pub fn max_m(&self) -> Option<usize> {
        self.max_m
    }
}

/// A level, or one level for each choice of its parameters.
///
/// Names are patterns, in which `{m}` or another letter in braces stands for a whole number from 1.
pub struct Family {
    pub(crate) name: Pattern,
    pub(crate) literature: Pattern,
    pub(crate) aliases: Vec<Pattern>,
    pub(crate) summary: String,
    pub(crate) implies: Vec<Pattern>,
    pub(crate) implied_by: Vec<Pattern>,
    pub(crate) grows_with_parameters: bool,
    pub(crate) grows_with_constraints: bool,
    pub(crate) is_gac_at_one: bool,
    /// Whether it adds a table on every pair of variables.
    pub(crate) adds_tables: bool,
    /// Whether its deletions have no reason among the posted constraints until search finds one.
    pub(crate) is_explained_by_search: bool,
    /// Whether it is known to delete nothing that is in a solution.
    pub(crate) is_sound: bool,
    /// Whether it deletes every value that is in none.
    pub(crate) is_complete: bool,
    /// What else papers call it, or some levels of it.
    pub(crate) also_known_as: Option<&'static str>,
    pub(crate) algorithms: Vec<Algorithm>,
}

impl Family {
    /// A level that implies `gac`, and whose default algorithm is `install`: see [`Algorithm::new`].
    /// The summary says in one line when it holds.
    pub fn new(
        name: &str,
        summary: &str,
        install: impl Fn(&mut Network, &[usize]) -> Result<(), BuildError> + Send + Sync + 'static,
    ) -> Self {
        let implies = vec![Pattern::new("gac")];
        Self { implies, ..Self::with_default(name, summary, Algorithm::new("default", install)) }
    }

    pub(crate) fn with_default(name: &str, summary: &str, algorithm: Algorithm) -> Self {
        Self {
            name: Pattern::new(name),
            literature: Pattern::new(name),
            aliases: Vec::new(),
            summary: summary.to_owned(),
            implies: Vec::new(),
            implied_by: Vec::new(),
            grows_with_parameters: false,
            grows_with_constraints: false,
            is_gac_at_one: false,
            adds_tables: false,
            is_explained_by_search: false,
            is_sound: false,
            is_complete: false,
            also_known_as: None,
            algorithms: vec![algorithm],
        }
    }

    /// Sets the name that papers print, such as `R(*,{m})C`. Users may type it too.
    pub fn literature(self, name: &str) -> Self {
        Self { literature: Pattern::new(name), ..self }
    }

    /// Adds another name that users may type.
    pub fn alias(mut self, name: &str) -> Self {
        self.aliases.push(Pattern::new(name));
        self
    }

    /// Adds another way to reach the same closure.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithms.push(algorithm);
        self
    }

    /// Sets the levels directly below it. Like each claim on the order, this must hold on every
    /// network, since reports check closures against it.
    pub fn implies(self, levels: &[&str]) -> Self {
        Self { implies: levels.iter().map(|level| Pattern::new(level)).collect(), ..self }
    }

    /// Sets the levels directly above it, for a level with no parameter.
    pub fn implied_by(self, levels: &[&str]) -> Self {
        let implied_by = levels.iter().map(|level| Pattern::new(level)).collect();
        Self { implied_by, is_sound: true, ..self }
    }

    /// Claims that greater parameters are at least as strong.
    pub fn growing_with_parameters(self) -> Self {
        Self { grows_with_parameters: true, ..self }
    }

    /// Claims that it is at least as strong on more constraints, so that `L` implies `L@N`.
    pub fn growing_with_constraints(self) -> Self {
        Self { grows_with_constraints: true, ..self }
    }

    /// Marks a level on combinations of up to M constraints: it grows with M, from `gac` at 1.
    pub(crate) fn on_combinations(self) -> Self {
        Self { is_gac_at_one: true, ..self.growing_with_parameters() }
    }

    /// Marks a level that adds a table on every pair of variables.
    pub(crate) fn adding_tables(self) -> Self {
        Self { adds_tables: true, ..self.explained_by_search() }
    }

    pub(crate) fn explained_by_search(self) -> Self {
        Self { is_explained_by_search: true, ..self }
    }

    pub(crate) fn also_known_as(self, names: &'static str) -> Self {
        Self { also_known_as: Some(names), ..self }
    }

    /// The parameters, if `name`, in lower case, is one of its names.
    pub(crate) fn read(&self, name: &str) -> Option<Vec<usize>> {
        let patterns = [&self.name, &self.literature].into_iter().chain(&self.aliases);
        let mut readings = patterns.filter_map(|pattern| pattern.read(name));
        readings.find(|parameters| parameters.len() == self.name.letters().count())
    }
}

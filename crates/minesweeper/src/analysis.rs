//! Everything that can be said of one position.

use std::time::Instant;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::probability::weigh;
use crate::{Decided, Error, Guess, Inference, Position, Probabilities, best_guess};

/// What one inference decides.
#[derive(Clone, Debug)]
pub struct Finding {
    /// A level, or exact inference.
    pub inference: Inference,
    /// Its cells.
    pub decided: Decided,
}

/// The cells that each level decides, the exact probabilities and the best guess.
///
/// It is serialised with the fields `levels`, `probabilities` and `guess`.
#[derive(Debug)]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// One for each level, none before a weaker one. Exact inference comes last, and is missing
    /// only if the frontier is too tangled.
    pub findings: Vec<Finding>,
    /// The probabilities, or else [`Error::NoMineCount`] or [`Error::Tangled`].
    pub probabilities: Result<Probabilities, Error>,
    /// The best click, if there are probabilities and a cell to click.
    pub guess: Option<Guess>,
}

impl Analysis {
    /// Analyses a position, unless it is impossible or a level is refused or passes the deadline.
    pub fn new(
        position: Position,
        levels: &[Inference],
        deadline: Option<Instant>,
    ) -> Result<Self, Error> {
        let (forced, probabilities) = match weigh(&position) {
            Ok(found) => {
                (Some(found.forced()), position.mines().map(|_| found).ok_or(Error::NoMineCount))
            }
            Err(Error::Tangled) => (None, Err(Error::Tangled)),
            Err(error) => return Err(error),
        };
        let mut findings: Vec<Finding> = Vec::new();
        for level in levels.iter().filter(|&level| *level != Inference::Exact) {
            if findings.iter().all(|finding| finding.inference != *level) {
                let decided = level.decide(&position, deadline)?;
                let place = findings.iter().position(|finding| finding.inference.implies(level));
                let finding = Finding { inference: level.clone(), decided };
                findings.insert(place.unwrap_or(findings.len()), finding);
            }
        }
        findings.extend(forced.map(|decided| Finding { inference: Inference::Exact, decided }));
        let guess = if probabilities.is_ok() { best_guess(&position)? } else { None };
        Ok(Self { position, findings, probabilities, guess })
    }

    /// The cells that exact inference decides, unless the frontier is too tangled.
    pub fn forced(&self) -> Option<&Decided> {
        let exact = self.findings.last().filter(|finding| finding.inference == Inference::Exact);
        exact.map(|finding| &finding.decided)
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("levels", &ByName(&self.findings))?;
        let rows = self.probabilities.as_ref().ok().map(Probabilities::rows);
        fields.serialize_entry("probabilities", &rows)?;
        fields.serialize_entry("guess", &self.guess)?;
        fields.end()
    }
}

struct ByName<'a>(&'a [Finding]);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|one| (one.inference.to_string(), &one.decided)))
    }
}

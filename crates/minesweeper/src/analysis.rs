//! Everything that can be said of one position.

use std::time::{Duration, Instant};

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
/// It is serialised with the fields `levels`, `timed_out`, `probabilities` and `guess`.
#[derive(Debug)]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// One for each level, none before a weaker one. Exact inference comes last, and is missing
    /// only if the frontier is too tangled.
    pub findings: Vec<Finding>,
    /// The levels that ran out of time, and so have no finding.
    pub timed_out: Vec<Inference>,
    /// The probabilities, or else [`Error::NoMineCount`] or [`Error::Tangled`].
    pub probabilities: Result<Probabilities, Error>,
    /// The best click, if there are probabilities and a cell to click.
    pub guess: Option<Guess>,
}

impl Analysis {
    /// Analyses a position, unless it is impossible or a level is refused. Each level may take
    /// `timeout`.
    pub fn new(
        position: Position,
        levels: &[Inference],
        timeout: Option<Duration>,
    ) -> Result<Self, Error> {
        let (forced, probabilities) = match weigh(&position) {
            Ok(found) => {
                (Some(found.forced()), position.mines().map(|_| found).ok_or(Error::NoMineCount))
            }
            Err(Error::Tangled) => (None, Err(Error::Tangled)),
            Err(error) => return Err(error),
        };
        let mut findings: Vec<Finding> = Vec::new();
        let mut timed_out = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            if *level == Inference::Exact || levels[..index].contains(level) {
                continue;
            }
            let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            match level.decide(&position, deadline) {
                Ok(decided) => {
                    let place = findings.iter().position(|found| found.inference.implies(level));
                    let finding = Finding { inference: level.clone(), decided };
                    findings.insert(place.unwrap_or(findings.len()), finding);
                }
                Err(Error::Timeout(level)) => timed_out.push(level),
                Err(error) => return Err(error),
            }
        }
        findings.extend(forced.map(|decided| Finding { inference: Inference::Exact, decided }));
        let guess = if probabilities.is_ok() { best_guess(&position)? } else { None };
        Ok(Self { position, findings, timed_out, probabilities, guess })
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
        let timed_out: Vec<_> = self.timed_out.iter().map(Inference::to_string).collect();
        fields.serialize_entry("timed_out", &timed_out)?;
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

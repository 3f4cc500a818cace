//! What a stage is built to enforce.

use std::sync::Arc;

use relsieve_ac::{Options, Propagation};
use relsieve_model::{ConstraintId, Rule};

use crate::family::Install;
use crate::{Config, Error, Level, NameError, When};

/// The constraints that `L@N` applies to.
pub struct Fitting {
    /// For each posted constraint, whether it is one.
    pub fits: Arc<[bool]>,
    /// Those that were counted by listing their tuples, as tables.
    pub listed: Vec<(ConstraintId, Rule)>,
}

/// A level with one of its algorithms.
#[derive(Clone)]
pub struct Plan {
    pub level: Level,
    /// What the algorithm adds to the constraints' own propagators.
    pub install: Option<Install>,
    pub options: Options,
    /// Under `L@N`, once the constraints have been counted.
    pub fitting: Option<Arc<Fitting>>,
}

impl Plan {
    pub fn new(level: &Level, algorithm: Option<&str>) -> Result<Self, NameError> {
        let algorithm = level.algorithm(algorithm)?;
        let options = Options { propagation: algorithm.propagation, ..Options::default() };
        Ok(Self {
            level: level.clone(),
            install: algorithm.install.clone(),
            options,
            fitting: None,
        })
    }

    /// The plan that search is to maintain.
    pub fn maintained(config: &Config) -> Result<Self, Error> {
        let Config { level, when, .. } = config;
        let mut plan = Self::new(level, config.algorithm.as_deref())?;
        if *when != When::Always && plan.options.propagation == Propagation::ForwardChecking {
            let cause =
                format!("cannot run {level} at {when} and gac elsewhere: it is weaker than gac");
            return Err(Error::Refused(cause));
        }
        plan.options.is_intermittent = *when != When::Always && *level != Level::auto();
        Ok(plan)
    }

    /// Just the constraints' own propagators.
    pub fn plain(&self) -> Self {
        Self { install: None, ..self.clone() }
    }

    /// Just those, and with no refusal.
    pub fn where_cheap(&self) -> Self {
        let options = Options { propagation: Propagation::GacWhereCheap, ..self.options.clone() };
        Self { options, ..self.plain() }
    }

    /// Whether it gives single constraints what `other` does, and has nothing else.
    pub fn is_plain_of(&self, other: &Self) -> bool {
        self.install.is_none()
            && self.options.propagation == other.options.propagation
            && self.level.max_tuples == other.level.max_tuples
    }
}

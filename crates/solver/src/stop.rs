//! Why a closure was not reached, and the words for a refusal.

use relsieve_kernel::{BuildError, Halt};
use relsieve_model::Model;

use crate::fitting::safe_max_tuples;
use crate::{Config, Error, Level, Status};

pub enum Stop {
    Halt(Halt),
    Build(BuildError),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<BuildError> for Stop {
    fn from(error: BuildError) -> Self {
        Self::Build(error)
    }
}

impl Stop {
    /// What the user is told of an attempt to enforce `level`.
    pub fn status(
        result: Result<(), Self>,
        model: &Model,
        level: &Level,
        config: &Config,
    ) -> Result<Status, Error> {
        let mut advice = None;
        let cause = match result {
            Ok(()) => return Ok(Status::Consistent),
            Err(Self::Halt(Halt::Wipeout)) => return Ok(Status::Wipeout),
            Err(Self::Halt(Halt::Interrupted) | Self::Build(BuildError::Interrupted)) => {
                return Ok(Status::Unknown);
            }
            Err(Self::Halt(Halt::OverBudget)) => {
                "a join, or the tables that it adds or filters, would be too large".to_owned()
            }
            Err(Self::Build(BuildError::Domains)) => "the domains have too many values".to_owned(),
            Err(Self::Build(BuildError::Combinations)) => {
                "there are too many combinations".to_owned()
            }
            Err(Self::Build(BuildError::Constraint(id)))
                if id.index() < model.constraints().len() =>
            {
                advice =
                    safe_max_tuples(model, config, id).map(|most| level.on_at_most(Some(most)));
                format!("{} is too large to tabulate", model.locate(id))
            }
            Err(Self::Build(BuildError::Constraint(_))) => {
                "a constraint that it adds is too large to tabulate".to_owned()
            }
        };
        let budget = match config.memory_budget {
            bytes if bytes >= 1 << 20 => format!("{} MiB", bytes >> 20),
            bytes => format!("{bytes} bytes"),
        };
        let advice = advice
            .map(|level| format!(" ({level} leaves large constraints out)"))
            .unwrap_or_default();
        Err(Error::Refused(format!(
            "cannot enforce {level} exactly: {cause} for the memory budget of {budget}{advice}"
        )))
    }
}

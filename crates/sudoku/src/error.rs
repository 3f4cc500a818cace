//! Why a puzzle could not be solved, graded or made.

use crate::TooLarge;

/// Why a puzzle could not be solved, graded or made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The model does not exist at this size.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The constraint solver refused the level.
    #[error(transparent)]
    Solver(#[from] relsieve_solver::Error),
    /// An engine returned a grid that breaks the rules, which is a fault in that engine.
    #[error("internal error: the engine found a grid that is no solution")]
    Unsound,
    /// The generator cannot make what was asked for. The text names the cause.
    #[error("{0}")]
    NotGenerated(String),
}

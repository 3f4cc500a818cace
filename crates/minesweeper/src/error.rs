//! Why a position cannot be analysed, or a game played.

use crate::count::Tangled;
use crate::{Board, BoardError, Clash, Inference};

/// Why a position cannot be analysed, or a game played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No layout fits the position.
    #[error("the position is impossible: {0}")]
    Impossible(Clash),
    /// An exact count would pass its budget.
    #[error("the frontier is too tangled to count its layouts exactly within the memory budget")]
    Tangled,
    /// The position does not state its number of mines.
    #[error("probabilities need the number of mines: add a WxHxM header, or give --mines")]
    NoMineCount,
    /// The board is not valid.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The solver refused a level.
    #[error(transparent)]
    Solver(#[from] relsieve_solver::Error),
    /// A level did not reach its closure in the time allowed.
    #[error("{0} ran out of time")]
    Timeout(Inference),
    /// The generator gave up.
    #[error("no position in {games} games on {board} needs {needs}: try a larger or denser board")]
    NotFound {
        /// The games played.
        games: u64,
        /// The board that they were played on.
        board: Board,
        /// What no position needed.
        needs: Inference,
    },
}

impl From<Tangled> for Error {
    fn from(_: Tangled) -> Self {
        Self::Tangled
    }
}

//! Minesweeper: formats, deduction, exact probabilities and play.

mod board;
mod encoding;
mod game;
mod layout;
mod position;
mod read;

pub use board::{Board, BoardError, Cell, Grid, MAX_CELLS};
pub use encoding::Encoding;
pub use game::{Game, GameState};
pub use layout::{Layout, Start};
pub use position::{Position, Tile};
pub use read::{Dot, ReadError, ReadOptions, looks_like_position, read};

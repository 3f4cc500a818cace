//! Minesweeper: formats, deduction, exact probabilities and play.
//!
//! A [`Position`] is what a player sees. [`Encoding`] turns it into a constraint network, an
//! [`Inference`] says which of its cells are decided, and [`probabilities`] counts its layouts.
//! A [`Game`] hides a [`Layout`] from a [`Player`], and a [`Series`] plays many.

mod analysis;
mod board;
mod clash;
mod count;
pub mod draw;
mod encoding;
mod error;
mod game;
mod generate;
mod guess;
mod inference;
mod knowledge;
mod lattice;
mod layout;
mod player;
mod position;
mod probability;
mod read;
mod series;

pub use analysis::{Analysis, Finding};
pub use board::{Board, BoardError, Cell, Grid, MAX_CELLS};
pub use clash::Clash;
pub use encoding::Encoding;
pub use error::Error;
pub use game::{Game, GameState};
pub use generate::generate;
pub use guess::{Guess, Policy, Reason, best_guess};
pub use inference::{Decided, Inference};
pub use layout::{Layout, Start};
pub use player::{Move, Player};
pub use position::{Position, Tile};
pub use probability::{Probabilities, probabilities};
pub use read::{Dot, ReadError, ReadOptions, looks_like_position, read};
pub use series::{Score, Series};

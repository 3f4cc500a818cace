//! Tests against enumeration, arithmetic and other solvers' answers.

mod corpus;
mod counting;
mod enumeration;
mod guessing;
mod levels;
mod playing;
mod reading;

use relsieve_minesweeper::{Position, ReadOptions, read};

/// The position in `text`, with its flags trusted.
fn position(text: &str) -> Position {
    let options = ReadOptions { trust_flags: true, ..ReadOptions::default() };
    read(text.as_bytes(), &options).unwrap().remove(0)
}

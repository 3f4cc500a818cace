//! Premises and proofs are replayed by brute force. Sentences are checked on worked cases.

mod replay;
mod sentences;

use relsieve_solver::{Config, Search};

fn config(level: &str) -> Config {
    Config::new(level.parse().unwrap(), Search::Lex)
}

//! Tests of the Sudoku crate through its public interface.

mod corpus;
mod generating;
mod grading;
mod models;
mod naive;
mod reading;
mod solving;

/// Arto Inkala's puzzle of 2012.
const INKALA: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

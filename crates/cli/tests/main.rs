//! Tests that run the `relsieve` binary as a user would.
mod batch;
mod convert;
mod dragnet;
mod mines;
mod puzzles;
mod xcsp;

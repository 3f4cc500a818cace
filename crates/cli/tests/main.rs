//! Tests that run the `relsieve` binary as a user would.
mod batch;
mod binary;
mod convert;
mod dragnet;
mod engine;
mod explain;
mod inputs;
mod ladder;
mod mines;
mod puzzles;
mod xcsp;

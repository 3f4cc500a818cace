//! The engine against `testkit`, which is written from the definitions alone.
//!
//! The tests walk the registry of levels and algorithms, so a new entry needs no new test.
//! Each runs on every instruction set that the machine has, and with thresholds drawn at random.
//! `RELSIEVE_SEEDS=500 cargo test -p relsieve-solver` tries more networks of each family.

mod added;
mod closures;
mod explanations;
mod extensions;
mod fitting;
mod globals;
mod harness;
mod ladder;
mod limits;
mod order;
mod recorded;
mod searches;
mod separating;
mod structure;
mod when;

//! The engine against `testkit`, which is written from the definitions alone.
//!
//! The tests walk the table of levels and algorithms, so a new row needs no new test.
//! `RELSIEVE_SEEDS=500 cargo test -p relsieve-solver` tries more networks of each family.

mod closures;
mod explanations;
mod harness;
mod limits;
mod order;
mod recorded;
mod searches;

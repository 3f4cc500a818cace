//! Experiment batches and their run records.
//!
//! An [`Experiment`] names instances and setups. Its [`Plan`] lists the runs, each with an
//! identity. A [`Batch`] hands those that a [`Store`] lacks to worker processes, and saves one
//! [`Record`] for each. An [`Archive`] is what a report reads back.

mod archive;
mod batch;
mod engine;
mod error;
mod experiment;
mod file;
mod grid;
mod outside;
mod plan;
mod process;
mod record;
mod setup;
mod slurm;
mod source;
mod store;
mod system;
mod worker;

pub use archive::Archive;
pub use batch::{Batch, Event, Finished, Redo};
pub use error::Error;
pub use experiment::{Experiment, Member};
pub use grid::Grid;
pub use plan::{Plan, Run, Shard};
pub use record::{FORMAT, Measures, Outcome, Provenance, Record, Root, Subject};
pub use setup::{Goal, Limits, Setup};
pub use slurm::{JobArray, Submission};
pub use source::spell;
pub use store::Store;
pub use worker::serve;

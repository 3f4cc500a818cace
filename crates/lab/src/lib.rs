//! Experiment batches and their run records.
//!
//! An [`Experiment`] names instances and setups. Its [`Plan`] lists the runs, each with an
//! identity. A [`Batch`] hands those that a [`Store`] lacks to worker processes, and saves one
//! [`Record`] for each. An [`Archive`] is what a report reads back.

mod archive;
mod batch;
mod closure;
mod crew;
mod encode;
mod error;
mod experiment;
mod family;
mod file;
mod grid;
mod manifest;
mod plan;
mod process;
mod program;
mod protocol;
mod record;
mod setup;
mod shard;
mod slurm;
mod store;
mod system;
mod worker;

pub use archive::{Archive, Runs, Scope};
pub use batch::{Batch, Redo};
pub use closure::Closure;
pub use crew::{Event, Finished};
pub use encode::digest;
pub use error::Error;
pub use experiment::{Experiment, Member, Origin};
pub use grid::Grid;
pub use plan::{Plan, Run};
pub use record::{FORMAT, Measures, Outcome, Provenance, Record, Root, Subject, Timing, spell};
pub use setup::{Goal, Limits, Setup};
pub use shard::Shard;
pub use slurm::{JobArray, Submission};
pub use store::Store;
pub use worker::serve;

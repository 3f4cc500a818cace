//! Statistics, tables and plots from run records.
//!
//! A [`Report`] checks that the records of an [`Archive`](relsieve_lab::Archive) agree, groups
//! them, and writes itself in any [`Format`].

mod chart;
mod check;
mod group;
mod label;
mod number;
mod plots;
mod render;
mod report;
mod statistics;
mod summary;
mod table;
mod tables;

pub use group::By;
pub use number::{count, counted, duration};
pub use render::Format;
pub use report::{Error, Options, Report};
pub use tables::Topic;

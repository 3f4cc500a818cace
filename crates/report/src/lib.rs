//! Statistics, tables and plots from run records.
//!
//! A [`Report`] checks that the records of an [`Archive`](relsieve_lab::Archive) agree, groups
//! them, finds the winners of each group, and writes itself in any [`Format`].

mod chart;
mod check;
mod duel;
mod error;
mod figure;
mod findings;
mod group;
mod label;
mod notes;
mod number;
mod options;
mod part;
mod plots;
mod render;
mod report;
mod selection;
mod slug;
mod statistics;
mod summary;
mod table;
mod tables;
mod trial;

pub use error::Error;
pub use number::{count, counted, duration};
pub use options::{By, Measure, Options, Topic};
pub use render::{Format, LATEX_OPENING, escape_latex, escape_markdown};
pub use report::Report;
pub use selection::Selection;

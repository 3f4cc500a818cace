//! Combinations of constraints, and the search for a joint solution of one.
//!
//! The relational levels all ask one question: has this combination a joint solution, given this
//! restriction of one member? [`JoinSearch`] answers it, [`Combinations`] lists those worth asking,
//! and [`post`] runs a level's [`CombinationFilter`] on each of them.

mod blocks;
mod combinations;
mod filter;
mod graph;
mod marks;
mod overlap;
mod search;
mod semijoin;
mod supports;
mod tables;
mod written;

pub use blocks::Blocks;
pub use combinations::{Combination, Combinations};
pub use filter::{CombinationFilter, post};
pub use graph::{DualGraph, Scopes};
pub use marks::Marks;
pub use overlap::{Filtering, Overlap};
pub use search::{JoinSearch, Next};
pub use semijoin::post_semijoins;
pub use supports::{Method, Supports, post_support_search};
pub use tables::{MemberTable, Tables};
pub use written::most_joined_rows;

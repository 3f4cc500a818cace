//! Three ways to hold what is left of a problem during search.

mod bitsets;
mod block;
mod interface;
mod lanes;
mod links;
mod sizes;
mod snapshots;

pub use bitsets::Bitsets;
pub use lanes::Lanes;
pub use links::Links;

pub use interface::{Matrix, Smallest};

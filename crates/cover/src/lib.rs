//! Exact cover with secondary items and colours.

mod dlx;
mod model;
mod problem;

pub use dlx::{ReadError, looks_like_dlx};
pub use problem::{Entry, OptionError, Problem};

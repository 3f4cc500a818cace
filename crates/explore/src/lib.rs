//! A local page that shows the consistency levels at work.
//!
//! The server remembers nothing. The page sends a [`Scene`] with each question, draws the answer,
//! and keeps the old scenes for undo.

mod api;
mod examples;
mod http;
mod mines;
mod network;
mod reasoning;
mod server;
mod stage;
mod sudoku;

pub use server::Server;
pub use stage::Scene;

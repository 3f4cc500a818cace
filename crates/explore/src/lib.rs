//! A local page that shows the consistency levels at work.
//!
//! The server remembers nothing. The page sends a [`Scene`] with each question, and draws the
//! answer. A scene holds every move made so far, so it can be undone, stored and handed out.

mod api;
mod deduce;
mod examples;
mod mines;
mod network;
mod reason;
mod scene;
mod search;
mod server;
mod stage;
mod sudoku;
mod views;

pub use scene::Scene;
pub use server::Server;

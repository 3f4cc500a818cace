//! Closures written straight from the definitions, and random networks to test with.
//!
//! Nothing here shares code with the engine, and nothing is tuned: each function should be
//! checkable by eye against the definition that it quotes.

mod added;
mod closure;
mod clusters;
mod combinations;
mod corpus;
mod globals;
mod links;
mod network;
mod networks;
mod predicates;
mod show;
mod state;
mod tree;

pub use closure::{Definition, fitting};
pub use clusters::clusters;
pub use corpus::corpus;
pub use globals::lone_constraints;
pub use network::Random;
pub use networks::{Family, pigeonhole, three_tables, tiny_network};
pub use predicates::{OPERATORS, random_expr};
pub use show::{minimise, show};
pub use state::{State, solutions};
pub use tree::{Branching, Order, Tree};

//! Chains of contacts in logs of calls and texts.
//!
//! Datalog rules find the suspects, and the links that a chain can use. Those links become the
//! tables of one CSP for each length, whose solutions are the chains.
//!
//! ```
//! use std::ops::ControlFlow;
//! use relsieve_dragnet::{Channel, Contacts, Inquiry, Query};
//!
//! let mut contacts = Contacts::new(None);
//! contacts.read(Channel::Call, "Bo,Ada,1.3.2024")?;
//! contacts.read(Channel::Text, "Bo,Cy,2.3.2024\nCy,Dee,2.3.2024")?;
//! let person = |name| contacts.find(name).unwrap();
//! let sources = vec![person("Ada"), person("Dee")];
//! let query = Query { sources, target: Some(person("Cy")), max_between: None };
//!
//! let inquiry = Inquiry::new(&contacts, &query);
//! assert_eq!(inquiry.suspects(), [person("Ada")]);
//! inquiry.for_each_chain(|chain| {
//!     assert_eq!(chain.people, ["Ada", "Bo", "Cy"].map(person));
//!     ControlFlow::<()>::Continue(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod contacts;
mod csp;
mod date;
mod dead_ends;
mod front;
mod inquiry;
mod listing;
mod log;
mod rows;
mod rules;
mod time;
mod timeline;
mod titles;

pub use columns::{Column, Named};
pub use contacts::{Channel, Contacts, OddDates, Person};
pub use date::{Date, DateError};
pub use inquiry::{Chain, Inquiry};
pub use listing::{Format, Listing, printable};
pub use rows::ReadError;
pub use rules::{Query, suspects};
pub use time::Time;

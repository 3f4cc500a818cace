//! The one way from a path or a generator to named models, and their export.
//!
//! Listing is cheap and builds no model. An [`Instance`] is a small value that can be stored or
//! sent to another process, where [`Instance::model`] does the work.
//!
//! ```
//! use relsieve_instances::{Options, list_bytes};
//!
//! let instances = list_bytes("corner.mine", b"2x2x1\n1H\nHH\n", &Options::default())?;
//! assert_eq!(instances[0].model()?.variables().len(), 3);
//! # Ok::<(), relsieve_instances::Error>(())
//! ```

mod as_text;
mod bytes;
mod cnf;
mod error;
mod export;
mod format;
mod generate;
mod instance;
mod listing;
mod merge;
mod options;
mod save;
mod tabulate;

pub use bytes::{MAX_BYTES, open, read_bytes, read_text};
pub use cnf::read_cnf;
pub use error::{Error, ErrorKind};
pub use export::{Encoding, Export, Target};
pub use format::Format;
pub use generate::{Family, GENERATORS, Generator, Parameter, Spec};
pub use instance::{Content, Instance};
pub use listing::{Listing, list, list_bytes};
pub use merge::merge_scopes;
pub use options::Options;
pub use save::{SaveError, save};

use std::io;
use std::path::PathBuf;

use crate::number::counted;
use crate::table::printable;

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Runs contradict each other, so some solver is wrong. There is a sentence for each instance.
    #[error("runs contradict each other on {}:\n  {}", counted(.0.len(), "instance"), some(.0, 5, "\n  "))]
    Contradictions(Vec<String>),
    /// The user has named a column or a family that the records lack.
    #[error("no {kind} is called `{name}`; the choices are {}", some(.choices, 40, "; "))]
    Unknown {
        /// `column` or `family`.
        kind: &'static str,
        /// The name.
        name: String,
        /// The names that there are.
        choices: Vec<String>,
    },
    /// A file cannot be written, or must not be.
    #[error(transparent)]
    Save(#[from] relsieve_instances::SaveError),
    /// The folder cannot be made.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

fn some(items: &[String], most: usize, separator: &str) -> String {
    let shown = items.iter().take(most).map(|text| printable(text));
    shown.chain((items.len() > most).then(|| "...".into())).collect::<Vec<_>>().join(separator)
}

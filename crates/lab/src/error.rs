use std::io;
use std::path::{Path, PathBuf};

/// Why a batch cannot be planned, run or read back.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or a program cannot be used.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or the program.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A line of an experiment file or of a results folder is wrong.
    #[error("{}:{line}: {cause}", path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// An instance cannot be read.
    #[error(transparent)]
    Instance(#[from] relsieve_instances::Error),
    /// The request cannot be met, for this reason.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    /// Attaches `path` to the error of an operation on it.
    pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.as_ref().to_owned(), cause }
    }
}

use serde::{Deserialize, Serialize};

/// Why there is no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ErrorKind {
    /// The input cannot be opened, or is not valid.
    Invalid,
    /// The input is in no format that is known.
    Unrecognised,
    /// The input is valid, but uses something that is not implemented.
    Unsupported,
    /// The input is past a stated limit.
    TooLarge,
}

/// An input, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{input}: {cause}")]
pub struct Error {
    /// The kind of cause.
    pub kind: ErrorKind,
    /// The name of the file or generator.
    pub input: String,
    /// The cause, after its line if it has one.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, input: impl ToString, cause: impl ToString) -> Self {
        Self { kind, input: input.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn invalid(input: impl ToString, cause: impl ToString) -> Self {
        Self::new(ErrorKind::Invalid, input, cause)
    }

    /// Whether the input may be fine, and the answer is `s UNSUPPORTED`: a feature or a size.
    pub fn is_unsupported(&self) -> bool {
        matches!(self.kind, ErrorKind::Unsupported | ErrorKind::TooLarge)
    }
}

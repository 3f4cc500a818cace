use relsieve_model::ModelError;

/// Why a file was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// It is not XCSP.
    Malformed,
    /// It uses a part of XCSP that is not implemented.
    Unsupported,
    /// It is past one of the [`limits`](crate::limits).
    TooLarge,
}

/// Where and why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    /// The kind of cause.
    pub kind: ErrorKind,
    /// The line, from 1.
    pub line: usize,
    /// The element and the cause.
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// An [`Error`] on its way up, which the innermost element that it passes gives a place.
/// Boxed, so that results stay small in the parsers' loops.
#[derive(Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// A byte offset, and a number of lines further down.
    place: Option<(usize, usize)>,
}

impl Fault {
    #[cold]
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, place: None }))
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message.into())
    }

    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format!("{what} is not supported"))
    }

    pub fn optimisation() -> Self {
        let message = "this is an optimisation problem; relsieve solves satisfaction problems only";
        Self::new(ErrorKind::Unsupported, message.to_owned())
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message.into())
    }

    /// Gives it a place and names the element, unless it has a place already.
    pub fn at(mut self, element: Option<&str>, offset: usize, lines_down: usize) -> Self {
        if self.0.place.is_none() {
            self.0.place = Some((offset, lines_down));
            if let Some(name) = element {
                self.0.message = format!("<{}>: {}", excerpt(name), self.0.message);
            }
        }
        self
    }

    pub fn locate(self, text: &str) -> Error {
        let Details { kind, message, place } = *self.0;
        let (offset, lines_down) = place.unwrap_or_default();
        let line = 1 + line_ends(&text.as_bytes()[..offset.min(text.len())]) + lines_down;
        Error { kind, line, message }
    }
}

impl From<ModelError> for Fault {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Overflow => Self::too_large(error.to_string()),
            _ => Self::malformed(error.to_string()),
        }
    }
}

pub(crate) fn line_ends(bytes: &[u8]) -> usize {
    // Summing short runs in a byte lets the compiler use whole vectors.
    let in_run = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    bytes.chunks(128).map(|run| usize::from(in_run(run))).sum()
}

/// The start of a user's text, short and with no control characters, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take_while(|c| !c.is_control()).take(40).collect()
}

//! The library's error type. Each message names the place and the cause.

use std::fmt;
use std::io;
use std::path::Path;

use super::named_enum;

/// The result of any fallible call in this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns [`Error::Invalid`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)+) => {
        return Err($crate::support::Error::Invalid(format!($($cause)+)).into())
    };
}
pub(crate) use refuse;

/// Why a call gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A text could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A problem or a setting makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The work is past a stated limit, and was refused before it began.
    #[error("{0}")]
    TooLarge(String),
    /// An engine or a format cannot express the problem. The message says which can.
    #[error("{0}")]
    Unsupported(String),
    /// An outside program crashed, or printed something unreadable.
    #[error("{0}")]
    Outside(String),
    /// An answer, a model or a certificate failed its check.
    #[error("{0}")]
    Rejected(String),
    /// A known answer refutes an optimiser's word that there is none better.
    #[error("{0}")]
    Refuted(String),
    /// An answer obeys its problem, but not a constraint that was added to the model.
    #[error("the answer breaks added constraint {constraint}, counted from 0")]
    #[non_exhaustive]
    Violated {
        /// Its place in the order of adding, counted from 0.
        constraint: usize,
    },
    /// An engine cannot honour a constraint that was added to the model.
    #[error("the {engine} engine cannot honour {what}; {able} can")]
    #[non_exhaustive]
    Unhonoured {
        /// The engine's name.
        engine: &'static str,
        /// The kind of constraint.
        what: &'static str,
        /// The engines that can.
        able: &'static str,
    },
    /// The time limit or a cancellation came before there was anything to return.
    #[error("stopped early")]
    Stopped,
    /// A file or a stream failed, or a program could not be started.
    #[error("{place}: {source}")]
    Io {
        /// The path or the stream.
        place: String,
        /// What the system said.
        source: io::Error,
    },
}

named_enum! {
    /// The variant of an [`Error`], without its fields. The names never change.
    ErrorKind, "kind of error" {
        /// [`Error::Input`].
        Input = "input",
        /// [`Error::Invalid`].
        Invalid = "invalid",
        /// [`Error::TooLarge`].
        TooLarge = "too-large",
        /// [`Error::Unsupported`].
        Unsupported = "unsupported",
        /// [`Error::Outside`].
        Outside = "outside",
        /// [`Error::Rejected`] and [`Error::Refuted`].
        Rejected = "rejected",
        /// [`Error::Violated`].
        Violated = "violated",
        /// [`Error::Unhonoured`].
        Unhonoured = "unhonoured",
        /// [`Error::Stopped`].
        Stopped = "stopped",
        /// [`Error::Io`].
        Io = "io",
    }
}

impl Error {
    /// What went wrong, as a value to compare, count or store.
    ///
    /// ```
    /// let error = polycover::input::read(b"a b\na | value many\n", None).unwrap_err();
    /// assert_eq!((error.kind().name(), error.line(), error.column()), ("input", Some(2), Some(11)));
    /// ```
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Input(_) => ErrorKind::Input,
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::TooLarge(_) => ErrorKind::TooLarge,
            Self::Unsupported(_) => ErrorKind::Unsupported,
            Self::Outside(_) => ErrorKind::Outside,
            Self::Rejected(_) | Self::Refuted(_) => ErrorKind::Rejected,
            Self::Violated { .. } => ErrorKind::Violated,
            Self::Unhonoured { .. } => ErrorKind::Unhonoured,
            Self::Stopped => ErrorKind::Stopped,
            Self::Io { .. } => ErrorKind::Io,
        }
    }

    /// The line of an [`Error::Input`] that has one, counted from 1.
    pub fn line(&self) -> Option<usize> {
        if let Self::Input(fault) = self { fault.line } else { None }
    }

    /// The character in that line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        if let Self::Input(fault) = self { fault.column } else { None }
    }

    /// The file of an [`Error::Io`], or the name of its stream.
    pub fn path(&self) -> Option<&Path> {
        if let Self::Io { place, .. } = self { Some(Path::new(place)) } else { None }
    }

    /// The same with `place`, such as a file or a case, in front of its message.
    pub fn within(self, place: impl fmt::Display) -> Self {
        let message = format!("{place}: {self}");
        match self {
            Self::Rejected(_) | Self::Refuted(_) => Self::Rejected(message),
            Self::Stopped | Self::Io { .. } => self,
            _ => Self::Invalid(message),
        }
    }

    /// A failure of the file at `path`.
    pub fn io(path: impl AsRef<Path>, source: io::Error) -> Self {
        Self::Io { place: path.as_ref().display().to_string(), source }
    }
}

/// A fault in a text, with its position where it has one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InputError {
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The character in that line, counted from 1.
    pub column: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl InputError {
    pub(crate) fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, column: None, cause: cause.into() }
    }

    pub(crate) fn at_line(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), column: None, cause: cause.into() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(out, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(out, "line {line}: ")?,
            _ => {}
        }
        out.write_str(&self.cause)
    }
}

/// Whether work ran to its end. A stop is no error.
pub(crate) fn finished(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped) => Ok(false),
        other => other.map(|()| true),
    }
}

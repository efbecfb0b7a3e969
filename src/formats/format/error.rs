//! What can be wrong or odd about a file.

use std::{fmt, io};

use quadrille_base::StopReason;
use quadrille_variables::NetworkError;

/// Users' text as a message shows it: quoted, with control characters escaped, and cut short if it
/// is long.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Why a file could not be read. It prints as `line 3, column 7: …`, with as much of that place as
/// applies.
#[derive(Debug)]
pub struct ReadError {
    line: Option<usize>,
    column: Option<usize>,
    message: String,
    source: Option<io::Error>,
    stop_reason: Option<StopReason>,
}

impl ReadError {
    pub(super) fn new(message: impl Into<String>) -> ReadError {
        ReadError {
            line: None,
            column: None,
            message: message.into(),
            source: None,
            stop_reason: None,
        }
    }

    pub(super) fn at(line: usize, message: impl Into<String>) -> ReadError {
        ReadError {
            line: Some(line),
            ..ReadError::new(message)
        }
    }

    pub(super) fn in_column(self, column: usize) -> ReadError {
        ReadError {
            column: Some(column),
            ..self
        }
    }

    #[must_use]
    pub(super) fn with_remark(mut self, remark: &str) -> ReadError {
        self.message = format!("{} ({remark})", self.message);
        self
    }

    /// The same fault, as the sign that the file is `what` and no model.
    #[must_use]
    pub(super) fn with_cause(mut self, what: &str) -> ReadError {
        self.message = format!(
            "the file seems to be {what}, and is not read as a model ({})",
            self.message
        );
        self
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The place in that line, from 1: a character, or a cell of a matrix.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The failure of the source, if that is what this is.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.source.as_ref()
    }

    /// The [limit](super::Reader::compile_within) that was reached, if that is what this is.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }
}

impl From<NetworkError> for ReadError {
    fn from(error: NetworkError) -> ReadError {
        ReadError {
            stop_reason: error.stop_reason(),
            ..ReadError::new(error.to_string())
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        let described = ReadError::new(error.to_string());
        ReadError {
            source: Some(error),
            ..described
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => {
                write!(f, "line {line}, column {column}: {}", self.message)
            }
            (Some(line), None) => write!(f, "line {line}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for ReadError {}

/// Something in a file that was read, but may not be what its author meant. It prints as `line 3:
/// …`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) line: usize,
    pub(super) message: String,
}

impl Warning {
    /// The line concerned, from 1. It is 0 if there is none, as in a binary file.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "line {line}: {}", self.message),
        }
    }
}

/// What a [`Target`](crate::format::Target) cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportError(pub(super) String);

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ExportError {}

//! What can be wrong with a puzzle.

use std::fmt;

/// Why a puzzle could not be read or built. One from a file prints as `line 3: …`, or as
/// `line 3, column 7: …`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleError {
    line: Option<usize>,
    column: Option<usize>,
    message: String,
}

impl PuzzleError {
    pub(super) fn new(message: impl Into<String>) -> PuzzleError {
        PuzzleError {
            line: None,
            column: None,
            message: message.into(),
        }
    }

    pub(super) fn at(line: usize, message: impl Into<String>) -> PuzzleError {
        PuzzleError {
            line: Some(line),
            ..PuzzleError::new(message)
        }
    }

    pub(super) fn in_column(self, column: usize) -> PuzzleError {
        PuzzleError {
            column: Some(column),
            ..self
        }
    }

    /// The same error, on `line` unless it has one already.
    pub(super) fn on(self, line: usize) -> PuzzleError {
        PuzzleError {
            line: self.line.or(Some(line)),
            ..self
        }
    }

    /// The cause, without its place.
    #[doc(hidden)]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The character of that line, from 1, if one is at fault.
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for PuzzleError {}

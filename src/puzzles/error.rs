//! What can be wrong with a puzzle.

use std::fmt;

/// Why a puzzle could not be read or built. One from a file prints as `line 3: …`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleError {
    line: Option<usize>,
    message: String,
}

impl PuzzleError {
    pub(super) fn new(message: impl Into<String>) -> PuzzleError {
        PuzzleError {
            line: None,
            message: message.into(),
        }
    }

    pub(super) fn at(line: usize, message: impl Into<String>) -> PuzzleError {
        PuzzleError {
            line: Some(line),
            message: message.into(),
        }
    }

    /// The same error, on `line` unless it has one already.
    pub(super) fn on(self, line: usize) -> PuzzleError {
        PuzzleError {
            line: self.line.or(Some(line)),
            ..self
        }
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line
            .map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for PuzzleError {}

//! What a run comes to: its exit status, and its last words.

use std::fmt::Display;
use std::io;

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Finished = 0,
    NoSolution = 1,
    BadInput = 2,
    Stopped = 3,
}

/// An end that has something to say on standard error, unless its message is empty.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

pub type Outcome = Result<Status, Failure>;

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Failure {
        Failure {
            status,
            message: message.to_string(),
        }
    }

    pub fn bad_input(message: impl Display) -> Failure {
        Failure::new(Status::BadInput, format_args!("error: {message}"))
    }

    /// A fault in a file, a folder or a flag, as `place: cause`.
    pub fn at(place: impl Display, cause: impl Display) -> Failure {
        Failure::bad_input(text::plain(&format!("{place}: {cause}")))
    }

    pub fn no_solution() -> Failure {
        Failure::new(Status::NoSolution, "no solution")
    }

    /// A failure to write standard output. A reader that has had enough is no failure.
    pub fn output(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::new(Status::Finished, ""),
            _ => Failure::at("cannot write the output", error),
        }
    }
}

impl From<quadrille::Error> for Failure {
    fn from(error: quadrille::Error) -> Failure {
        match error {
            quadrille::Error::Stopped(_) => Failure::new(Status::Stopped, error),
            _ => Failure::bad_input(error),
        }
    }
}

impl From<quadrille::store::StoreError> for Failure {
    fn from(error: quadrille::store::StoreError) -> Failure {
        Failure::bad_input(text::plain(&error.to_string()))
    }
}

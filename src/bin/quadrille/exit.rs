//! How a run ends: its exit status, and its last words.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use crate::console;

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
    status: Status,
    message: String,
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

    pub fn no_solution() -> Failure {
        Failure::new(Status::NoSolution, "no solution")
    }

    /// A failure to write standard output. A reader that has had enough is no failure.
    pub fn output(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::new(Status::Finished, ""),
            _ => Failure::bad_input(format_args!("cannot write the output: {error}")),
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
        Failure::bad_input(error)
    }
}

pub fn conclude(outcome: Outcome) -> ExitCode {
    let flushed = console::flush();
    console::clear_bar();
    let status = outcome
        .and_then(|status| flushed.map(|()| status))
        .unwrap_or_else(|Failure { status, message }| {
            if !message.is_empty() {
                console::note(message);
            }
            status
        });
    ExitCode::from(status as u8)
}

//! What can go wrong with a stored file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// What is wrong with a stored file, or went wrong in storing it. It prints as `path: cause`.
#[derive(Debug)]
pub struct StoreError {
    path: PathBuf,
    message: String,
    io_error: Option<io::Error>,
}

impl StoreError {
    pub(crate) fn new(path: &Path, message: impl fmt::Display) -> StoreError {
        StoreError {
            path: path.to_owned(),
            message: message.to_string(),
            io_error: None,
        }
    }

    /// Makes errors of the system's about `path`, for `map_err`.
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> StoreError {
        move |error| {
            let described = StoreError::new(path, &error);
            StoreError {
                io_error: Some(error),
                ..described
            }
        }
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The failure of the file system, if that is what this is.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.io_error.as_ref()
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.message)
    }
}

impl std::error::Error for StoreError {}

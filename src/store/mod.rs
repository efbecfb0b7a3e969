//! Searches on disk: checkpoint files, and plans that spread one count over many machines. Needs
//! the `files` feature.
//!
//! Every file is written whole under another name and then renamed, so a crash or a full disk
//! leaves the old one. Every file has a version and a checksum, and one that fails them is refused
//! and left as it is.

mod file;
mod plan;
mod record;

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use plan::{MAX_PARTS, Merged, Part, Plan};

use crate::Checkpoint;

impl Checkpoint {
    /// Saves it in place of whatever is at `path`, atomically. Needs the `files` feature.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. What was there before is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), StoreError> {
        file::replace(path.as_ref(), &file::to_json(self))
    }

    /// Loads a saved checkpoint, or gives `None` if there is no file at `path`. Needs the `files`
    /// feature.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Option<Checkpoint>, StoreError> {
        file::load(path.as_ref())
    }
}

/// What is wrong with a stored file, or went wrong in storing it. It prints as `path: cause`.
#[derive(Debug)]
pub struct StoreError {
    path: PathBuf,
    message: String,
    io_error: Option<io::Error>,
}

impl StoreError {
    fn new(path: &Path, message: impl fmt::Display) -> StoreError {
        StoreError {
            path: path.to_owned(),
            message: message.to_string(),
            io_error: None,
        }
    }

    /// Makes errors of the system's about `path`, for `map_err`.
    fn io(path: &Path) -> impl Fn(io::Error) -> StoreError {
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

//! Searches on disk: checkpoint files, and plans that spread one count over many machines. Needs
//! the `files` feature.
//!
//! Every file is written whole under another name and then renamed, so a crash or a full disk
//! leaves the old one. Every file has a version and a checksum, and one that fails them is refused
//! and left as it is.

mod batch;
mod belonging;
mod draft;
mod error;
mod file;
mod item_order;
mod merge;
mod plan;
mod record;
mod temporary;

use std::path::Path;

pub use batch::MAX_PARTS;
pub use draft::Draft;
pub use error::StoreError;
pub use merge::Merged;
pub use plan::{Part, Plan};

use crate::solver::Checkpoint;

impl Checkpoint {
    /// Saves it in place of the file at `path`, atomically. Needs the `files` feature.
    ///
    /// It follows a symbolic link and keeps the file's mode. It also clears the temporary files
    /// that killed processes have left in that folder.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. What was there before is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), StoreError> {
        let path = path.as_ref();
        file::clear_beside(path);
        file::replace(path, &file::to_json(self))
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

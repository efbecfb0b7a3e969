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
pub(crate) mod item_order;
mod merge;
mod plan;
mod record;
mod temporary;

use std::path::Path;

use quadrille_core::{Checkpoint, Storage};

pub use batch::MAX_PARTS;
pub use draft::Draft;
pub use error::StoreError;
pub use merge::Merged;
pub use plan::{Part, Plan};

impl Storage<StoreError> for Checkpoint {
    fn write(&self, path: &Path) -> Result<(), StoreError> {
        file::clear_beside(path);
        file::replace(path, &file::to_json(self))
    }

    fn read(path: &Path) -> Result<Option<Checkpoint>, StoreError> {
        file::load(path)
    }
}

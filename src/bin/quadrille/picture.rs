//! Pictures that commands save.

use std::path::Path;

use crate::exit::Failure;
use crate::stop;

pub fn write(path: &Path, picture: &str) -> Result<(), Failure> {
    // A stop must not leave half a picture, but neither may it wait for the reader of a pipe.
    if path.is_file() || !path.exists() {
        stop::protect();
    }
    let written = std::fs::write(path, picture);
    stop::release();
    written.map_err(|error| Failure::at(path.display(), error))
}

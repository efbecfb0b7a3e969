//! Reading and atomically writing whole files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::error::StoreError;
use super::temporary;

/// A longer chain of symbolic links is taken for a loop.
const MOST_LINKS: usize = 40;

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored forms hold only numbers, strings and lists") + "\n"
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> StoreError {
    let message = format!("damaged, or not a file of this kind: {cause}");
    StoreError::new(path, message)
}

/// Reads a JSON file, or gives `None` if there is none.
pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, StoreError> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(StoreError::io(path))?,
    };
    match serde_json::from_reader(BufReader::new(file)) {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.is_io() => Err(StoreError::io(path)(error.into())),
        Err(error) => Err(damaged(path, error)),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, whether or not there is a file yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// A file that is ready to take the place of `target`, with `contents` safely on disk.
fn stand_in(target: &Path, contents: &str) -> io::Result<NamedTempFile> {
    let mut file = temporary::file(folder_of(target))?;
    if let Ok(old) = fs::metadata(target) {
        if !old.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        inherit(file.as_file(), &old);
    }
    file.as_file_mut().write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Gives a file the group and the mode of another, where the file system allows that.
fn inherit(file: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, None, Some(old.gid()));
    }
    let _ = file.set_permissions(old.permissions());
}

/// Makes the names in a folder last through a power cut. Not every system can, and then the old
/// ones are what lasts.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Writes `contents` beside where `path` leads, and has `rename` put them there.
fn write(
    path: &Path,
    contents: &str,
    rename: impl Fn(NamedTempFile, &Path) -> io::Result<File>,
) -> io::Result<()> {
    let target = follow_links(path)?;
    temporary::retry(|| rename(stand_in(&target, contents)?, &target))?;
    sync_folder(folder_of(&target));
    Ok(())
}

pub(super) fn replace(path: &Path, contents: &str) -> Result<(), StoreError> {
    write(path, contents, |file, target| Ok(file.persist(target)?)).map_err(StoreError::io(path))
}

/// Writes a file unless there is one. Says whether it did.
pub(super) fn create(path: &Path, contents: &str) -> Result<bool, StoreError> {
    let rename = |file: NamedTempFile, target: &Path| Ok(file.persist_noclobber(target)?);
    match write(path, contents, rename) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(StoreError::io(path)(error)),
    }
}

/// Takes every step of writing `path` but the last, which would change it.
pub(super) fn check_writable(path: &Path) -> Result<(), StoreError> {
    let tried = follow_links(path).and_then(|target| temporary::retry(|| stand_in(&target, "\n")));
    tried.map(drop).map_err(StoreError::io(path))
}

/// Clears the temporary files that killed writers of `path` and its neighbors have left.
pub(super) fn clear_beside(path: &Path) {
    if let Ok(target) = follow_links(path) {
        temporary::clear(folder_of(&target));
    }
}

//! Reading and atomically writing whole files.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::StoreError;

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored forms hold only numbers, strings and lists") + "\n"
}

/// Reads a JSON file, or gives `None` if there is none.
pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, StoreError> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(StoreError::io(path))?,
    };
    serde_json::from_reader(BufReader::new(file))
        .map_err(|error| match error.is_io() {
            true => StoreError::io(path)(error.into()),
            false => StoreError::new(
                path,
                format_args!("damaged, or not a file of this kind: {error}"),
            ),
        })
        .map(Some)
}

/// Makes hidden temporary files and folders that others may read as they may any new one.
pub(super) fn temporary(is_folder: bool) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".quadrille-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_folder {
        0o777
    } else {
        0o666
    }));
    let _ = is_folder;
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A file beside `path` that has `contents` safely on disk.
fn draft(path: &Path, contents: &str) -> io::Result<NamedTempFile> {
    let mut file = temporary(false)
        .tempfile_in(folder_of(path))
        .map_err(|error| io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Makes the renaming of `path` last through a power cut. Not every system can, and then the old
/// file is what lasts.
pub(super) fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

pub(super) fn replace(path: &Path, contents: &str) -> Result<(), StoreError> {
    draft(path, contents)
        .and_then(|draft| Ok(draft.persist(path)?))
        .map_err(StoreError::io(path))?;
    sync_name(path);
    Ok(())
}

/// Writes a file unless there is one. Says whether it did.
pub(super) fn create(path: &Path, contents: &str) -> Result<bool, StoreError> {
    match draft(path, contents).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
        created => created.map_err(StoreError::io(path))?,
    };
    sync_name(path);
    Ok(true)
}

/// Writes a file in a folder that nothing else can see yet.
pub(super) fn write_new(path: &Path, contents: &str) -> Result<(), StoreError> {
    let write = |mut file: File| {
        file.write_all(contents.as_bytes())
            .and_then(|()| file.sync_all())
    };
    File::create_new(path)
        .and_then(write)
        .map_err(StoreError::io(path))
}

//! Temporary files and folders, and the clearing of those whose maker was killed.
//!
//! The maker holds a lock, which the system drops when it dies, so whatever can be locked is
//! abandoned. That can be wrong: just before the maker takes its lock, or where machines do not see
//! each other's locks. So a maker that finds its work gone starts again, through [`retry`].

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use tempfile::{Builder, NamedTempFile, TempDir};

const PREFIX: &str = ".quadrille-";
const SUFFIX: &str = ".tmp";

/// The file in a temporary folder that holds its lock. Network file systems lock only files.
const LOCK: &str = "lock";

/// Where there are no locks, what has not changed for this long is abandoned.
const LONGEST_USE: Duration = Duration::from_secs(3600);

/// How often a maker starts again before it reports that its work is gone.
const ATTEMPTS: usize = 16;

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

/// Drops the temporary name from an error, since the user has never heard of it.
fn unnamed(error: io::Error) -> io::Error {
    error.kind().into()
}

/// A hidden file, with the mode of any new one.
pub(super) fn file(folder: &Path) -> io::Result<NamedTempFile> {
    let made = builder().make_in(folder, |path| File::create_new(path));
    let file = made.map_err(unnamed)?;
    try_lock(file.as_file(), true);
    Ok(file)
}

/// A hidden folder, removed with all that is in it when it is dropped.
pub(super) struct Folder {
    _lock: File,
    folder: TempDir,
}

impl Folder {
    pub fn new(parent: &Path) -> io::Result<Folder> {
        let folder = builder().tempdir_in(parent).map_err(unnamed)?;
        let lock = File::create_new(folder.path().join(LOCK))?;
        try_lock(&lock, true);
        Ok(Folder {
            _lock: lock,
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Runs `attempt` again whenever it finds that what it was making has been cleared.
pub(super) fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..ATTEMPTS {
        match attempt() {
            Err(error) if is_gone(&error) => {}
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_gone(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle
    )
}

/// Removes what is abandoned in a folder, as far as it is allowed to.
pub(super) fn clear(folder: &Path) {
    let is_temporary = |name: &OsStr| {
        let name = name.to_string_lossy();
        name.starts_with(PREFIX) && name.ends_with(SUFFIX)
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name()) {
            let _ = remove_if_abandoned(folder, &entry.path());
        }
    }
}

fn remove_if_abandoned(parent: &Path, path: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(path)?.file_type();
    if kind.is_file() && is_abandoned(path)? {
        fs::remove_file(path)?;
    } else if kind.is_dir() && is_abandoned(&path.join(LOCK))? {
        // Moved first, so that a maker who is alive after all finds all of it gone, and not some.
        let bin = Folder::new(parent)?;
        fs::rename(path, bin.path().join("abandoned"))?;
    }
    Ok(())
}

fn is_abandoned(lock: &Path) -> io::Result<bool> {
    let file = match File::open(lock) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        opened => opened?,
    };
    let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
    Ok(try_lock(&file, false).unwrap_or(age > LONGEST_USE))
}

/// Whether the lock was free, or `None` if the file system has no locks.
#[cfg(unix)]
fn try_lock(file: &File, exclusive: bool) -> Option<bool> {
    use rustix::fs::FlockOperation;

    let operation = if exclusive {
        FlockOperation::NonBlockingLockExclusive
    } else {
        FlockOperation::NonBlockingLockShared
    };
    match rustix::fs::flock(file, operation) {
        Ok(()) => Some(true),
        Err(rustix::io::Errno::WOULDBLOCK) => Some(false),
        Err(_) => None,
    }
}

#[cfg(not(unix))]
fn try_lock(_: &File, _: bool) -> Option<bool> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_lost_its_maker_is_cleared() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        let live_file = file(root).unwrap();
        let live_folder = Folder::new(root).unwrap();
        fs::write(root.join(".quadrille-killed.tmp"), "").unwrap();
        fs::create_dir_all(root.join(".quadrille-folder.tmp/parts-0")).unwrap();
        fs::write(root.join(".quadrille-backup"), "").unwrap();

        clear(root);
        assert_eq!(fs::read_dir(root).unwrap().count(), 3);
        assert!(live_file.path().exists() && live_folder.path().exists());
    }

    #[test]
    fn a_maker_whose_file_was_cleared_starts_again() {
        let scratch = tempfile::tempdir().unwrap();
        let target = scratch.path().join("state");
        let mut is_first = true;
        let saved = retry(|| {
            let made = file(scratch.path())?;
            if std::mem::take(&mut is_first) {
                fs::remove_file(made.path())?;
            }
            Ok(made.persist(&target)?)
        });
        assert!(saved.is_ok() && target.exists());
    }
}

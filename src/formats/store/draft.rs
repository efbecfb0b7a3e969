//! Splits on their way to the disk: checked and put together in memory, then written all or not at
//! all.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use quadrille_core::Checkpoint;

use super::batch::{self, Batch, MAX_PARTS, NewFile};
use super::error::StoreError;
use super::item_order::{self, ItemOrder};
use super::plan::{MODEL, ORDER, Part, Plan};
use super::record::{self, FIRST_VERSION};
use super::{belonging, file, temporary};
use crate::format::{ModelFile, Target};

/// The bytes written between two chances to stop. Fewer would mean more waits for the disk.
const CHUNK: usize = 8 << 20;

const NOT_EMPTY: &str = "the folder for a new plan must be empty";

/// A new plan, or new parts for a plan, not yet on disk. It does what [`Plan::create`] and
/// [`Plan::replace`] do, and can also add files and be stopped.
///
/// ```
/// use std::time::{Duration, Instant};
/// use quadrille::store::Draft;
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("plan");
/// # let file = quadrille::format::Reader::new().read("a\na\na\n".as_bytes())?;
///
/// let parts = file.model().solver().split(2.try_into()?)?;
/// let draft = Draft::new(&folder, &file, parts)?.attach("notes.txt", "two parts");
/// let deadline = Instant::now() + Duration::from_secs(60);
/// match draft.write_until(|| Instant::now() > deadline)? {
///     Some(plan) => assert_eq!(plan.part_count(), 2),
///     None => assert!(!folder.exists()),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a draft does nothing until it is written"]
pub struct Draft {
    /// As it will be, with the new batch last.
    plan: Plan,
    numbers: Range<usize>,
    /// For the plan's own folder.
    files: Vec<NewFile>,
    batch_files: Vec<NewFile>,
}

impl Draft {
    /// A plan of the parts that [`Solver::split`](quadrille_core::Solver::split) gave for this model.
    ///
    /// # Errors
    ///
    /// If there are no parts or more than [`MAX_PARTS`], or they are not those of one count of this
    /// model.
    pub fn new(
        folder: impl AsRef<Path>,
        model: &ModelFile,
        parts: Vec<Checkpoint>,
    ) -> Result<Draft, StoreError> {
        let folder = folder.as_ref();
        let refusal = |message| StoreError::new(folder, message);
        check_number(&parts).map_err(refusal)?;
        belonging::check_split(item_order::fingerprint(model.model()), &parts).map_err(refusal)?;
        let json = model
            .export(Target::Json)
            .map_err(|error| StoreError::new(folder, error))?;
        let order = record::seal(FIRST_VERSION, &ItemOrder::of(model.model()));
        let draft = Draft::extending(Plan::empty(folder), parts, None);
        Ok(draft.attach(MODEL, json).attach(ORDER, order))
    }

    /// Parts to take the place of a pending one. They are what
    /// [`Solver::split`](quadrille_core::Solver::split) gave on resuming it.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), or if the part is not pending or they did not come from it.
    pub fn replacing(
        plan: &Plan,
        part: usize,
        parts: Vec<Checkpoint>,
    ) -> Result<Draft, StoreError> {
        let refusal = |message| StoreError::new(plan.folder(), message);
        if !matches!(plan.part(part)?, Part::Pending(_)) {
            let message = format!("part {part} is done or has been split already");
            return Err(refusal(message));
        }
        let start = plan.start(part)?;
        check_number(&parts).map_err(refusal)?;
        belonging::check_split(start.model_fingerprint(), &parts).map_err(refusal)?;
        belonging::check_descent(&start, &parts).map_err(refusal)?;
        let replaced = (part, plan.batch_of(part)?.id.clone());
        Ok(Draft::extending(plan.clone(), parts, Some(replaced)))
    }

    fn extending(
        mut plan: Plan,
        parts: Vec<Checkpoint>,
        replaces: Option<(usize, String)>,
    ) -> Draft {
        let (batch, batch_files) = Batch::new(plan.part_count(), parts, replaces);
        let numbers = batch.parts.clone();
        plan.batches.push(batch);
        Draft {
            plan,
            numbers,
            files: Vec::new(),
            batch_files,
        }
    }

    /// Adds a file, such as a job script, to the plan's folder. No file may have that name yet.
    pub fn attach(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Draft {
        self.files.push((name.into(), contents.into()));
        self
    }

    /// The numbers that the new parts will have.
    pub fn parts(&self) -> Range<usize> {
        self.numbers.clone()
    }

    /// Writes it and gives the plan, or gives `None` once `stop` is true. That is asked between
    /// files and every few megabytes. After a stop or an error, nothing has changed on disk.
    ///
    /// # Errors
    ///
    /// If it cannot be written, the folder of a new plan has anything in it, or another process has
    /// just split a part too.
    pub fn write_until(self, mut stop: impl FnMut() -> bool) -> Result<Option<Plan>, StoreError> {
        let folder = self.plan.folder();
        let is_absent = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let new_folders = Vec::from_iter(folder.ancestors().take_while(is_absent));
        let written = self.write(&mut stop);
        if !matches!(written, Ok(true)) {
            for folder in new_folders {
                let _ = fs::remove_dir(folder);
            }
        }
        let is_written = written.map_err(StoreError::io(folder))?;
        Ok(is_written.then_some(self.plan))
    }

    fn write(&self, stop: &mut dyn FnMut() -> bool) -> io::Result<bool> {
        let folder = self.plan.folder();
        fs::create_dir_all(folder)?;
        temporary::clear(folder);
        if self.numbers.start == 0 && fs::read_dir(folder)?.next().is_some() {
            return Err(io::Error::new(ErrorKind::DirectoryNotEmpty, NOT_EMPTY));
        }
        temporary::retry(|| {
            let stage = temporary::Folder::new(folder)?;
            let batch = stage.path().join(batch::folder_name(self.numbers.start));
            fs::create_dir(&batch)?;
            let is_staged = write_files(stage.path(), &self.files, stop)?
                && write_files(&batch, &self.batch_files, stop)?;
            if is_staged {
                file::sync_folder(&batch);
                self.publish(stage.path())?;
            }
            Ok(is_staged)
        })
    }

    /// Moves everything into the plan's folder. The batch goes last, since it is what readers look
    /// for, and a failure takes back what went before.
    fn publish(&self, stage: &Path) -> io::Result<()> {
        let folder = self.plan.folder();
        let mut moved: Vec<PathBuf> = Vec::new();
        let mut move_all = || {
            for (name, _) in &self.files {
                // Of two writers at once, only one can take the name.
                File::create_new(folder.join(name))?;
                moved.push(folder.join(name));
                fs::rename(stage.join(name), folder.join(name))?;
            }
            file::sync_folder(folder);
            // Renaming onto a folder that has files fails, so of two splits at once, one is
            // refused.
            let name = batch::folder_name(self.numbers.start);
            fs::rename(stage.join(&name), folder.join(&name))
        };
        let outcome = move_all();
        if outcome.is_err() {
            for path in moved {
                let _ = fs::remove_file(path);
            }
        }
        file::sync_folder(folder);
        outcome
    }
}

impl fmt::Debug for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draft")
            .field("folder", &self.plan.folder())
            .field("parts", &self.numbers)
            .finish_non_exhaustive()
    }
}

fn check_number(parts: &[Checkpoint]) -> Result<(), String> {
    match parts.len() {
        1..=MAX_PARTS => Ok(()),
        _ => Err(format!("a split makes from 1 to {MAX_PARTS} parts")),
    }
}

/// Says whether it got to the end without being stopped.
fn write_files(
    folder: &Path,
    files: &[NewFile],
    stop: &mut dyn FnMut() -> bool,
) -> io::Result<bool> {
    for (name, contents) in files {
        let mut file = File::create_new(folder.join(name))?;
        for chunk in contents.chunks(CHUNK) {
            if stop() {
                return Ok(false);
            }
            file.write_all(chunk)?;
            file.sync_all()?;
        }
    }
    Ok(true)
}

impl Plan {
    /// Writes a plan into a new or empty folder. The parts are what
    /// [`Solver::split`](quadrille_core::Solver::split) gave.
    ///
    /// # Errors
    ///
    /// As for [`Draft::new`] and [`Draft::write_until`].
    pub fn create(
        folder: impl AsRef<Path>,
        model: &ModelFile,
        parts: Vec<Checkpoint>,
    ) -> Result<Plan, StoreError> {
        write_whole(Draft::new(folder, model, parts)?)
    }

    /// Puts new parts in the place of a pending one, and returns their numbers. They are what
    /// [`Solver::split`](quadrille_core::Solver::split) gave on resuming it.
    ///
    /// # Errors
    ///
    /// As for [`Draft::replacing`] and [`Draft::write_until`].
    pub fn replace(
        &mut self,
        part: usize,
        parts: Vec<Checkpoint>,
    ) -> Result<Range<usize>, StoreError> {
        let draft = Draft::replacing(self, part, parts)?;
        let numbers = draft.parts();
        *self = write_whole(draft)?;
        Ok(numbers)
    }
}

fn write_whole(draft: Draft) -> Result<Plan, StoreError> {
    Ok(draft.write_until(|| false)?.expect("nothing stops it"))
}

//! A count divided into parts, as a folder that any number of processes can work on at once.
//!
//! No process waits for another. A part's saved progress is a whole checkpoint, which is right
//! whichever process wrote it last. Results and batches are never overwritten: the first to arrive
//! keeps the name.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use quadrille_base::Count;
use quadrille_core::Checkpoint;

use super::batch::{self, Batch, MAX_PARTS, State};
use super::error::StoreError;
use super::item_order::ItemOrder;
use super::{belonging, file, record, temporary};
use crate::format::{Format, ModelFile, Reader};
use crate::older::plan::Recovered;

pub(super) const MODEL: &str = "model.json";
pub(super) const ORDER: &str = "order.json";
pub(super) const RESULTS: &str = "results";
const PROGRESS: &str = "progress";

/// Where one part of a [`Plan`] stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// It is to be resumed from this checkpoint.
    Pending(Checkpoint),
    /// It is done, with this count.
    Done(Count),
    /// It was split again, into these parts.
    Replaced(Range<usize>),
}

/// A self-contained folder that holds a model, the parts of its count, and their progress and
/// results.
///
/// ```
/// use std::time::Duration;
/// use quadrille::format::Reader;
/// use quadrille::store::{Merged, Part, Plan};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("plan");
///
/// let file = Reader::new().read("a b\na\na\nb\nb\nb\n".as_bytes())?;
/// let plan = Plan::create(&folder, &file, file.model().solver().split(2.try_into()?)?)?;
///
/// for part in 0..plan.part_count() {
///     // Each of these could be another process, on another machine.
///     let plan = Plan::open(&folder)?;
///     let file = plan.model()?;
///     let Part::Pending(checkpoint) = plan.part(part)? else { continue };
///     plan.check_writable(part)?;
///     let save = |checkpoint: &_| plan.save(part, checkpoint).expect("the disk works");
///     let solver = file.model().solver().resume(checkpoint);
///     solver.on_checkpoint(Duration::from_secs(60), save).count()?;
/// }
/// assert_eq!(plan.merge()?, Merged::Total(6u64.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    folder: PathBuf,
    /// Their parts are numbered on from one batch to the next.
    pub(crate) batches: Vec<Batch>,
    pub(crate) recovered: OnceLock<Recovered>,
}

impl Plan {
    pub(super) fn empty(folder: &Path) -> Plan {
        Plan {
            folder: folder.to_owned(),
            batches: Vec::new(),
            recovered: OnceLock::new(),
        }
    }

    /// Opens the plan in a folder, with the parts that it has now.
    ///
    /// # Errors
    ///
    /// This and every other method fails if a file that it needs is missing, damaged or from
    /// another plan.
    pub fn open(folder: impl AsRef<Path>) -> Result<Plan, StoreError> {
        let mut plan = Plan::empty(folder.as_ref());
        loop {
            let name = batch::folder_name(plan.part_count());
            let path = plan.folder.join(name).join(batch::HEADER);
            match record::open(&path)? {
                Some(batch) if plan.goes_on_with(&batch) => plan.batches.push(batch),
                Some(_) => return Err(StoreError::new(&path, "these parts are from another plan")),
                None if plan.batches.is_empty() => {
                    return Err(StoreError::new(&plan.folder, "there is no plan here"));
                }
                None => return Ok(plan),
            }
        }
    }

    fn goes_on_with(&self, batch: &Batch) -> bool {
        let has_parent = match &batch.replaces {
            Some((part, id)) => self.batch_of(*part).is_ok_and(|parent| parent.id == *id),
            None => self.batches.is_empty(),
        };
        has_parent
            && batch.parts.start == self.part_count()
            && (1..=MAX_PARTS).contains(&batch.parts.len())
    }

    /// Reads the plan's copy of the model, on which its parts can be resumed.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn model(&self) -> Result<ModelFile, StoreError> {
        let order: ItemOrder = match record::open(&self.order_path())? {
            Some(order) => order,
            None => self.recover()?.order.clone(),
        };
        Ok(order.restore(self.read_model()?))
    }

    pub(crate) fn order_path(&self) -> PathBuf {
        self.folder.join(ORDER)
    }

    pub(crate) fn read_model(&self) -> Result<ModelFile, StoreError> {
        let path = self.folder.join(MODEL);
        let file = Reader::new().format(Format::Json).read_path(&path);
        file.map_err(|error| StoreError::new(&path, error))
    }

    /// How many parts there are, numbered from 0, counting those that have been replaced.
    pub fn part_count(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.parts.end)
    }

    /// Where a part stands.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open), or if there is no such part.
    pub fn part(&self, part: usize) -> Result<Part, StoreError> {
        self.batch_of(part)?;
        if let Some(result) = self.result(&self.path_in(RESULTS, part), part)? {
            Ok(Part::Done(result.found().clone()))
        } else if let Some(parts) = self.replacements(part) {
            Ok(Part::Replaced(parts))
        } else if let Some(saved) = self.checkpoint(&self.path_in(PROGRESS, part), part)? {
            self.converted(saved).map(Part::Pending)
        } else {
            self.start(part).map(Part::Pending)
        }
    }

    /// Removes the temporary files that killed processes have left in the plan. It is safe while
    /// others are saving.
    pub fn clear_temporary_files(&self) {
        temporary::clear(&self.folder);
        for name in [PROGRESS, RESULTS] {
            temporary::clear(&self.folder.join(name));
        }
    }

    /// Finds out, before any work is at stake, whether a part's progress and result can be saved.
    ///
    /// # Errors
    ///
    /// If they cannot.
    pub fn check_writable(&self, part: usize) -> Result<(), StoreError> {
        for name in [PROGRESS, RESULTS] {
            file::check_writable(&self.path_to_write(name, part)?)?;
        }
        Ok(())
    }

    /// Saves a checkpoint that came from resuming this part: as its result if it is finished, else
    /// as its progress.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or is of another model, question, assumptions or part. Only a piece
    /// that was split from this part, and never given to the plan, passes for the whole of it.
    ///
    /// Also if the part already has a different result. Then both are kept, and the plan will not
    /// merge.
    pub fn save(&self, part: usize, checkpoint: &Checkpoint) -> Result<(), StoreError> {
        let (checkpoint, began) = belonging::with_beginning(checkpoint);
        self.check_part(part, &checkpoint, &began)?;
        let sealed = self.batch_of(part)?.seal_state(part, &checkpoint);
        if !checkpoint.is_finished() {
            return file::replace(&self.path_to_write(PROGRESS, part)?, &sealed);
        }
        let path = self.path_to_write(RESULTS, part)?;
        let count = checkpoint.found();
        if !file::create(&path, &sealed)?
            && self
                .result(&path, part)?
                .is_none_or(|old| old.found() != count)
        {
            let extension = format!("{}.json", record::checksum(&sealed));
            file::create(&path.with_extension(extension), &sealed)?;
            let message = format!("this result conflicts with the new one, {count}");
            return Err(StoreError::new(&path, message));
        }
        // Progress that outlives its part is ignored, so failing to remove it does no harm.
        let _ = fs::remove_file(self.path_in(PROGRESS, part));
        Ok(())
    }

    fn check_part(
        &self,
        part: usize,
        now: &Checkpoint,
        began: &Checkpoint,
    ) -> Result<(), StoreError> {
        let refusal = |cause| StoreError::new(&self.folder, format!("part {part}: {cause}"));
        belonging::check_progress(&self.start(part)?, began).map_err(refusal)?;
        // The parts that took its place lie within it, but the result of one is not its own.
        let others = self.replacements(part).filter(|_| now.is_finished());
        let starts = others.into_iter().flatten().map(|other| self.start(other));
        let starts = starts.collect::<Result<Vec<_>, _>>()?;
        let is_divided = starts.iter().filter(|start| !start.is_finished()).count() > 1;
        let is_of = |start| belonging::check_progress(start, began).is_ok();
        if is_divided && starts.iter().any(is_of) {
            return Err(refusal(
                "the checkpoint is of a part that took its place".into(),
            ));
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn path_in(&self, name: &str, part: usize) -> PathBuf {
        self.folder.join(name).join(format!("{part}.json"))
    }

    /// The same path, once its folder is there.
    fn path_to_write(&self, name: &str, part: usize) -> Result<PathBuf, StoreError> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder).map_err(StoreError::io(&folder))?;
        Ok(self.path_in(name, part))
    }

    pub(super) fn batch_of(&self, part: usize) -> Result<&Batch, StoreError> {
        let earlier = |batch: &Batch| batch.parts.end <= part;
        let batch = self.batches.get(self.batches.partition_point(earlier));
        batch.ok_or_else(|| {
            let count = self.part_count();
            let message = format!("there is no part {part}: the plan has {count}, from 0");
            StoreError::new(&self.folder, message)
        })
    }

    fn replacements(&self, part: usize) -> Option<Range<usize>> {
        let replaces = |batch: &&Batch| matches!(batch.replaces, Some((old, _)) if old == part);
        let batch = self.batches.iter().find(replaces)?;
        Some(batch.parts.clone())
    }

    pub(super) fn start(&self, part: usize) -> Result<Checkpoint, StoreError> {
        self.converted(self.stored_start(part)?)
    }

    pub(crate) fn stored_start(&self, part: usize) -> Result<Checkpoint, StoreError> {
        let (state, path) = self.batch_of(part)?.start(&self.folder, part)?;
        self.checked(state, &path, part)
    }

    /// The checkpoint in a file that should be about `part`, if there is such a file.
    fn checkpoint(&self, path: &Path, part: usize) -> Result<Option<Checkpoint>, StoreError> {
        let state = record::open(path)?;
        let checked = state.map(|state| self.checked(state, path, part));
        checked.transpose()
    }

    fn checked(&self, state: State, path: &Path, part: usize) -> Result<Checkpoint, StoreError> {
        let batch = self.batch_of(state.part);
        if !batch.is_ok_and(|batch| batch.id == state.batch) {
            Err(StoreError::new(path, "this file is from another plan"))
        } else if state.part != part {
            let message = format!("this file is of part {}", state.part);
            Err(StoreError::new(path, message))
        } else {
            Ok(state.checkpoint)
        }
    }

    pub(super) fn result(
        &self,
        path: &Path,
        part: usize,
    ) -> Result<Option<Checkpoint>, StoreError> {
        match self.checkpoint(path, part)? {
            Some(checkpoint) if !checkpoint.is_finished() => {
                Err(StoreError::new(path, "this is not a finished result"))
            }
            checkpoint => Ok(checkpoint),
        }
    }
}

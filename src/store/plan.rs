//! A count divided into parts, as a folder that any number of processes can work on at once.
//!
//! Nothing is locked. A part's saved progress is a whole checkpoint, which is right whichever
//! process wrote it last. Results and batches are never overwritten: the first to arrive keeps the
//! name.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::record::{self, Batch, State};
use super::{StoreError, file};
use crate::format::{ModelFile, Reader, Target};
use crate::{Checkpoint, Count};

/// The most parts that one split may make. A later release may raise it.
pub const MAX_PARTS: usize = 100_000;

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

/// What the results of a [`Plan`] come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merged {
    /// Every part is accounted for, once.
    Total(Count),
    /// These parts, in increasing order, have no result yet.
    Missing(Vec<usize>),
}

/// A self-contained folder that holds a model, the parts of its count, and their progress and
/// results.
///
/// ```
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
///     let (Part::Pending(checkpoint), file) = (plan.part(part)?, plan.model()?) else { continue };
///     let save = |checkpoint: &_| plan.save(part, checkpoint).expect("the disk works");
///     file.model().solver().resume(checkpoint).on_checkpoint(std::time::Duration::from_secs(60), save).count()?;
/// }
/// assert_eq!(plan.merge()?, Merged::Total(6u64.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    folder: PathBuf,
    /// Their parts are numbered on from one batch to the next.
    batches: Vec<Batch>,
}

impl Plan {
    /// Writes a plan into a new or empty folder. The parts are what
    /// [`Solver::split`](crate::Solver::split) gave.
    ///
    /// # Errors
    ///
    /// If the folder has anything in it or cannot be written, or there are no parts or more than
    /// [`MAX_PARTS`].
    pub fn create(
        folder: impl AsRef<Path>,
        model: &ModelFile,
        parts: Vec<Checkpoint>,
    ) -> Result<Plan, StoreError> {
        let mut plan = Plan {
            folder: folder.as_ref().to_owned(),
            batches: Vec::new(),
        };
        let folder = plan.folder.as_path();
        fs::create_dir_all(folder).map_err(StoreError::io(folder))?;
        let json = model
            .export(Target::Json)
            .map_err(|error| StoreError::new(folder, error))?;
        let is_empty = fs::read_dir(folder)
            .map_err(StoreError::io(folder))?
            .next()
            .is_none();
        if !is_empty || !file::create(&folder.join("model.json"), &json)? {
            return Err(StoreError::new(
                folder,
                "the folder for a new plan must be empty",
            ));
        }
        plan.add_batch(parts, None)?;
        Ok(plan)
    }

    /// Opens the plan in a folder, with the parts that it has now.
    ///
    /// # Errors
    ///
    /// This and every other method fails if a file that it needs is missing, damaged or from
    /// another plan.
    pub fn open(folder: impl AsRef<Path>) -> Result<Plan, StoreError> {
        let mut plan = Plan {
            folder: folder.as_ref().to_owned(),
            batches: Vec::new(),
        };
        loop {
            let path = plan.batch_folder(plan.part_count()).join("batch.json");
            let Some(batch) = record::open::<Batch>(&path)? else {
                break;
            };
            let follows = match &batch.replaces {
                Some((part, id)) => plan.batch_of(*part).is_ok_and(|parent| parent.id == *id),
                None => plan.batches.is_empty(),
            };
            if !follows
                || batch.parts.start != plan.part_count()
                || !(1..=MAX_PARTS).contains(&batch.parts.len())
            {
                return Err(StoreError::new(&path, "these parts are from another plan"));
            }
            plan.batches.push(batch);
        }
        if plan.batches.is_empty() {
            Err(StoreError::new(&plan.folder, "there is no plan here"))
        } else {
            Ok(plan)
        }
    }

    /// Reads the plan's copy of the model.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn model(&self) -> Result<ModelFile, StoreError> {
        let path = self.folder.join("model.json");
        Reader::new()
            .read_path(&path)
            .map_err(|error| StoreError::new(&path, error))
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
        let start = self
            .batch_folder(self.batch_of(part)?.parts.start)
            .join(format!("{part}.json"));
        if let Some(count) = self.result(&self.path_in("results", part), part)? {
            Ok(Part::Done(count))
        } else if let Some(parts) = self.replacements(part) {
            Ok(Part::Replaced(parts))
        } else if let Some(checkpoint) = self.checkpoint(&self.path_in("progress", part), part)? {
            Ok(Part::Pending(checkpoint))
        } else {
            self.checkpoint(&start, part)?
                .map(Part::Pending)
                .ok_or_else(|| StoreError::new(&start, "the file is missing"))
        }
    }

    /// Saves a checkpoint that came from resuming this part: as its result if it is finished, else
    /// as its progress.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or the part already has a different result. Then both are kept, and
    /// the plan will not merge.
    pub fn save(&self, part: usize, checkpoint: &Checkpoint) -> Result<(), StoreError> {
        let sealed = record::seal(&State {
            batch: self.batch_of(part)?.id.clone(),
            part,
            checkpoint: checkpoint.clone(),
        });
        let path = self.path_in(
            if checkpoint.is_finished() {
                "results"
            } else {
                "progress"
            },
            part,
        );
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(StoreError::io(&path))?;
        if !checkpoint.is_finished() {
            return file::replace(&path, &sealed);
        }
        if !file::create(&path, &sealed)?
            && self.result(&path, part)?.as_ref() != Some(checkpoint.found())
        {
            file::create(
                &path.with_extension(format!("{}.json", record::fingerprint([sealed.as_str()]))),
                &sealed,
            )?;
            return Err(StoreError::new(
                &path,
                format_args!(
                    "this result conflicts with the new one, {}",
                    checkpoint.found()
                ),
            ));
        }
        // Progress that outlives its part is ignored, so failing to remove it does no harm.
        let _ = fs::remove_file(self.path_in("progress", part));
        Ok(())
    }

    /// Puts new parts in the place of a pending one, and returns their numbers. They are what
    /// [`Solver::split`](crate::Solver::split) gave on resuming it.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open), or if the part is not pending, or another process has just
    /// split a part too.
    pub fn replace(
        &mut self,
        part: usize,
        parts: Vec<Checkpoint>,
    ) -> Result<Range<usize>, StoreError> {
        if !matches!(self.part(part)?, Part::Pending(_)) {
            return Err(StoreError::new(
                &self.folder,
                format_args!("part {part} is done or has been split already"),
            ));
        }
        self.add_batch(parts, Some((part, self.batch_of(part)?.id.clone())))
    }

    /// Adds up the results. A part that was split again counts by its own result or by its
    /// replacements', and if it has both they must agree.
    ///
    /// # Errors
    ///
    /// If any result is damaged, is from another plan, or conflicts with another.
    pub fn merge(&self) -> Result<Merged, StoreError> {
        // The results are read first, so that every part that has one is in the plan as it is
        // opened after.
        let paths = self.result_paths()?;
        let plan = Plan::open(&self.folder)?;
        let conflict = |part: usize, one: &Count, other: &Count| {
            StoreError::new(
                &plan.path_in("results", part),
                format_args!("conflicting results for part {part}: {one} and {other}"),
            )
        };
        let mut merged = BTreeMap::new();
        for (part, path) in paths {
            let Some(count) = plan.result(&path, part)? else {
                continue;
            };
            if let Some(Merged::Total(other)) = merged.insert(part, Merged::Total(count.clone()))
                && other != count
            {
                return Err(conflict(part, &count, &other));
            }
        }
        // Replacements come after what they replace, so going backward settles each batch before it
        // is needed.
        for batch in plan.batches.iter().rev() {
            let (mut total, mut missing) = (Count::ZERO, Vec::new());
            for part in batch.parts.clone() {
                match merged.remove(&part).unwrap_or(Merged::Missing(vec![part])) {
                    Merged::Total(count) => total += count,
                    Merged::Missing(parts) => missing.extend(parts),
                }
            }
            missing.sort_unstable();
            let sum = if missing.is_empty() {
                Merged::Total(total)
            } else {
                Merged::Missing(missing)
            };
            let Some((part, _)) = batch.replaces else {
                return Ok(sum);
            };
            match (merged.get(&part), &sum) {
                (Some(Merged::Total(own)), Merged::Total(sum)) if own != sum => {
                    return Err(conflict(part, own, sum));
                }
                (Some(Merged::Total(_)), _) => {}
                _ => drop(merged.insert(part, sum)),
            }
        }
        unreachable!("the first batch replaces nothing")
    }

    /// Every result file, with the part that its name begins with.
    fn result_paths(&self) -> Result<Vec<(usize, PathBuf)>, StoreError> {
        let folder = self.folder.join("results");
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(StoreError::io(&folder))?,
        };
        let mut paths = Vec::new();
        for entry in entries {
            let entry = entry.map_err(StoreError::io(&folder))?;
            match entry
                .file_name()
                .to_string_lossy()
                .split('.')
                .next()
                .unwrap_or_default()
            {
                "" => {}
                stem => paths.push((
                    stem.parse()
                        .map_err(|_| StoreError::new(&entry.path(), "not a result of this plan"))?,
                    entry.path(),
                )),
            }
        }
        Ok(paths)
    }

    fn add_batch(
        &mut self,
        parts: Vec<Checkpoint>,
        replaces: Option<(usize, String)>,
    ) -> Result<Range<usize>, StoreError> {
        if !(1..=MAX_PARTS).contains(&parts.len()) {
            return Err(StoreError::new(
                &self.folder,
                format_args!("a split makes from 1 to {MAX_PARTS} parts"),
            ));
        }
        let numbers = self.part_count()..self.part_count() + parts.len();
        let texts = [file::to_json(&(&numbers, &replaces)), file::to_json(&parts)];
        let batch = Batch {
            id: record::fingerprint(texts.iter().map(String::as_str)),
            parts: numbers.clone(),
            replaces,
        };
        let folder = self.batch_folder(numbers.start);
        let draft = file::temporary(true)
            .tempdir_in(&self.folder)
            .map_err(StoreError::io(&self.folder))?;
        for (part, checkpoint) in numbers.clone().zip(parts) {
            let state = State {
                batch: batch.id.clone(),
                part,
                checkpoint,
            };
            file::write_new(
                &draft.path().join(format!("{part}.json")),
                &record::seal(&state),
            )?;
        }
        file::replace(&draft.path().join("batch.json"), &record::seal(&batch))?;
        // Renaming onto a folder that has files fails, so of two splits at once, one is refused
        // whole.
        fs::rename(draft.path(), &folder).map_err(StoreError::io(&folder))?;
        file::sync_name(&folder);
        self.batches.push(batch);
        Ok(numbers)
    }

    fn batch_folder(&self, first_part: usize) -> PathBuf {
        self.folder.join(format!("parts-{first_part}"))
    }

    fn path_in(&self, folder: &str, part: usize) -> PathBuf {
        self.folder.join(folder).join(format!("{part}.json"))
    }

    fn batch_of(&self, part: usize) -> Result<&Batch, StoreError> {
        self.batches
            .iter()
            .find(|batch| batch.parts.contains(&part))
            .ok_or_else(|| {
                StoreError::new(
                    &self.folder,
                    format_args!(
                        "there is no part {part}: the plan has {}, from 0",
                        self.part_count()
                    ),
                )
            })
    }

    fn replacements(&self, part: usize) -> Option<Range<usize>> {
        let replaces = |batch: &&Batch| {
            batch
                .replaces
                .as_ref()
                .is_some_and(|(replaced, _)| *replaced == part)
        };
        self.batches
            .iter()
            .find(replaces)
            .map(|batch| batch.parts.clone())
    }

    /// The checkpoint in a file that should be about `part`, if there is such a file.
    fn checkpoint(&self, path: &Path, part: usize) -> Result<Option<Checkpoint>, StoreError> {
        match record::open::<State>(path)? {
            Some(state)
                if !self
                    .batch_of(state.part)
                    .is_ok_and(|batch| batch.id == state.batch) =>
            {
                Err(StoreError::new(path, "this file is from another plan"))
            }
            Some(state) if state.part != part => Err(StoreError::new(
                path,
                format_args!("this file is of part {}", state.part),
            )),
            state => Ok(state.map(|state| state.checkpoint)),
        }
    }

    fn result(&self, path: &Path, part: usize) -> Result<Option<Count>, StoreError> {
        match self.checkpoint(path, part)? {
            Some(checkpoint) if !checkpoint.is_finished() => {
                Err(StoreError::new(path, "this is not a finished result"))
            }
            checkpoint => Ok(checkpoint.map(|checkpoint| checkpoint.found().clone())),
        }
    }
}

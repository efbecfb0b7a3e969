//! Adding up the results of a plan, each part once.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use quadrille_base::Count;

use super::error::StoreError;
use super::plan::{Plan, RESULTS};

/// What the results of a [`Plan`] come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merged {
    /// Every part is accounted for, once.
    Total(Count),
    /// These parts, in increasing order, have no result yet.
    Missing(Vec<usize>),
}

impl Plan {
    /// Adds up the results. A part that was split again counts by its own result or by its
    /// replacements', and if it has both they must agree.
    ///
    /// # Errors
    ///
    /// If any result is damaged, is from another plan, or conflicts with another.
    pub fn merge(&self) -> Result<Merged, StoreError> {
        // The results are listed first, so that every part that has one is in the plan as it is
        // opened after.
        let paths = result_paths(&self.folder().join(RESULTS))?;
        let plan = Plan::open(self.folder())?;
        let conflict = |part: usize, one: &Count, other: &Count| {
            let message = format!("conflicting results for part {part}: {one} and {other}");
            StoreError::new(&plan.path_in(RESULTS, part), message)
        };
        let mut merged = BTreeMap::new();
        let mut models = Vec::new();
        for (part, path) in paths {
            let Some(result) = plan.result(&path, part)? else {
                continue;
            };
            models.push(result.model_fingerprint());
            let count = result.found().clone();
            if let Some(Merged::Total(other)) = merged.insert(part, Merged::Total(count.clone()))
                && other != count
            {
                return Err(conflict(part, &count, &other));
            }
        }
        plan.check_copies(models)?;
        // Replacements come after what they replace, so going backward settles each batch before it
        // is needed.
        for batch in plan.batches.iter().rev() {
            let sum = take_sum(&mut merged, batch.parts.clone());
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
}

/// Removes some parts, and gives what they come to.
fn take_sum(merged: &mut BTreeMap<usize, Merged>, parts: Range<usize>) -> Merged {
    let mut total = Count::ZERO;
    let mut missing = Vec::new();
    for part in parts {
        match merged.remove(&part) {
            Some(Merged::Total(count)) => total += count,
            Some(Merged::Missing(parts)) => missing.extend(parts),
            None => missing.push(part),
        }
    }
    missing.sort_unstable();
    if missing.is_empty() {
        Merged::Total(total)
    } else {
        Merged::Missing(missing)
    }
}

/// Every result file, with the part that its name begins with.
fn result_paths(folder: &Path) -> Result<Vec<(usize, PathBuf)>, StoreError> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(StoreError::io(folder))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(StoreError::io(folder))?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        let stem = name.split('.').next().unwrap_or_default();
        let Ok(part) = stem.parse() else {
            return Err(StoreError::new(&entry.path(), "not a result of this plan"));
        };
        paths.push((part, entry.path()));
    }
    Ok(paths)
}

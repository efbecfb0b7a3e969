//! Whether checkpoints can be what they are offered as: the parts of a count, or a part's progress.
//!
//! Searching and splitting only add choices to the end of a cube. So each cube of a later
//! checkpoint begins with a cube of the one that it came from, and no cube of a split begins with
//! another. A finished count has no cubes, and has those that it began with as its origin.

use std::collections::HashMap;

use quadrille_base::{Choice, Count, Fingerprint};
use quadrille_core::{Checkpoint, CheckpointMismatch};

/// Checks that `parts` can be those of one count of a model.
pub(super) fn check_split(model: Fingerprint, parts: &[Checkpoint]) -> Result<(), String> {
    let mut cubes = CubeTree::new();
    for part in parts {
        check_query(model, &parts[0], part).map_err(|mismatch| mismatch.to_string())?;
        if !cubes.insert(part) {
            return Err("the checkpoints overlap, so they are not the parts of one split".into());
        }
    }
    Ok(())
}

/// Checks that `later`, taken together, can have come from resuming or splitting `start`.
pub(super) fn check_descent(start: &Checkpoint, later: &[Checkpoint]) -> Result<(), String> {
    for checkpoint in later {
        check_query(start.model_fingerprint(), start, checkpoint)
            .map_err(|mismatch| mismatch.to_string())?;
    }
    let found: Count = later.iter().map(|later| later.found().clone()).sum();
    let count_fits = if start.is_finished() {
        found == *start.found()
    } else {
        found >= *start.found()
    };
    let mut cubes = CubeTree::new();
    cubes.insert(start);
    if count_fits && later.iter().all(|later| cubes.covers(later)) {
        Ok(())
    } else {
        Err("the checkpoint is of another part".into())
    }
}

/// A checkpoint as a plan stores it, and one that shows where it came from: itself, unless it is
/// finished.
pub(super) fn with_beginning(checkpoint: &Checkpoint) -> (Checkpoint, Checkpoint) {
    let mut stored = checkpoint.clone();
    let origin = stored.position.origin.take_if(|_| checkpoint.is_finished());
    let mut began = stored.clone();
    if let Some(origin) = origin {
        began.position.found = origin.found;
        began.position.cubes = origin.cubes;
    }
    (stored, began)
}

/// Checks that a count which `began` at a checkpoint is of the part with this `start`.
pub(super) fn check_progress(start: &Checkpoint, began: &Checkpoint) -> Result<(), String> {
    check_descent(start, std::slice::from_ref(began))?;
    if began.is_finished() && !start.is_finished() {
        return Err("the checkpoint is of another part, or is too old to show its part".into());
    }
    Ok(())
}

fn check_query(
    model: Fingerprint,
    example: &Checkpoint,
    checkpoint: &Checkpoint,
) -> Result<(), CheckpointMismatch> {
    let assumptions = |checkpoint: &Checkpoint| [checkpoint.required(), checkpoint.forbidden()];
    if checkpoint.model_fingerprint() != model {
        Err(CheckpointMismatch::Model)
    } else if !checkpoint.is_of_count() {
        Err(CheckpointMismatch::Question)
    } else if assumptions(checkpoint) != assumptions(example) {
        Err(CheckpointMismatch::Assumptions)
    } else {
        Ok(())
    }
}

const ROOT: usize = 0;

/// Cubes, as the paths from the root of a tree to its leaves.
struct CubeTree {
    children: HashMap<(usize, Choice), usize>,
    /// Per node.
    ends_cube: Vec<bool>,
}

impl CubeTree {
    fn new() -> CubeTree {
        CubeTree {
            children: HashMap::new(),
            ends_cube: vec![false],
        }
    }

    /// Adds a checkpoint's cubes. Says whether it is still true that none begins with another.
    fn insert(&mut self, checkpoint: &Checkpoint) -> bool {
        let mut is_disjoint = true;
        let mut path = vec![ROOT];
        for (kept, added) in checkpoint.cubes() {
            path.truncate(kept + 1);
            let mut node = path[kept];
            let mut is_new = self.ends_cube == [false];
            for choice in added {
                is_disjoint &= !self.ends_cube[node];
                let next = self.ends_cube.len();
                node = *self.children.entry((node, choice)).or_insert(next);
                is_new = node == next;
                if is_new {
                    self.ends_cube.push(false);
                }
                path.push(node);
            }
            is_disjoint &= is_new;
            self.ends_cube[node] = true;
        }
        is_disjoint
    }

    /// Whether each of a checkpoint's cubes begins with one of these.
    fn covers(&self, checkpoint: &Checkpoint) -> bool {
        // It goes no further than the end of a cube, so it may be shorter than what is kept.
        let mut path = vec![ROOT];
        checkpoint.cubes().all(|(kept, mut added)| {
            path.truncate(kept + 1);
            let mut node = path[path.len() - 1];
            while !self.ends_cube[node] {
                let step = added.next().map(|choice| (node, choice));
                let Some(&child) = step.and_then(|step| self.children.get(&step)) else {
                    return false;
                };
                node = child;
                path.push(node);
            }
            true
        })
    }
}

//! Plans of the first release, which have no record of the order of their items.
//!
//! Where the order cannot be found again, the fingerprint says nothing of the plan's copy of the
//! model. The parts are then checked to divide the solutions of that copy, so that their total is
//! its count, and are given its fingerprint.

use quadrille_base::{Choice, Count, Fingerprint, OptionId};
use quadrille_core::{Checkpoint, Model};

use super::orders;
use crate::format::ModelFile;
use crate::store::item_order::{ItemOrder, fingerprint};
use crate::store::{Plan, StoreError};

/// The most nodes of a search between the parts. In the model that was split, those are dead ends.
const MOST_NODES: u64 = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Recovered {
    pub order: ItemOrder,
    /// If the order is lost: the fingerprint that was stored, and that of the copy.
    adopted: Option<(Fingerprint, Fingerprint)>,
}

impl Plan {
    pub(crate) fn recover(&self) -> Result<&Recovered, StoreError> {
        if let Some(recovered) = self.recovered.get() {
            return Ok(recovered);
        }
        let file = self.read_model()?;
        let original = self.stored_start(0)?.model_fingerprint();
        let order = orders::find(file.model(), original);
        if order.is_none() {
            self.check_division(&file)?;
        }
        Ok(self.recovered.get_or_init(|| Recovered {
            adopted: order
                .is_none()
                .then(|| (original, fingerprint(file.model()))),
            order: order.unwrap_or_default(),
        }))
    }

    /// A stored checkpoint, as one of the model that [`model`](Self::model) gives.
    pub(crate) fn converted(&self, stored: Checkpoint) -> Result<Checkpoint, StoreError> {
        if self.order_path().exists() {
            return Ok(stored);
        }
        Ok(match self.recover()?.adopted {
            Some((original, copy)) if stored.model_fingerprint() == original => {
                stored.for_model(copy)
            }
            _ => stored,
        })
    }

    /// Refuses results that were counted on different copies of the model.
    pub(crate) fn check_copies(&self, mut models: Vec<Fingerprint>) -> Result<(), StoreError> {
        models.dedup();
        if models.len() > 1 {
            let original = self.stored_start(0)?.model_fingerprint();
            models.retain(|&model| model != original);
            models.dedup();
        }
        let message = "model.json was changed between the counts of two parts";
        (models.len() < 2)
            .then_some(())
            .ok_or_else(|| StoreError::new(self.folder(), message))
    }

    fn check_division(&self, file: &ModelFile) -> Result<(), StoreError> {
        let first = self.stored_start(0)?;
        let mut found = Count::ZERO;
        let mut cubes = Vec::new();
        let mut is_symmetric = false;
        for part in self.batches[0].parts.clone() {
            let mut position = self.stored_start(part)?.position;
            found += position.found;
            while let Some((choices, portion)) = position.cubes.pop() {
                cubes.push(choices.to_vec());
                is_symmetric |= portion.times != 1;
            }
        }
        cubes.sort();
        // Cubes that stand for their images divide no model, so nothing can be told from them.
        if is_symmetric || count_outside(file.model(), &first, &cubes) == Some(found) {
            return Ok(());
        }
        let message = "model.json cannot be shown to be the model that an earlier release split; \
                       split the model again";
        Err(StoreError::new(self.folder(), message))
    }
}

/// The solutions that are in none of some sorted cubes, under the assumptions of `query`. It is
/// `None` if any is in two of them, or if that is not soon known.
fn count_outside<L>(model: &Model<L>, query: &Checkpoint, cubes: &[Vec<Choice>]) -> Option<Count> {
    let count = |path: &[Choice], more: &[Choice]| {
        let options = |is_skip| {
            let choices = path
                .iter()
                .chain(more)
                .filter(move |it| it.is_skip() == is_skip);
            choices.map(|choice| OptionId(choice.option()))
        };
        let solver = model
            .solver()
            .require(query.required())
            .forbid(query.forbidden());
        let solver = solver.require(options(false)).forbid(options(true));
        solver.node_limit(MOST_NODES).count().ok()
    };
    let mut outside = Count::ZERO;
    // Each is a path, and the cubes that begin with it.
    let mut pending = vec![(&[][..], cubes)];
    while let Some((path, cubes)) = pending.pop() {
        let depth = path.len();
        if cubes == [path] {
            continue;
        }
        let mut earlier = Vec::new();
        for branch in cubes.chunk_by(|one, other| one.get(depth) == other.get(depth)) {
            let choice = *branch[0].get(depth)?;
            for &other in &earlier {
                count(path, &[choice, other]).filter(Count::is_zero)?;
            }
            earlier.push(choice);
            pending.push((&branch[0][..=depth], branch));
        }
        outside += count(
            path,
            &Vec::from_iter(earlier.into_iter().map(Choice::opposite)),
        )?;
    }
    Some(outside)
}

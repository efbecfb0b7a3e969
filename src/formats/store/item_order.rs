//! The order in which a plan's model declared its items.
//!
//! A fingerprint depends on that order, but the JSON form lists the primary items first. So a plan
//! records the *slot* of each secondary item: how many primary items came before it.

use std::iter;

use quadrille_base::{Entry, Fingerprint, Item, OptionId};
use quadrille_core::Model;
use serde::{Deserialize, Serialize};

use crate::format::ModelFile;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemOrder {
    /// It leaves out the secondary items that come after all the primary ones.
    pub slots: Vec<usize>,
}

pub(crate) fn fingerprint<L>(model: &Model<L>) -> Fingerprint {
    Fingerprint::of_model(model.declared())
}

/// The primary items, and the secondary ones.
pub(crate) fn by_kind<L>(model: &Model<L>) -> (Vec<Item>, Vec<Item>) {
    model
        .items()
        .partition(|&item| model.bounds(item).is_some())
}

impl ItemOrder {
    pub fn of<L>(model: &Model<L>) -> ItemOrder {
        ItemOrder::of_items(model, model.items())
    }

    pub fn of_items<L>(model: &Model<L>, items: impl IntoIterator<Item = Item>) -> ItemOrder {
        let mut primaries = 0;
        let mut slots = Vec::new();
        for item in items {
            match model.bounds(item) {
                Some(_) => primaries += 1,
                None => slots.push(primaries),
            }
        }
        slots.retain(|&slot| slot < primaries);
        ItemOrder { slots }
    }

    /// The file with its items in this order.
    pub fn restore(&self, file: ModelFile) -> ModelFile {
        if self.slots.is_empty() {
            return file;
        }
        let model = self.apply(file.model());
        ModelFile::from_model(&model, |&option| Some(file.text(option).to_owned()))
    }

    pub fn apply<L>(&self, model: &Model<L>) -> Model<OptionId> {
        let (primaries, secondaries) = by_kind(model);
        let slots = self.slots.iter().copied().chain(iter::repeat(usize::MAX));
        // The sort is stable, so a secondary item comes before the primary one of its slot.
        let mut placed = Vec::from_iter(slots.zip(secondaries));
        placed.extend(primaries.into_iter().enumerate());
        placed.sort_by_key(|&(slot, _)| slot);

        let mut builder = Model::builder();
        builder.inherit(&model.declared().constraints);
        let mut copies = vec![None; placed.len()];
        for (_, item) in placed {
            let copy = match model.bounds(item) {
                Some(bounds) => builder.bounded(bounds),
                None => builder.secondary(),
            };
            copies[item.index()] = Some(builder.name(copy, model.name(item).unwrap_or_default()));
        }
        let copy_entry = |entry: Entry| {
            let item = copies[entry.item().index()].expect("every item has been copied");
            entry
                .color()
                .map_or(item.weighted(entry.weight()), |color| item.colored(color))
        };
        for option in model.options() {
            let entries = model.entries(option).map(copy_entry);
            builder.option_with_cost(option, entries, model.cost(option));
        }
        builder.build().expect("it has been built once already")
    }
}

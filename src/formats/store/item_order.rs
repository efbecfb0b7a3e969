//! The order in which a plan's model declared its items.
//!
//! A fingerprint depends on that order, but the JSON form lists the primary items first. So a plan
//! records the *slot* of each secondary item: how many primary items came before it. Plans of
//! version 0.1.0 have no such record, and their order is found again by trying likely ones against
//! the fingerprint.

use std::iter;

use quadrille_base::{Entry, Fingerprint, Item, OptionId};
use quadrille_core::Model;
use serde::{Deserialize, Serialize};

use crate::format::ModelFile;

/// The items and entries that may be copied in trying orders of one kind: a fraction of a second.
const MOST_TRIED: usize = 1 << 21;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ItemOrder {
    /// It leaves out the secondary items that come after all the primary ones.
    slots: Vec<usize>,
}

/// What trying orders came to.
pub(super) enum Recovery {
    Found(ItemOrder),
    /// The options show that the order was lost, but allow too many to try.
    Lost,
    /// Nothing suggests that this is the model with that fingerprint.
    AnotherModel,
}

pub(super) fn fingerprint<L>(model: &Model<L>) -> Fingerprint {
    Fingerprint::of_model(model.declared())
}

/// The primary items, and the secondary ones.
fn by_kind<L>(model: &Model<L>) -> (Vec<Item>, Vec<Item>) {
    model
        .items()
        .partition(|&item| model.bounds(item).is_some())
}

impl ItemOrder {
    pub fn of<L>(model: &Model<L>) -> ItemOrder {
        ItemOrder::of_items(model, model.items())
    }

    fn of_items<L>(model: &Model<L>, items: impl IntoIterator<Item = Item>) -> ItemOrder {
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

    fn apply<L>(&self, model: &Model<L>) -> Model<OptionId> {
        let (primaries, secondaries) = by_kind(model);
        let slots = self.slots.iter().copied().chain(iter::repeat(usize::MAX));
        // The sort is stable, so a secondary item comes before the primary one of its slot.
        let mut placed = Vec::from_iter(slots.zip(secondaries));
        placed.extend(primaries.into_iter().enumerate());
        placed.sort_by_key(|&(slot, _)| slot);

        let mut builder = Model::builder();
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

    /// Looks for the order that gives a model, as read from JSON, the fingerprint `wanted`.
    pub fn recover<L>(model: &Model<L>, wanted: Fingerprint) -> Recovery {
        if fingerprint(model) == wanted {
            return Recovery::Found(ItemOrder::default());
        }
        let (primaries, secondaries) = by_kind(model);
        let any = SlotRanges {
            least: vec![0; secondaries.len()],
            most: vec![primaries.len(); secondaries.len()],
        };
        let likely = any.clone().narrowed_by_options(model, primaries.len());

        let entries: usize = model.options().map(|id| model.entries(id).len()).sum();
        let tries = 1 + MOST_TRIED / (1 + model.items().len() + entries);
        let found = by_numbered_names(model)
            .into_iter()
            .chain(likely.blocks().take(tries))
            .chain(likely.orders().take(tries))
            .chain(any.orders().take(tries))
            .find(|order| fingerprint(&order.apply(model)) == wanted);
        match found {
            Some(order) => Recovery::Found(order),
            None if likely.most != any.most && likely.orders().nth(tries).is_some() => {
                Recovery::Lost
            }
            None => Recovery::AnotherModel,
        }
    }
}

/// The order that the names give, if they are the numbers that unnamed items and columns get.
fn by_numbered_names<L>(model: &Model<L>) -> Option<ItemOrder> {
    let numbered = |item| {
        let number = model.name(item)?.trim_start_matches('i').parse::<usize>();
        Some((number.ok()?, item))
    };
    let mut items: Vec<_> = model.items().map(numbered).collect::<Option<_>>()?;
    items.sort_unstable_by_key(|&(number, _)| number);
    let items = items.into_iter().map(|(_, item)| item);
    Some(ItemOrder::of_items(model, items))
}

/// The slots that each secondary item may have. Neither list ever decreases.
#[derive(Clone)]
struct SlotRanges {
    least: Vec<usize>,
    most: Vec<usize>,
}

impl SlotRanges {
    /// Takes options to list their items in order, as those of a matrix and of variables do.
    fn narrowed_by_options<L>(mut self, model: &Model<L>, primaries: usize) -> SlotRanges {
        for option in model.options() {
            let items = || model.entries(option).map(|entry| entry.item().index());
            for (before, after) in items().zip(items().skip(1)) {
                match (before.checked_sub(primaries), after.checked_sub(primaries)) {
                    (None, Some(next)) => self.least[next] = self.least[next].max(before + 1),
                    (Some(last), None) => self.most[last] = self.most[last].min(after),
                    _ => {}
                }
            }
        }
        for next in 1..self.least.len() {
            self.least[next] = self.least[next].max(self.least[next - 1]);
        }
        for next in (1..self.most.len()).rev() {
            self.most[next - 1] = self.most[next - 1].min(self.most[next]);
        }
        self
    }

    /// The orders that have all the secondary items together.
    fn blocks(&self) -> impl Iterator<Item = ItemOrder> {
        let ends = self.least.last().zip(self.most.first());
        let shared = ends.into_iter().flat_map(|(&least, &most)| least..=most);
        shared.rev().map(|slot| ItemOrder {
            slots: vec![slot; self.least.len()],
        })
    }

    fn orders(&self) -> impl Iterator<Item = ItemOrder> {
        let is_possible = iter::zip(&self.least, &self.most).all(|(least, most)| least <= most);
        let following = |slots: &Vec<usize>| {
            let moved = (0..slots.len()).rfind(|&item| slots[item] < self.most[item])?;
            let later = self.least[moved..].iter();
            let later = later.map(|&least| least.max(slots[moved] + 1));
            Some(slots[..moved].iter().copied().chain(later).collect())
        };
        let first = is_possible.then(|| self.least.clone());
        iter::successors(first, following).map(|slots| ItemOrder { slots })
    }
}

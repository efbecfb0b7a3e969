//! Finds the order of a model's items again, by trying likely ones against its fingerprint.

use std::iter;

use quadrille_base::Fingerprint;
use quadrille_core::Model;

use crate::store::item_order::{ItemOrder, by_kind, fingerprint};

/// The items and entries that may be copied in trying orders of one kind: a fraction of a second.
const MOST_TRIED: usize = 1 << 21;

/// The order that gives a model, as read from JSON, the fingerprint `wanted`. It is `None` if the
/// options show that the order was lost, but allow too many to try. If nothing suggests that this
/// is the model with that fingerprint, it is the order as read, and resuming a part will say so.
pub(super) fn find<L>(model: &Model<L>, wanted: Fingerprint) -> Option<ItemOrder> {
    if fingerprint(model) == wanted {
        return Some(ItemOrder::default());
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
    let is_lost = || likely.most != any.most && likely.orders().nth(tries).is_some();
    found.or_else(|| (!is_lost()).then(ItemOrder::default))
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

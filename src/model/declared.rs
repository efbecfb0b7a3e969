//! A model exactly as its author declared it: their numbering, their order, their colors and names.

use std::ops::Range;

use super::{Entries, Entry, Item, OptionId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    /// Per item: the lower and upper bound of a primary item, or `None` for a secondary one.
    pub bounds: Vec<Option<(usize, usize)>>,
    /// Per item, as far as the last one that has a name.
    pub names: Vec<Option<Box<str>>>,
    /// The entries of all options, end to end.
    pub items: Vec<Item>,
    /// Per entry, as far as the last one that has a color.
    pub colors: Vec<Option<usize>>,
    /// Per option: where its entries end.
    pub ends: Vec<usize>,
    /// Per option.
    pub costs: Vec<i64>,
}

impl Declared {
    pub fn push_entry(&mut self, entry: Entry) {
        if entry.color().is_some() {
            self.colors.resize(self.items.len(), None);
            self.colors.push(entry.color());
        }
        self.items.push(entry.item());
    }

    /// Makes an option of the entries pushed since the last one.
    pub fn end_option(&mut self, cost: i64) {
        self.ends.push(self.items.len());
        self.costs.push(cost);
    }

    pub fn entry(&self, position: usize) -> Entry {
        match self.colors.get(position) {
            Some(&Some(color)) => self.items[position].colored(color),
            _ => self.items[position].into(),
        }
    }

    pub fn entries(&self, option: OptionId) -> Entries<'_> {
        Entries {
            declared: self,
            positions: self.positions(option),
        }
    }

    pub fn name(&self, item: Item) -> Option<&str> {
        self.names.get(item.index())?.as_deref()
    }

    /// The item as a message should call it.
    pub fn describe(&self, item: Item) -> String {
        match self.name(item) {
            Some(name) => format!("item {name:?}"),
            None => format!("item {}", item.0),
        }
    }

    fn positions(&self, option: OptionId) -> Range<usize> {
        let start = option
            .index()
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        start..self.ends[option.index()]
    }
}

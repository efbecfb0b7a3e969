//! A model exactly as its author declared it: their numbering, their order, their colors and names.

use std::iter::FusedIterator;
use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;

use super::identity::Makers;
use crate::{Constraints, Entry, Integers, Item, OptionId, Penalty, Sort, Texts};

#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// Per item: the lower and upper bound of a primary item, or `None` for a secondary one.
    pub bounds: Vec<Option<(usize, usize)>>,
    /// Per item, as far as the last one whose author gave it bounds.
    stated: Vec<bool>,
    /// By item.
    pub names: Texts,
    makers: Makers,
    /// The entries of all options, end to end, by the indexes of their items.
    pub items: Vec<u32>,
    /// Per entry, as far as the last one that has a color.
    pub colors: Vec<Option<usize>>,
    /// Per entry, as far as the last one whose weight is not 1.
    pub weights: Vec<usize>,
    /// Per option: where its entries end.
    pub ends: Vec<usize>,
    /// Per option.
    pub costs: Vec<i64>,
    /// Per objective after the first: per option, as far as the last one that has a cost there.
    pub later_costs: Vec<Vec<i64>>,
    pub penalties: Vec<(Item, Penalty)>,
    pub constraints: Constraints,
    /// The options that tell solutions apart, unless all do.
    pub chosen: Option<Arc<[OptionId]>>,
    pub integers: Option<Arc<Integers>>,
}

impl Declared {
    /// Its items alone.
    pub fn without_options(&self) -> Declared {
        Declared {
            bounds: self.bounds.clone(),
            makers: self.makers.clone(),
            ..Declared::default()
        }
    }

    /// The handle of the item at this index.
    #[inline]
    pub fn item(&self, index: u32) -> Item {
        Item {
            index,
            maker: self.makers.of(index as usize),
        }
    }

    /// Adds a primary item with these bounds, or a secondary one.
    pub fn add_item(&mut self, bounds: Option<(usize, usize)>) -> Item {
        // A model of so many items is refused, whatever their indexes.
        let index = u32::try_from(self.bounds.len()).unwrap_or(u32::MAX);
        self.bounds.push(bounds);
        self.makers.item_count += 1;
        self.item(index)
    }

    pub fn state_bounds(&mut self, item: Item, bounds: (usize, usize)) {
        self.bounds[item.index()] = Some(bounds);
        self.stated
            .resize(self.stated.len().max(item.index() + 1), false);
        self.stated[item.index()] = true;
    }

    pub fn has_stated_bounds(&self, item: Item) -> bool {
        self.stated.get(item.index()) == Some(&true)
    }

    #[inline]
    pub fn has_made(&self, item: Item) -> bool {
        item.index() < self.bounds.len() && self.makers.of(item.index()) == item.maker
    }

    #[inline]
    pub fn push_entry(&mut self, entry: Entry) {
        if entry.color().is_some() {
            self.colors.resize(self.items.len(), None);
            self.colors.push(entry.color());
        }
        if entry.weight() != 1 {
            self.weights.resize(self.items.len(), 1);
            self.weights.push(entry.weight());
        }
        self.items.push(entry.item().index);
    }

    /// Makes an option of the entries pushed since the last one.
    pub fn end_option(&mut self, cost: i64) {
        self.ends.push(self.items.len());
        self.costs.push(cost);
    }

    #[inline]
    pub fn extend_last_option(&mut self, entry: Entry) {
        self.push_entry(entry);
        if let Some(end) = self.ends.last_mut() {
            *end = self.items.len();
        }
    }

    /// Puts each entry after those that its option has, in one pass over them all.
    pub fn insert_entries(&mut self, mut entries: Vec<(OptionId, Entry)>) {
        if entries.is_empty() {
            return;
        }
        entries.arrange_by_key(|&(option, _)| option);
        let mut entries = entries.into_iter().peekable();
        let mut merged = Declared::default();
        for option in (0..self.ends.len()).map(OptionId::from_index) {
            self.entries(option)
                .for_each(|entry| merged.push_entry(entry));
            while let Some((_, entry)) = entries.next_if(|&(holder, _)| holder == option) {
                merged.push_entry(entry);
            }
            merged.ends.push(merged.items.len());
        }
        self.items = merged.items;
        self.colors = merged.colors;
        self.weights = merged.weights;
        self.ends = merged.ends;
    }

    #[inline]
    pub fn entry(&self, position: usize) -> Entry {
        let item = self.item(self.items[position]);
        match self.colors.get(position) {
            Some(&Some(color)) => item.colored(color),
            _ => item.weighted(self.weights.get(position).copied().unwrap_or(1)),
        }
    }

    pub fn entries(&self, option: OptionId) -> Entries<'_> {
        Entries {
            declared: self,
            positions: self.positions(option),
        }
    }

    pub fn objective_count(&self) -> usize {
        let penalized = self.penalties.iter().map(|it| it.1.objective);
        1 + penalized.fold(self.later_costs.len(), usize::max)
    }

    /// Whether `costs` says all that there is to say of a solution's cost.
    pub fn has_plain_costs(&self) -> bool {
        self.later_costs.is_empty() && self.penalties.is_empty()
    }

    /// The options' costs in an objective. Those past the end are 0.
    pub fn costs_in(&self, objective: usize) -> &[i64] {
        match objective.checked_sub(1) {
            None => &self.costs,
            Some(later) => self.later_costs.get(later).map_or(&[], |costs| costs),
        }
    }

    /// Per item: the weights that some options give it, added up.
    pub fn loads(&self, options: &mut dyn Iterator<Item = OptionId>) -> Vec<u128> {
        let mut loads = vec![0; self.bounds.len()];
        for entry in options.flat_map(|option| self.entries(option)) {
            loads[entry.item().index()] += entry.weight() as u128;
        }
        loads
    }

    pub(crate) fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    pub fn name(&self, item: Item) -> Option<&str> {
        self.names.get(item.index())
    }

    /// Where an option's entries are.
    #[inline]
    pub fn positions(&self, option: OptionId) -> Range<usize> {
        let start = option
            .index()
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        start..self.ends[option.index()]
    }
}

/// The lower and the upper bound of a range.
pub fn bounds_of(times: &impl RangeBounds<usize>) -> (usize, usize) {
    let lower = match times.start_bound() {
        Bound::Included(&lower) => Some(lower),
        Bound::Excluded(&below) => below.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let upper = match times.end_bound() {
        Bound::Included(&upper) => Some(upper),
        Bound::Excluded(&above) => above.checked_sub(1),
        Bound::Unbounded => Some(usize::MAX),
    };
    // A range that is empty at either end of `usize` stands as another empty one, for `build`
    // to refuse.
    lower.zip(upper).unwrap_or((1, 0))
}

/// The entries of an option, from `Model::entries`.
#[derive(Clone, Debug)]
pub struct Entries<'a> {
    declared: &'a Declared,
    positions: Range<usize>,
}

impl Iterator for Entries<'_> {
    type Item = Entry;

    #[inline]
    fn next(&mut self) -> Option<Entry> {
        Some(self.declared.entry(self.positions.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl DoubleEndedIterator for Entries<'_> {
    fn next_back(&mut self) -> Option<Entry> {
        Some(self.declared.entry(self.positions.next_back()?))
    }
}

impl ExactSizeIterator for Entries<'_> {}
impl FusedIterator for Entries<'_> {}

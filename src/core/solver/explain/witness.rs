//! Showing that items are needed, with no search (model rotation: Marques-Silva and Lynce, 2011).
//!
//! A *witness* for an item is a set of options that satisfies every kept item but that one. Taking
//! or dropping one option often mends that item and breaks just one other, and is then a witness
//! for the other. On a long ring or chain, that turns a search for each item into one for all.

use fixedbitset::FixedBitSet;
use quadrille_base::{Declared, Item, OptionId};

#[derive(Debug)]
pub(super) struct Witnesses<'a> {
    declared: &'a Declared,
    /// Per item: the options that hold it and are neither required nor forbidden.
    holders: Vec<Vec<OptionId>>,
    /// The present set of options, and per item how often it is used and its color.
    chosen: FixedBitSet,
    uses: Vec<u128>,
    colors: Vec<Option<usize>>,
    /// The items that have a witness.
    needed: FixedBitSet,
    random: fastrand::Rng,
}

/// An item whose witness is being changed, by its holders from `next` on.
struct Attempt {
    item: Item,
    next: usize,
    /// The change that made this witness from the one before.
    reached_by: Option<OptionId>,
}

impl<'a> Witnesses<'a> {
    pub fn new(declared: &'a Declared, assumed: impl Iterator<Item = OptionId>) -> Witnesses<'a> {
        let item_count = declared.bounds.len();
        let assumed = FixedBitSet::from_iter(assumed.map(OptionId::index));
        let mut holders = vec![Vec::new(); item_count];
        for option in (0..declared.ends.len())
            .filter(|&option| !assumed.contains(option))
            .map(OptionId::from_index)
        {
            declared
                .entries(option)
                .for_each(|entry| holders[entry.item().index()].push(option));
        }
        Witnesses {
            declared,
            holders,
            chosen: FixedBitSet::with_capacity(declared.ends.len()),
            uses: vec![0; item_count],
            colors: vec![None; item_count],
            needed: FixedBitSet::with_capacity(item_count),
            random: fastrand::Rng::with_seed(0),
        }
    }

    pub fn is_needed(&self, item: Item) -> bool {
        self.needed.contains(item.index())
    }

    /// Takes options that satisfy all of `kept` but some `suspects`. If they break only one, marks
    /// it as needed, and every item that can be reached from it. Says whether it did.
    pub fn examine(&mut self, options: &[OptionId], kept: &FixedBitSet, suspects: &[Item]) -> bool {
        self.chosen.clear();
        self.uses.fill(0);
        options.iter().for_each(|&option| self.toggle(option));
        let Some(item) = only(
            suspects
                .iter()
                .copied()
                .filter(|&item| self.is_broken(item)),
        ) else {
            return false;
        };
        self.needed.insert(item.index());
        if !self.declared.constraints.is_empty() {
            // They might reject a changed witness.
            return true;
        }
        let mut attempts = vec![Attempt {
            item,
            next: 0,
            reached_by: None,
        }];
        while let Some(attempt) = attempts.last_mut() {
            let Some(&option) = self.holders[attempt.item.index()].get(attempt.next) else {
                attempt
                    .reached_by
                    .into_iter()
                    .for_each(|option| self.toggle(option));
                attempts.pop();
                continue;
            };
            attempt.next += 1;
            if let Some(item) = self.rotate(option, kept) {
                self.needed.insert(item.index());
                attempts.push(Attempt {
                    item,
                    next: 0,
                    reached_by: Some(option),
                });
            }
        }
        true
    }

    /// The options that were last examined, less about `count` that lie near `suspect` or near the
    /// kept items that they break. Gives nothing if that would not leave most of them.
    pub fn most_of_last(
        &mut self,
        kept: &FixedBitSet,
        suspect: Item,
        count: usize,
    ) -> Option<Vec<OptionId>> {
        let declared = self.declared;
        let chosen = Vec::from_iter(self.chosen.ones().map(OptionId::from_index));
        if 2 * count > chosen.len() {
            return None;
        }
        let items = kept.ones().map(|index| declared.item(index as u32));
        let mut near = Vec::from_iter(items.filter(|&item| self.is_broken(item)));
        near.push(suspect);
        let mut is_released = FixedBitSet::with_capacity(declared.ends.len());
        let mut released = 0;
        let seeds = near.len();
        for step in 0..seeds + 8 * count {
            // First the items themselves, and then those of options that hold them.
            let item = match near[..seeds].get(step) {
                Some(&item) => item,
                None if released >= count => break,
                None => {
                    let from = *self.random.choice(&near)?;
                    let &option = self.random.choice(&self.holders[from.index()])?;
                    self.random.choice(declared.entries(option))?.item()
                }
            };
            if item == suspect || kept.contains(item.index()) {
                near.push(item);
                for option in &self.holders[item.index()] {
                    if self.chosen.contains(option.index()) {
                        released += usize::from(!is_released.put(option.index()));
                    }
                }
            }
        }
        Some(Vec::from_iter(
            chosen
                .into_iter()
                .filter(|option| !is_released.contains(option.index())),
        ))
    }

    /// Toggles an option of the broken item, if that leaves just one item broken, which has no
    /// witness yet. Returns that item.
    fn rotate(&mut self, option: OptionId, kept: &FixedBitSet) -> Option<Item> {
        if !self.chosen.contains(option.index()) && self.clashes(option) {
            return None;
        }
        self.toggle(option);
        let items = self.declared.entries(option).map(|entry| entry.item());
        let broken =
            only(items.filter(|&item| kept.contains(item.index()) && self.is_broken(item)));
        let new = broken.filter(|&item| !self.is_needed(item));
        if new.is_none() {
            self.toggle(option);
        }
        new
    }

    fn toggle(&mut self, option: OptionId) {
        self.chosen.toggle(option.index());
        let is_taken = self.chosen.contains(option.index());
        for entry in self.declared.entries(option) {
            let item = entry.item().index();
            self.uses[item] = if is_taken {
                self.uses[item] + entry.weight() as u128
            } else {
                self.uses[item] - entry.weight() as u128
            };
            self.colors[item] = entry.color();
        }
    }

    fn is_broken(&self, item: Item) -> bool {
        let uses = self.uses[item.index()];
        let uses = usize::try_from(uses).unwrap_or(usize::MAX);
        self.declared.bounds[item.index()]
            .is_some_and(|(lower, upper)| !(lower..=upper).contains(&uses))
    }

    /// Whether an option clashes with a chosen one on a secondary item.
    fn clashes(&self, option: OptionId) -> bool {
        self.declared.entries(option).any(|entry| {
            let item = entry.item().index();
            let agrees = entry.color().is_some() && entry.color() == self.colors[item];
            self.declared.bounds[item].is_none() && self.uses[item] > 0 && !agrees
        })
    }
}

fn only(mut items: impl Iterator<Item = Item>) -> Option<Item> {
    items.next().filter(|_| items.next().is_none())
}

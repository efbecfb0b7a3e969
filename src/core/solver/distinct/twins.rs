//! Equal options, merged. They make a group huge, and all that a class of solutions says of them is
//! how many it takes.
//!
//! The merged model has an option for each number of equal ones that may be taken together. It has
//! their weights that many times over, and rules out the other numbers.

use std::collections::HashMap;

use quadrille_base::{Budget, Choice, Count, Declared, Entry, OptionId, Sort, StopReason};

#[derive(Debug)]
pub(super) struct Twins {
    /// The sets of equal options.
    sets: Vec<Vec<OptionId>>,
    /// Per merged option: its set, and how many of that it takes.
    options: Vec<(usize, usize)>,
}

/// A model with its equal options merged.
pub(super) struct Merged {
    pub twins: Twins,
    pub declared: Declared,
    pub assumptions: Vec<Choice>,
}

impl Twins {
    /// Options are equal if their entries and their `traits` are. Gives `None` if no two are.
    pub fn merge(
        declared: &Declared,
        assumptions: &[Choice],
        traits: &[i128],
        budget: &mut Budget,
    ) -> Result<Option<Merged>, StopReason> {
        let sets = equal_sets(declared, traits, budget)?;
        if sets.len() == traits.len() {
            return Ok(None);
        }
        let mut merged = Merged {
            twins: Twins {
                sets: Vec::new(),
                options: Vec::new(),
            },
            declared: declared.without_options(),
            assumptions: Vec::new(),
        };
        for set in sets {
            let choices = [Choice::take(set[0].0), Choice::skip(set[0].0)].into_iter();
            let assumed = choices.filter(|choice| assumptions.binary_search(choice).is_ok());
            merged.add(declared, set, &Vec::from_iter(assumed));
        }
        Ok(Some(merged))
    }

    /// Per merged option: an option that it stands for, and what else a symmetry must keep.
    pub fn origins(&self) -> impl Iterator<Item = (OptionId, (usize, usize))> {
        let origin = |&(set, times): &(usize, usize)| {
            let set = &self.sets[set];
            (set[0], (set.len(), times))
        };
        self.options.iter().map(origin)
    }

    /// The options that a merged one takes.
    pub fn options_of(&self, merged: u32) -> &[OptionId] {
        let (set, times) = self.options[merged as usize];
        &self.sets[set][..times]
    }

    /// The number of permutations that exchange only equal options.
    pub fn order(&self) -> Count {
        let factors = self.sets.iter().flat_map(|set| 2..=set.len() as u64);
        factors.fold(Count::from(1u64), |order, n| order * Count::from(n))
    }
}

impl Merged {
    /// Adds the options of a set, of each of which the same is `assumed`.
    fn add(&mut self, original: &Declared, set: Vec<OptionId>, assumed: &[Choice]) {
        let entries = original.entries(set[0]);
        let room = |entry: Entry| match original.bounds[entry.item().index()] {
            Some((_, usize::MAX)) => usize::MAX,
            Some((_, upper)) => upper / entry.weight(),
            None if entry.color().is_some() => usize::MAX,
            None => 1,
        };
        let most = entries.clone().map(room).fold(set.len(), usize::min).max(1);
        let numbers = match assumed {
            [] => 1..=most,
            _ => most..=most,
        };
        let one_number = (numbers.clone().count() > 1).then(|| self.declared.add_item(None));
        for times in numbers {
            let option = self.twins.options.len() as u32;
            for entry in entries.clone() {
                let item = self.declared.item(entry.item().index() as u32);
                let is_primary = original.bounds[item.index()].is_some();
                self.declared.push_entry(match is_primary {
                    true => item.weighted(entry.weight().saturating_mul(times)),
                    false => entry,
                });
            }
            if let Some(item) = one_number {
                self.declared.push_entry(item.into());
            }
            self.declared.end_option(0);
            self.twins.options.push((self.twins.sets.len(), times));
            let choices = assumed.iter().map(|choice| choice.with_option(option));
            self.assumptions.extend(choices);
            if assumed.iter().any(|choice| !choice.is_skip()) && times < set.len() {
                // More are required than there is room for.
                self.assumptions.push(Choice::skip(option));
            }
        }
        self.twins.sets.push(set);
    }
}

fn equal_sets(
    declared: &Declared,
    traits: &[i128],
    budget: &mut Budget,
) -> Result<Vec<Vec<OptionId>>, StopReason> {
    let bytes_before = budget.bytes;
    let mut places = HashMap::new();
    let mut sets = Vec::new();
    for (option, traits) in (0..).map(OptionId).zip(traits) {
        let key = |entry: Entry| (entry.item().index(), entry.color(), entry.weight());
        let mut entries = Vec::from_iter(declared.entries(option).map(key));
        entries.arrange();
        budget.hold(128 + size_of_val(&entries[..]))?;
        let place = *places.entry((traits, entries)).or_insert(sets.len());
        sets.resize(sets.len().max(place + 1), Vec::new());
        sets[place].push(option);
    }
    budget.bytes = bytes_before;
    Ok(sets)
}

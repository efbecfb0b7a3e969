//! Brute force, written from the definition of a solution and sharing nothing with the engines.

use quadrille_base::{Entry, Item, OptionId, Solution};
use quadrille_core::Model;

use super::cases::Instance;

/// The sum of the weights, or the largest number if it is more, which only "no bound" allows.
fn weight_of(entries: impl Iterator<Item = Entry>) -> usize {
    entries.map(Entry::weight).fold(0, usize::saturating_add)
}

/// Whether a set of options is within every upper bound and clash-free. Primary items outside
/// `heeded` are ignored.
fn fits(model: &Model<()>, heeded: &[Item], chosen: &[OptionId], option: OptionId) -> bool {
    model.entries(option).all(|entry| {
        let mut others = chosen
            .iter()
            .flat_map(|&other| model.entries(other))
            .filter(|other| other.item() == entry.item());
        match model.bounds(entry.item()) {
            Some(bounds) => {
                let uses = weight_of(others.chain([entry]));
                !heeded.contains(&entry.item()) || uses <= *bounds.end()
            }
            None => others.all(|other| other.color().is_some() && other.color() == entry.color()),
        }
    })
}

/// Tries each candidate for the first item that lacks options, or else any candidate, dropping each
/// once tried.
fn extend(
    model: &Model<()>,
    heeded: &[Item],
    chosen: &mut Vec<OptionId>,
    mut candidates: Vec<OptionId>,
    visit: &mut impl FnMut(&[OptionId]) -> bool,
) -> bool {
    let holds =
        |option: OptionId, item: Item| model.entries(option).any(|entry| entry.item() == item);
    let lacks = |&&item: &&Item| {
        let entries = chosen.iter().flat_map(|&option| model.entries(option));
        weight_of(entries.filter(|entry| entry.item() == item))
            < *model.bounds(item).unwrap().start()
    };
    let lacking = heeded.iter().find(lacks);
    if lacking.is_none() && !visit(chosen) {
        return false;
    }
    candidates.retain(|&option| fits(model, heeded, chosen, option));
    while let Some(position) = candidates
        .iter()
        .position(|&option| lacking.is_none_or(|&item| holds(option, item)))
    {
        chosen.push(candidates.remove(position));
        if !extend(model, heeded, chosen, candidates.clone(), visit) {
            return false;
        }
        chosen.pop();
    }
    true
}

impl Instance {
    /// Visits solutions until `visit` says false, with only the `heeded` primary items in force.
    fn visit(&self, heeded: &[Item], mut visit: impl FnMut(&[OptionId]) -> bool) {
        let mut chosen = Vec::new();
        for option in self
            .model
            .options()
            .filter(|option| self.required.contains(option))
        {
            if self.forbidden.contains(&option) || !fits(&self.model, heeded, &chosen, option) {
                return;
            }
            chosen.push(option);
        }
        let is_free =
            |option: &OptionId| !self.required.contains(option) && !self.forbidden.contains(option);
        extend(
            &self.model,
            heeded,
            &mut chosen,
            self.model.options().filter(is_free).collect(),
            &mut |chosen| !self.rules.iter().all(|rule| rule.allows(chosen)) || visit(chosen),
        );
    }

    pub fn is_solvable(&self, heeded: &[Item]) -> bool {
        let mut solvable = false;
        self.visit(heeded, |_| {
            solvable = true;
            false
        });
        solvable
    }

    fn primaries(&self) -> Vec<Item> {
        let items = self.model.items();
        items
            .filter(|&item| self.model.bounds(item).is_some())
            .collect()
    }

    /// The number of solutions, or `most` if there are more.
    pub fn count_up_to(&self, most: usize) -> usize {
        let mut count = 0;
        self.visit(&self.primaries(), |_| {
            count += 1;
            count < most
        });
        count
    }

    /// Every solution, in order.
    pub fn solutions(&self) -> Vec<Solution> {
        let mut solutions = Vec::new();
        self.visit(&self.primaries(), |solution| {
            solutions.push(solution.into());
            true
        });
        solutions.sort();
        solutions
    }
}

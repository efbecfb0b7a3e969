//! The terms of a sum, divided into groups of which a solution has one term at most.
//!
//! A sum over variables has a term for each value of each. Its options' total weight says nothing,
//! but the least and the most of each variable say a great deal.

use foldhash::HashMap;

use super::sum::{Sum, Term, TermGroup};
use crate::{Bounds, Lists, Problem, Sort, UNCOLORED};

/// The items of an option that are tried as its group.
const MOST_CANDIDATES: usize = 8;

/// Finds the groups of one sum after another.
pub(super) struct Grouper {
    /// Per option: some of its items that allow only one option.
    exclusive: Lists<u32>,
    /// Per primary item that occurs exactly once: its options.
    holders: Vec<Vec<u32>>,
}

impl Grouper {
    pub fn new(problem: &Problem) -> Grouper {
        let is_exclusive = |&entry: &usize| match problem.bounds.get(problem.items[entry] as usize)
        {
            Some(bounds) => bounds.upper == 1,
            None => problem.colors[entry] == UNCOLORED,
        };
        let mut grouper = Grouper {
            exclusive: Lists::default(),
            holders: vec![Vec::new(); problem.primary_count()],
        };
        for option in 0..problem.option_count() as u32 {
            let entries = problem
                .span(option)
                .filter(is_exclusive)
                .take(MOST_CANDIDATES);
            grouper
                .exclusive
                .push(entries.map(|entry| problem.items[entry]));
            for &item in problem.primaries(option) {
                if problem.bounds[item as usize] == Bounds::ONCE {
                    grouper.holders[item as usize].push(option);
                }
            }
        }
        grouper
    }

    /// Takes the items that hold most terms first. The widest group comes first.
    pub fn groups(&self, sum: &Sum) -> Vec<TermGroup> {
        let mut shared = HashMap::<u32, Vec<usize>>::default();
        for (place, term) in sum.terms.iter().enumerate() {
            for &item in &self.exclusive[term.option as usize] {
                shared.entry(item).or_default().push(place);
            }
        }
        let mut shared = Vec::from_iter(shared);
        shared.arrange_by_key(|(item, places)| (std::cmp::Reverse(places.len()), *item));
        let mut is_grouped = vec![false; sum.terms.len()];
        let mut groups = Vec::new();
        for (item, mut places) in shared {
            places.retain(|&place| !is_grouped[place]);
            if places.len() > 1 {
                places.iter().for_each(|&place| is_grouped[place] = true);
                groups
                    .push(self.group(item, places.iter().map(|&place| sum.terms[place]).collect()));
            }
        }
        let alone = sum.terms.iter().zip(is_grouped).filter(|pair| !pair.1);
        groups.extend(alone.map(|(&term, _)| TermGroup {
            terms: smallvec::smallvec![term],
            is_required: false,
        }));
        groups.arrange_by_key(|group| std::cmp::Reverse(group.most() - group.least()));
        groups
    }

    /// If the item needs an option, and has few others, those join with no weight.
    fn group(&self, item: u32, mut terms: smallvec::SmallVec<[Term; 1]>) -> TermGroup {
        let holders = self
            .holders
            .get(item as usize)
            .map_or(&[][..], |holders| holders);
        let is_required = (1..=2 * terms.len()).contains(&holders.len());
        if is_required {
            let mut known = Vec::from_iter(terms.iter().map(|term| term.option));
            known.arrange();
            let others = holders
                .iter()
                .filter(|option| known.binary_search(option).is_err());
            terms.extend(others.map(|&option| Term { option, weight: 0 }));
        }
        TermGroup { terms, is_required }
    }
}

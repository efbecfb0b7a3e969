//! A checked model in the engines' numbering: primary items first, colors dense, bounds in 32 bits.

use std::collections::HashMap;
use std::ops::Range;

use super::{Constraints, Declared, OptionId};

/// The color of an entry that has none. Real colors count from 1, item by item.
pub(crate) const UNCOLORED: u32 = 0;

/// How many more options an item needs, and how many more it can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub lower: u32,
    pub upper: u32,
}

impl Bounds {
    pub const ONCE: Bounds = Bounds { lower: 1, upper: 1 };

    pub const AT_MOST_ONCE: Bounds = Bounds { lower: 0, upper: 1 };

    /// The bounds that remain after `times` options have covered the item.
    #[inline(always)]
    pub fn after(self, times: u32) -> Bounds {
        Bounds {
            lower: self.lower.saturating_sub(times),
            upper: self.upper - times,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Problem {
    /// Per primary item. A bound beyond the item's number of options is cut down to one that means
    /// the same.
    pub bounds: Vec<Bounds>,
    /// Per item, primary or secondary: how many colors it takes.
    pub palette: Vec<u32>,
    /// The entries of all options, end to end. Within an option, the primary items come first.
    pub items: Vec<u32>,
    /// Per entry.
    pub colors: Vec<u32>,
    /// Per option, and one more: where its entries start.
    starts: Vec<u32>,
    /// Per option: where its secondary entries start.
    middles: Vec<u32>,
    /// Per option.
    pub costs: Vec<i64>,
    /// The user's own. Whatever does not consult them may refute, but not count or solve.
    pub constraints: Constraints,
    /// Whether every primary item occurs exactly once in a solution.
    pub all_once: bool,
    /// Whether some primary item needs options and has none, or has some and allows none.
    pub has_void_item: bool,
    /// The most primary items that one option holds.
    pub most_primaries: usize,
}

impl Problem {
    pub fn new(declared: &Declared) -> Problem {
        let mut degrees = vec![0; declared.bounds.len()];
        declared
            .items
            .iter()
            .for_each(|&item| degrees[item as usize] += 1);

        let primary_count = declared.bounds.iter().flatten().count();
        let mut bounds = Vec::with_capacity(primary_count);
        let mut secondaries = primary_count..;
        let mut has_void_item = false;
        let mut renumbered = Vec::with_capacity(degrees.len());
        for (&declared_bounds, &degree) in declared.bounds.iter().zip(&degrees) {
            renumbered.extend(match declared_bounds {
                Some((lower, upper)) => {
                    has_void_item |= if degree == 0 { lower > 0 } else { upper == 0 };
                    let lower = lower.min(degree + 1);
                    bounds.push(Bounds {
                        lower: lower as u32,
                        upper: upper.min(degree.max(lower)) as u32,
                    });
                    Some(bounds.len() - 1)
                }
                None => secondaries.next(),
            });
        }

        let mut problem = Problem {
            all_once: bounds.iter().all(|&bounds| bounds == Bounds::ONCE),
            has_void_item,
            most_primaries: 0,
            bounds,
            palette: vec![0; degrees.len()],
            items: Vec::with_capacity(declared.items.len()),
            colors: Vec::with_capacity(declared.items.len()),
            starts: vec![0],
            middles: Vec::with_capacity(declared.ends.len()),
            costs: declared.costs.clone(),
            constraints: declared.constraints.clone(),
        };
        let mut dense_colors = HashMap::new();
        for option in (0..declared.ends.len()).map(OptionId::from_index) {
            let entries = declared
                .entries(option)
                .map(|entry| (renumbered[entry.item().index()], entry.color()));
            problem.items.extend(
                entries
                    .clone()
                    .filter(|entry| entry.0 < primary_count)
                    .map(|entry| entry.0 as u32),
            );
            problem.colors.resize(problem.items.len(), UNCOLORED);
            problem.middles.push(problem.items.len() as u32);
            for (item, color) in entries.filter(|entry| entry.0 >= primary_count) {
                problem.items.push(item as u32);
                problem.colors.push(color.map_or(UNCOLORED, |color| {
                    *dense_colors.entry((item, color)).or_insert_with(|| {
                        problem.palette[item] += 1;
                        problem.palette[item]
                    })
                }));
            }
            problem.starts.push(problem.items.len() as u32);
            problem.most_primaries = problem
                .most_primaries
                .max(problem.primaries(option.0).len());
        }
        problem
    }

    #[inline(always)]
    pub fn primary_count(&self) -> usize {
        self.bounds.len()
    }

    #[inline(always)]
    pub fn item_count(&self) -> usize {
        self.palette.len()
    }

    #[inline(always)]
    pub fn option_count(&self) -> usize {
        self.middles.len()
    }

    /// The positions of an option's entries in `items` and `colors`.
    #[inline(always)]
    pub fn span(&self, option: u32) -> Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    pub fn total_cost(&self, options: impl Iterator<Item = u32>) -> i128 {
        options
            .map(|option| i128::from(self.costs[option as usize]))
            .sum()
    }

    /// An option's primary items.
    #[inline(always)]
    pub fn primaries(&self, option: u32) -> &[u32] {
        &self.items[self.starts[option as usize] as usize..self.middles[option as usize] as usize]
    }

    /// An option's secondary items, with their colors.
    #[inline(always)]
    pub fn secondaries(&self, option: u32) -> impl Iterator<Item = (u32, u32)> {
        let span =
            self.middles[option as usize] as usize..self.starts[option as usize + 1] as usize;
        self.items[span.clone()]
            .iter()
            .copied()
            .zip(self.colors[span].iter().copied())
    }
}

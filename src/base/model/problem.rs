//! A checked model in the engines' numbering: primary items first, colors dense, bounds in 32 bits.

use std::ops::Range;
use std::sync::Arc;

use super::groups::Grouper;
use super::sum::Term;
use crate::{Constraints, Declared, Integers, Lists, OptionId, Sum, SumBounds};

/// The color of an entry that has none. Real colors count from 1, item by item.
pub const UNCOLORED: u32 = 0;

/// How many more options an item needs, and how many more it can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub lower: u32,
    pub upper: u32,
}

impl Bounds {
    pub const ONCE: Bounds = Bounds { lower: 1, upper: 1 };

    pub const AT_MOST_ONCE: Bounds = Bounds { lower: 0, upper: 1 };

    /// Bounds that an item with `degree` options cannot meet.
    pub(crate) fn beyond(degree: u32) -> Bounds {
        Bounds {
            lower: degree + 1,
            upper: degree + 1,
        }
    }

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
pub struct Problem {
    /// Per primary item. A bound beyond the item's number of options is cut down to one that means
    /// the same. Those of a weighted item bound its number of options, and its sum says the rest.
    pub bounds: Vec<Bounds>,
    /// The items whose weights matter, in order. Whatever does not consult them may refute, but not
    /// count or solve.
    pub sums: Vec<Sum>,
    /// Per entry, if there are any sums: its weight in its item's sum, or else 1.
    weights: Vec<u64>,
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
    /// Whatever does not consult them may refute, but not count or solve.
    pub constraints: Constraints,
    /// What its weights stand for, if it was compiled from variables.
    pub integers: Option<Arc<Integers>>,
    /// Whether every primary item occurs exactly once in a solution, and none has a sum.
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
            sums: Vec::new(),
            weights: Vec::new(),
            palette: vec![0; degrees.len()],
            items: Vec::with_capacity(declared.items.len()),
            colors: vec![UNCOLORED; declared.items.len()],
            starts: Vec::with_capacity(declared.ends.len() + 1),
            middles: Vec::with_capacity(declared.ends.len()),
            costs: declared.costs.clone(),
            constraints: declared.constraints.clone(),
            integers: declared.integers.clone(),
        };
        problem.starts.push(0);
        problem.integers.take_if(|it| !it.still_follow(declared));
        let mut dense_colors = foldhash::HashMap::default();
        for option in (0..declared.ends.len()).map(OptionId::from_index) {
            let positions = declared.positions(option);
            let items = declared.items[positions.clone()].iter();
            let items = items.map(|&item| renumbered[item as usize]);
            for item in items.clone().filter(|&item| item < primary_count) {
                problem.items.push(item as u32);
            }
            problem.middles.push(problem.items.len() as u32);
            for (position, item) in positions.zip(items).filter(|it| it.1 >= primary_count) {
                if let Some(&Some(color)) = declared.colors.get(position) {
                    let dense = dense_colors.entry((item, color)).or_insert_with(|| {
                        problem.palette[item] += 1;
                        problem.palette[item]
                    });
                    problem.colors[problem.items.len()] = *dense;
                }
                problem.items.push(item as u32);
            }
            problem.starts.push(problem.items.len() as u32);
            problem.most_primaries = problem
                .most_primaries
                .max(problem.primaries(option.0).len());
        }
        if declared.has_weights() {
            problem.weigh(declared, &renumbered);
        }
        problem
    }

    /// Makes the sums of the items that have weights, and puts their bounds right.
    fn weigh(&mut self, declared: &Declared, renumbered: &[usize]) {
        let mut terms = vec![None; declared.bounds.len()];
        for (&item, &weight) in declared.items.iter().zip(&declared.weights) {
            if weight != 1 {
                terms[item as usize] = Some(Vec::new());
            }
        }
        for option in 0..self.option_count() as u32 {
            for entry in declared.entries(OptionId(option)) {
                if let Some(terms) = &mut terms[entry.item().index()] {
                    let weight = entry.weight() as u64;
                    terms.push(Term { option, weight });
                }
            }
        }
        for (index, terms) in terms.into_iter().enumerate() {
            let Some(terms) = terms else { continue };
            let item = renumbered[index];
            let declared_bounds = declared.bounds[index].expect("only primary items have weights");
            let (bounds, sum) = Sum::reduce(item as u32, declared_bounds, terms);
            self.bounds[item] = bounds;
            self.has_void_item |= bounds.upper == 0;
            self.sums.extend(sum);
        }
        self.all_once = self.sums.is_empty() && self.bounds.iter().all(|&of| of == Bounds::ONCE);
        if self.sums.is_empty() {
            return;
        }
        let grouper = Grouper::new(self);
        for sum in &mut self.sums {
            sum.groups = grouper.groups(sum);
        }
        let mut of_option = vec![Vec::new(); self.option_count()];
        for sum in &self.sums {
            for term in &sum.terms {
                of_option[term.option as usize].push((sum.item, term.weight));
            }
        }
        for (option, terms) in (0..).zip(of_option) {
            for entry in self.span(option) {
                let place = terms.binary_search_by_key(&self.items[entry], |term| term.0);
                self.weights.push(place.map_or(1, |place| terms[place].1));
            }
        }
    }

    /// The same with more primary items after its own, each with its bounds and its options. Each
    /// has a lower bound of zero, and a higher upper one.
    pub fn with_items(&self, added: &[(Bounds, Vec<u32>)]) -> Problem {
        let first = self.primary_count();
        let entries = (first as u32..)
            .zip(added)
            .flat_map(|(item, (_, options))| {
                options.iter().map(move |&option| (option as usize, item))
            });
        let entries = Lists::grouped(self.option_count(), entries);
        let mut palette = self.palette.clone();
        palette.splice(first..first, added.iter().map(|_| 0));
        let mut problem = Problem {
            bounds: (self.bounds.iter().copied())
                .chain(added.iter().map(|item| item.0))
                .collect(),
            sums: self.sums.clone(),
            weights: Vec::new(),
            palette,
            items: Vec::new(),
            colors: Vec::new(),
            starts: vec![0],
            middles: Vec::new(),
            costs: self.costs.clone(),
            constraints: self.constraints.clone(),
            integers: self.integers.clone(),
            all_once: self.all_once && added.is_empty(),
            has_void_item: self.has_void_item,
            most_primaries: 0,
        };
        for (option, new) in (0..).zip(entries.iter()) {
            problem
                .items
                .extend(self.primaries(option).iter().chain(new));
            problem.colors.resize(problem.items.len(), UNCOLORED);
            problem.middles.push(problem.items.len() as u32);
            for (item, color) in self.secondaries(option) {
                problem.items.push(item + added.len() as u32);
                problem.colors.push(color);
            }
            problem.starts.push(problem.items.len() as u32);
            problem.most_primaries = problem.most_primaries.max(problem.primaries(option).len());
            if !self.sums.is_empty() {
                problem
                    .weights
                    .extend(self.weighted_primaries(option).map(|entry| entry.1));
                problem.weights.resize(problem.items.len(), 1);
            }
        }
        problem
    }

    /// The weight of an entry.
    #[inline(always)]
    pub fn weight(&self, entry: usize) -> u64 {
        self.weights.get(entry).copied().unwrap_or(1)
    }

    /// Where an item is among the sums, if its weights matter.
    #[inline]
    pub fn sum_index(&self, item: u32) -> Option<usize> {
        self.sums.binary_search_by_key(&item, |sum| sum.item).ok()
    }

    pub fn sum(&self, item: u32) -> Option<&Sum> {
        self.sum_index(item).map(|index| &self.sums[index])
    }

    /// What the weights of a primary item's options may add up to.
    pub fn limits(&self, item: u32) -> SumBounds {
        match self.sum(item) {
            Some(sum) => sum.limits,
            None => self.bounds[item as usize].into(),
        }
    }

    /// The bounds of each primary item once some options are taken.
    pub fn bounds_after(&self, taken: &[u32]) -> Vec<Bounds> {
        let mut bounds = self.bounds.clone();
        for &item in taken.iter().flat_map(|&option| self.primaries(option)) {
            bounds[item as usize] = bounds[item as usize].after(1);
        }
        bounds
    }

    /// An option's primary items, with their weights.
    #[inline]
    pub fn weighted_primaries(&self, option: u32) -> impl Iterator<Item = (u32, u64)> + Clone {
        let entries = self.starts[option as usize] as usize..self.middles[option as usize] as usize;
        entries.map(|entry| (self.items[entry], self.weight(entry)))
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

    /// Its entries and items together, which is what most set-ups take time in proportion to.
    pub fn size(&self) -> usize {
        self.items.len() + self.item_count()
    }

    /// About the memory of an engine's own copy of it.
    pub fn copy_bytes(&self) -> usize {
        64 * self.size()
    }

    /// The positions of an option's entries in `items` and `colors`.
    #[inline(always)]
    pub fn span(&self, option: u32) -> Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    /// All of an option's items, the primary ones first.
    #[inline(always)]
    pub fn items_of(&self, option: u32) -> &[u32] {
        &self.items[self.span(option)]
    }

    /// Per item: the options that hold it, in order.
    pub fn holders(&self) -> Lists<u32> {
        let entries = (0..self.option_count() as u32).flat_map(|option| {
            let items = self.items_of(option).iter();
            items.map(move |&item| (item as usize, option))
        });
        Lists::grouped(self.item_count(), entries)
    }

    pub fn has_colors(&self) -> bool {
        self.palette.iter().any(|&colors| colors > 0)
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

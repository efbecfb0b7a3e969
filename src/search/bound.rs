//! Lower bounds on cost, by Lagrangian relaxation.
//!
//! Give each item a price, and call an option's cost less its items' prices its *reduced cost*.
//! Whatever the prices, a solution costs at least what the items fetch plus all the negative
//! reduced costs. Good prices bring that near to the bound of linear programming. They are found by
//! setting one item's price at a time to its best value, starting from the parent node's. An option
//! whose reduced cost alone closes the gap to the cutoff is skipped, which shrinks the problem
//! quickly once a good solution is known.
//!
//! Prices are floats, but every comparison leaves a margin for their rounding, and true costs are
//! summed exactly.

use std::collections::BinaryHeap;

use crate::engine::Move;
use crate::model::{Bounds, Problem, Solution, UNCOLORED};

/// Passes over the items at the first node of a cube, which has no parent's prices to start from,
/// and at others.
const FIRST_SWEEPS: usize = 100;
const LATER_SWEEPS: usize = 12;

/// Sweeps go on while the last one closed at least this part of the gap to the cutoff.
const WORTHWHILE: f64 = 0.04;

/// The cheapest solutions so far.
#[derive(Debug, Default)]
pub(super) struct Incumbents {
    pub wanted: usize,
    pub kept: BinaryHeap<(i128, Solution)>,
}

impl Incumbents {
    /// The cost that a solution must be under to be kept, once there is one.
    pub fn cutoff(&self) -> Option<i128> {
        (self.kept.len() >= self.wanted)
            .then(|| self.kept.peek().map_or(i128::MIN / 2, |dearest| dearest.0))
    }

    pub fn offer(&mut self, problem: &Problem, solution: Solution) {
        let cost = total_cost(problem, solution.iter().map(|option| option.0));
        if self.cutoff().is_none_or(|cutoff| cost < cutoff) {
            self.kept.push((cost, solution));
            if self.kept.len() > self.wanted {
                self.kept.pop();
            }
        }
    }
}

pub(super) fn total_cost(problem: &Problem, options: impl Iterator<Item = u32>) -> i128 {
    options
        .map(|option| i128::from(problem.costs[option as usize]))
        .sum()
}

/// An item of the node being bounded.
#[derive(Clone, Copy, Debug)]
struct Priced {
    item: u32,
    price: f64,
}

#[derive(Debug, Default)]
pub(super) struct Pricer {
    /// The priced items of each node on the path, end to end, and where each node's end.
    items: Vec<Priced>,
    ends: Vec<usize>,
    /// Per item of the model, and otherwise zero or empty: its inherited price, its uses, and the
    /// live options that hold it, by position. An uncolored secondary item is priced as a primary
    /// one that allows one option.
    inherited: Vec<f64>,
    uses: Vec<u32>,
    columns: Vec<Vec<u32>>,
    /// Per item of this node.
    bounds: Vec<Bounds>,
    /// Per live option.
    reduced: Vec<f64>,
    /// Per option of the model: its reduced cost when it was last live.
    ranks: Vec<f64>,
    sorted: Vec<f64>,
    pub work: u64,
}

impl Pricer {
    /// Bounds the node at `depth`, whose solutions matter only if their `live` options cost less
    /// than `allowance`. Says whether any might. If so, leaves in `live` only moves that skip the
    /// options that are too dear.
    pub fn bound(
        &mut self,
        problem: &Problem,
        depth: usize,
        taken: &[u32],
        live: &mut Vec<Move>,
        allowance: Option<i128>,
    ) -> bool {
        let start = self.gather(problem, depth, taken, live);
        // Costs are whole numbers, so a solution that matters costs at most this.
        let most = allowance.map_or(f64::INFINITY, |allowance| (allowance - 1) as f64);
        let mut bound = f64::NEG_INFINITY;
        let sweeps = if depth == 0 {
            FIRST_SWEEPS
        } else if allowance.is_some() {
            LATER_SWEEPS
        } else {
            1
        };
        for _ in 0..sweeps {
            (start..self.items.len())
                .for_each(|position| self.reprice(position, self.bounds[position - start]));
            let before = std::mem::replace(&mut bound, self.value(start));
            if bound > most
                || bound <= before
                || depth > 0 && bound - before < WORTHWHILE * (most - before)
            {
                break;
            }
        }
        let (bound, margin) = self.certify(problem, start, live);
        let gap = most + margin + most.abs() * f64::EPSILON * 4.0 - bound;
        let mut reduced = self.reduced.iter();
        live.retain_mut(|option| {
            let reduced = *reduced.next().expect("each live option has a reduced cost");
            self.ranks[option.choice.option() as usize] = reduced;
            *option = option.skipped();
            reduced > gap
        });
        self.items[start..]
            .iter()
            .for_each(|priced| self.columns[priced.item as usize].clear());
        gap >= 0.0 || gap.is_nan()
    }

    /// Puts the most promising of the moves from the node just bounded first.
    pub fn order(&self, moves: &mut [Move]) {
        let rank = |option: &Move| self.ranks[option.choice.option() as usize];
        match moves {
            [take, skip] if skip.choice.is_skip() => {
                if rank(take) > 0.0 {
                    std::mem::swap(take, skip);
                }
            }
            _ => moves.sort_by(|a, b| rank(a).total_cmp(&rank(b))),
        }
    }

    /// Sets up the node's items, columns and reduced costs. Returns where its items start.
    fn gather(&mut self, problem: &Problem, depth: usize, taken: &[u32], live: &[Move]) -> usize {
        self.inherited.resize(problem.item_count(), 0.0);
        self.uses.resize(problem.item_count(), 0);
        self.columns.resize_with(problem.item_count(), Vec::new);
        self.ranks.resize(problem.option_count(), 0.0);
        self.ends.truncate(depth);
        let start = self.ends.last().copied().unwrap_or(0);
        let parent = self.ends.iter().rev().nth(1).copied().unwrap_or(0)..start;
        self.items.truncate(start);
        self.items[parent.clone()]
            .iter()
            .for_each(|priced| self.inherited[priced.item as usize] = priced.price);
        let used_items = || taken.iter().flat_map(|&option| problem.primaries(option));
        used_items().for_each(|&item| self.uses[item as usize] += 1);

        self.reduced.clear();
        for (position, option) in live.iter().map(|live| live.choice.option()).enumerate() {
            let mut reduced = problem.costs[option as usize] as f64;
            for entry in problem
                .span(option)
                .filter(|&entry| problem.colors[entry] == UNCOLORED)
            {
                let item = problem.items[entry];
                let (column, price) = (
                    &mut self.columns[item as usize],
                    self.inherited[item as usize],
                );
                if column.is_empty() {
                    self.items.push(Priced { item, price });
                }
                column.push(position as u32);
                reduced -= price;
            }
            self.reduced.push(reduced);
        }
        self.ends.push(self.items.len());
        self.bounds.clear();
        self.bounds
            .extend(self.items[start..].iter().map(|&Priced { item, .. }| {
                let bounds = problem
                    .bounds
                    .get(item as usize)
                    .unwrap_or(&Bounds { lower: 0, upper: 1 });
                bounds.after(self.uses[item as usize])
            }));
        used_items().for_each(|&item| self.uses[item as usize] = 0);
        self.items[parent]
            .iter()
            .for_each(|priced| self.inherited[priced.item as usize] = 0.0);
        self.work += 300 + 20 * taken.len() as u64;
        start
    }

    /// Gives one item the price that is best while the others stay: the middle of the range in
    /// which as many of its options have a negative reduced cost as it wants.
    fn reprice(&mut self, position: usize, bounds: Bounds) {
        let Priced { item, price } = self.items[position];
        let (column, reduced) = (&self.columns[item as usize], &mut self.reduced[..]);
        let mut price_for = |count: u32| match count as usize {
            0 => f64::NEG_INFINITY,
            count if count >= column.len() => f64::INFINITY,
            1 => {
                let (mut least, mut second) = (f64::INFINITY, f64::INFINITY);
                for &option in column {
                    let value = reduced[option as usize];
                    let larger = if value > least { value } else { least };
                    second = if larger < second { larger } else { second };
                    least = if value < least { value } else { least };
                }
                price + (least + second) / 2.0
            }
            count => {
                self.sorted.clear();
                self.sorted
                    .extend(column.iter().map(|&option| reduced[option as usize]));
                let (below, &mut next, _) =
                    self.sorted.select_nth_unstable_by(count, f64::total_cmp);
                price + (below.iter().copied().fold(f64::NEG_INFINITY, f64::max) + next) / 2.0
            }
        };
        let new_price = match price_for(bounds.lower) {
            positive if positive > 0.0 || bounds.lower == bounds.upper => positive,
            _ => price_for(bounds.upper).min(0.0),
        };
        column
            .iter()
            .for_each(|&option| reduced[option as usize] += price - new_price);
        self.items[position].price = new_price;
        self.work += 30 + 5 * column.len() as u64;
    }

    /// What each item fetches: its price for as few options as it may have, or for as many if the
    /// price is negative.
    fn takings(&self, start: usize) -> impl Iterator<Item = f64> {
        let items = self.items[start..].iter().zip(&self.bounds);
        items.map(|(&Priced { price, .. }, bounds)| {
            price
                * f64::from(if price > 0.0 {
                    bounds.lower
                } else {
                    bounds.upper
                })
        })
    }

    fn value(&self, start: usize) -> f64 {
        self.takings(start).sum::<f64>()
            + self
                .reduced
                .iter()
                .map(|&reduced| reduced.min(0.0))
                .sum::<f64>()
    }

    /// Works out the reduced costs afresh, free of the sweeps' rounding. Returns the bound, and a
    /// margin that covers the rounding of the bound and of any one reduced cost.
    fn certify(&mut self, problem: &Problem, start: usize, live: &[Move]) -> (f64, f64) {
        let mut magnitude: f64 = self.takings(start).map(f64::abs).sum();
        for (reduced, option) in self.reduced.iter_mut().zip(live) {
            *reduced = problem.costs[option.choice.option() as usize] as f64;
            magnitude += reduced.abs();
        }
        for &Priced { item, price } in &self.items[start..] {
            let column = &self.columns[item as usize];
            column
                .iter()
                .for_each(|&option| self.reduced[option as usize] -= price);
            magnitude += price.abs() * column.len() as f64;
            self.work += 15 * column.len() as u64;
        }
        // No value passes through more additions than there are items and options.
        let additions = 2 * (self.items.len() - start) + live.len() + 4;
        (
            self.value(start),
            magnitude * additions as f64 * f64::EPSILON,
        )
    }
}

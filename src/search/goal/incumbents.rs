//! The cheapest solutions so far, and how much cheaper the others can be.

use std::collections::BTreeSet;

use quadrille_base::{OptionId, Problem, Solution, StopReason};

use crate::Context;

/// The solutions are held here, and again in the answer, in a checkpoint and in its stored form.
const COPIES: usize = 4;

/// What the solutions may take whatever the limit, so that a few never stop a search.
const LEAST_BYTES: usize = 1 << 20;

/// How the first of several objectives lies in the one cost of a search.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub offset: i128,
    pub factor: i128,
}

impl Scale {
    pub const PLAIN: Scale = Scale {
        offset: 0,
        factor: 1,
    };

    pub fn first_of(self, cost: i128) -> i128 {
        cost.saturating_add(self.offset).div_euclid(self.factor)
    }

    /// The least cost at which the first objective is this, or one beyond any sum of costs.
    pub fn least_of(self, first: i128) -> i128 {
        let least = first
            .saturating_mul(self.factor)
            .saturating_sub(self.offset);
        least.clamp(-1 << 94, 1 << 94)
    }
}

#[derive(Debug)]
pub struct Incumbents {
    pub scale: Scale,
    /// What any solution must cost less than.
    pub cap: Option<i128>,
    wanted: usize,
    /// A set, since two methods may find the same one.
    kept: BTreeSet<(i128, Solution)>,
    /// No solution that is cheaper than this and than the cutoff is missing from `kept`. Where one
    /// is wanted, another as cheap may stand in for it.
    floor: i128,
    gap: f64,
    /// What `kept` takes with its copies, the most that it has, and what it holds of the budget.
    bytes: usize,
    most_bytes: usize,
    reserved: usize,
}

/// How far a bound is from a cost, as a part of that cost.
pub fn relative_gap(cost: i128, bound: i128) -> f64 {
    cost.abs_diff(bound) as f64 / cost.abs().max(1) as f64
}

/// The nearest `i64` to a bound.
pub fn saturate(bound: i128) -> i64 {
    bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

fn bytes(solution: &Solution) -> usize {
    COPIES * (size_of::<(i128, Solution)>() + size_of_val(&solution[..]))
}

impl Incumbents {
    pub fn new(problem: &Problem, wanted: usize, gap: f64) -> Incumbents {
        let costs = if wanted > 0 { &problem.costs[..] } else { &[] };
        Incumbents {
            scale: Scale::PLAIN,
            cap: None,
            wanted,
            kept: BTreeSet::new(),
            floor: costs.iter().map(|&cost| i128::from(cost.min(0))).sum(),
            gap,
            bytes: 0,
            most_bytes: 0,
            reserved: 0,
        }
    }

    /// The cost that a solution must be under to be kept, once there is one.
    pub fn cutoff(&self) -> Option<i128> {
        // If none are wanted, it is less than any sum of 2³⁰ costs.
        let dearest = self.kept.last().map_or(-1 << 94, |dearest| dearest.0);
        (self.kept.len() >= self.wanted)
            .then_some(dearest)
            .or(self.cap)
    }

    /// The cheapest solution, with its cost.
    pub fn best(&self) -> Option<&(i128, Solution)> {
        self.kept.first()
    }

    pub fn count(&self) -> usize {
        self.kept.len()
    }

    pub fn floor(&self) -> i128 {
        self.floor
    }

    pub fn raise_floor(&mut self, floor: i128) {
        self.floor = self.floor.max(floor);
    }

    /// Whether the solutions in hand are shown to be the cheapest.
    pub fn is_proven(&self) -> bool {
        self.wanted > 0 && self.cutoff().is_some_and(|cutoff| cutoff <= self.floor)
    }

    /// Whether all the solutions that are wanted are in hand, and within the gap.
    pub fn is_good_enough(&self) -> bool {
        let bound = self.scale.first_of(self.floor);
        let is_within = |&(cost, _): &(i128, Solution)| {
            let is_near = || relative_gap(self.scale.first_of(cost), bound) <= self.gap;
            cost <= self.floor || self.gap > 0.0 && is_near()
        };
        self.kept.len() >= self.wanted && self.kept.iter().rev().all(is_within)
    }

    pub fn offer(&mut self, problem: &Problem, options: impl Iterator<Item = u32> + Clone) {
        let cost = problem.total_cost(options.clone());
        if self.cutoff().is_none_or(|cutoff| cost < cutoff) {
            let solution = Solution::from(Vec::from_iter(options.map(OptionId)));
            let added = bytes(&solution);
            if self.kept.insert((cost, solution)) {
                self.bytes += added;
            }
            if self.kept.len() > self.wanted {
                self.bytes -= self.kept.pop_last().map_or(0, |dearest| bytes(&dearest.1));
            }
            self.most_bytes = self.most_bytes.max(self.bytes);
        }
    }

    /// Whether the solutions have ever outgrown the whole budget. None is dropped for that, so the
    /// search can be resumed with a larger one.
    pub fn is_full(&self, context: &Context) -> bool {
        self.most_bytes > context.settings.memory.max(LEAST_BYTES) && self.wanted > 1
    }

    /// Makes the memo give way to the solutions, and fails once there is no room for them.
    pub fn check_memory(&mut self, context: &Context) -> Result<(), StopReason> {
        if self.is_full(context) {
            return Err(StopReason::MemoryLimit);
        }
        let available = self.reserved + context.free_memory();
        let wanted = self.bytes.saturating_sub(LEAST_BYTES);
        context.reserve(&mut self.reserved, wanted.min(available));
        Ok(())
    }

    /// The solutions with their costs, cheapest first.
    pub fn sorted(&self) -> Vec<(i128, Solution)> {
        self.kept.iter().cloned().collect()
    }
}

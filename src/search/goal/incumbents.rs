//! The cheapest solutions so far.

use std::collections::BTreeSet;

use crate::model::{OptionId, Problem, Solution};

#[derive(Debug)]
pub(crate) struct Incumbents {
    wanted: usize,
    /// A set, since a strategy may find what the complete search finds too.
    kept: BTreeSet<(i128, Solution)>,
}

impl Incumbents {
    pub fn new(wanted: usize) -> Incumbents {
        Incumbents {
            wanted,
            kept: BTreeSet::new(),
        }
    }

    /// The cost that a solution must be under to be kept, once there is one.
    pub fn cutoff(&self) -> Option<i128> {
        // If none are wanted, it is less than any sum of 2³⁰ costs.
        let dearest = self.kept.last().map_or(-1 << 94, |dearest| dearest.0);
        (self.kept.len() >= self.wanted).then_some(dearest)
    }

    pub fn offer(&mut self, problem: &Problem, options: impl Iterator<Item = u32> + Clone) {
        let cost = problem.total_cost(options.clone());
        if self.cutoff().is_none_or(|cutoff| cost < cutoff) {
            self.kept
                .insert((cost, Vec::from_iter(options.map(OptionId)).into()));
            if self.kept.len() > self.wanted {
                self.kept.pop_last();
            }
        }
    }

    /// The solutions with their costs, cheapest first.
    pub fn sorted(&self) -> Vec<(i128, Solution)> {
        self.kept.iter().cloned().collect()
    }
}

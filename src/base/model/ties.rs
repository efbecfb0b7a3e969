//! What a problem's items say of its rules' ties.

use foldhash::HashMap;

use crate::{Lists, Problem, Rule, Tie};

/// The ties of one rule, set beside the items that have the same options.
#[expect(missing_debug_implementations, reason = "a rule need not have one")]
pub struct Tied<'a> {
    pub rule: &'a dyn Rule,
    pub ties: Vec<Tie>,
    /// Per tie: whether an item needs one of its options, and the rule can be told so.
    pub is_needed: Vec<bool>,
    /// The items whose bounds the rule keeps, once it is told that.
    pub implied: Vec<usize>,
}

impl Problem {
    /// For each built-in rule, in order.
    pub fn tied(&self) -> Vec<Tied<'_>> {
        if self.constraints.is_empty() {
            return Vec::new();
        }
        let holders = (0..self.option_count() as u32).flat_map(|option| {
            (self.primaries(option).iter()).map(move |&item| (item as usize, option))
        });
        let holders = Lists::grouped(self.primary_count(), holders);
        let mut unweighted = HashMap::<_, Vec<_>>::default();
        for (item, options) in holders.iter().enumerate() {
            if self.sum(item as u32).is_none() {
                unweighted.entry(options).or_default().push(item);
            }
        }
        let tied = self.constraints.rules().flatten().map(|rule| {
            let ties = rule.ties();
            let mut is_needed = vec![false; ties.len()];
            let mut implied = Vec::new();
            for (tie, is_needed) in ties.iter().zip(&mut is_needed) {
                for &item in unweighted.get(&tie.options[..]).into_iter().flatten() {
                    let bounds = self.bounds[item];
                    *is_needed |= bounds.lower > 0 && tie.least > 0;
                    if bounds.lower <= tie.least && bounds.upper >= tie.most {
                        implied.push(item);
                    }
                }
            }
            Tied {
                rule,
                ties,
                is_needed,
                implied,
            }
        });
        tied.collect()
    }
}

//! Whether to branch on the items with multiplicities before the others, or after them.
//!
//! Such an item has many ways to take its next option, so the fewest ways seldom picks it, and yet
//! placing a few queens or words first may decide all the rest. No measure at a node tells which is
//! better. A rehearsal does.

use crate::model::{Bounds, Problem};
use crate::tuning::{EMPHASIS, MOST_EMPHASES};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Emphasis {
    #[default]
    Even,
    /// First those that need at most this many options.
    First(u32),
    Last,
}

fn is_concerned(bounds: &Bounds) -> bool {
    bounds.lower > 0 && bounds.upper > 1
}

impl Emphasis {
    /// Whether any emphasis can make a difference to a problem.
    pub fn matters(problem: &Problem) -> bool {
        !problem.all_once && problem.bounds.iter().any(is_concerned)
    }

    /// Those that are worth comparing, the even one first.
    pub fn candidates(problem: &Problem) -> Vec<Emphasis> {
        let concerned = problem.bounds.iter().filter(|bounds| is_concerned(bounds));
        let mut needs = Vec::from_iter(concerned.map(|bounds| bounds.lower));
        let has_others = needs.len() < problem.bounds.iter().filter(|it| it.lower > 0).count();
        needs.sort_unstable();
        needs.dedup();
        if !has_others {
            needs.pop();
        }
        let step = needs.len().div_ceil(MOST_EMPHASES).max(1);
        let firsts = needs.into_iter().rev().step_by(step).map(Emphasis::First);
        let last = has_others.then_some(Emphasis::Last);
        [Emphasis::Even]
            .into_iter()
            .chain(firsts)
            .chain(last)
            .collect()
    }

    /// What it multiplies the penalty of an item by.
    pub(super) fn factor(self, bounds: &Bounds) -> f32 {
        match self {
            Emphasis::First(most) if is_concerned(bounds) && bounds.lower <= most => 1.0 / EMPHASIS,
            Emphasis::Last if is_concerned(bounds) => EMPHASIS,
            _ => 1.0,
        }
    }
}

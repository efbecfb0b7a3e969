//! Whether to branch on the items with multiplicities before the others, or after them.
//!
//! Such an item has many ways to take its next option, so the fewest ways seldom picks it, and yet
//! placing a few queens or words first may decide all the rest. No measure at a node tells which is
//! better. Random probes do.

use quadrille_base::{Bounds, Problem, Sort};

/// What an order multiplies or divides penalties by: a firm order, against one that yields to an
/// item about to starve.
const FIRMNESS: f32 = 4096.0;
/// The most sets of items that are tried first: more orders, against fewer probes of each.
const MOST_SETS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BranchOrder {
    #[default]
    Usual,
    /// First those that need at most this many options.
    First(u32),
    Last,
}

fn is_concerned(bounds: &Bounds) -> bool {
    bounds.lower > 0 && bounds.upper > 1
}

impl BranchOrder {
    /// Whether any order can make a difference to a problem.
    pub fn matters(problem: &Problem) -> bool {
        !problem.all_once && problem.bounds.iter().any(is_concerned)
    }

    /// Those that are worth comparing, the usual one first.
    pub fn candidates(problem: &Problem) -> Vec<BranchOrder> {
        let concerned = problem.bounds.iter().filter(|bounds| is_concerned(bounds));
        let mut needs = Vec::from_iter(concerned.map(|bounds| bounds.lower));
        let has_others = needs.len() < problem.bounds.iter().filter(|it| it.lower > 0).count();
        needs.arrange();
        needs.dedup();
        if !has_others {
            needs.pop();
        }
        let step = needs.len().div_ceil(MOST_SETS).max(1);
        let firsts = needs
            .into_iter()
            .rev()
            .step_by(step)
            .map(BranchOrder::First);
        let last = has_others.then_some(BranchOrder::Last);
        [BranchOrder::Usual]
            .into_iter()
            .chain(firsts)
            .chain(last)
            .collect()
    }

    /// What it multiplies the penalty of an item by.
    pub(super) fn factor(self, bounds: &Bounds) -> f32 {
        match self {
            BranchOrder::First(most) if is_concerned(bounds) && bounds.lower <= most => {
                1.0 / FIRMNESS
            }
            BranchOrder::Last if is_concerned(bounds) => FIRMNESS,
            _ => 1.0,
        }
    }
}

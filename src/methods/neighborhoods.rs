//! The search of neighborhoods as a method of minimizing, once there is a solution.

use quadrille_linear::search::{self, NEIGHBORHOOD_WORK};

use super::branch_and_bound::MOST_FACTOR;
use super::task::Plan;
use crate::schedule::{Entry, Threads};

/// Work before it starts, and more for each entry: queries that a proof soon ends, against long
/// ones' solutions.
const WAIT: (u64, u64) = (200_000_000, 100);

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: false,
    start: |context, _, thread| context.question.is_minimizing().then(|| PLAN.start(thread)),
};

const PLAN: Plan = Plan {
    task: search::search_neighborhoods,
    ends_with_solution: false,
    // It keeps up with a branch and bound that is stuck, for as long as it finds better solutions.
    forecast: |context, standing, board| {
        let own = standing.own + NEIGHBORHOOD_WORK;
        let staleness = own as f64 / (board.last_success + NEIGHBORHOOD_WORK) as f64;
        let forecast = MOST_FACTOR * own as f64 * staleness.powi(2);
        let is_ready = standing.has_waited(context, WAIT) && context.incumbents().best().is_some();
        is_ready.then_some(forecast)
    },
};

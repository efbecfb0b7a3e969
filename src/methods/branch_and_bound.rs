//! Branch and bound on the linear relaxation, as a method of minimizing.

use quadrille_linear::search;

use super::task::Plan;
use crate::schedule::{Entry, Threads};

/// Work before it starts, and more for each entry: small queries' time, against large ones'.
const WAIT: (u64, u64) = (3_000_000, 30);
/// The most work that it expects for each unit so far, which holds until its tree shows progress:
/// small dense models, where the depth-first search is quicker, against large ones.
pub(super) const MOST_FACTOR: f64 = 100.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: false,
    start: |context, _, thread| context.question.is_minimizing().then(|| PLAN.start(thread)),
};

const PLAN: Plan = Plan {
    task: search::branch_and_bound,
    ends_with_solution: false,
    forecast: |context, standing, board| {
        let forecast = standing.own as f64 * (board.forecast.factor()).min(MOST_FACTOR);
        standing.has_waited(context, WAIT).then_some(forecast)
    },
};

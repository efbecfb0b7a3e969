//! Branch and price on the blocks of a model, as a method of minimizing.

use quadrille_linear::search;

use super::branch_and_bound::MOST_FACTOR;
use super::task::TaskKind;
use crate::schedule::{Entry, Threads, Wait};

/// Work before it looks for blocks, and more for each entry: models without them, against those
/// that need them.
const WAIT: Wait = (10_000_000, 1000);
/// The most work that it expects for each unit so far, if its bound is the best there is.
const AHEAD_FACTOR: f64 = 10.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        let is_fit =
            context.question.is_minimizing() && quadrille_sweep::can_carry(&context.problem);
        is_fit.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::branch_and_price,
    ends_with_solution: false,
    forecast: |context, standing, board| {
        let factor = match board.floor {
            None if context.start.is_some() => AHEAD_FACTOR,
            None => MOST_FACTOR,
            Some(floor) if board.has_gained && floor >= board.known_floor => {
                board.forecast.factor().min(AHEAD_FACTOR)
            }
            Some(_) => board.forecast.factor().min(3.0 * MOST_FACTOR),
        };
        let forecast = standing.own as f64 * factor;
        standing.has_waited(context, WAIT).then_some(forecast)
    },
};

//! The search of neighborhoods as a method of minimizing, once there is a solution.

use quadrille_linear::search::{self, NEIGHBORHOOD_WORK};

use super::branch_and_bound::MOST_FACTOR;
use super::task::TaskKind;
use crate::schedule::{Entry, Threads, Wait};

/// Work before it starts, and more for each entry: queries that a proof soon ends, against long
/// ones' solutions.
const WAIT: Wait = (200_000_000, 100);
/// Its work for each unit of a branch and bound that is stuck, for as long as it finds better
/// solutions: those, against the proof.
const EAGERNESS: f64 = 3.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        let is_fit = context.question.is_minimizing() && search::has_cuts_for_all(&context.problem);
        is_fit.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::search_neighborhoods,
    ends_with_solution: false,
    forecast: |context, standing, board| {
        let own = (standing.own + NEIGHBORHOOD_WORK) as f64;
        let staleness = own / (board.last_success + NEIGHBORHOOD_WORK) as f64;
        let forecast = MOST_FACTOR * (own / EAGERNESS + WAIT.0 as f64) * staleness.powi(4);
        let is_ready = standing.has_waited(context, WAIT) && context.incumbents().best().is_some();
        is_ready.then_some(forecast)
    },
};

//! Branch and bound on the linear relaxation, as a method of minimizing.

use quadrille_base::Forecast;
use quadrille_base::threads::lock;
use quadrille_linear::search;

use super::task::TaskKind;
use crate::schedule::{Entry, Threads, Wait};

/// Work before it starts, and more for each entry: small queries' time, against large ones'.
const WAIT: Wait = (3_000_000, 30);
/// The most work that it expects for each unit so far, which holds until its tree shows progress:
/// small dense models, where the depth-first search is quicker, against large ones.
pub(super) const MOST_FACTOR: f64 = 600.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        let is_fit = context.question.is_minimizing() && search::has_cuts_for_all(&context.problem);
        is_fit.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::branch_and_bound,
    ends_with_solution: false,
    forecast: |context, standing, board| {
        let factor = board
            .crew
            .as_ref()
            .map_or(Some(Forecast::STUCK), |(crew, thread)| {
                let crew = lock(crew);
                (!crew.is_idle(*thread)).then(|| crew.forecast.factor())
            });
        let forecast = standing.own as f64 * factor?.min(MOST_FACTOR);
        standing.has_waited(context, WAIT).then_some(forecast)
    },
};

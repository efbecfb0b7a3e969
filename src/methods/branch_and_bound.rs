//! Branch and bound on the linear relaxation, as a method of minimizing.

use quadrille_base::Forecast;
use quadrille_base::threads::lock;
use quadrille_linear::search::{self, Board};

use super::task::TaskKind;
use crate::schedule::{Entry, Standing, Threads, Wait};

/// Work before it starts, and more for each entry: small queries' time, against large ones'.
const WAIT: Wait = (3_000_000, 30);
/// The most work that it expects for each unit so far, which holds until its tree shows progress:
/// small dense models, where the depth-first search is quicker, against large ones.
pub(super) const MOST_FACTOR: f64 = 600.0;
/// The same while cuts raise its bound, which may leave no tree at all.
const TIGHTENING_FACTOR: f64 = 10.0;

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
        let forecast = work_left(factor?, standing, board);
        standing.has_waited(context, WAIT).then_some(forecast)
    },
};

/// Where its tree says that there is `factor` times the work so far.
pub(super) fn work_left(factor: f64, standing: Standing, board: &Board) -> f64 {
    let most = match board.is_tightening {
        true => TIGHTENING_FACTOR,
        false => MOST_FACTOR,
    };
    standing.own as f64 * factor.min(most)
}

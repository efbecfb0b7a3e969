//! Counting tilings, which takes several searches.

use quadrille::puzzles::tiling::{Distinct, Tiling};
use quadrille::{Count, Error, Solver, Statistics};

use crate::exit::Failure;
use crate::saving::Saving;
use crate::session::Session;
use crate::stop;

/// A search for symmetric tilings is saved once it has taken this many nodes. Most take far fewer,
/// and are simply repeated.
const UNSAVED_NODES: u64 = 1 << 20;

pub fn at_once(
    tiling: &Tiling,
    distinct: Option<Distinct<'_>>,
    session: &Session,
) -> Result<Count, Failure> {
    let mut statistics = Statistics::default();
    let mut count = |solver: Solver<'_>| {
        let mut solver = session.configure(solver);
        let count = solver.count();
        statistics += solver.statistics();
        count
    };
    let count = match distinct {
        Some(distinct) => distinct.count_with(count),
        None if session.uses_symmetry() => tiling.count_with(count),
        None => count(tiling.filled_model().solver()),
    };
    session.report(statistics);
    count.map_err(failure)
}

/// The total is one search of the whole model, so that its checkpoint is the one that `count` makes
/// of the same file. Each later search that is long has a numbered checkpoint beside that.
pub fn resumable(
    tiling: &Tiling,
    distinct: Option<Distinct<'_>>,
    session: &Session,
    saving: &Saving,
) -> Result<Count, Failure> {
    let solver = tiling.filled_model().solver();
    let total = saving.ask(session, solver, saving.load()?, Solver::count)?;
    let Some(distinct) = distinct else {
        return Ok(total?);
    };
    let mut number = 0;
    distinct.count_from(total.map_err(failure)?, |solver| {
        number += 1;
        count_symmetric(solver, session, &saving.numbered(number))
    })
}

fn count_symmetric(
    solver: Solver<'_>,
    session: &Session,
    saving: &Saving,
) -> Result<Count, Failure> {
    let mut resume = saving.load()?;
    let mut solver = session.configure(solver);
    if resume.is_none() {
        solver = solver.node_limit(UNSAVED_NODES);
        match solver.count() {
            Err(Error::Stopped(stopped)) => resume = stopped.checkpoint().cloned(),
            count => return Ok(count?),
        }
    }
    let count = saving.ask(session, solver.node_limit(u64::MAX), resume, Solver::count)?;
    count.map_err(failure)
}

/// What one search had found when it stopped says little about the whole.
fn failure(error: Error) -> Failure {
    match error {
        Error::Stopped(_) => stop::failure(),
        _ => error.into(),
    }
}

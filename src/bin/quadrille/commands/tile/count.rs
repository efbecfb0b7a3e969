//! Counting tilings. That of distinct ones takes several searches.

use std::path::Path;

use quadrille::puzzles::tiling::{Distinct, Tiling};
use quadrille::{Count, Error, Solver, Statistics};

use crate::exit::Failure;
use crate::saving::Saving;
use crate::session::Session;
use crate::stop;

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
        None => count(tiling.model().solver()),
    };
    session.report(statistics);
    count.map_err(failure)
}

/// The total is one search of the whole model, so that its checkpoint is the one that `count` makes
/// of the same file. The searches for symmetric tilings have theirs in a folder beside `state`.
pub fn resumable(
    tiling: &Tiling,
    distinct: Option<Distinct<'_>>,
    session: &Session,
    saving: &Saving,
    state: &Path,
) -> Result<Count, Failure> {
    let solver = tiling.model().solver();
    let total = saving.ask(session, solver, saving.load()?, Solver::count)?;
    let Some(distinct) = distinct else {
        return Ok(total?);
    };
    let mut folder = state.to_owned();
    folder.as_mut_os_string().push(".distinct");
    let mut number = 0;
    distinct.count_from(total.map_err(failure)?, |solver| {
        std::fs::create_dir_all(&folder).map_err(|error| Failure::at(folder.display(), error))?;
        number += 1;
        let saving = saving.in_file(folder.join(format!("{number}.json")));
        let count = saving.ask(session, solver, saving.load()?, Solver::count)?;
        count.map_err(failure)
    })
}

/// What one search had found when it stopped says little about the whole.
fn failure(error: Error) -> Failure {
    match error {
        Error::Stopped(_) => stop::failure(),
        _ => error.into(),
    }
}

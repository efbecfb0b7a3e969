//! What is forced once the symmetry is spent.

use quadrille_base::OptionId;
use quadrille_symmetry::Orbits;

use super::subject::Subject;
use crate::solver::series::Series;
use crate::solver::{Error, Forced, Solver, Stopped};

impl Solver<'_> {
    /// As [`forced`](Self::forced), with each solution first turned to face the same way.
    ///
    /// If every solution has one of some options that symmetries exchange, a particular one of them is
    /// taken for granted, and so on under the symmetries that are left. So each class has a solution
    /// with all the options that are [always](Forced::always) taken, and no such solution has any that
    /// is [never](Forced::never) taken.
    ///
    /// # Errors
    ///
    /// As for [`count_distinct`](Self::count_distinct).
    pub fn forced_distinct(&mut self) -> Result<Option<Forced>, Error> {
        let budget = &mut self.budget();
        let mut series = Series::new(self);
        let solver = &series.solver;
        let (assumptions, generators) = (solver.fresh_assumptions()?, solver.generators.as_deref());
        let mut group = Subject::new(&solver.frozen, assumptions, generators, false, budget)?.group;
        let mut granted = Vec::new();
        'turning: while !group.generators().is_empty()
            && let Some(solution) = series.ask(&granted, &[], Solver::first)?
        {
            let taken = Vec::from_iter(solution.iter().map(|option| option.0));
            let mut orbits = Orbits::under(group.option_count, group.generators());
            for orbit in orbits.meeting(&taken).into_iter().filter(|it| it.len() > 1) {
                let options = Vec::from_iter(orbit.iter().copied().map(OptionId));
                if series.ask(&granted, &options, Solver::first)?.is_none() {
                    let (level, rest) = group.stabilize(&orbit, budget).map_err(Stopped::new)?;
                    granted.push(OptionId(level.base()));
                    group = rest;
                    continue 'turning;
                }
            }
            break;
        }
        series.ask(&granted, &[], Solver::forced)
    }
}

//! A question that is answered by many others, which share its limits.

use std::time::Duration;

use quadrille_base::{Instant, OptionId};

use super::{Error, Solver, Statistics};

pub(super) struct Series<'s, 'a> {
    pub solver: &'s mut Solver<'a>,
    started: Instant,
    limits: (Option<Duration>, Option<u64>),
    statistics: Statistics,
}

impl<'s, 'a> Series<'s, 'a> {
    pub fn new(solver: &'s mut Solver<'a>) -> Series<'s, 'a> {
        Series {
            started: Instant::now(),
            limits: (solver.time_limit, solver.node_limit),
            statistics: Statistics::default(),
            solver,
        }
    }

    /// Asks under more assumptions, with what is left of the limits.
    pub fn ask<T>(
        &mut self,
        required: &[OptionId],
        forbidden: &[OptionId],
        question: fn(&mut Solver<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let solver = &mut *self.solver;
        let lengths = (solver.required.len(), solver.forbidden.len());
        solver.required.extend(required);
        solver.forbidden.extend(forbidden);
        solver.time_limit = (self.limits.0).map(|it| it.saturating_sub(self.started.elapsed()));
        solver.node_limit = (self.limits.1).map(|it| it.saturating_sub(self.statistics.nodes()));
        let answer = question(solver);
        solver.required.truncate(lengths.0);
        solver.forbidden.truncate(lengths.1);
        (solver.time_limit, solver.node_limit) = self.limits;
        self.statistics += solver.statistics;
        solver.statistics = self.statistics;
        answer
    }
}

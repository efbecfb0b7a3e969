//! One search on behalf of a solver: round after round, with its limits, callbacks and statistics.

use std::time::{Duration, Instant};

use super::{Checkpoint, CostedSolution, Error, Progress, Solver, Statistics, Stopped};
use crate::engine::Choice;
use crate::model::OptionId;
use crate::search::{Agenda, Goal, Position, Search, StopReason, symmetry};

/// A callback, and when it is next due.
pub(super) struct Observer<'a, T> {
    interval: Duration,
    due: Option<Instant>,
    callback: Box<dyn FnMut(&T) + Send + 'a>,
}

impl<'a, T> Observer<'a, T> {
    pub fn new(interval: Duration, callback: impl FnMut(&T) + Send + 'a) -> Self {
        Observer {
            interval,
            due: None,
            callback: Box::new(callback),
        }
    }

    fn is_due(&self) -> bool {
        self.due.is_some_and(|due| Instant::now() >= due)
    }

    fn wind_up(&mut self) {
        self.due = Instant::now().checked_add(self.interval);
    }

    fn call(&mut self, value: &T) {
        (self.callback)(value);
        self.wind_up();
    }
}

#[derive(Debug)]
pub(super) struct Run {
    pub search: Search,
    goal: Goal,
    /// Whether its position is that of the solver's own question.
    resumable: bool,
    started: Instant,
    /// The share of the work that was left at the start.
    share_at_start: f64,
}

impl Run {
    /// Starts the solver's question, or goes on with it from the solver's checkpoint.
    pub fn start(solver: &mut Solver<'_>, goal: Goal) -> Result<Run, Error> {
        let assumptions = solver.assumptions()?;
        let position = solver.starting_position(goal, &assumptions)?;
        let mut run = Run::part_of_query(solver, goal, assumptions);
        (run.resumable, run.share_at_start) = (goal != Goal::Few, position.agenda.share());
        run.search.go_to(position);
        run.save(solver);
        Ok(run)
    }

    /// A run that gives no checkpoints, with nothing to do until its search is given a position.
    pub fn part_of_query(solver: &mut Solver<'_>, goal: Goal, assumptions: Vec<Choice>) -> Run {
        solver.on_progress.iter_mut().for_each(Observer::wind_up);
        let search = Search::new(
            solver.problem,
            goal,
            solver.settings,
            solver.limits(),
            assumptions,
        );
        Run {
            search,
            goal,
            resumable: false,
            started: Instant::now(),
            share_at_start: 1.0,
        }
    }

    /// Runs one round, which ends by `deadline`. Says whether there was any work left to do.
    pub fn advance(
        &mut self,
        solver: &mut Solver<'_>,
        deadline: Option<Instant>,
    ) -> Result<bool, Error> {
        if self.search.is_finished() {
            self.end(solver);
            return Ok(false);
        }
        if let Some(reason) = self.search.limit_reached() {
            self.end(solver);
            return Err(self.stopped(solver, reason)?.into());
        }
        if let Some(observer) = solver
            .on_progress
            .as_mut()
            .filter(|observer| observer.is_due())
        {
            let (left, statistics) = (self.search.remaining().share(), self.statistics());
            observer.call(&Progress::new(
                self.search.found(),
                self.share_at_start,
                left,
                statistics,
            ));
        }
        if solver.on_checkpoint.as_ref().is_some_and(Observer::is_due) {
            self.save(solver);
        }
        let progress = solver
            .on_progress
            .as_ref()
            .and_then(|observer| observer.due);
        let checkpoint = solver
            .on_checkpoint
            .as_ref()
            .and_then(|observer| observer.due)
            .filter(|_| self.resumable);
        self.search
            .run_round([deadline, progress, checkpoint].into_iter().flatten().min());
        Ok(true)
    }

    /// Does all the work of a goal that delivers no solutions on the way.
    pub fn complete(&mut self, solver: &mut Solver<'_>) -> Result<(), Error> {
        while self.advance(solver, None)? {}
        Ok(())
    }

    /// The next solution, its options in no particular order.
    pub fn next_solution(&mut self, solver: &mut Solver<'_>) -> Result<Option<&[OptionId]>, Error> {
        while !self.search.has_solution() && self.advance(solver, None)? {}
        Ok(self.search.deliver())
    }

    /// Leaves the statistics with the solver, and gives the last checkpoint.
    pub fn end(&self, solver: &mut Solver<'_>) {
        solver.statistics = self.statistics();
        self.save(solver);
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::new(self.search.counters(), self.started.elapsed())
    }

    pub fn checkpoint(&self, solver: &Solver<'_>) -> Checkpoint {
        solver.checkpoint_at(self.goal, self.search.assumptions(), self.search.position())
    }

    /// The cheapest solutions so far.
    pub fn cheapest(&self) -> Result<Vec<CostedSolution>, Error> {
        self.search
            .cheapest()
            .into_iter()
            .map(|(cost, solution)| CostedSolution::new(cost, solution))
            .collect()
    }

    fn save(&self, solver: &mut Solver<'_>) {
        if self.resumable && solver.on_checkpoint.is_some() {
            let checkpoint = self.checkpoint(solver);
            solver
                .on_checkpoint
                .iter_mut()
                .for_each(|observer| observer.call(&checkpoint));
        }
    }

    fn stopped(&self, solver: &Solver<'_>, reason: StopReason) -> Result<Stopped, Error> {
        let mut stopped = Stopped::new(reason);
        if self.resumable {
            (stopped.found, stopped.best) = (self.search.found(), self.cheapest()?);
            stopped.checkpoint = Some(self.checkpoint(solver));
        }
        Ok(stopped)
    }
}

impl Solver<'_> {
    /// The agenda of a count, as a search would cut it down.
    pub(super) fn reduced_by_symmetry(&self, agenda: Agenda, assumptions: &[Choice]) -> Agenda {
        let only_cube = agenda
            .only_cube()
            .filter(|_| self.settings.techniques.symmetry);
        only_cube
            .and_then(|(cube, weight)| symmetry::reduce(self.problem, assumptions, &cube, weight))
            .unwrap_or(agenda)
    }

    /// Where the solver's checkpoint says to go on from, or else the start.
    pub(super) fn starting_position(
        &self,
        goal: Goal,
        assumptions: &[Choice],
    ) -> Result<Position, Error> {
        match &self.resume {
            Some(checkpoint) => checkpoint
                .position_for(self, goal, assumptions)
                .map_err(Error::WrongCheckpoint),
            None => Ok(Position::start(&[])),
        }
    }
}

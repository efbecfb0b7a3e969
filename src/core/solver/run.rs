//! One search on behalf of a solver: round after round, with its limits, callbacks and statistics.

use std::sync::Arc;
use std::time::Duration;

use quadrille_base::{Choice, Count, Cubes, Instant, OptionId, Question, Solution, StopReason};
use quadrille_methods::METHODS;
use quadrille_methods::schedule::{Position, Schedule};
use quadrille_search::Context;
use quadrille_search::goal::saturate;
use quadrille_search::symmetry::Reducer;

use super::objective::Objective;
use super::{Checkpoint, CostedSolution, Error, Progress, Solver, Statistics, Stopped};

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

    pub fn call(&mut self, value: &T) {
        (self.callback)(value);
        self.wind_up();
    }
}

#[derive(Debug)]
pub(super) struct Run {
    pub schedule: Schedule,
    /// What it minimizes for the solver, if it does.
    pub objective: Option<Arc<Objective>>,
    /// Whether its position is that of the solver's own question.
    pub resumable: bool,
    started: Instant,
    /// The share of the work that was left at the start.
    share_at_start: f64,
    /// The most solutions that progress has shown. A count that starts over has fewer for a while.
    shown: Count,
    /// The solutions for progress to show, if they are not its own.
    pub known: Option<u64>,
}

impl Run {
    /// Starts the solver's question, or goes on with it from the solver's checkpoint.
    pub fn start(solver: &mut Solver<'_>, question: Question) -> Result<Run, Error> {
        let assumptions = solver.assumptions()?;
        if question != Question::Find && (solver.resume.is_some() || solver.on_checkpoint.is_some())
        {
            solver.check_identity()?;
        }
        let position = solver.starting_position(question, &assumptions)?;
        let context = solver.context(question, assumptions);
        let mut run = Run::part_of_query(solver, context, position);
        run.resumable = question != Question::Find;
        run.save(solver);
        Ok(run)
    }

    /// A run that gives no checkpoints.
    pub fn part_of_query(solver: &mut Solver<'_>, context: Context, position: Position) -> Run {
        solver.wind_up_progress();
        Run::new(solver, context, position)
    }

    /// The same, where the query reports its own progress.
    pub fn new(solver: &Solver<'_>, mut context: Context, position: Position) -> Run {
        context.spares = Some(Arc::clone(&solver.frozen.spares));
        Run {
            objective: None,
            resumable: false,
            started: Instant::now(),
            share_at_start: position.cubes.share(),
            shown: Count::ZERO,
            known: None,
            schedule: Schedule::new(METHODS, context, position),
        }
    }

    /// Runs one round, which ends by `deadline`. Says whether there was any work left to do.
    pub fn advance(
        &mut self,
        solver: &mut Solver<'_>,
        deadline: Option<Instant>,
    ) -> Result<bool, Error> {
        self.advance_by(solver, deadline, u64::MAX)
    }

    /// The same, with about `most_work` at most.
    pub fn advance_by(
        &mut self,
        solver: &mut Solver<'_>,
        deadline: Option<Instant>,
        most_work: u64,
    ) -> Result<bool, Error> {
        if self.schedule.is_finished() {
            self.end(solver);
            return Ok(false);
        }
        if let Err(reason) = self.schedule.context.check_limits() {
            return Err(self.stop(solver, reason).into());
        }
        solver.report_progress(|| {
            let share_left = match self.schedule.lead() {
                Some(lead) => {
                    self.share_at_start * lead.work_left / (lead.work_left + lead.work_done as f64)
                }
                None => self.schedule.remaining().share(),
            };
            self.shown = self.found().max(std::mem::take(&mut self.shown));
            let (cost, bound) = self.standing();
            Progress {
                found: self.known.map_or_else(|| self.shown.clone(), Count::from),
                share_at_start: self.share_at_start,
                share_left,
                cost,
                bound,
                statistics: self.statistics(),
            }
        });
        if solver.on_checkpoint.as_ref().is_some_and(Observer::is_due) {
            self.save(solver);
        }
        let progress = solver.progress_due();
        let checkpoint = solver
            .on_checkpoint
            .as_ref()
            .and_then(|observer| observer.due)
            .filter(|_| self.resumable);
        self.schedule.run_round(
            [deadline, progress, checkpoint].into_iter().flatten().min(),
            most_work,
        );
        Ok(true)
    }

    /// Does all the work of a question that delivers no solutions on the way.
    pub fn complete(&mut self, solver: &mut Solver<'_>) -> Result<(), Error> {
        while self.advance(solver, None)? {}
        Ok(())
    }

    /// The next solution, its options in no particular order.
    pub fn next_solution(&mut self, solver: &mut Solver<'_>) -> Result<Option<&[OptionId]>, Error> {
        while !self.schedule.has_solution() && self.advance(solver, None)? {}
        Ok(self.schedule.deliver())
    }

    /// Finds one solution, and ends.
    pub fn first(&mut self, solver: &mut Solver<'_>) -> Result<Option<Solution>, Error> {
        self.schedule.context.enough = 1;
        let first = self.next_solution(solver)?.map(Solution::from);
        self.end(solver);
        Ok(first)
    }

    /// Leaves the statistics with the solver, and gives the last checkpoint.
    pub fn end(&self, solver: &mut Solver<'_>) {
        solver.statistics = self.statistics();
        self.save(solver);
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::new(self.schedule.counters(), self.started.elapsed())
    }

    pub fn checkpoint(&self, solver: &Solver<'_>) -> Checkpoint {
        let context = &self.schedule.context;
        let mut position = self.schedule.position();
        if context.question == Question::Count && position.cubes.is_empty() {
            position.origin = solver.origin();
        }
        solver.checkpoint_at(context.question, &context.assumptions, position)
    }

    /// When minimizing: no solution that is missing from the incumbents costs less than this.
    pub fn floor(&self) -> i128 {
        match self.schedule.is_finished() {
            true => i128::MAX,
            false => self.schedule.context.incumbents().floor(),
        }
    }

    /// The cheapest solutions so far, or for each an error if its cost cannot be reported.
    pub fn cheapest(&self) -> Vec<Result<CostedSolution, Error>> {
        let Some(objective) = &self.objective else {
            return Vec::new();
        };
        let floor = self.floor();
        let sorted = self.schedule.context.incumbents().sorted();
        Vec::from_iter(sorted.iter().map(|found| objective.costed(found, floor)))
    }

    /// The solutions so far. Those that other methods give to minimizing are in no count.
    fn found(&self) -> Count {
        let incumbents = self.schedule.context.incumbents();
        let kept = Count::from(incumbents.count() as u64);
        match incumbents.cap {
            // The count takes in those that are over it.
            Some(_) => kept,
            None => self.schedule.found().max(kept),
        }
    }

    /// When minimizing: the least cost so far, and a bound on that of any solution.
    fn standing(&self) -> (Option<i128>, Option<i128>) {
        let Some(objective) = &self.objective else {
            return (None, None);
        };
        let incumbents = self.schedule.context.incumbents();
        let cost = incumbents.best().map(|best| best.0);
        let bound = incumbents.floor().min(cost.unwrap_or(i128::MAX));
        (
            cost.map(|cost| objective.reported(cost)),
            Some(objective.reported(bound)),
        )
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

    /// Like `end`, for a search that has reached a limit.
    fn stop(&self, solver: &mut Solver<'_>, reason: StopReason) -> Stopped {
        solver.statistics = self.statistics();
        let mut stopped = Stopped::new(reason);
        stopped.lacked_memory = solver.statistics.lacked_memory();
        if self.resumable {
            stopped.found = self.found();
            // A solution that is too dear to report may yet be beaten, so that is no error.
            stopped.best = self.cheapest().into_iter().flatten().collect();
            stopped.bound = self.standing().1.map(saturate);
            if solver.check_identity().is_ok() {
                let checkpoint = stopped.checkpoint.insert(self.checkpoint(solver));
                solver
                    .on_checkpoint
                    .iter_mut()
                    .for_each(|observer| observer.call(checkpoint));
            }
        }
        stopped
    }
}

impl Solver<'_> {
    pub(super) fn wind_up_progress(&mut self) {
        self.on_progress.iter_mut().for_each(Observer::wind_up);
    }

    pub(super) fn progress_due(&self) -> Option<Instant> {
        self.on_progress.as_ref()?.due
    }

    /// Reports progress, if that is due.
    pub(super) fn report_progress(&mut self, progress: impl FnOnce() -> Progress) {
        if let Some(observer) = self.on_progress.as_mut().filter(|it| it.is_due()) {
            observer.call(&progress());
        }
    }

    /// The context of a search that starts now.
    pub(super) fn context(&self, question: Question, assumptions: Vec<Choice>) -> Context {
        Context::new(
            &self.frozen.problem,
            question,
            self.settings,
            self.limits(),
            assumptions,
        )
    }

    /// The cubes of a count, as a search would cut them down.
    pub(super) fn reduced_by_symmetry(&self, cubes: Cubes, assumptions: &[Choice]) -> Cubes {
        let techniques = self
            .settings
            .techniques
            .sound_for(Question::Count, &self.frozen.problem);
        let only_cube = cubes.only_cube().filter(|_| techniques.symmetry);
        let reducer = Reducer {
            problem: &self.frozen.problem,
            question: Question::Count,
            assumptions,
            limits: &self.limits(),
            memory: self.settings.memory,
            is_steady: false,
            quick_size: 0,
        };
        only_cube
            .and_then(|(cube, portion)| reducer.reduce(&cube, portion))
            .map_or(cubes, |reduced| reduced.cubes)
    }

    /// Where the solver's checkpoint says to go on from, or else the start.
    pub(super) fn starting_position(
        &self,
        question: Question,
        assumptions: &[Choice],
    ) -> Result<Position, Error> {
        match &self.resume {
            Some(checkpoint) => checkpoint
                .position_for(self, question, assumptions)
                .map_err(Error::WrongCheckpoint),
            None => Ok(Position::start()),
        }
    }
}

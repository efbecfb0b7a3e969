//! One query for distinct solutions: the tree, and an ordinary search below each of its leaves.

mod counting;

use std::sync::Arc;

use quadrille_base::{
    Budget, Choice, Count, Counters, Instant, Limits, OptionId, Problem, Question, Solution,
    StopReason,
};
use quadrille_methods::schedule::Position;
use quadrille_search::Context;

use super::subject::Subject;
use super::tree::{Arrival, Tree};
use crate::solver::run::Run;
use crate::solver::{Error, Progress, Solver, Statistics, Stopped};

#[derive(Debug)]
pub(super) struct Query {
    /// The search that is under way. It comes first, so that it is dropped before its model.
    run: Option<Run>,
    subject: Subject,
    tree: Tree,
    limits: Limits,
    budget: Budget,
    started: Instant,
    /// Those of the finished searches, and their work.
    counters: Counters,
    work: u64,
    /// The classes so far.
    found: Count,
    /// The latest solution, in order.
    solution: Vec<u32>,
}

impl Query {
    /// Establishes the group.
    pub fn start(solver: &mut Solver<'_>) -> Result<Query, Error> {
        let started = Instant::now();
        let limits = solver.limits();
        let memory = solver.settings.memory;
        let mut budget = Budget::new(&limits, memory, u64::MAX);
        solver.refuse_chosen("symmetry")?;
        let assumptions = solver.fresh_assumptions()?;
        let generators = solver.generators.as_deref();
        let subject = Subject::new(&solver.frozen, assumptions, generators, true, &mut budget);
        solver.statistics = Statistics::new(Counters::default(), started.elapsed());
        let subject = subject?;
        solver.wind_up_progress();
        Ok(Query {
            run: None,
            tree: Tree::new(&subject),
            subject,
            limits,
            budget,
            started,
            counters: Counters::default(),
            work: 0,
            found: Count::ZERO,
            solution: Vec::new(),
        })
    }

    pub fn group_order(&self) -> Count {
        self.subject.group_order()
    }

    pub fn statistics(&self) -> Statistics {
        let mut counters = self.counters;
        counters += self.tree.ledger.report();
        if let Some(run) = &self.run {
            counters += run.schedule.counters();
        }
        Statistics::new(counters, self.started.elapsed())
    }

    pub fn next_solution(&mut self, solver: &mut Solver<'_>) -> Result<Option<Solution>, Error> {
        match self.next_class(solver) {
            Ok(true) => Ok(Some(self.subject.solution(&self.solution))),
            outcome => self.end(solver, outcome.map(|_| None)),
        }
    }

    fn end<T>(&self, solver: &mut Solver<'_>, outcome: Result<T, StopReason>) -> Result<T, Error> {
        solver.statistics = self.statistics();
        outcome.map_err(|reason| {
            let mut stopped = Stopped::new(reason);
            stopped.found = self.found.clone();
            stopped.into()
        })
    }

    /// Goes on to the next class, if there is one.
    fn next_class(&mut self, solver: &mut Solver<'_>) -> Result<bool, StopReason> {
        while !self.next_of_leaf(solver)? {
            match self.step(solver)? {
                Arrival::End => return Ok(false),
                Arrival::Leaf => self.begin_node(solver, Question::Visit),
                Arrival::Solution if self.accept_taken()? => break,
                _ => {}
            }
        }
        Ok(true)
    }

    fn step(&mut self, solver: &mut Solver<'_>) -> Result<Arrival, StopReason> {
        self.attend(solver)?;
        self.tree.step(&self.subject, &mut self.budget)
    }

    /// Looks at the limits, and reports progress if that is due.
    fn attend(&self, solver: &mut Solver<'_>) -> Result<(), StopReason> {
        let statistics = self.statistics();
        self.limits.check(statistics.nodes())?;
        solver.report_progress(|| {
            let run = self.run.as_ref();
            let part = run.map_or(1.0, |run| run.schedule.remaining().share());
            Progress {
                found: self.found.clone(),
                share_at_start: 1.0,
                share_left: self.tree.share_left(part),
                cost: None,
                bound: None,
                statistics,
            }
        });
        Ok(())
    }

    fn begin_node(&mut self, solver: &Solver<'_>, question: Question) {
        let problem = Arc::clone(&self.subject.problem);
        self.begin(solver, &problem, question, self.tree.cube(&self.subject));
    }

    fn begin(
        &mut self,
        solver: &Solver<'_>,
        problem: &Arc<Problem>,
        question: Question,
        assumptions: Vec<Choice>,
    ) {
        let mut settings = solver.settings;
        settings.memory = settings.memory.saturating_sub(self.budget.bytes);
        let limits = self.limits.after(self.statistics().nodes());
        let context = Context::new(problem, question, settings, limits, assumptions);
        self.run = Some(Run::new(solver, context, Position::start()));
    }

    /// Runs a round of the search that is under way, with about `most_work` at most. Says whether
    /// it had any work left.
    fn advance(&mut self, solver: &mut Solver<'_>, most_work: u64) -> Result<bool, StopReason> {
        let is_finished = |run: &Run| run.schedule.is_finished();
        if self.run.as_ref().is_none_or(is_finished) {
            return Ok(false);
        }
        self.attend(solver)?;
        if let Some(run) = &mut self.run {
            run.schedule.run_round(solver.progress_due(), most_work);
        }
        Ok(true)
    }

    /// Ends the search that is under way, and returns what it found.
    fn retire(&mut self) -> Count {
        self.run.take().map_or(Count::ZERO, |run| {
            self.counters += run.schedule.counters();
            self.work += run.schedule.work();
            run.schedule.found()
        })
    }

    /// Goes on to the next class in the listing that is under way, if there is one.
    fn next_of_leaf(&mut self, solver: &mut Solver<'_>) -> Result<bool, StopReason> {
        while let Some(run) = &mut self.run {
            if let Some(options) = run.schedule.deliver() {
                self.solution.clear();
                self.solution.extend(options.iter().map(|option| option.0));
                if self.accept()? {
                    return Ok(true);
                }
            } else if !self.advance(solver, u64::MAX)? {
                self.retire();
            }
        }
        Ok(false)
    }

    fn accept_taken(&mut self) -> Result<bool, StopReason> {
        self.solution.clone_from(&self.tree.taken);
        self.solution.sort_unstable();
        // The tree goes by the items alone.
        let is_taken = |option: OptionId| self.solution.binary_search(&option.0).is_ok();
        let broken = self.subject.problem.constraints.first_broken(&is_taken);
        Ok(broken.is_none() && self.accept()?)
    }

    /// Counts the latest solution if it is the first of its class, and says whether it is.
    fn accept(&mut self) -> Result<bool, StopReason> {
        self.solution.sort_unstable();
        let route = &self.tree.route;
        let is_first =
            self.tree.is_exclusive() || route.is_first(&self.solution, &mut self.budget)?;
        self.found += Count::from(u64::from(is_first));
        self.counters.repeats += u64::from(!is_first);
        Ok(is_first)
    }
}

//! Getting at solutions: the first, whether it is the only one, and all of them by iterator or by
//! visitor.

use std::convert::Infallible;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use quadrille_base::{OptionId, Question, Solution};

use super::chosen::Projections;
use super::run::Run;
use super::{Checkpoint, Error, Solver, Statistics};
use crate::model::Model;

/// Whether a model has no solution, exactly one, or several, from [`Solver::unique`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Uniqueness {
    /// There is no solution.
    None,
    /// This is the only solution.
    Unique(Solution),
    /// Here are two that differ, and there may be more.
    Multiple(Solution, Solution),
}

impl<L> Model<L> {
    /// Every solution once, found on this thread as they are asked for. Their order is not
    /// promised.
    pub fn solutions(&self) -> Solutions<'_> {
        Solutions(self.solver().solutions())
    }

    /// Any one solution, found on this thread with no limit. See [`Solver::first`].
    pub fn first(&self) -> Option<Solution> {
        self.solver()
            .first()
            .expect("a query with no limit and no assumption cannot fail")
    }
}

impl<'a> Solver<'a> {
    /// Any one solution, or `None` if there is none.
    ///
    /// This restarts a search that has gone astray, so it can be far quicker than taking one from
    /// an iterator. A [start](Self::start) makes it look for one near that.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn first(&mut self) -> Result<Option<Solution>, Error> {
        if self.aim.start.is_some() || self.aim.cap.is_some() {
            return self.first_with_aim();
        }
        Run::start(self, Question::Find)?.first(self)
    }

    /// Whether there is no solution, exactly one, or several.
    ///
    /// ```
    /// use quadrille::{Model, Uniqueness};
    ///
    /// let mut builder = Model::builder();
    /// let door = builder.primary();
    /// let (red, _blue) = (builder.option("red", [door]), builder.option("blue", [door]));
    /// let model = builder.build()?;
    ///
    /// assert!(matches!(model.solver().unique()?, Uniqueness::Multiple(..)));
    /// assert!(matches!(model.solver().forbid([red]).unique()?, Uniqueness::Unique(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn unique(&mut self) -> Result<Uniqueness, Error> {
        if let Some(mut projections) = Projections::new(self)? {
            let Some(first) = projections.next(self)? else {
                return Ok(Uniqueness::None);
            };
            return Ok(match projections.next(self)? {
                Some(second) => Uniqueness::Multiple(first, second),
                None => Uniqueness::Unique(first),
            });
        }
        let mut run = Run::start(self, Question::Find)?;
        let Some(first) = run.next_solution(self)?.map(Solution::from) else {
            return Ok(Uniqueness::None);
        };
        while let Some(second) = run.next_solution(self)?.map(Solution::from) {
            if second != first {
                run.end(self);
                return Ok(Uniqueness::Multiple(first, second));
            }
        }
        Ok(Uniqueness::Unique(first))
    }

    /// Every solution once, as they are asked for. No thread runs while the iterator is not being
    /// advanced, though a time limit does. An error is the last thing that it yields. The lower
    /// bound of its `size_hint` is above zero if the next solution has been found already.
    pub fn solutions(self) -> TrySolutions<'a> {
        TrySolutions {
            solver: self,
            run: None,
            projections: None,
            ended: false,
        }
    }

    /// Calls `visit` with every solution once, on this thread, with no allocation for each. The
    /// options of a solution come in no particular order.
    ///
    /// ```
    /// # let mut builder = quadrille::Model::builder();
    /// # let items = builder.primaries(2);
    /// # for option in [&items[..1], &items[1..], &items[..]] { builder.option((), option); }
    /// # let model = builder.build()?;
    /// let mut longest = 0;
    /// model.solver().for_each(|solution| longest = longest.max(solution.len()))?;
    /// assert_eq!(longest, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn for_each(&mut self, mut visit: impl FnMut(&[OptionId])) -> Result<(), Error> {
        let ControlFlow::Continue(()) = self.try_for_each(|solution| {
            visit(solution);
            ControlFlow::<Infallible>::Continue(())
        })?;
        Ok(())
    }

    /// Like [`for_each`](Self::for_each), but ends early if `visit` breaks, and returns what it
    /// broke with.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn try_for_each<B>(
        &mut self,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        if let Some(mut projections) = Projections::new(self)? {
            while let Some(solution) = projections.next(self)? {
                if let ControlFlow::Break(value) = visit(&solution) {
                    return Ok(ControlFlow::Break(value));
                }
            }
            return Ok(ControlFlow::Continue(()));
        }
        let mut run = Run::start(self, Question::Visit)?;
        while let Some(solution) = run.next_solution(self)? {
            if let ControlFlow::Break(value) = visit(solution) {
                run.end(self);
                return Ok(ControlFlow::Break(value));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The solutions of a model, from [`Model::solutions`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Solutions<'a>(TrySolutions<'a>);

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0
            .next()
            .map(|solution| solution.expect("a query with no limit and no assumption cannot fail"))
    }
}

impl FusedIterator for Solutions<'_> {}

/// The solutions of a query that may be stopped, from [`Solver::solutions`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct TrySolutions<'a> {
    solver: Solver<'a>,
    /// Started by the first call of `next`.
    run: Option<Run>,
    /// In its place, if options are chosen.
    projections: Option<Box<Projections>>,
    ended: bool,
}

impl TrySolutions<'_> {
    /// What the search has taken so far.
    pub fn statistics(&self) -> Statistics {
        (self.run.as_ref().map(Run::statistics))
            .or_else(|| self.projections.as_deref().map(Projections::statistics))
            .unwrap_or_default()
    }

    /// A checkpoint that resumes with the solutions not yet yielded. There is none if one of the
    /// model's constraints has no identity, if options are chosen, or if the assumptions are not the
    /// model's.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let solver = &self.solver;
        solver.check_identity().ok()?;
        solver.refuse_chosen("a checkpoint").ok()?;
        Some(match (&self.run, &solver.resume) {
            (Some(run), _) => run.checkpoint(solver),
            (None, Some(resumed)) => Checkpoint::clone(resumed),
            (None, None) => {
                let assumptions = solver.assumptions().ok()?;
                let start = solver.starting_position(Question::Visit, &assumptions);
                solver.checkpoint_at(Question::Visit, &assumptions, start.ok()?)
            }
        })
    }

    fn try_next(&mut self) -> Result<Option<Solution>, Error> {
        if self.projections.is_none() {
            self.projections = Projections::new(&mut self.solver)?.map(Box::new);
        }
        if let Some(projections) = &mut self.projections {
            return projections.next(&mut self.solver);
        }
        let run = match &mut self.run {
            Some(run) => run,
            unstarted => unstarted.insert(Run::start(&mut self.solver, Question::Visit)?),
        };
        Ok(run.next_solution(&mut self.solver)?.map(Solution::from))
    }
}

impl Iterator for TrySolutions<'_> {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = (!self.ended).then(|| self.try_next().transpose())?;
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let running = self.run.as_ref().filter(|_| !self.ended);
        let is_ready = running.is_some_and(|run| run.schedule.has_solution());
        (usize::from(is_ready), None)
    }
}

impl FusedIterator for TrySolutions<'_> {}

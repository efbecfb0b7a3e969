//! The cheapest solutions, at the end or as they improve.

use std::iter::FusedIterator;
use std::sync::Arc;
use std::time::Duration;

use quadrille_base::{Question, Solution};

use super::objective::Objective;
use super::run::{Observer, Run};
use super::{CostedSolution, Error, Solver};

impl<'a> Solver<'a> {
    /// Lets [`minimize`](Self::minimize) and [`cheapest`](Self::cheapest) end as soon as the
    /// [gap](CostedSolution::gap) of each solution is at most this: 0.01 for one percent. The
    /// default is 0, and anything that is not a positive number means the same. They refuse a gap
    /// of 1 or more. It is about the first objective alone.
    pub fn gap(mut self, gap: f64) -> Self {
        self.settings.gap = gap.max(0.0);
        self
    }

    /// Makes [`cheapest`](Self::cheapest) and [`improving`](Self::improving) go for the greatest
    /// value in place of the least cost, as [`maximize`](Self::maximize) does.
    pub fn maximizing(mut self, is_maximizing: bool) -> Self {
        self.aim.is_maximizing = is_maximizing;
        self
    }

    /// Calls `callback` on the querying thread with the solutions that
    /// [`improving`](Self::improving) would yield, while any other question minimizes or maximizes.
    pub fn on_improvement(mut self, callback: impl FnMut(&CostedSolution) + Send + 'a) -> Self {
        self.on_improvement = Some(Observer::new(Duration::ZERO, callback));
        self
    }

    /// A solution of least total cost, or `None` if there is no solution.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let (out, back) = (builder.primary(), builder.primary());
    /// builder.option_with_cost("single out", [out], 40);
    /// builder.option_with_cost("single back", [back], 45);
    /// builder.option_with_cost("return", [out, back], 70);
    /// let model = builder.build()?;
    ///
    /// let best = model.solver().minimize()?.expect("there are tickets");
    /// assert_eq!(best.cost(), 70);
    /// assert!(model.labels(&best).eq(&["return"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`cheapest`](Self::cheapest).
    pub fn minimize(&mut self) -> Result<Option<CostedSolution>, Error> {
        self.best(false)
    }

    /// A solution of greatest *value*, or `None` if there is no solution. That is the total of its
    /// options' costs, less its penalties. Every objective is maximized.
    ///
    /// # Errors
    ///
    /// As for [`cheapest`](Self::cheapest).
    pub fn maximize(&mut self) -> Result<Option<CostedSolution>, Error> {
        self.best(true)
    }

    fn best(&mut self, is_maximizing: bool) -> Result<Option<CostedSolution>, Error> {
        let setting = std::mem::replace(&mut self.aim.is_maximizing, is_maximizing);
        let best = self.cheapest(1);
        self.aim.is_maximizing = setting;
        Ok(best?.pop())
    }

    /// The `count` cheapest solutions, cheapest first, or all of them if there are fewer. Which of
    /// several equally cheap ones are given is not promised.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count); a stopped search has its [best so far](super::Stopped::best).
    /// Costs are summed exactly, and [`Error::CostOverflow`] says that a total to be reported does
    /// not fit in an `i64`. It stops with [`StopReason::MemoryLimit`](crate::StopReason) if the
    /// solutions outgrow a quarter of the memory limit, and can be resumed with a larger one. It gives
    /// [`Error::ObjectiveTooLarge`] if the objectives cannot be combined.
    pub fn cheapest(&mut self, count: usize) -> Result<Vec<CostedSolution>, Error> {
        if count > 1 {
            self.refuse_chosen("a list of the cheapest")?;
        }
        let mut descent = Descent::new(self, count)?;
        loop {
            if self.on_improvement.is_some() {
                self.tell(descent.improvement());
            }
            if !descent.advance(self)? {
                break;
            }
        }
        let cheapest = descent.finish(self)?;
        self.tell(cheapest.first().and_then(|best| descent.unless_shown(best)));
        Ok(cheapest)
    }

    fn tell(&mut self, better: Option<CostedSolution>) {
        if let (Some(observer), Some(better)) = (&mut self.on_improvement, better) {
            observer.call(&better);
        }
    }

    /// Ever better solutions, as they are found. If it ends without an error, the last is one that
    /// [`minimize`](Self::minimize) could give. Each has the bound that was known at its time. No
    /// thread runs while the iterator is not being advanced, though a time limit does.
    ///
    /// With a [start](Self::start), the last may be only as good as the one before, but nearer.
    ///
    /// ```
    /// # let mut builder = quadrille::Model::builder();
    /// # for item in builder.primaries(5) { for cost in [3, 1, 2] { builder.option_with_cost((), [item], cost); } }
    /// # let model = builder.build()?;
    /// let mut cost = i64::MAX;
    /// for better in model.solver().improving() {
    ///     cost = better?.cost();
    ///     println!("now {cost}");
    /// }
    /// assert_eq!(cost, 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn improving(self) -> Improving<'a> {
        Improving {
            solver: self,
            descent: None,
            has_ended: false,
        }
    }
}

/// A run that minimizes a solver's objective.
#[derive(Debug)]
pub(super) struct Descent {
    objective: Arc<Objective>,
    run: Run,
    count: usize,
    /// The best solution's cost in the search when that was last looked at, and the last one shown.
    seen: Option<i128>,
    shown: Option<CostedSolution>,
}

impl Descent {
    fn new(solver: &mut Solver<'_>, count: usize) -> Result<Descent, Error> {
        Descent::of(Objective::new(solver, usize::MAX, false)?, solver, count)
    }

    fn of(objective: Objective, solver: &mut Solver<'_>, count: usize) -> Result<Descent, Error> {
        if solver.settings.gap >= 1.0 {
            return Err(Error::GapTooLarge(solver.settings.gap));
        }
        let objective = Arc::new(objective);
        let mut run = objective.apply(solver, |it| Run::start(it, Question::Minimize(count)))?;
        objective.brief(&mut run.schedule.context, solver.aim.start.as_ref());
        run.objective = Some(Arc::clone(&objective));
        Ok(Descent {
            objective,
            run,
            count,
            seen: None,
            shown: None,
        })
    }

    /// Finds any solution within the cap in place of `run`, unless only that can take the costs.
    pub fn first(solver: &mut Solver<'_>, run: &mut Run) -> Result<Option<Solution>, Error> {
        let Ok(objective) = Objective::new(solver, 1, false) else {
            return run.first(solver);
        };
        let mut descent = Descent::of(objective, solver, 1)?;
        descent.run.resumable = false;
        let best = |run: &Run| run.schedule.context.incumbents().best().cloned();
        while best(&descent.run).is_none() && descent.advance(solver)? {}
        descent.run.end(solver);
        *run = descent.run;
        Ok(best(run).map(|best| descent.objective.own(&best.1).into()))
    }

    /// Runs one round. Says whether there was any to run.
    fn advance(&mut self, solver: &mut Solver<'_>) -> Result<bool, Error> {
        let run = &mut self.run;
        self.objective.apply(solver, |solver| {
            if run.schedule.context.is_good_enough() && run.schedule.work() > 0 {
                run.end(solver);
                return Ok(false);
            }
            run.advance(solver, None)
        })
    }

    /// The best solution, if that is new. One that is too dear to report is passed over.
    fn improvement(&mut self) -> Option<CostedSolution> {
        let floor = self.run.floor();
        let incumbents = self.run.schedule.context.incumbents();
        let best = incumbents.best();
        let best = best.filter(|best| self.seen.replace(best.0) != Some(best.0))?;
        self.shown = Some(self.objective.costed(best, floor).ok()?);
        self.shown.clone()
    }

    fn unless_shown(&self, best: &CostedSolution) -> Option<CostedSolution> {
        (self.shown.as_ref() != Some(best)).then(|| best.clone())
    }

    fn finish(&self, solver: &mut Solver<'_>) -> Result<Vec<CostedSolution>, Error> {
        let mut cheapest = self
            .run
            .cheapest()
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        if let (1, [best]) = (self.count, &mut cheapest[..])
            && let Some((objective, nearer)) = solver.nearer(&self.run, usize::MAX, &best.solution)
            && let Ok(nearer) = objective.costed(&nearer, i128::MAX)
        {
            best.costs = nearer.costs;
            best.solution = nearer.solution;
        }
        Ok(cheapest)
    }
}

/// Ever better solutions, from [`Solver::improving`]. An error is the last thing that it yields.
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Improving<'a> {
    solver: Solver<'a>,
    /// Started by the first call of `next`.
    descent: Option<Descent>,
    has_ended: bool,
}

impl Improving<'_> {
    fn try_next(&mut self) -> Result<Option<CostedSolution>, Error> {
        let descent = match &mut self.descent {
            Some(descent) => descent,
            unstarted => unstarted.insert(Descent::new(&mut self.solver, 1)?),
        };
        loop {
            if let Some(better) = descent.improvement() {
                return Ok(Some(better));
            } else if !descent.advance(&mut self.solver)? {
                self.has_ended = true;
                let best = descent.finish(&mut self.solver)?.pop();
                return Ok(best.and_then(|best| descent.unless_shown(&best)));
            }
        }
    }
}

impl Iterator for Improving<'_> {
    type Item = Result<CostedSolution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = (!self.has_ended).then(|| self.try_next().transpose())?;
        self.has_ended |= !matches!(next, Some(Ok(_)));
        next
    }
}

impl FusedIterator for Improving<'_> {}

//! Starting from an earlier solution, and staying near it.
//!
//! The search itself only takes the start as a hint. Nearness comes after, in a search of its own
//! with a budget, since proving which of very many equal solutions is nearest can be far harder
//! than the question.

use std::borrow::Borrow;

use quadrille_base::{Instant, OptionId, Question, Solution, Sort};
use quadrille_methods::schedule::Position;
use quadrille_search::{Context, Settings};

use super::minimize::Descent;
use super::objective::{Objective, solves};
use super::run::Run;
use super::{Error, Solver, Statistics};

/// Work on nearness beyond half that of the question, and more for each entry: nearer solutions,
/// against the wait for an answer that is known.
const NEARNESS_WORK: (u64, u64) = (100_000_000, 3000);

impl Solver<'_> {
    /// Gives [`first`](Self::first), and the questions that minimize or maximize, an earlier solution
    /// to start from. The others ignore it.
    ///
    /// If it is still a solution, `first` returns it, and the others return nothing worse, even when
    /// they are stopped. If not, it is repaired. Where one solution is wanted, that with the fewest
    /// options added or dropped is preferred among equally good ones. That is exact in a small model,
    /// and in a large one is given about half as much work again as the question took.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder().keyed();
    /// for day in ["Mo", "Tu", "We"] {
    ///     for nurse in ["Ada", "Ben"] {
    ///         builder.option((day, nurse)).primary(day);
    ///     }
    /// }
    /// let model = builder.build()?;
    /// let old = model.options_where(|&(_, nurse)| nurse == "Ben");
    /// let ill = model.options_where(|&duty| duty == ("Tu", "Ben"));
    ///
    /// let new = model.solver().forbid(ill).start(old).first()?.expect("Ada can step in");
    /// assert!(model.labels(&new).eq(&[("Mo", "Ben"), ("Tu", "Ada"), ("We", "Ben")]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start(mut self, options: impl IntoIterator<Item = impl Borrow<OptionId>>) -> Self {
        let mut options = Vec::from_iter(options.into_iter().map(|option| *option.borrow()));
        options.arrange();
        options.dedup();
        self.aim.start = Some(options.into());
        self
    }

    /// Sets a price for each option that is added to the [start](Self::start) or dropped from it.
    /// Minimizing and maximizing count that as a penalty in the last objective. A
    /// [cap](Self::max_cost) does not count it.
    pub fn change_cost(mut self, price: u32) -> Self {
        self.aim.change_cost = price;
        self
    }

    /// Any one solution, where there is a start or a cap.
    pub(super) fn first_with_aim(&mut self) -> Result<Option<Solution>, Error> {
        self.fresh_assumptions()?;
        let mut run = Run::start(self, Question::Find)?;
        if let Some(start) = &self.aim.start {
            self.aim.check_start(&self.frozen)?;
            if solves(&self.frozen.declared, &run.schedule.context, start) {
                self.statistics = run.statistics();
                return Ok(Some(start.clone()));
            }
            run.schedule.context.start = Some(start.clone());
        }
        let first = match &self.aim.cap {
            // Minimizing takes it as a cutoff, and so has bounds to prune by.
            Some(cap) => {
                let is_maximizing = std::mem::replace(&mut self.aim.is_maximizing, cap.sign < 0);
                let change_cost = std::mem::take(&mut self.aim.change_cost);
                let on_checkpoint = self.on_checkpoint.take();
                let first = Descent::first(self, &mut run);
                self.aim.is_maximizing = is_maximizing;
                self.aim.change_cost = change_cost;
                self.on_checkpoint = on_checkpoint;
                first?
            }
            None => run.first(self)?,
        };
        Ok(first.map(|first| match self.nearer(&run, 0, &first) {
            Some((_, nearer)) => nearer.1,
            None => first,
        }))
    }

    /// After a run that has `found` a solution: the nearest to the start that is soon found, of those
    /// that are as good in the first `count` objectives. It is one of the objective that comes with it.
    pub(super) fn nearer(
        &mut self,
        before: &Run,
        count: usize,
        found: &Solution,
    ) -> Option<(Objective, (i128, Solution))> {
        self.aim.start.as_ref().filter(|&start| start != found)?;
        let started = Instant::now();
        let objective = Objective::new(self, count, true).ok()?;
        let earlier = &before.schedule.context;
        let mut run = objective.apply(self, |solver| {
            let mut context = Context::new(
                &solver.frozen.problem,
                Question::Minimize(1),
                Settings {
                    gap: 0.0,
                    ..solver.settings
                },
                earlier.limits.after(before.statistics().nodes()),
                earlier.assumptions.clone(),
            );
            objective.brief(&mut context, Some(found));
            Run::new(solver, context, Position::start())
        });
        let size = self.frozen.problem.size() as u64;
        let budget = NEARNESS_WORK.0 + NEARNESS_WORK.1 * size + before.schedule.work() / 2;
        let schedule = &mut run.schedule;
        while !schedule.is_finished()
            && schedule.work() < budget
            && schedule.context.check_limits().is_ok()
        {
            schedule.run_round(None, budget - schedule.work());
        }
        self.statistics += Statistics::new(schedule.counters(), started.elapsed());
        let best = schedule.context.incumbents().best()?.clone();
        Some((objective, best))
    }
}

//! When a search looks for symmetry and starts over, and how a listing still gives each solution
//! once.
//!
//! A listing gives its first few solutions at once, and remembers them. It holds any more back
//! until it has looked. If it starts over, it drops those, and takes the first ones out of the new
//! cubes.

use super::Schedule;
use crate::model::{OptionId, Solution};
use crate::search::Question;
use crate::search::goal::Outbox;
use crate::strategy::carve::carve;
use crate::strategy::worker::Round;
use crate::tuning::{EARLY_SOLUTIONS, SYMMETRY_WORK_PER_OPTION};

impl Schedule {
    /// The work of the complete search at which to look, if ever.
    pub(super) fn patience(&self) -> u64 {
        match &self.unreduced {
            // A strategy that is about to finish needs no symmetry.
            Some(unreduced) if !self.is_lead_within(3.0 * unreduced.cost(&self.context)) => {
                unreduced.patience(&self.context)
            }
            _ => u64::MAX,
        }
    }

    /// Whether a strategy leads that expects no more than this work, or is still making its plan.
    fn is_lead_within(&self, work: f64) -> bool {
        self.team
            .leader()
            .is_some_and(|leader| leader.work_left().unwrap_or(leader.ledger.work as f64) <= work)
    }

    /// Looks, and starts over if that makes less work.
    pub(super) fn reduce(&mut self) {
        let (Some(unreduced), Some(first)) = (self.unreduced.take(), &mut self.workers[0]) else {
            return;
        };
        let Some(reduced) = unreduced.start_over(&self.context, &mut first.searcher) else {
            return;
        };
        first.goal.outbox_mut().into_iter().for_each(Outbox::clear);
        self.begin(reduced.cubes);
        self.reduction = Some(reduced.reduction);
        self.context.images = reduced.images;
        for solution in &unreduced.listed {
            self.adopt(solution, &unreduced.listed);
        }
        let is_steady = self.first_worker().searcher.is_steady();
        let may_regret = reduced.patterns > 0 && self.context.question.is_counting() && !is_steady;
        self.on_trial = may_regret.then_some(unreduced);
    }

    /// The work that a round may do before patterns are judged again.
    pub(super) fn until_judgment(&self, work_done: u64) -> u64 {
        match self.on_trial.is_some() || self.has_second_opinion() {
            true => work_done / 4,
            false => u64::MAX,
        }
    }

    /// Starts a count over without patterns, if it turns out to live on its memo before it is half
    /// done.
    pub(super) fn judge_patterns(&mut self) {
        if self.on_trial.is_none()
            || self.aside().is_some()
            || !self.first_worker().searcher.is_steady()
        {
            return;
        }
        let is_early = 2.0 * self.remaining().share() > self.context.origin.cubes.share();
        self.unreduced = self.on_trial.take().filter(|_| is_early);
        if is_early && self.context.question != Question::Count {
            self.context.compiled().roots.clear();
        }
        self.reduce();
    }

    /// Deals with what a `round` of a listing has found before it has looked.
    pub(super) fn hold_back(&mut self, round: Round, patience: u64) {
        let is_listing = self.context.question == Question::Visit && !self.is_finished();
        let (Some(unreduced), Some(first)) = (&mut self.unreduced, &self.workers[0]) else {
            return;
        };
        let Some(outbox) = first.goal.outbox().filter(|_| is_listing) else {
            return;
        };
        if !outbox.has_more()
            || unreduced.listed.len() + outbox.undelivered().len() <= EARLY_SOLUTIONS
        {
            return unreduced
                .listed
                .extend(outbox.undelivered().map(Solution::from));
        }
        let work_done = first.searcher.ledger.work;
        let most = (patience / SYMMETRY_WORK_PER_OPTION) as usize;
        let most = most.min(self.context.settings.pace.largest_outbox);
        if work_done < patience && !first.is_exhausted && self.context.check_limits().is_ok() {
            self.run_alone(Round {
                search_work: patience - work_done,
                deadline: None,
                outbox: most,
                delivery_work: u64::MAX,
                ..round
            });
        }
        let first = self.first_worker();
        let is_dense = first.searcher.ledger.work < patience && first.waiting() >= most;
        if is_dense || self.is_finished() || self.context.check_limits().is_err() {
            self.unreduced = None;
        }
        self.reduce();
    }

    /// Moves the solutions that strategies have found for a listing out of the work that is left.
    pub(super) fn adopt_reported(&mut self) {
        for thread in 0..self.workers.len() {
            let worker = self.workers[thread].as_mut();
            let reported = worker.map(|worker| std::mem::take(&mut worker.reported));
            for solution in reported.iter().flat_map(Outbox::undelivered) {
                self.adopt(solution, &[]);
            }
        }
    }

    /// Takes a solution's class out of the work that is left, and gives those of its members that
    /// are not `listed`. One that is not in that work has been met already, or belongs to another
    /// part.
    fn adopt(&mut self, solution: &[OptionId], listed: &[Solution]) {
        let context = &self.context;
        let mut class = context.images.class_of(solution);
        let remaining = self.remaining();
        let Some(cubes) = carve(
            &context.problem,
            &context.assumptions,
            &remaining,
            &class[0],
        ) else {
            return;
        };
        self.beginning = None;
        self.start_over(cubes);
        class.retain(|member| !listed.contains(member));
        for member in &class {
            self.inherited.push(member.iter().map(|option| option.0));
        }
        if let Some(unreduced) = &mut self.unreduced {
            unreduced.listed.extend(class);
        }
    }
}

//! Whether a long count is better off without the patterns that symmetry has divided it by.
//!
//! Patterns fix the top of the search. If the hard part of the model lies elsewhere, each of their
//! many cubes takes about as long as the whole would. So a count that looks long puts them aside
//! once, and searches the undivided cube for a while, with no emphasis. It then goes on with the
//! patterns, until they look clearly longer than that did.

use super::Schedule;
use crate::count::Count;
use crate::runtime::Cubes;
use crate::search::{Experience, Question};
use crate::tuning::{
    SECOND_OPINION_EVIDENCE, SECOND_OPINION_GAIN, SECOND_OPINION_OUTLOOK, SECOND_OPINION_WORK,
};

#[derive(Debug, Default)]
pub(super) enum Opinion {
    #[default]
    NotSought,
    /// The search by patterns is aside, since it had done this much work.
    Pending(Box<Aside>, u64),
    /// The undivided search is aside, and expects this much more work. It began with this share.
    Given(Box<Aside>, f64, f64),
    Settled,
}

/// The whole position of a search that is not running.
#[derive(Debug)]
pub(super) struct Aside {
    pub found: Count,
    pub cubes: Cubes,
    experience: Experience,
}

impl Schedule {
    /// The position that stands while the other is only being tried.
    pub(super) fn aside(&self) -> Option<&Aside> {
        match &self.opinion {
            Opinion::Pending(aside, _) if !self.is_finished() => Some(aside),
            _ => None,
        }
    }

    /// Whether a verdict may yet come.
    pub(super) fn has_second_opinion(&self) -> bool {
        matches!(self.opinion, Opinion::Pending(..) | Opinion::Given(..))
    }

    pub(super) fn seek_second_opinion(&mut self) {
        let work = self.search_ledger().work;
        let pace = self.context.settings.pace;
        let is_due = match self.opinion {
            Opinion::NotSought => self.on_trial.is_some() && work >= pace.wait(SECOND_OPINION_WORK),
            Opinion::Pending(_, since) => work > since + since / 4,
            Opinion::Given(..) => true,
            Opinion::Settled => false,
        };
        if !is_due || self.context.question != Question::Count || self.is_finished() {
            return;
        }
        let opinion = std::mem::replace(&mut self.opinion, Opinion::Settled);
        let left = self.remaining().share();
        let outlook = self.team.outlook(work, left);
        self.opinion = match opinion {
            Opinion::NotSought
                if outlook > pace.patience * SECOND_OPINION_OUTLOOK * work as f64 =>
            {
                self.try_undivided(work)
            }
            Opinion::Pending(patterns, _) => {
                let share = self
                    .on_trial
                    .take()
                    .map_or(1.0, |whole| whole.cubes().share());
                let undivided = self.put_aside();
                self.go_on_with(*patterns);
                self.follow_recommendation();
                // A search that has barely begun may be wrong by any factor.
                match share - left >= pace.patience * SECOND_OPINION_EVIDENCE * share {
                    true => Opinion::Given(undivided, outlook, share),
                    false => Opinion::Settled,
                }
            }
            // The pace is that of the whole run, since some cubes are far dearer than their shares.
            Opinion::Given(undivided, expected, share)
                if work as f64 * left > SECOND_OPINION_GAIN * expected * (share - left) =>
            {
                self.beginning = None;
                self.go_on_with(*undivided);
                Opinion::Settled
            }
            given @ Opinion::Given(..) => given,
            _ => Opinion::Settled,
        };
    }

    fn try_undivided(&mut self, work: u64) -> Opinion {
        let Some(whole) = self.on_trial.as_ref().map(|whole| whole.cubes()) else {
            return Opinion::Settled;
        };
        let patterns = self.put_aside();
        // What fails under the patterns says little of where to branch at the root.
        for worker in self.workers.iter_mut().flatten() {
            worker.searcher.forget_failures(&self.context);
            worker.searcher.ledger.counters.second_opinions += 1;
        }
        self.start_over(whole);
        Opinion::Pending(patterns, work)
    }

    fn put_aside(&self) -> Box<Aside> {
        Box::new(Aside {
            found: self.found(),
            cubes: self.remaining(),
            experience: self.experience(),
        })
    }

    fn go_on_with(&mut self, aside: Aside) {
        for worker in self.workers.iter_mut().flatten() {
            worker
                .searcher
                .inherit(&self.context, aside.experience.clone());
        }
        self.found = aside.found;
        self.start_over(aside.cubes);
    }
}

//! The strategies that use all the threads themselves, and so run between the rounds.
//!
//! From time to time a *review* foresees how long the complete search will take, and credits them
//! for the work that it has done. Reviews fall at set amounts of work, so they are repeatable.

use std::sync::Arc;

use super::slot::Slot;
use super::{Answer, Verdict};
use crate::runtime::{Instant, Ledger};
use crate::search::goal::Outbox;
use crate::search::{Context, Origin};
use crate::tuning::{HOPELESS_WORK, LONGEST_REVIEW_GAP, THREADED_REVIEW_GAP};

#[derive(Debug, Default)]
pub(super) struct Team {
    pub slots: Vec<Slot>,
    /// The complete search's work and share of work left, when it was given its cubes.
    work_at_start: u64,
    share_at_start: f64,
    /// Its ledger at the last review, and its work at the next.
    reviewed: Ledger,
    next_review: u64,
    /// Whether they were leading when the search was saved, and have been ever since.
    has_head_start: bool,
}

impl Team {
    pub fn new(context: &Context) -> Team {
        Team {
            slots: Slot::of_team(context),
            work_at_start: 0,
            share_at_start: 1.0,
            reviewed: Ledger::default(),
            next_review: 1,
            has_head_start: context.origin.is_leading,
        }
    }

    /// The complete search, after so much `work`, has been given cubes with this share.
    pub fn restart(&mut self, work: u64, share: f64) {
        self.work_at_start = work;
        self.share_at_start = share;
    }

    /// The work that the complete search may do before a review.
    pub fn until_review(&self, work: u64) -> u64 {
        if self.slots.iter().all(Slot::has_ended) {
            u64::MAX
        } else {
            self.next_review.saturating_sub(work)
        }
    }

    /// The work that the complete search has left, at its pace so far.
    pub fn outlook(&self, work: u64, share_left: f64) -> f64 {
        match self.share_at_start - share_left {
            done if done > 1e-12 => (work - self.work_at_start) as f64 * share_left / done,
            _ => f64::INFINITY,
        }
    }

    pub fn review(
        &mut self,
        context: &mut Context,
        search: Ledger,
        share_left: f64,
        threads: usize,
    ) {
        context.outlook = self.outlook(search.work, share_left);
        self.slots
            .iter_mut()
            .for_each(|slot| slot.earn(search.work - self.reviewed.work));
        self.reviewed = search;
        let least = if threads > 1 {
            context.settings.pace.wait(THREADED_REVIEW_GAP)
        } else {
            0
        };
        self.next_review =
            search.work + (search.work / 8).clamp(least + 1, LONGEST_REVIEW_GAP) * threads as u64;
    }

    /// The one that expects to finish before the complete search, if any does.
    pub fn leader(&self) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.is_leading())
    }

    /// The slot to run next, if any. While the complete search `is_stuck`, a leader needs no
    /// credit.
    fn next(&mut self, context: &Context, is_stuck: bool) -> Option<&mut Slot> {
        self.has_head_start &= self
            .slots
            .iter()
            .any(|slot| slot.is_leading() || slot.is_waiting());
        if self.has_head_start {
            return self
                .slots
                .iter_mut()
                .find(|slot| slot.is_leading() || slot.is_waiting());
        }
        if is_stuck {
            return self.slots.iter_mut().find(|slot| slot.is_leading());
        }
        Slot::most_due(&mut self.slots, context, &self.reviewed)
    }

    pub fn is_due(&mut self, context: &Context, is_stuck: bool) -> bool {
        self.next(context, is_stuck).is_some()
    }

    /// Runs them while they are due, until `deadline` or for about `most_work`.
    pub fn run(
        &mut self,
        context: &Context,
        is_stuck: bool,
        deadline: Option<Instant>,
        most_work: u64,
    ) -> Option<Answer> {
        let mut work = 0;
        while let Some(slot) = self.next(context, is_stuck) {
            let before = slot.ledger.work;
            if slot.run(context, 0, &mut Outbox::default()) == Verdict::Exhausted {
                return slot.answer.take();
            }
            work += slot.ledger.work - before;
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if work >= most_work || is_late || context.check_limits().is_err() {
                break;
            }
        }
        None
    }

    /// The origin to save with a position, unless no strategy is likely to want it.
    pub fn origin(&self, context: &Context, outlook: f64) -> Option<Origin> {
        let slot = self.slots.iter().find(|slot| !slot.has_ended())?;
        let origin = &context.origin;
        if slot.is_waiting() {
            let is_hopeless = outlook > HOPELESS_WORK;
            let progress = origin
                .progress
                .clone()
                .or_else(|| is_hopeless.then(Arc::default))?;
            return Some(Origin {
                progress: Some(progress),
                is_leading: is_hopeless,
                ..origin.clone()
            });
        }
        Some(Origin {
            progress: slot.save().map(Arc::new),
            is_leading: slot.is_leading(),
            ..origin.clone()
        })
    }
}

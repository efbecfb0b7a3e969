//! One thread's part in a round: slices of the complete search and of the strategies, with the
//! limits and the other threads attended to in between.

use super::Verdict;
use super::forecast::Forecast;
use super::slot::Slot;
use crate::engine::Hybrid;
use crate::runtime::{Counters, EndOnDrop, Instant, Pool};
use crate::search::goal::{AnyGoal, Outbox};
use crate::search::{Context, Question, Searcher, Slice};

/// When a round ends, short of the search's own end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    /// When a worker has done this much work in all, or this much in its complete search.
    pub work: u64,
    pub search_work: u64,
    /// At this time.
    pub deadline: Option<Instant>,
    /// When an outbox has grown to this size.
    pub outbox: usize,
    /// When a worker has solutions to deliver, and has done this much work.
    pub delivery_work: u64,
    /// Whether a strategy on all threads expects to finish first. Then the others are left to wait.
    pub is_led: bool,
}

#[derive(Debug)]
pub(super) struct Worker {
    thread: usize,
    pub searcher: Box<Searcher<Hybrid>>,
    pub goal: AnyGoal,
    slots: Vec<Slot>,
    forecast: Forecast,
    /// Whether the last slice was the complete search's.
    has_searched: bool,
    /// The solutions that its strategies have found.
    pub reported: Outbox,
    /// Whether one of its strategies has left nothing to search for.
    pub is_exhausted: bool,
}

impl Worker {
    pub fn new(context: &Context, thread: usize, searcher: Box<Searcher<Hybrid>>) -> Worker {
        Worker {
            thread,
            searcher,
            goal: AnyGoal::new(context.question),
            slots: Slot::all(context, thread),
            forecast: Forecast::default(),
            has_searched: false,
            reported: Outbox::default(),
            is_exhausted: false,
        }
    }

    pub fn outboxes(&self) -> impl Iterator<Item = &Outbox> {
        self.goal.outbox().into_iter().chain([&self.reported])
    }

    pub fn outboxes_mut(&mut self) -> impl Iterator<Item = &mut Outbox> {
        self.goal
            .outbox_mut()
            .into_iter()
            .chain([&mut self.reported])
    }

    /// The size of the solutions that it holds.
    pub fn waiting(&self) -> usize {
        self.outboxes().map(Outbox::size).sum()
    }

    pub fn work_done(&self) -> u64 {
        self.searcher.ledger.work + self.slots.iter().map(|slot| slot.ledger.work).sum::<u64>()
    }

    pub fn counters(&self) -> Counters {
        let mut counters = self.searcher.ledger.report();
        self.slots
            .iter()
            .for_each(|slot| counters += slot.ledger.report());
        counters
    }

    /// Works until this or another thread ends the round.
    pub fn work(&mut self, context: &Context, pool: &Pool<'_>, round: Round) {
        let _end = EndOnDrop(pool);
        let work_before = self.work_done();
        let search_end = self.searcher.ledger.work.saturating_add(round.search_work);
        while self.slice(context, pool, round) {
            let work = self.work_done() - work_before;
            let waiting = self.waiting();
            if pool.has_ended()
                || self.is_exhausted
                || context.wants_pause()
                || work >= round.work
                || self.searcher.ledger.work >= search_end
                || waiting >= round.outbox
                || waiting > 0 && work >= round.delivery_work
                || context.is_full()
                || context.check_limits().is_err()
                || round
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
            {
                return;
            }
            let has_given = pool.share(|cubes| self.searcher.path.donate(cubes));
            self.searcher.ledger.counters.donations += u64::from(has_given);
        }
    }

    /// Runs one slice, unless there is no more work for this thread in this round.
    fn slice(&mut self, context: &Context, pool: &Pool<'_>, round: Round) -> bool {
        let searcher = &mut *self.searcher;
        if !searcher.path.is_busy() {
            if !pool.take(|cube, portion| searcher.path.set_cube(cube, portion)) {
                return false;
            }
        } else if !round.is_led
            && let Some(slot) = Slot::most_due(&mut self.slots, context, &searcher.ledger)
        {
            let has_searched = std::mem::take(&mut self.has_searched);
            if has_searched && !context.is_solvable() && !searcher.path.found().is_zero() {
                context.note_solvable();
            }
            self.is_exhausted =
                slot.run(context, self.thread, &mut self.reported) == Verdict::Exhausted;
            return true;
        }
        let work_before = searcher.ledger.work;
        let nodes_before = searcher.ledger.nodes;
        let slice = Slice {
            work: context.settings.pace.slice,
            nodes: context.nodes_left(),
            outbox: round.outbox,
        };
        self.goal.pursue(searcher, context, slice);
        self.has_searched = true;
        let work = searcher.ledger.work - work_before;
        context.charge(work, searcher.ledger.nodes - nodes_before);
        if let Question::Minimize(_) = context.question {
            let done = searcher.path.share_done();
            context.note_forecast(self.forecast.update(searcher.ledger.work, done));
        }
        for slot in &mut self.slots {
            slot.observe(searcher);
            slot.earn(work);
        }
        true
    }
}

//! One thread's part in a round: slices of search, with the limits and the other threads attended
//! to in between.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::pool::{EndOnDrop, Pool};
use super::scout::Scout;
use super::shared::Shared;
use super::walker::Walker;

/// Work in a slice: about a tenth of a millisecond, which bounds how long a limit or a hungry
/// thread waits.
pub(super) const SLICE: u64 = 300_000;

/// When a round ends, short of the search's own end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    /// When a worker has done this much work.
    pub work: u64,
    /// At this time.
    pub deadline: Option<Instant>,
    /// When an outbox has grown to this size.
    pub outbox_size: usize,
    /// When a worker has solutions to deliver, and has done this much work.
    pub delivery_work: u64,
}

#[derive(Debug)]
pub(super) struct Worker {
    thread: usize,
    pub main: Box<Walker>,
    pub scout: Option<Scout>,
    /// Whether the scout has been through the whole problem.
    pub scouted_all: bool,
}

impl Worker {
    pub fn new(shared: &Shared, thread: usize) -> Worker {
        Worker {
            thread,
            main: shared.walker(),
            scout: None,
            scouted_all: false,
        }
    }

    pub fn walkers(&self) -> impl Iterator<Item = &Walker> {
        std::iter::once(&*self.main).chain(self.scout.as_ref().map(|scout| &*scout.walker))
    }

    pub fn walkers_mut(&mut self) -> impl Iterator<Item = &mut Walker> {
        std::iter::once(&mut *self.main).chain(self.scout.as_mut().map(|scout| &mut *scout.walker))
    }

    /// Works until this or another thread ends the round.
    pub fn work(&mut self, shared: &Shared, pool: &Pool<'_>, round: Round) {
        let _end = EndOnDrop(pool);
        let slice = if shared.settings.stress.is_some() {
            1
        } else {
            SLICE
        };
        let (work_before, mut nodes_before) = self.effort();
        while self.slice(shared, pool, slice, round.outbox_size) {
            let (work, nodes) = self.effort();
            let all_nodes = shared
                .nodes
                .fetch_add(nodes - nodes_before, Ordering::Relaxed)
                + nodes
                - nodes_before;
            nodes_before = nodes;
            let outbox_size = self
                .walkers()
                .map(|walker| walker.outbox.size())
                .sum::<usize>();
            if pool.has_ended()
                || self.scouted_all
                || outbox_size >= round.outbox_size
                || work - work_before
                    >= if outbox_size > 0 {
                        round.delivery_work.min(round.work)
                    } else {
                        round.work
                    }
                || shared.limits.reached(all_nodes).is_some()
                || round
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
            {
                return;
            }
            self.main.ledger.counters.donations += u64::from(pool.share(&mut self.main.stack));
        }
    }

    /// Runs one slice, unless there is no more work for this thread in this round.
    fn slice(&mut self, shared: &Shared, pool: &Pool<'_>, work: u64, outbox_size: usize) -> bool {
        if !self.main.is_busy() {
            if !pool.take(&mut self.main.stack) {
                return false;
            }
            self.main.start(shared);
        } else if Scout::is_due(self.scout.as_ref(), &self.main, shared) {
            self.scouted_all = self
                .scout
                .get_or_insert_with(|| Scout::new(shared, self.thread))
                .run(shared, work);
            return true;
        }
        self.main
            .run(shared, work, shared.nodes_left(), outbox_size);
        true
    }

    /// Work and nodes so far.
    fn effort(&self) -> (u64, u64) {
        self.walkers().fold((0, 0), |(work, nodes), walker| {
            (
                work + walker.ledger.work,
                nodes + walker.ledger.counters.nodes,
            )
        })
    }
}

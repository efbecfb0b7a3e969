//! What a search says about itself: statistics, and progress on the way.

use std::fmt;
use std::time::Duration;

use quadrille_base::{Count, Counters};
use quadrille_search::goal::{relative_gap, saturate};

/// What a query took. The numbers depend on the engine and the threads, and may change from release
/// to release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    #[doc(hidden)]
    pub counters: Counters,
    elapsed: Duration,
}

impl Statistics {
    pub(super) fn new(counters: Counters, elapsed: Duration) -> Statistics {
        Statistics { counters, elapsed }
    }

    /// The nodes of the search tree that were visited.
    pub fn nodes(&self) -> u64 {
        self.counters.nodes
    }

    /// The nodes whose counts were found in the memo.
    pub fn memo_hits(&self) -> u64 {
        self.counters.memo_hits
    }

    /// Whether a method was dropped for lack of memory. The query goes on without it, and may be far
    /// quicker with a higher [limit](super::Solver::memory_limit).
    pub fn lacked_memory(&self) -> bool {
        self.counters.shortages > 0
    }

    /// The time by the clock.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

/// The statistics of two queries, one after the other.
impl std::ops::AddAssign for Statistics {
    fn add_assign(&mut self, other: Statistics) {
        self.counters += other.counters;
        self.elapsed += other.elapsed;
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counters {
            nodes,
            links_nodes,
            memo_hits,
            products,
            restarts,
            sweeps,
            ..
        } = self.counters;
        let swept = if sweeps > 0 {
            "; answered by the sweep"
        } else {
            ""
        };
        let engine = match links_nodes {
            0 => "bitset",
            _ if self.counters.handoffs == 0 => "links",
            _ => "links and bitset",
        };
        write!(
            f,
            "{nodes} nodes in {:.3} s; engine: {engine}; ",
            self.elapsed.as_secs_f64()
        )?;
        write!(
            f,
            "memo hits: {memo_hits}; products: {products}; restarts: {restarts}{swept}"
        )
    }
}

/// How far a search has come, for [`Solver::on_progress`](super::Solver::on_progress).
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub(super) found: Count,
    pub(super) share_at_start: f64,
    pub(super) share_left: f64,
    pub(super) cost: Option<i128>,
    pub(super) bound: Option<i128>,
    pub(super) statistics: Statistics,
}

impl Progress {
    /// The estimated part of the search that is done, from 0 to 1, with what was done before
    /// resuming.
    ///
    /// The alternatives of each branch are taken to be equally large. The memo makes later ones
    /// cheaper, so where it helps, the search ends sooner than this suggests.
    pub fn fraction(&self) -> f64 {
        (1.0 - self.share_left).clamp(0.0, 1.0)
    }

    /// The solutions so far, with those before resuming.
    pub fn found(&self) -> &Count {
        &self.found
    }

    /// When minimizing: the least cost so far, if there is a solution and that fits in an `i64`.
    pub fn cost(&self) -> Option<i64> {
        self.cost?.try_into().ok()
    }

    /// When minimizing: no solution costs less than this. When maximizing: none is worth more. It is
    /// the nearest `i64`.
    pub fn bound(&self) -> Option<i64> {
        self.bound.map(saturate)
    }

    /// When minimizing, once there is a solution: |cost − bound| / max(|cost|, 1).
    pub fn gap(&self) -> Option<f64> {
        Some(relative_gap(self.cost?, self.bound?))
    }

    /// The time left at the pace of this run, once there is a pace.
    pub fn time_left(&self) -> Option<Duration> {
        let done = self.share_at_start - self.share_left;
        let seconds = self.statistics.elapsed.as_secs_f64() * self.share_left / done;
        Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|_| done > 1e-12)
    }

    /// What this run has taken so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

//! How far off the end of the complete search looks, and the share that a strategy should have.
//!
//! A share that grows as the square root of the work ahead over the work behind is large while the
//! search is stuck, and yet adds only a fixed part to a search that goes steadily to its end.

use crate::engine::Hybrid;
use crate::runtime::Cubes;
use crate::search::Searcher;
use crate::tuning::Shares;

#[derive(Debug, Default)]
pub(super) struct Outlook {
    /// The search's work, and the part of the tree that it had left, at the last look.
    work: u64,
    left: f64,
    /// The work ahead at the recent rate, over the work behind. It takes two looks.
    remoteness: Option<f64>,
}

impl Outlook {
    /// Takes a look if the search has done half as much again since the last. Says whether it has.
    pub fn observe(&mut self, search: &Searcher<Hybrid>) -> bool {
        let work = search.ledger.work;
        if work <= self.work + self.work / 2 {
            return false;
        }
        let mut cubes = Cubes::default();
        search.path.remaining(&mut cubes);
        let left = cubes.share();
        // More is left than before only if the search has gone on to another cube.
        if left <= self.left && left > 0.0 {
            let ahead = (work - self.work) as f64 * left / (self.left - left);
            self.remoteness = Some(ahead / work as f64);
        }
        self.work = work;
        self.left = left;
        true
    }

    /// The work to give a strategy for each unit of the search's.
    pub fn share(&self, shares: Shares) -> f64 {
        let share = |remoteness: f64| shares.halfway * remoteness.sqrt();
        self.remoteness
            .map_or(1.0, share)
            .clamp(shares.least, shares.most)
    }
}

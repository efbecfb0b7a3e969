//! What a search has learned of a problem, so that another need not start from nothing.

use super::Emphasis;
use super::failures::FailureRates;
use super::tuner::Tuner;

/// All of it, for another searcher of the same query.
#[derive(Clone, Debug)]
pub(crate) struct Experience {
    pub(super) tuner: Tuner,
    pub(super) failures: FailureRates,
}

impl Experience {
    pub fn emphasis(&self) -> Emphasis {
        self.failures.emphasis()
    }

    /// Its gist. The emphasis is part of that if it `is_rehearsed`.
    pub fn lessons(&self, is_rehearsed: bool) -> Lessons {
        Lessons {
            bands: self.tuner.lessons(),
            rates: self.failures.lessons(),
            emphasis: is_rehearsed.then(|| self.emphasis()),
        }
    }
}

/// The gist, in whole numbers, for a checkpoint. Any values at all give the right answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lessons {
    /// Per band of the tuner: its tactic, its number of subtrees, and their mean work.
    pub bands: Vec<[u32; 3]>,
    /// Per primary item, unless they are very many: its failures in a thousand tries.
    pub rates: Vec<u32>,
    pub emphasis: Option<Emphasis>,
}

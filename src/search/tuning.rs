//! What a search has learned of how to search a problem, so that another need not start from
//! nothing.

use quadrille_base::Problem;

use super::BranchOrder;
use super::failures::FailureRates;
use super::tuner::Tuner;

/// All of it, for another searcher of the same query.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(super) tuner: Tuner,
    pub(super) failures: FailureRates,
}

impl Tuning {
    /// Whether the search lives on its memo, and so should keep to a steady order.
    pub fn is_steady(&self) -> bool {
        self.tuner.prefers_earliest()
    }

    /// The most live options of the nodes that the search has been finishing.
    pub fn largest_finished(&self) -> usize {
        self.tuner.largest_finished()
    }

    /// The branch order, once one has been chosen.
    pub fn order(&self) -> Option<BranchOrder> {
        self.failures.order()
    }

    pub fn set_order(&mut self, problem: &Problem, order: BranchOrder) {
        self.failures.set_order(problem, order);
    }

    pub fn summary(&self) -> TuningSummary {
        TuningSummary {
            bands: self.tuner.summary(),
            rates: self.failures.summary(),
            order: self.order(),
        }
    }
}

/// Its gist, in whole numbers, for a checkpoint. Any values at all give the right answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TuningSummary {
    /// Per band of the tuner: its tactic, its number of subtrees, and their mean work.
    pub bands: Vec<[u32; 3]>,
    /// Per primary item, unless they are very many: its failures in a thousand tries.
    pub rates: Vec<u32>,
    pub order: Option<BranchOrder>,
}

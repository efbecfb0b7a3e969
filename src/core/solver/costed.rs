//! A solution with its costs, and how far from the best it may be.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use quadrille_base::{OptionId, Solution};
use quadrille_search::goal::{relative_gap, saturate};

use super::Error;

/// A solution with its cost. It dereferences to a slice of its options' ids, as a [`Solution`] does.
/// It compares by its costs and its options, whatever its bound.
#[derive(Clone, Debug)]
pub struct CostedSolution {
    pub(super) costs: Vec<i64>,
    pub(super) solution: Solution,
    bound: i64,
    is_proven: bool,
}

impl CostedSolution {
    pub(super) fn new(
        costs: Vec<i128>,
        solution: Solution,
        bound: i128,
        is_proven: bool,
    ) -> Result<CostedSolution, Error> {
        let costs: Result<_, _> = costs.into_iter().map(i64::try_from).collect();
        Ok(CostedSolution {
            costs: costs.map_err(|_| Error::CostOverflow)?,
            solution,
            bound: saturate(bound),
            is_proven,
        })
    }

    fn key(&self) -> (&[i64], &Solution) {
        (&self.costs, &self.solution)
    }

    /// No solution costs less than this, or when maximizing is worth more, other than those that
    /// come before this one in the same list. It is the cost itself if the search finished, and
    /// otherwise the nearest `i64`.
    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// How far the cost may be from the best: |cost − bound| / max(|cost|, 1).
    pub fn gap(&self) -> f64 {
        relative_gap(self.cost().into(), self.bound.into())
    }

    /// Whether it is shown that only those before it in the same list are better, in any objective.
    pub fn is_proven(&self) -> bool {
        self.is_proven
    }

    /// The total in the first objective: the costs of its options, and its penalties. When
    /// maximizing, those are subtracted.
    pub fn cost(&self) -> i64 {
        self.costs[0]
    }

    /// The same for each of the model's [objectives](crate::ModelBuilder::set_costs).
    pub fn costs(&self) -> &[i64] {
        &self.costs
    }

    /// The options.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl PartialEq for CostedSolution {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for CostedSolution {}

impl PartialOrd for CostedSolution {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for CostedSolution {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for CostedSolution {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl std::ops::Deref for CostedSolution {
    type Target = [OptionId];

    fn deref(&self) -> &[OptionId] {
        &self.solution
    }
}

impl From<CostedSolution> for Solution {
    fn from(costed: CostedSolution) -> Solution {
        costed.solution
    }
}

//! The cheapest solutions, by branch and bound.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use quadrille_base::{OptionId, Question, Solution};
use quadrille_search::goal::{relative_gap, saturate};

use super::run::Run;
use super::{Error, Solver};

/// A solution with the sum of its options' costs. It dereferences to a slice of their ids, as a
/// [`Solution`] does. It compares by its cost and its options, whatever its bound.
#[derive(Clone, Debug)]
pub struct CostedSolution {
    cost: i64,
    solution: Solution,
    bound: i64,
}

impl CostedSolution {
    pub(super) fn new(
        cost: i128,
        solution: Solution,
        floor: i128,
    ) -> Result<CostedSolution, Error> {
        Ok(CostedSolution {
            cost: cost.try_into().map_err(|_| Error::CostOverflow)?,
            solution,
            bound: saturate(floor.min(cost)),
        })
    }

    fn key(&self) -> (i64, &Solution) {
        (self.cost, &self.solution)
    }

    /// No solution costs less than this, other than those that come before this one in the same
    /// list. It is the cost itself if the search finished, and is never below `i64::MIN`.
    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// How far the cost may be from the least: (cost − bound) / max(|cost|, 1).
    pub fn gap(&self) -> f64 {
        relative_gap(self.cost.into(), self.bound.into())
    }

    /// The total cost.
    pub fn cost(&self) -> i64 {
        self.cost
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

impl Solver<'_> {
    /// Lets [`minimize`](Self::minimize) and [`cheapest`](Self::cheapest) end as soon as the
    /// [gap](CostedSolution::gap) of each solution is at most this: 0.01 for one percent. The
    /// default is 0, and anything that is not a positive number means the same. They refuse a gap
    /// of 1 or more.
    pub fn gap(mut self, gap: f64) -> Self {
        self.settings.gap = gap.max(0.0);
        self
    }

    /// A solution of least total cost, or `None` if there is no solution.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let (out, back) = (builder.primary(), builder.primary());
    /// builder.option_with_cost("single out", [out], 40);
    /// builder.option_with_cost("single back", [back], 45);
    /// builder.option_with_cost("return", [out, back], 70);
    /// let model = builder.build()?;
    ///
    /// let best = model.solver().minimize()?.expect("there are tickets");
    /// assert_eq!(best.cost(), 70);
    /// assert!(model.labels(&best).eq(&["return"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`cheapest`](Self::cheapest).
    pub fn minimize(&mut self) -> Result<Option<CostedSolution>, Error> {
        Ok(self.cheapest(1)?.pop())
    }

    /// The `count` cheapest solutions, cheapest first, or all of them if there are fewer. Which of
    /// several equally cheap ones are given is not promised.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count); a stopped search has its [best so far](super::Stopped::best).
    /// Costs are summed exactly, and [`Error::CostOverflow`] says that a total to be reported does
    /// not fit in an `i64`. It stops with [`StopReason::MemoryLimit`](crate::StopReason) if the
    /// solutions outgrow a quarter of the memory limit, and can be resumed with a larger one.
    pub fn cheapest(&mut self, count: usize) -> Result<Vec<CostedSolution>, Error> {
        if self.settings.gap >= 1.0 {
            return Err(Error::GapTooLarge(self.settings.gap));
        }
        let mut run = Run::start(self, Question::Minimize(count))?;
        while run.advance(self, None)? {
            let schedule = &run.schedule;
            if !schedule.is_finished() && schedule.context.incumbents().is_good_enough() {
                run.end(self);
                break;
            }
        }
        run.cheapest().collect()
    }
}

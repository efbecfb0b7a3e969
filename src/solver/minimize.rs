//! The cheapest solutions, by branch and bound.

use super::run::Run;
use super::{Error, Solver};
use crate::model::{OptionId, Solution};
use crate::search::Question;

/// A solution with the sum of its options' costs. It dereferences to a slice of their ids, as a
/// [`Solution`] does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CostedSolution {
    cost: i64,
    solution: Solution,
}

impl CostedSolution {
    pub(super) fn new(cost: i128, solution: Solution) -> Result<CostedSolution, Error> {
        Ok(CostedSolution {
            cost: cost.try_into().map_err(|_| Error::CostOverflow)?,
            solution,
        })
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
    /// not fit in an `i64`.
    pub fn cheapest(&mut self, count: usize) -> Result<Vec<CostedSolution>, Error> {
        let mut run = Run::start(self, Question::Minimize(count))?;
        run.complete(self)?;
        run.cheapest().collect()
    }
}

//! Solutions up to symmetry: one for each class that a group of automorphisms makes.
//!
//! `subject` establishes the group. `tree` divides the solutions until the symmetry that is left is
//! small or none, and `query` gives what is then left to ordinary searches. A small group's classes
//! are counted by Burnside's lemma, from the models that `quotient` makes.

mod forced;
mod query;
mod quotient;
mod subject;
mod tree;
mod twins;

use std::borrow::Borrow;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use quadrille_base::{Count, OptionId, Solution};

use super::{Error, Solver, Statistics, Uniqueness};
use query::Query;

impl<'a> Solver<'a> {
    /// Makes [`count_distinct`](Self::count_distinct) and its kin go by the group that these
    /// permutations generate, in place of the model's whole group. Each gives the image of every
    /// option, in order. No other query looks at them.
    pub fn generators(
        mut self,
        generators: impl IntoIterator<Item = impl IntoIterator<Item = impl Borrow<OptionId>>>,
    ) -> Self {
        let known = self.generators.get_or_insert_default();
        for images in generators {
            known.push(images.into_iter().map(|image| image.borrow().0).collect());
        }
        self
    }

    /// The number of solutions that differ by more than a symmetry.
    ///
    /// A *symmetry* is a permutation of the options that, with some renaming of the items and of
    /// each item's colors, leaves the model as it was: its bounds, weights, costs and rules, and which
    /// options are required and forbidden. The group may be of any size.
    ///
    /// ```
    /// // Three guests choose among three seats that are all alike.
    /// let mut builder = quadrille::Model::builder();
    /// let seats = builder.secondaries(3);
    /// let mut options = Vec::new();
    /// for guest in builder.primaries(3) {
    ///     options.extend(seats.iter().map(|&seat| builder.option((), [guest, seat])));
    /// }
    /// let model = builder.build()?;
    /// assert_eq!(model.count(), 6);
    /// assert_eq!(model.solver().count_distinct()?, 1);
    ///
    /// // At a round table, only turning it makes no difference.
    /// let turn = [1, 2, 0, 4, 5, 3, 7, 8, 6].map(|index| options[index]);
    /// assert_eq!(model.solver().generators([turn]).count_distinct()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), but it gives and takes no checkpoint, and stops with
    /// [`StopReason::MemoryLimit`](crate::StopReason) if the group does not fit in memory. It gives
    /// [`Error::BadGenerator`] for a [generator](Self::generators) that is no symmetry, and
    /// [`Error::UnknownSymmetry`] if the model has a [constraint](crate::Constraint) of
    /// the user's own.
    pub fn count_distinct(&mut self) -> Result<Count, Error> {
        Query::start(self)?.count(self)
    }

    /// One solution of each class that [`count_distinct`](Self::count_distinct) counts, as they are
    /// asked for. Which one is not promised. An error is the last thing that it yields.
    pub fn distinct_solutions(self) -> DistinctSolutions<'a> {
        DistinctSolutions {
            solver: self,
            query: None,
            ended: false,
        }
    }

    /// Calls `visit` with each of [those](Self::distinct_solutions). Ends early if it breaks, and
    /// returns what it broke with.
    ///
    /// # Errors
    ///
    /// As for [`count_distinct`](Self::count_distinct).
    pub fn try_for_each_distinct<B>(
        &mut self,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let mut query = Query::start(self)?;
        while let Some(solution) = query.next_solution(self)? {
            if let ControlFlow::Break(value) = visit(&solution) {
                self.statistics = query.statistics();
                return Ok(ControlFlow::Break(value));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether there is no solution, one up to symmetry, or several that differ by more.
    ///
    /// # Errors
    ///
    /// As for [`count_distinct`](Self::count_distinct).
    pub fn unique_distinct(&mut self) -> Result<Uniqueness, Error> {
        let mut query = Query::start(self)?;
        let Some(first) = query.next_solution(self)? else {
            return Ok(Uniqueness::None);
        };
        let second = query.next_solution(self)?;
        self.statistics = query.statistics();
        Ok(match second {
            Some(second) => Uniqueness::Multiple(first, second),
            None => Uniqueness::Unique(first),
        })
    }

    /// The order of the group that [`count_distinct`](Self::count_distinct) goes by: how many
    /// symmetries there are, the identity among them.
    ///
    /// # Errors
    ///
    /// As for [`count_distinct`](Self::count_distinct).
    pub fn count_symmetries(&mut self) -> Result<Count, Error> {
        Ok(Query::start(self)?.group_order())
    }
}

/// One solution of each class, from [`Solver::distinct_solutions`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct DistinctSolutions<'a> {
    solver: Solver<'a>,
    /// Started by the first call of `next`.
    query: Option<Query>,
    ended: bool,
}

impl DistinctSolutions<'_> {
    /// What the search has taken so far.
    pub fn statistics(&self) -> Statistics {
        let query = self.query.as_ref();
        query.map(Query::statistics).unwrap_or_default()
    }

    fn try_next(&mut self) -> Result<Option<Solution>, Error> {
        let query = match &mut self.query {
            Some(query) => query,
            unstarted => unstarted.insert(Query::start(&mut self.solver)?),
        };
        query.next_solution(&mut self.solver)
    }
}

impl Iterator for DistinctSolutions<'_> {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = (!self.ended).then(|| self.try_next().transpose())?;
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl FusedIterator for DistinctSolutions<'_> {}

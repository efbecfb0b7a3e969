//! Counting all tilings, with a search of only one placement from each class of the anchor.

use std::collections::BTreeSet;

use super::Tiling;
use super::isometry::Symmetry;
use super::items::Form;
use crate::count::Count;
use crate::solver::{CheckpointMismatch, Error, Solver};

pub(super) const NO_LIMIT: &str = "a query with no limit cannot fail";

impl Tiling {
    /// The number of tilings. It is that of the [model](Self::model), found with less search.
    pub fn count(&self) -> Count {
        self.count_with(|mut solver| solver.count())
            .expect(NO_LIMIT)
    }

    /// Like [`count`](Self::count), but each of its few searches is made by `count`, which can set
    /// threads and limits before it calls [`Solver::count`].
    ///
    /// ```
    /// # use quadrille::puzzles::tiling::{Piece, Tiling};
    /// let tiling = Tiling::builder("8x8".parse()?).pieces(Piece::built_in("dominoes")?).build()?;
    /// assert_eq!(tiling.count_with(|solver| solver.threads(2).count())?, 12_988_816);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first that `count` gives. What a stopped search had found is of that search alone.
    pub fn count_with(
        &self,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        match self.count_on(Form::Filled, &mut count) {
            // The caller may be resuming a search of the plain model.
            Err(Error::WrongCheckpoint(CheckpointMismatch::Model)) if self.demands.fills => {
                self.count_on(Form::Plain, &mut count)
            }
            total => total,
        }
    }

    fn count_on(
        &self,
        form: Form,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        let model = self.model_in(form);
        let anchor = self.group(Symmetry::All).anchor(form);
        if anchor.is_empty() {
            return count(model.solver());
        }
        let sizes = anchor.iter().map(|&(_, size)| size);
        let mut total = Count::ZERO;
        for size in BTreeSet::from_iter(sizes.filter(|&size| size > 0)) {
            let others = anchor.iter().filter(|&&(_, other)| other != size);
            let solver = model.solver().forbid(others.map(|&(id, _)| id));
            total += count(solver)? * Count::from(size);
        }
        Ok(total)
    }
}

//! Tilings that differ by more than a symmetry.
//!
//! They are counted by Burnside's lemma. A listing searches one placement from each class of an
//! anchor, and keeps the first of each tiling's images that it meets.

use std::sync::Arc;

use quadrille_base::{Count, OptionId};
use quadrille_core::{Error, Solver};

use super::Tiling;
use super::isometry::{Isometries, Symmetry};
use super::symmetries::{Numbering, Symmetries};
use crate::older;

/// A puzzle's tilings, with those that are symmetric to each other taken as one. Made by
/// [`Tiling::distinct`].
///
/// ```
/// use quadrille::puzzles::tiling::{Piece, Symmetry, Tiling};
///
/// let tiling = Tiling::builder("3x3x3".parse()?).pieces(Piece::built_in("soma")?).build()?;
/// assert_eq!(tiling.distinct(Symmetry::All).count(), 240);
/// assert_eq!(tiling.distinct(Symmetry::Rotations).count(), 480);
/// # Ok::<(), quadrille::puzzles::PuzzleError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Distinct<'a> {
    tiling: &'a Tiling,
    symmetry: Symmetry,
    /// Whether its anchor may be the gap, or a cell that may stay empty.
    anchors_gaps: bool,
}

impl<'a> Distinct<'a> {
    /// How many there are.
    pub fn count(&self) -> Count {
        self.count_with(|mut solver| solver.count())
            .expect("a query with no limit cannot fail")
    }

    /// Like [`count`](Self::count), in the manner of [`Tiling::count_with`].
    ///
    /// # Errors
    ///
    /// The first that `count` gives.
    pub fn count_with(
        &self,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        self.count_from(self.tiling.count_with(&mut count)?, count)
    }

    /// Like [`count_with`](Self::count_with), given the `total` number of tilings, as a resumed
    /// search or a cluster has found it. The searches that are left are far smaller, and come in
    /// the same order on each call.
    ///
    /// # Errors
    ///
    /// The first that `count` gives.
    pub fn count_from<E>(
        &self,
        total: Count,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, E>,
    ) -> Result<Count, E> {
        if total.is_zero() {
            return Ok(total);
        }
        let isometries = Isometries::of(self.tiling, self.symmetry);
        let numbering = Numbering::new(self.tiling);
        let whole = &self.tiling.model;
        let mut sum = total.clone();
        for (member, size) in isometries.classes(self.tiling) {
            let permutation = numbering.permutation(&isometries, member);
            let unchanged = if permutation.images().is_sorted() {
                total.clone()
            } else {
                let model = whole.unchanged_by(&permutation.cycles());
                count(older::once_with_helpers(model, Arc::clone(whole), permutation).solver())?
            };
            sum += unchanged * Count::from(size);
        }
        let mean = sum.checked_div_rem(isometries.len() as u64);
        Ok(mean.expect("a group is not empty").0)
    }

    /// A solver of the [model](Tiling::model), for listing them. It skips most
    /// symmetric copies, and keeps every tiling that [`is_representative`](Self::is_representative)
    /// accepts.
    pub fn solver(&self) -> Solver<'a> {
        let anchor = self.tiling.anchor(self.symmetry, self.anchors_gaps);
        let skipped = anchor.iter().filter(|&&(_, size)| size == 0);
        let solver = self.tiling.model.solver();
        solver.forbid(skipped.map(|&(id, _)| id))
    }

    /// Whether a solution of the model is the one that stands for all those that are
    /// symmetric to it.
    pub fn is_representative(&self, solution: &[OptionId]) -> bool {
        let anchor = self.tiling.anchor(self.symmetry, self.anchors_gaps);
        let mut own = Vec::from_iter(solution.iter().map(|id| id.index() as u32));
        own.sort_unstable();
        let is_skipped = |&option: &u32| {
            let id = OptionId::from_index(option as usize);
            anchor.binary_search(&(id, 0)).is_ok()
        };
        let comes_first = |image: &mut [u32]| {
            image.sort_unstable();
            *image < *own && !image.iter().any(is_skipped)
        };
        let symmetries = self.tiling.symmetries(self.symmetry);
        !own.iter().any(is_skipped) && !symmetries.any_image(&own, comes_first)
    }
}

impl Tiling {
    /// The tilings that differ by more than a symmetry of the board. Only those motions count that
    /// take every tiling to a tiling.
    pub fn distinct(&self, symmetry: Symmetry) -> Distinct<'_> {
        Distinct {
            tiling: self,
            symmetry,
            anchors_gaps: true,
        }
    }

    fn distinct_by_pieces(&self) -> Distinct<'_> {
        Distinct {
            anchors_gaps: false,
            ..self.distinct(Symmetry::All)
        }
    }

    /// The number of tilings that differ by more than a rotation or a reflection of the board. It
    /// is short for [`Distinct::count`] with [`Symmetry::All`].
    pub fn count_distinct(&self) -> Count {
        self.distinct(Symmetry::All).count()
    }

    /// The same, in the manner of [`count_with`](Self::count_with).
    ///
    /// # Errors
    ///
    /// The first that `count` gives.
    pub fn count_distinct_with(
        &self,
        count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        self.distinct(Symmetry::All).count_with(count)
    }

    /// A solver of the [model](Self::model), for listing distinct tilings. It skips most symmetric
    /// copies, and keeps every tiling that [`is_representative`](Self::is_representative) accepts.
    /// Where cells may stay empty, [`Distinct::solver`] is quicker.
    ///
    /// ```
    /// # use quadrille::puzzles::tiling::{Piece, Tiling};
    /// let tiling = Tiling::builder("4x4".parse()?).pieces(Piece::built_in("dominoes")?).build()?;
    /// let mut distinct = 0;
    /// tiling.distinct_solver().for_each(|solution| {
    ///     distinct += u32::from(tiling.is_representative(solution));
    /// })?;
    /// assert_eq!(distinct, 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distinct_solver(&self) -> Solver<'_> {
        self.distinct_by_pieces().solver()
    }

    /// Whether a tiling is the one that stands for all its rotations and reflections.
    pub fn is_representative(&self, solution: &[OptionId]) -> bool {
        self.distinct_by_pieces().is_representative(solution)
    }

    pub(crate) fn anchor(&self, symmetry: Symmetry, uses_gaps: bool) -> &[(OptionId, u64)] {
        &self.symmetries(symmetry).anchors[usize::from(uses_gaps)]
    }

    fn symmetries(&self, symmetry: Symmetry) -> &Symmetries {
        self.symmetries[symmetry as usize].get_or_init(|| Symmetries::of(self, symmetry))
    }
}

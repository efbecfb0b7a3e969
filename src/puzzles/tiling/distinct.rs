//! Tilings that differ by more than a symmetry.
//!
//! By Burnside's lemma, their number is the mean over all symmetries of the tilings that each
//! leaves unchanged. Those are counted on small models whose options are whole orbits of
//! placements.

use std::collections::BTreeSet;

use super::Tiling;
use super::counting::NO_LIMIT;
use super::group::{Numbering, Permutation};
use super::isometry::Symmetry;
use super::items::Form;
use crate::count::Count;
use crate::model::{Model, OptionId};
use crate::solver::{Error, Solver};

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
    form: Form,
}

impl<'a> Distinct<'a> {
    /// How many there are.
    pub fn count(&self) -> Count {
        self.count_with(|mut solver| solver.count())
            .expect(NO_LIMIT)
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
        let isometries = &self.tiling.group(self.symmetry).isometries;
        let numbering = Numbering::new(self.tiling);
        let mut sum = total.clone();
        for (member, size) in isometries.classes(self.tiling) {
            let permutation = numbering.permutation(isometries, member);
            let unchanged = match permutation.is_sorted() {
                true => total.clone(),
                false => count(unchanged_by(self.tiling, &permutation).solver())?,
            };
            sum += unchanged * Count::from(size);
        }
        let mean = sum.checked_div_rem(isometries.len() as u64);
        Ok(mean.expect("a group is not empty").0)
    }

    /// A solver of the [filled model](Tiling::filled_model), for listing them. It skips most
    /// symmetric copies, and keeps every tiling that [`is_representative`](Self::is_representative)
    /// accepts.
    pub fn solver(&self) -> Solver<'a> {
        let anchor = self.tiling.group(self.symmetry).anchor(self.form);
        let skipped = anchor.iter().filter(|&&(_, size)| size == 0);
        let solver = self.tiling.model_in(self.form).solver();
        solver.forbid(skipped.map(|&(id, _)| id))
    }

    /// Whether a solution of the filled model is the one that stands for all those that are
    /// symmetric to it.
    pub fn is_representative(&self, solution: &[OptionId]) -> bool {
        let group = self.tiling.group(self.symmetry);
        let is_in_model = |&&id: &&OptionId| self.form == Form::Filled || !self.tiling.is_gap(id);
        let options = solution.iter().filter(is_in_model);
        let mut own = Vec::from_iter(options.map(|id| id.index() as u32));
        own.sort_unstable();
        let is_skipped = |&option: &u32| {
            let id = OptionId::from_index(option as usize);
            group.anchor(self.form).binary_search(&(id, 0)).is_ok()
        };
        let comes_first = |image: &mut [u32]| {
            image.sort_unstable();
            *image < *own && !image.iter().any(is_skipped)
        };
        !own.iter().any(is_skipped) && !group.any_image(&own, comes_first)
    }
}

impl Tiling {
    /// The tilings that differ by more than a symmetry of the board. Only those motions count that
    /// take every tiling to a tiling.
    pub fn distinct(&self, symmetry: Symmetry) -> Distinct<'_> {
        Distinct {
            tiling: self,
            symmetry,
            form: Form::Filled,
        }
    }

    fn distinct_in_plain_model(&self) -> Distinct<'_> {
        Distinct {
            form: Form::Plain,
            ..self.distinct(Symmetry::All)
        }
    }

    /// The number of tilings that differ by more than a rotation or a reflection of the board. It
    /// is short for [`Distinct::count`] with [`Symmetry::All`].
    pub fn count_distinct(&self) -> Count {
        self.distinct(Symmetry::All).count()
    }

    /// Like [`count_distinct`](Self::count_distinct), in the manner of
    /// [`count_with`](Self::count_with).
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
        self.distinct_in_plain_model().solver()
    }

    /// Whether a tiling is the one that stands for all its rotations and reflections.
    pub fn is_representative(&self, solution: &[OptionId]) -> bool {
        self.distinct_in_plain_model().is_representative(solution)
    }
}

fn orbits(permutation: &Permutation) -> impl Iterator<Item = Vec<OptionId>> {
    let mut is_seen = vec![false; permutation.len()];
    let orbits = (0..permutation.len()).map(move |mut option| {
        let mut orbit = Vec::new();
        while !std::mem::replace(&mut is_seen[option], true) {
            orbit.push(OptionId::from_index(option));
            option = permutation[option] as usize;
        }
        orbit
    });
    orbits.filter(|orbit| !orbit.is_empty())
}

/// A model with one solution for each tiling that a symmetry leaves unchanged.
///
/// An option can hold an item only once, so an orbit with several copies of a piece uses up the
/// others through helper options. An idle option stands in for the helpers whenever the orbit is
/// not taken.
fn unchanged_by(tiling: &Tiling, permutation: &Permutation) -> Model<()> {
    let mut builder = Model::builder();
    let declared = tiling.declare(&mut builder, Form::Filled);
    for orbit in orbits(permutation) {
        let placements = || tiling.filled.labels(&orbit);
        let covered = placements().flat_map(|placement| &placement.cells);
        let mut items = Vec::from_iter(covered.map(|&cell| declared.cells[cell]));
        let used = BTreeSet::from_iter(placements().map(|placement| placement.piece));
        let copies = orbit.len() / used.len();
        if BTreeSet::from_iter(&items).len() < items.len()
            || used
                .iter()
                .any(|&piece| tiling.demands.copies[piece].1 < copies)
        {
            continue;
        }
        let limited = Vec::from_iter(used.iter().filter_map(|&piece| declared.supplies[piece]));
        items.extend(&limited);
        if copies > 1 && !limited.is_empty() {
            let helpers = builder.primaries(copies);
            builder.option((), &helpers);
            items.push(helpers[0]);
            for helper in &helpers[1..] {
                builder.option((), limited.iter().chain([helper]));
            }
        }
        builder.option((), items);
    }
    builder.build().expect("an orbit holds each item once")
}

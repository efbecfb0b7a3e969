//! Counting and listing with the help of symmetry.
//!
//! The total needs a search of only one placement from each class of the anchor. The number of
//! distinct tilings is then, by Burnside's lemma, the mean over all symmetries of the tilings that
//! each leaves unchanged. Those are counted on small models whose options are whole orbits of
//! placements.

use std::collections::BTreeSet;

use super::Tiling;
use super::build::{cell_items, supply_items};
use super::symmetry::{Symmetries, Symmetry};
use crate::count::Count;
use crate::model::{Model, OptionId, Solution};
use crate::solver::{Error, Solver};

const NO_LIMIT: &str = "a query with no limit cannot fail";

impl Tiling {
    /// The number of tilings. It is that of the [model](Self::model), found with less search.
    pub fn count(&self) -> Count {
        self.count_with(|mut solver| solver.count())
            .expect(NO_LIMIT)
    }

    /// The number of tilings that differ by more than a rotation or a reflection of the board. Only
    /// those motions count that take every tiling to a tiling.
    pub fn count_distinct(&self) -> Count {
        self.count_distinct_with(|mut solver| solver.count())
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
        let anchor = &self.symmetries().anchor;
        if anchor.is_empty() {
            return count(self.model.solver());
        }
        let sizes = anchor.iter().map(|&(_, size)| size);
        let mut total = Count::ZERO;
        for size in BTreeSet::from_iter(sizes.filter(|&size| size > 0)) {
            let others = anchor.iter().filter(|&&(_, other)| other != size);
            let solver = self.model.solver().forbid(others.map(|&(id, _)| id));
            total += count(solver)? * Count::from(size);
        }
        Ok(total)
    }

    /// Like [`count_distinct`](Self::count_distinct), in the manner of
    /// [`count_with`](Self::count_with).
    ///
    /// # Errors
    ///
    /// The first that `count` gives.
    pub fn count_distinct_with(
        &self,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        let all = &self.symmetries().all;
        let mut total = self.count_with(&mut count)?;
        if total.is_zero() {
            return Ok(total);
        }
        for symmetry in &all[1..] {
            total += count(self.unchanged_by(symmetry).solver())?;
        }
        let mean = total.checked_div_rem(all.len() as u64);
        Ok(mean.expect("a group is not empty").0)
    }

    /// A solver for listing distinct tilings. It skips most symmetric copies, and keeps every
    /// tiling that [`is_representative`](Self::is_representative) accepts.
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
        let anchor = self.symmetries().anchor.iter();
        let skipped = anchor.filter(|&&(_, size)| size == 0);
        self.model.solver().forbid(skipped.map(|&(id, _)| id))
    }

    /// Whether a tiling is the one that stands for all its rotations and reflections.
    pub fn is_representative(&self, solution: &[OptionId]) -> bool {
        let Symmetries { all, anchor } = self.symmetries();
        let images = all.iter().map(|symmetry| {
            Solution::from(Vec::from_iter(
                solution.iter().map(|&id| symmetry.image(id)),
            ))
        });
        let is_searched = |image: &Solution| {
            image
                .iter()
                .all(|&id| anchor.binary_search(&(id, 0)).is_err())
        };
        images.filter(is_searched).min() == Some(solution.into())
    }

    fn symmetries(&self) -> &Symmetries {
        self.symmetries.get_or_init(|| Symmetries::of(self))
    }

    /// A model with one solution for each tiling that a symmetry leaves unchanged.
    ///
    /// An option can hold an item only once, so an orbit with several copies of a piece uses up the
    /// others through helper options. An idle option stands in for the helpers whenever the orbit
    /// is not taken.
    fn unchanged_by(&self, symmetry: &Symmetry) -> Model<()> {
        let mut builder = Model::builder();
        let cells = Vec::from_iter(cell_items(&mut builder, &self.board));
        let supplies = supply_items(&mut builder, &self.pieces);
        let orbits = self
            .model
            .options()
            .map(|placement| symmetry.orbit(placement));
        for orbit in orbits.filter(|orbit| orbit.iter().min() == orbit.first()) {
            let placements = || self.model.labels(&orbit);
            let covered = placements().flat_map(|placement| &placement.cells);
            let mut items = Vec::from_iter(covered.map(|&cell| cells[cell]));
            let used = BTreeSet::from_iter(placements().map(|placement| placement.piece));
            let copies = orbit.len() / used.len();
            if BTreeSet::from_iter(&items).len() < items.len()
                || used.iter().any(|&piece| self.pieces[piece].most < copies)
            {
                continue;
            }
            let limited = Vec::from_iter(used.iter().filter_map(|&piece| supplies[piece]));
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
}

//! A count broken down by option, by size or by cost.

use quadrille_base::{Budget, Count, OptionId, Problem};
use quadrille_sweep::diagram::{Family, SpectrumSum};

use super::compile::Compilation;
use super::objective::Objective;
use super::{Error, Solver};

/// A number of solutions, and how many of them go with each key. From
/// [`count_by_option`](Solver::count_by_option), [`count_by_size`](Solver::count_by_size) and
/// [`count_by_cost`](Solver::count_by_cost).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakdown<K> {
    total: Count,
    /// In increasing order of key.
    counts: Vec<(K, Count)>,
}

impl<K: Copy + Ord> Breakdown<K> {
    /// The number of all solutions.
    pub fn total(&self) -> &Count {
        &self.total
    }

    /// The solutions that go with a key, which are none for a key that is not listed.
    pub fn get(&self, key: K) -> &Count {
        static NONE: Count = Count::ZERO;
        let position = self.counts.binary_search_by_key(&key, |entry| entry.0);
        position.map_or(&NONE, |position| &self.counts[position].1)
    }

    /// Each key with its count, in increasing order of key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, &Count)> + DoubleEndedIterator {
        self.counts.iter().map(|(key, count)| (*key, count))
    }
}

/// Calls a function on each piece of some solutions, with the limits of a pass over it.
pub(super) type Pieces<'a> = &'a mut dyn FnMut(
    &mut dyn FnMut(&Family, &mut Budget) -> Result<(), Error>,
) -> Result<(), Error>;

pub(super) fn by_option(
    problem: &Problem,
    pieces: Pieces<'_>,
) -> Result<Breakdown<OptionId>, Error> {
    let options = (0..problem.option_count()).map(OptionId::from_index);
    let mut breakdown = Breakdown {
        total: Count::ZERO,
        counts: options.map(|option| (option, Count::ZERO)).collect(),
    };
    pieces(&mut |piece, budget| {
        breakdown.total += piece.count();
        for (option, count) in piece.tally(budget)? {
            let sum = &mut breakdown.counts[option as usize].1;
            *sum = count + &*sum;
        }
        Ok(())
    })?;
    Ok(breakdown)
}

pub(super) fn by_size(pieces: Pieces<'_>) -> Result<Breakdown<usize>, Error> {
    by_total(&|_| 1, pieces)
}

pub(super) fn by_cost(problem: &Problem, pieces: Pieces<'_>) -> Result<Breakdown<i64>, Error> {
    by_total(&|option| problem.costs[option as usize].into(), pieces)
}

fn by_total<K: TryFrom<i128>>(
    value: &dyn Fn(u32) -> i128,
    pieces: Pieces<'_>,
) -> Result<Breakdown<K>, Error> {
    let mut whole = SpectrumSum::default();
    let mut total = Count::ZERO;
    pieces(&mut |piece, budget| {
        total += piece.count();
        let spectrum = piece.spectrum(value, budget)?;
        Ok(whole.add(&spectrum, (0, None), 0, budget)?)
    })?;
    let entry =
        |(key, count): (i128, Count)| Ok((key.try_into().map_err(|_| Error::CostOverflow)?, count));
    let counts = whole
        .finish()
        .0
        .into_iter()
        .map(entry)
        .collect::<Result<_, Error>>()?;
    Ok(Breakdown { total, counts })
}

impl Solver<'_> {
    /// How many solutions hold each option. Every option is listed, even one in no solution.
    ///
    /// This and the other breakdowns take one search, like a count's, that also keeps its
    /// structure. Where that does not fit in memory, it is worked through in pieces.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let (tea, cake) = (builder.primary(), builder.primary());
    /// let green = builder.option("green tea", [tea]);
    /// builder.option("black tea", [tea]);
    /// let scone = builder.option("scone", [cake]);
    /// builder.option("cream tea", [tea, cake]);
    /// let model = builder.build()?;
    ///
    /// let by_option = model.solver().count_by_option()?;
    /// assert!(*by_option.total() == 3 && *by_option.get(green) == 1 && *by_option.get(scone) == 2);
    /// assert_eq!(*model.solver().count_by_size()?.get(2), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count). It stops with [`StopReason::MemoryLimit`](crate::StopReason)
    /// if the answer does not fit in memory, or if the pieces would be far too many.
    pub fn count_by_option(&mut self) -> Result<Breakdown<OptionId>, Error> {
        by_option(&self.frozen.clone().problem, &mut |each| {
            self.for_each_piece(false, each)
        })
    }

    /// How many solutions have each number of options. Sizes with no solution are not listed.
    ///
    /// # Errors
    ///
    /// As for [`count_by_option`](Self::count_by_option).
    pub fn count_by_size(&mut self) -> Result<Breakdown<usize>, Error> {
        by_size(&mut |each| self.for_each_piece(false, each))
    }

    /// How many solutions have each total cost in the first objective, with its penalties. Costs with
    /// no solution are not listed.
    ///
    /// # Errors
    ///
    /// As for [`count_by_option`](Self::count_by_option), or [`Error::CostOverflow`].
    pub fn count_by_cost(&mut self) -> Result<Breakdown<i64>, Error> {
        let aim = std::mem::take(&mut self.aim);
        let objective = Objective::new(self, 1, false);
        self.aim = aim;
        let objective = objective?;
        by_cost(&objective.compiled.problem, &mut |each| {
            objective.apply(self, |solver| solver.for_each_piece(true, each))
        })
    }

    fn for_each_piece(
        &mut self,
        keeps_costs: bool,
        each: &mut dyn FnMut(&Family, &mut Budget) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.refuse_chosen("a breakdown of the count")?;
        let mut compilation = Compilation::new(self, keeps_costs, self.limits())?;
        while let Some(piece) = compilation.next_piece(self)? {
            each(&piece, &mut compilation.budget(&piece))?;
        }
        self.statistics = compilation.statistics();
        Ok(())
    }
}

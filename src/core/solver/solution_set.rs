//! The solutions of a model in compiled form, to be asked about again and again.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use quadrille_base::{Budget, Count, Instant, Limits, OptionId, Problem, Solution, StopReason};
use quadrille_sweep::diagram::Family;

use super::breakdown::{self, Breakdown};
use super::compile::{self, Compilation};
use super::{Error, Forced, Solver, Stopped, canonical_assumptions};

/// All the solutions of a query, as a diagram that can be far smaller than their number. Made by
/// [`Solver::compile`].
///
/// Each question is a pass over the diagram, with no search. It keeps the time limit, the memory
/// limit and the cancellation flag of the solver that made it, and they apply to each question.
///
/// ```
/// let mut builder = quadrille::Model::builder();
/// let mut sixes = Vec::new();
/// for die in builder.primaries(30) {
///     sixes.extend((1..=6).map(|face| builder.option_with_cost(face, [die], face)).last());
/// }
/// let throws = builder.build()?.solver().compile()?;
///
/// assert_eq!(throws.count().to_u128(), Some(6u128.pow(30)));
/// assert_eq!(*throws.count_by_cost()?.get(31), 30);
/// assert_eq!(throws.count_assuming(&sixes[..28], &sixes[28..])?, 25);
/// assert_eq!(throws.samples(7).next().map(|throw| throw.len()), Some(30));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SolutionSet {
    family: Arc<Family>,
    problem: Arc<Problem>,
    limits: Limits,
    time_limit: Option<Duration>,
    memory: usize,
    has_penalties: bool,
}

impl Solver<'_> {
    /// Compiles the solutions, which takes about as long as counting them.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count). It stops with [`StopReason::MemoryLimit`] if the diagram does
    /// not fit in memory. The solver's own breakdowns and samples may work even so.
    pub fn compile(&mut self) -> Result<SolutionSet, Error> {
        self.refuse_chosen("compiling")?;
        let mut compilation = Compilation::new(self, true, self.limits())?;
        let family = compilation
            .next_piece(self)?
            .filter(|_| compilation.is_finished());
        Ok(SolutionSet {
            family: Arc::new(family.ok_or(Stopped::new(StopReason::MemoryLimit))?),
            problem: Arc::clone(&self.frozen.problem),
            limits: compilation.limits,
            time_limit: self.time_limit,
            memory: self.settings.memory,
            has_penalties: (self.frozen.declared.penalties.iter()).any(|it| it.1.objective == 0),
        })
    }
}

impl SolutionSet {
    /// The number of solutions.
    pub fn count(&self) -> &Count {
        self.family.count()
    }

    /// The number of solutions that have all the `required` options and none of the `forbidden`.
    ///
    /// A symmetric model takes a pass for each different way that its symmetries move those
    /// options.
    ///
    /// # Errors
    ///
    /// This and every other question gives [`Error::Stopped`] if a limit was reached first. This
    /// one also gives [`Error::UnknownOption`].
    pub fn count_assuming(
        &self,
        required: &[OptionId],
        forbidden: &[OptionId],
    ) -> Result<Count, Error> {
        let choices = canonical_assumptions(&self.problem, required, forbidden)?;
        Ok(self.family.count_under(&choices, &mut self.budget())?)
    }

    /// See [`Solver::count_by_option`].
    ///
    /// # Errors
    ///
    /// As for [`count_assuming`](Self::count_assuming).
    pub fn count_by_option(&self) -> Result<Breakdown<OptionId>, Error> {
        breakdown::by_option(&self.problem, &mut |each| {
            each(&self.family, &mut self.budget())
        })
    }

    /// See [`Solver::count_by_size`].
    ///
    /// # Errors
    ///
    /// As for [`count_assuming`](Self::count_assuming).
    pub fn count_by_size(&self) -> Result<Breakdown<usize>, Error> {
        breakdown::by_size(&mut |each| each(&self.family, &mut self.budget()))
    }

    /// See [`Solver::count_by_cost`].
    ///
    /// # Errors
    ///
    /// As for [`count_assuming`](Self::count_assuming), [`Error::CostOverflow`] or
    /// [`Error::HasPenalties`].
    pub fn count_by_cost(&self) -> Result<Breakdown<i64>, Error> {
        if self.has_penalties {
            return Err(Error::HasPenalties);
        }
        breakdown::by_cost(&self.problem, &mut |each| {
            each(&self.family, &mut self.budget())
        })
    }

    /// See [`Solver::forced`].
    ///
    /// # Errors
    ///
    /// As for [`count_assuming`](Self::count_assuming).
    pub fn forced(&self) -> Result<Option<Forced>, Error> {
        Ok(Forced::of(&self.count_by_option()?))
    }

    /// An endless stream of independent, exactly uniform draws, or an empty one if there is no
    /// solution.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Solution> + use<> {
        let family = Arc::clone(&self.family);
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::from_fn(move || super::sample::draw(&family, &mut random))
    }

    fn budget(&self) -> Budget {
        let mut limits = self.limits.clone();
        limits.deadline = self
            .time_limit
            .and_then(|limit| Instant::now().checked_add(limit));
        compile::budget(&limits, self.memory, &self.family)
    }
}

impl fmt::Debug for SolutionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SolutionSet")
            .field("count", self.count())
            .finish_non_exhaustive()
    }
}

//! Exactly uniform random solutions.
//!
//! The solutions are compiled once, and each draw is one walk down the diagram. If they come in
//! several pieces, each pass through those fills a batch of draws: a piece takes over each draw
//! with the chance that its solutions have among all so far.

use std::iter::FusedIterator;

use quadrille_base::{Count, Limits, OptionId, Solution, limbs};
use quadrille_sweep::diagram::Family;

use super::chosen::Projections;
use super::compile::Compilation;
use super::{Error, Solver, Statistics};

/// Options drawn in the first pass through several pieces: fewer passes, against needless draws.
const FIRST_DRAWN_OPTIONS: usize = 1 << 18;
/// How many times more are drawn in each later pass.
const DRAW_GROWTH: usize = 8;

impl<'a> Solver<'a> {
    /// An endless stream of independent, exactly uniform draws from the solutions, or an empty one
    /// if there are none.
    ///
    /// The first draw takes about as long as counting, and the others next to nothing. The draws
    /// depend on the [`seed`](Self::seed), which is 0 unless set. An error is the last thing that
    /// the iterator yields.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let die = builder.primary();
    /// for face in 1..=6 {
    ///     builder.option(face, [die]);
    /// }
    /// let model = builder.build()?;
    ///
    /// for throw in model.solver().seed(7).samples().take(3) {
    ///     println!("{}", model.label(throw?[0]));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn samples(mut self) -> Samples<'a> {
        let random = fastrand::Rng::with_seed(self.settings.seed.take().unwrap_or(0));
        Samples {
            solver: self,
            random,
            limits: None,
            whole: None,
            projected: None,
            batch: Vec::new(),
            batch_options: FIRST_DRAWN_OPTIONS,
            statistics: Statistics::default(),
            ended: false,
        }
    }
}

/// Uniform random solutions, from [`Solver::samples`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Samples<'a> {
    solver: Solver<'a>,
    random: fastrand::Rng,
    /// They run from the first draw.
    limits: Option<Limits>,
    /// All the solutions, if they came in one piece. Otherwise, draws that have not been given yet.
    whole: Option<Family>,
    batch: Vec<Solution>,
    /// In their place, a solution for each way to take the chosen options.
    projected: Option<Vec<Solution>>,
    /// About how many options the next batch should have.
    batch_options: usize,
    statistics: Statistics,
    ended: bool,
}

pub(super) fn draw(family: &Family, random: &mut fastrand::Rng) -> Option<Solution> {
    Some(Vec::from_iter(family.draw(random)?.into_iter().map(OptionId)).into())
}

impl Samples<'_> {
    /// What the draws have taken so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn draw(&mut self) -> Result<Option<Solution>, Error> {
        let limits = self.limits.get_or_insert_with(|| self.solver.limits());
        if self.projected.is_none()
            && let Some(projections) = Projections::new(&mut self.solver)?
        {
            let all = projections.collect(&mut self.solver);
            self.statistics = self.solver.statistics;
            self.projected = Some(all?);
        }
        if let Some(all) = &self.projected {
            limits.check(self.statistics.nodes())?;
            return Ok(self.random.choice(all).cloned());
        }
        if self.whole.is_none() && self.batch.is_empty() {
            let mut compilation =
                Compilation::new(&self.solver, false, limits.after(self.statistics.nodes()))?;
            let outcome = self.fill(&mut compilation);
            self.statistics += compilation.statistics();
            outcome?;
        } else {
            limits.check(self.statistics.nodes())?;
        }
        Ok(match &self.whole {
            Some(family) => draw(family, &mut self.random),
            None => self.batch.pop(),
        })
    }

    /// Makes one pass through the solutions.
    fn fill(&mut self, compilation: &mut Compilation) -> Result<(), Error> {
        let most = FIRST_DRAWN_OPTIONS.max(self.solver.settings.memory / 32);
        let problem = &self.solver.frozen.problem;
        let uses = problem.bounds.iter().map(|bounds| bounds.upper as usize);
        let longest = uses
            .fold(0, usize::saturating_add)
            .min(problem.option_count());
        let mut total = Count::ZERO;
        while let Some(piece) = compilation.next_piece(&mut self.solver)? {
            if compilation.is_finished() && total.is_zero() {
                self.whole = Some(piece);
                break;
            }
            let Some(first) = draw(&piece, &mut self.random) else {
                continue;
            };
            if total.is_zero() {
                // Later pieces may have longer solutions, and the batch must fit even so.
                let draws = (self.batch_options / (first.len() + 8)).min(most / (longest + 8));
                self.batch = vec![first; 1 + draws];
            }
            total += piece.count();
            let bound = limbs::of_count(&total);
            let mut budget = compilation.budget(&piece);
            for held in &mut self.batch {
                if limbs::to_count(&limbs::random_below(&mut self.random, &bound)) < *piece.count()
                {
                    *held = draw(&piece, &mut self.random).expect("the piece has solutions");
                }
                budget.note(16 * held.len(), 0)?;
            }
        }
        self.batch_options = self.batch_options.saturating_mul(DRAW_GROWTH).min(most);
        Ok(())
    }
}

impl Iterator for Samples<'_> {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = (!self.ended).then(|| self.draw().transpose())?;
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl FusedIterator for Samples<'_> {}

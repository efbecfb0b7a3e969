//! Exactly uniform random solutions.
//!
//! A draw picks a number below the count, and finds the solution of that rank: at each branch it
//! counts the alternatives in turn until it reaches the one that holds the rank. One search does
//! all the counting, so its memo answers most of it. The branches come from a plain engine that
//! learns nothing, so the ranks, and with them the draws for a seed, are the same on any number of
//! threads.

use std::collections::HashMap;
use std::iter::FusedIterator;

use num_bigint::BigUint;

use super::run::Run;
use super::{Error, Solver, Statistics};
use crate::model::Choice;
use crate::model::{OptionId, Solution};
use crate::runtime::Limits;
use crate::search::{Prober, Question, Settings, Techniques};
use crate::strategy::Position;

impl<'a> Solver<'a> {
    /// An endless stream of independent, exactly uniform draws from the solutions, or an empty one
    /// if there are none.
    ///
    /// The first draw takes as long as counting. The draws depend on the [`seed`](Self::seed),
    /// which is 0 unless set. An error is the last thing that the iterator yields.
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
            ranking: None,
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
    /// Made by the first draw.
    ranking: Option<Ranking>,
    ended: bool,
}

#[derive(Debug)]
struct Ranking {
    counter: Run,
    brancher: Prober,
    total: Option<BigUint>,
    /// The counts of short cubes, which most draws need. Symmetry finds them without leaving them
    /// in the memo.
    known: HashMap<Vec<Choice>, BigUint>,
}

/// The most cubes that are remembered, and the most choices in one.
const MOST_KNOWN: (usize, usize) = (1 << 15, 24);

impl Ranking {
    fn new(solver: &mut Solver<'_>) -> Result<Ranking, Error> {
        let assumptions = solver.fresh_assumptions()?;
        // The two engines share the budget. The plain one uses little of its part.
        let memory = solver.settings.memory / 8;
        solver.settings.memory -= memory;
        let plain = Settings {
            threads: 1,
            memory,
            techniques: Techniques::NONE,
            ..solver.settings
        };
        let brancher = Prober::new(
            &solver.frozen.problem,
            plain,
            Limits::default(),
            assumptions.clone(),
            0,
        );
        Ok(Ranking {
            counter: Run::part_of_query(solver, solver.context(Question::Count, assumptions)),
            brancher,
            total: None,
            known: HashMap::new(),
        })
    }

    fn count(&mut self, solver: &mut Solver<'_>, cube: &[Choice]) -> Result<BigUint, Error> {
        if let Some(count) = self.known.get(cube) {
            return Ok(count.clone());
        }
        self.counter.schedule.go_to(Position::start(cube));
        self.counter.complete(solver)?;
        let count = self.counter.schedule.found().to_big();
        if self.known.len() < MOST_KNOWN.0 && cube.len() <= MOST_KNOWN.1 {
            self.known.insert(cube.to_vec(), count.clone());
        }
        Ok(count)
    }

    fn solution_of_rank(
        &mut self,
        solver: &mut Solver<'_>,
        mut rank: BigUint,
    ) -> Result<Solution, Error> {
        let mut cube = Vec::new();
        while let Ok(mut alternatives) = self.brancher.branch(&cube) {
            while let Some((alternative, _)) = alternatives.pop() {
                alternative.clone_into(&mut cube);
                if alternatives.is_empty() {
                    break;
                }
                let count = self.count(solver, &cube)?;
                if rank < count {
                    break;
                }
                rank -= count;
            }
        }
        Ok(Vec::from_iter(self.brancher.taken().iter().copied().map(OptionId)).into())
    }
}

/// A uniform number below `bound`, which is positive: random bits, drawn again until they are small
/// enough.
fn random_below(random: &mut fastrand::Rng, bound: &BigUint) -> BigUint {
    let digits = bound.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..digits).map(|_| random.u32(..)).collect())
            >> (32 * digits - bound.bits());
        if number < *bound {
            return number;
        }
    }
}

impl Samples<'_> {
    /// What the draws have taken so far.
    pub fn statistics(&self) -> Statistics {
        self.ranking
            .as_ref()
            .map(|ranking| ranking.counter.statistics())
            .unwrap_or_default()
    }

    fn draw(&mut self) -> Result<Option<Solution>, Error> {
        let ranking = match &mut self.ranking {
            Some(ranking) => ranking,
            unmade => unmade.insert(Ranking::new(&mut self.solver)?),
        };
        if let Err(reason) = ranking.counter.schedule.context.check_limits() {
            return Err(super::Stopped::new(reason).into());
        }
        if ranking.total.is_none() {
            ranking.total = Some(ranking.count(&mut self.solver, &[])?);
        }
        let Some(total) = ranking.total.as_ref().filter(|total| total.bits() > 0) else {
            return Ok(None);
        };
        let rank = random_below(&mut self.random, total);
        ranking.solution_of_rank(&mut self.solver, rank).map(Some)
    }
}

impl Iterator for Samples<'_> {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.ended {
            None
        } else {
            self.draw().transpose()
        };
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl FusedIterator for Samples<'_> {}

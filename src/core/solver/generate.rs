//! Setting a puzzle: take a solution, show all its clues, and withdraw each that the others make
//! needless.

use std::borrow::Borrow;

use quadrille_base::{OptionId, Solution, Sort};

use super::series::Series;
use super::{Error, Solver, Uniqueness};

/// The solutions that are tried, until one has clues that tell it from all others.
const MOST_TRIES: u64 = 100;

/// Looks for a solution with some options, and without another.
type First<'a> = &'a mut dyn FnMut(&[OptionId], OptionId) -> Result<Option<Solution>, Error>;

/// Clues that leave one solution, from [`Solver::generate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    clues: Vec<OptionId>,
    solution: Solution,
}

impl Puzzle {
    /// The options to [require](Solver::require), in increasing order.
    pub fn clues(&self) -> &[OptionId] {
        &self.clues
    }

    /// The one solution that has them.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// The puzzle that is left of one with all its places shown, for kits that make each search
    /// themselves. Once a place is blank, any other solution must lack one of its clues.
    #[doc(hidden)]
    pub fn thinned(
        mut shown: Vec<Vec<OptionId>>,
        solution: Solution,
        seed: u64,
        first: First<'_>,
    ) -> Result<Puzzle, Error> {
        for place in &mut shown {
            place.retain(|option| solution.binary_search(option).is_ok());
        }
        fastrand::Rng::with_seed(seed).shuffle(&mut shown);
        for index in 0..shown.len() {
            let place = std::mem::take(&mut shown[index]);
            let mut others = shown.concat();
            for &clue in &place {
                if first(&others, clue)?.is_some() {
                    shown[index] = place;
                    break;
                }
                others.push(clue);
            }
        }
        let mut clues = shown.concat();
        clues.arrange();
        clues.dedup();
        Ok(Puzzle { clues, solution })
    }
}

impl Solver<'_> {
    /// Clues that leave exactly one solution, and have none to spare. Gives `None` if the model has no
    /// solution.
    ///
    /// A *place* is a list of options, such as those of one cell. It is either blank, or shows all of
    /// them that the solution takes. For symmetric placing, make one place of a cell and its images.
    /// The [seed](Self::seed) picks the solution and the order in which places are tried. To choose the
    /// solution yourself, [start](Self::start) from it.
    ///
    /// ```
    /// // A Latin square of order 4, with clues that look the same upside down.
    /// let mut builder = quadrille::Model::builder().keyed();
    /// let mut places = vec![Vec::new(); 8];
    /// for (cell, digit) in (0..16).flat_map(|cell| (0..4).map(move |digit| (cell, digit))) {
    ///     let items = [("cell", cell, 0), ("row", cell / 4, digit), ("column", cell % 4, digit)];
    ///     places[cell.min(15 - cell)].push(builder.option((cell, digit)).primaries(items).id());
    /// }
    /// let model = builder.build()?;
    /// let puzzle = model.solver().seed(7).generate(&places)?.expect("there are Latin squares");
    /// assert_eq!(model.solver().require(puzzle.clues()).count()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), whose limits hold for the whole of it. It gives
    /// [`Error::TooFewClues`] if all the places together do not pin down any of a hundred solutions.
    pub fn generate(
        &mut self,
        places: impl IntoIterator<Item = impl IntoIterator<Item = impl Borrow<OptionId>>>,
    ) -> Result<Option<Puzzle>, Error> {
        let places = places.into_iter();
        let places = places.map(|place| place.into_iter().map(|it| *it.borrow()).collect());
        let (seed, start) = (self.settings.seed, self.aim.start.clone());
        let puzzle = generate(&mut Series::new(self), places.collect(), seed.unwrap_or(0));
        (self.settings.seed, self.aim.start) = (seed, start);
        puzzle
    }
}

fn generate(
    series: &mut Series<'_, '_>,
    places: Vec<Vec<OptionId>>,
    seed: u64,
) -> Result<Option<Puzzle>, Error> {
    let count = series.solver.frozen.problem.option_count();
    if let Some(&unknown) = places.iter().flatten().find(|it| it.index() >= count) {
        return Err(Error::UnknownOption(unknown));
    }
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..MOST_TRIES {
        series.solver.settings.seed = Some(random.u64(..));
        let Some(solution) = series.ask(&[], &[], Solver::first)? else {
            return Ok(None);
        };
        (series.solver.settings.seed, series.solver.aim.start) = (None, None);
        let mut all = places.concat();
        all.retain(|option| solution.binary_search(option).is_ok());
        if let Uniqueness::Unique(_) = series.ask(&all, &[], Solver::unique)? {
            let mut first = |clues: &[_], denied| series.ask(clues, &[denied], Solver::first);
            return Puzzle::thinned(places, solution, random.u64(..), &mut first).map(Some);
        }
    }
    Err(Error::TooFewClues)
}

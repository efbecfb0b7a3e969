//! Puzzles with one solution, and perhaps regions, cages or markings of their own.
//!
//! One full grid is kept throughout, and obeys the rules at every step, so the result always has a
//! solution. A search that would take long counts as a failure of the step that needed it. That is
//! told from its nodes, so a seed gives the same puzzle on any machine.

mod jigsaw;
mod killer;
mod markings;
mod searches;

use quadrille_base::OptionId;
use quadrille_core::{Error, Puzzle, Solution, Solver};

use crate::error::PuzzleError;
use crate::sudoku::grid::Grid;
use crate::sudoku::marking::{Kind, Shape};
use crate::sudoku::solve::Sudoku;
use searches::Searches;

/// Makes puzzles that have random regions, cages or markings, beside the rules that it began with. Made by
/// [`Sudoku::designer`].
///
/// ```
/// # use quadrille::puzzles::sudoku::Sudoku;
/// let plain = Sudoku::new(6)?;
/// let (killer, puzzle) = plain.designer().jigsaw().killer(4).generate(7).expect("it has grids");
/// assert!(puzzle.cells().iter().all(|&digit| digit == 0));
/// assert_eq!(killer.solver(&puzzle).count()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Designer<'a> {
    base: &'a Sudoku,
    is_jigsaw: bool,
    largest_cage: Option<usize>,
    markings: &'a [(&'a str, usize)],
    is_symmetric: bool,
}

impl Sudoku {
    /// A puzzle that has one solution, and would have more if any clue were taken away. Gives
    /// `None` if the rules allow no grid at all.
    ///
    /// A seed gives the same puzzle each time in any one release. A 9×9 takes about a millisecond,
    /// but from 20×20 up the last clues can take hours to try.
    ///
    /// ```
    /// # use quadrille::puzzles::sudoku::Sudoku;
    /// let sudoku = Sudoku::new(9)?;
    /// let puzzle = sudoku.generate(7).expect("there are 9×9 grids");
    /// assert_eq!(sudoku.solver(&puzzle).count()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(&self, seed: u64) -> Option<Grid> {
        self.designer().generate(seed).map(|(_, puzzle)| puzzle)
    }

    /// Like [`generate`](Self::generate), in the manner of [`Designer::generate_with`].
    ///
    /// # Errors
    ///
    /// The first that `first` gives.
    pub fn generate_with(
        &self,
        seed: u64,
        first: impl FnMut(Solver<'_>) -> Result<Option<Solution>, Error>,
    ) -> Result<Option<Grid>, Error> {
        let made = self.designer().generate_with(seed, first)?;
        Ok(made.map(|(_, puzzle)| puzzle))
    }

    /// Starts on puzzles that have random regions, cages or markings as well as these rules.
    pub fn designer(&self) -> Designer<'_> {
        Designer {
            base: self,
            is_jigsaw: false,
            largest_cage: None,
            markings: &[],
            is_symmetric: false,
        }
    }
}

impl<'a> Designer<'a> {
    /// Bends the boxes or regions into random shapes, as far as the other rules allow. For a prime
    /// side, begin with [boxes](super::SudokuBuilder::boxes) of one row.
    pub fn jigsaw(self) -> Self {
        Designer {
            is_jigsaw: true,
            ..self
        }
    }

    /// Covers the cells that are in no cage with new cages of up to `largest` cells, which stand in
    /// for clues. A cell that no cage can take in is a cage by itself.
    pub fn killer(self, largest: usize) -> Self {
        Designer {
            largest_cage: Some(largest),
            ..self
        }
    }

    /// Adds random [markings](super::SudokuBuilder::mark): so many of each name, or as many as there is
    /// room for. A rule of the whole grid is added once, and a negative one brings all its dots or
    /// letters.
    ///
    /// # Errors
    ///
    /// If a name is not that of a marking.
    pub fn markings(self, markings: &'a [(&'a str, usize)]) -> Result<Self, PuzzleError> {
        for (name, _) in markings {
            Kind::require(name).map_err(PuzzleError::new)?;
        }
        Ok(Designer { markings, ..self })
    }

    /// Places clues so that the grid looks the same upside down. No pair of them is then needless, but
    /// one of a pair may be.
    pub fn symmetric(self) -> Self {
        Designer {
            is_symmetric: true,
            ..self
        }
    }

    /// New rules, and a puzzle that has one solution under them and no needless clue. Gives `None`
    /// if the first rules allow no grid at all. A seed gives the same each time in any one release.
    pub fn generate(&self, seed: u64) -> Option<(Sudoku, Grid)> {
        self.generate_with(seed, |mut solver| solver.first())
            .expect("a query with no limit cannot fail")
    }

    /// Like [`generate`](Self::generate), but each search is made by `first`, which can set a time
    /// limit, a memory limit or a flag to cancel on before it calls [`Solver::first`]. The limit on
    /// nodes is the designer's to set.
    ///
    /// # Errors
    ///
    /// The first that `first` gives, other than at a limit that the designer set.
    pub fn generate_with(
        &self,
        seed: u64,
        mut first: impl FnMut(Solver<'_>) -> Result<Option<Solution>, Error>,
    ) -> Result<Option<(Sudoku, Grid)>, Error> {
        self.design(seed, &mut Searches(&mut first))
    }

    fn design(
        &self,
        seed: u64,
        searches: &mut Searches<'_>,
    ) -> Result<Option<(Sudoku, Grid)>, Error> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sudoku = self.base.clone();
        if self.is_jigsaw {
            sudoku = jigsaw::start(&sudoku);
        }
        let kinds = self.markings.iter().filter(|it| it.1 > 0);
        let kinds = kinds.filter_map(|&(name, count)| Some((Kind::named(name)?, count)));
        let (everywhere, placed): (Vec<_>, Vec<_>) =
            kinds.partition(|it| it.0.shape == Shape::Grid);
        for (kind, _) in everywhere.iter().filter(|it| it.0.completes.is_empty()) {
            sudoku = sudoku
                .rules
                .clone()
                .mark(kind.name, [], [])
                .build()
                .unwrap_or(sudoku);
        }
        let Some(full) = searches.first(sudoku.model.solver().seed(random.u64(..)))? else {
            return Ok(None);
        };
        let mut full = sudoku.grid(&full);
        if self.is_jigsaw {
            sudoku = jigsaw::bend(&sudoku, &mut full, &mut random, searches)?;
        }
        if !self.markings.is_empty() {
            let mut layout = sudoku.layout.clone();
            for (kind, _) in everywhere.iter().filter(|it| !it.0.completes.is_empty()) {
                markings::complete(&mut layout, kind, &full, &mut random);
            }
            for (kind, count) in placed {
                markings::add(&mut layout, kind, count, &full, &mut random);
            }
            // None is added if the first rules were already at a limit.
            let mut rules = sudoku.rules.clone();
            rules.markings = layout
                .markings
                .iter()
                .map(|it| it.stated(layout.side))
                .collect();
            sudoku = rules.build().unwrap_or(sudoku);
        }
        let old_cages = sudoku.layout.cages.len();
        if let Some(largest) = self.largest_cage {
            sudoku = killer::add_cages(&sudoku, &full, largest, &mut random, searches)?;
        }
        let Some(solution) = searches.first(sudoku.solver(&full))? else {
            return Ok(None);
        };
        let mut first = |clues: &[_], denied| {
            searches.first(sudoku.model.solver().require(clues).forbid([denied]))
        };
        let places = self.places(&sudoku, old_cages);
        let puzzle = Puzzle::thinned(places, solution, random.u64(..), &mut first)?;
        let puzzle = sudoku.grid(puzzle.clues());
        Ok(Some((sudoku, puzzle)))
    }

    /// The options of each cell that may have a clue, with those of its image if they are symmetric.
    /// The cages after the old ones already stand in for the clues of their cells.
    fn places(&self, sudoku: &Sudoku, old_cages: usize) -> Vec<Vec<OptionId>> {
        let side = sudoku.side();
        let mut places = vec![Vec::new(); side * side];
        let is_caged = |cell: usize| {
            sudoku.layout.cages[old_cages..]
                .iter()
                .any(|cage| cage.cells.contains(&cell))
        };
        for cell in 0..side * side {
            let image = if self.is_symmetric {
                side * side - 1 - cell
            } else {
                cell
            };
            let digits = (1..=side as u8).filter(|_| !is_caged(cell) || !is_caged(image));
            places[cell.min(image)].extend(digits.map(|digit| sudoku.option(cell, digit)));
        }
        places
    }
}

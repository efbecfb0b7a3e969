//! Minimal puzzles: fill a grid at random, then take away each clue that the others make needless.

use quadrille_base::Solution;
use quadrille_core::{Error, Solver};

use super::grid::Grid;
use super::solve::Sudoku;

/// Makes a search for any one solution, under the caller's limits.
pub(super) type First<'a> = &'a mut dyn FnMut(Solver<'_>) -> Result<Option<Solution>, Error>;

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
        self.generate_with(seed, |mut solver| solver.first())
            .expect("a query with no limit cannot fail")
    }

    /// Like [`generate`](Self::generate), but each search is made by `first`, which can set limits
    /// before it calls [`Solver::first`].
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

    /// Takes the needless clues from a puzzle that has one solution.
    pub(super) fn thin(
        &self,
        mut puzzle: Grid,
        random: &mut fastrand::Rng,
        first: First<'_>,
    ) -> Result<Grid, Error> {
        let mut cells = Vec::from_iter(0..puzzle.cells.len());
        cells.retain(|&cell| puzzle.cells[cell] > 0);
        random.shuffle(&mut cells);
        for cell in cells {
            let digit = std::mem::take(&mut puzzle.cells[cell]);
            if first(self.solver(&puzzle).forbid([self.option(cell, digit)]))?.is_some() {
                puzzle.cells[cell] = digit;
            }
        }
        Ok(puzzle)
    }
}

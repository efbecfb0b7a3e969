//! Puzzles with regions or cages of their own.
//!
//! One full grid is kept throughout, and obeys the rules at every step, so the result always has a
//! solution. A search that would take long counts as a failure of the step that needed it. That is
//! told from its nodes, so a seed gives the same puzzle on any machine.

mod jigsaw;
mod killer;
mod trial;

use quadrille_base::Solution;
use quadrille_core::{Error, Solver};

use crate::sudoku::grid::Grid;
use crate::sudoku::solve::Sudoku;

/// Makes puzzles that have random regions or cages, beside the rules that it began with. Made by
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
}

impl Sudoku {
    /// Starts on puzzles that have random regions or cages as well as these rules.
    pub fn designer(&self) -> Designer<'_> {
        Designer {
            base: self,
            is_jigsaw: false,
            largest_cage: None,
        }
    }
}

impl Designer<'_> {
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
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sudoku = self.base.clone();
        if self.is_jigsaw {
            sudoku = jigsaw::start(&sudoku);
        }
        let Some(full) = first(sudoku.model.solver().seed(random.u64(..)))? else {
            return Ok(None);
        };
        let mut full = sudoku.grid(&full);
        if self.is_jigsaw {
            sudoku = jigsaw::bend(&sudoku, &mut full, &mut random, &mut first)?;
        }
        let Some(largest) = self.largest_cage else {
            let puzzle = sudoku.thin(full, &mut random, &mut first)?;
            return Ok(Some((sudoku, puzzle)));
        };
        let killer = killer::add_cages(&sudoku, &full, largest, &mut random, &mut first)?;
        // The new cages already stand in for the clues of their cells.
        let added = &killer.layout.cages[sudoku.layout.cages.len()..];
        for &cell in added.iter().flat_map(|cage| &cage.cells) {
            full.cells[cell] = 0;
        }
        let puzzle = killer.thin(full, &mut random, &mut first)?;
        Ok(Some((killer, puzzle)))
    }
}

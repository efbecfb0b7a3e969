//! Sudoku from 4×4 to 25×25, with oblong boxes, diagonals, jigsaw regions and killer cages.
//!
//! A [`Sudoku`] is a set of rules, built into a model once. Each puzzle is then a query on that
//! model, whose clues are required options.
//!
//! ```
//! use quadrille::puzzles::sudoku::{Grid, Sudoku};
//!
//! let puzzle: Grid = "1..4 .4.. 2..3 4.2.".parse()?;
//! let solution = Sudoku::new(4)?.solve(&puzzle).expect("it has one");
//! assert_eq!(solution.to_string(), "1234341221434321");
//! # Ok::<(), quadrille::puzzles::PuzzleError>(())
//! ```

mod alphabet;
mod draw;
mod generate;
mod grid;
#[cfg(feature = "files")]
mod line;
#[cfg(feature = "files")]
mod read;
#[cfg(feature = "files")]
mod rows;
mod rules;
#[cfg(feature = "files")]
mod symbols;

pub use alphabet::Alphabet;
pub use grid::Grid;
#[cfg(feature = "files")]
pub use read::{Reader, Record};
pub use rules::SudokuBuilder;

use super::PuzzleError;
use crate::{Model, OptionId, Solver};

/// The rules of one kind of Sudoku, ready to solve any number of puzzles from any number of
/// threads.
#[derive(Clone, Debug)]
pub struct Sudoku {
    side: usize,
    /// Per cell: its box or jigsaw region.
    regions: Vec<usize>,
    /// Option `cell * side + digit - 1` puts that digit in that cell. Those of cages come after.
    model: Model<()>,
}

impl Sudoku {
    /// Ordinary Sudoku with `side` cells to a row. Boxes are as square as can be, and no taller
    /// than they are wide.
    ///
    /// # Errors
    ///
    /// If `side` is not from 4 to 25, or is prime.
    pub fn new(side: usize) -> Result<Sudoku, PuzzleError> {
        Sudoku::builder(side).build()
    }

    /// Starts on a variant.
    pub fn builder(side: usize) -> SudokuBuilder {
        SudokuBuilder::new(side)
    }

    /// The number of cells in a row.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Any one solution of a puzzle. Clues that clash give none.
    ///
    /// # Panics
    ///
    /// If the puzzle is of another size.
    pub fn solve(&self, puzzle: &Grid) -> Option<Grid> {
        let first = self
            .solver(puzzle)
            .first()
            .expect("a query with no limit cannot fail");
        first.map(|solution| self.grid(&solution))
    }

    /// A solver for a puzzle, to ask any question of. It has one solution for each way to fill the
    /// grid.
    ///
    /// ```
    /// # use quadrille::puzzles::sudoku::{Grid, Sudoku};
    /// assert_eq!(Sudoku::new(4)?.solver(&Grid::empty(4)?).count()?, 288);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the puzzle is of another size.
    pub fn solver(&self, puzzle: &Grid) -> Solver<'_> {
        assert_eq!(
            puzzle.side(),
            self.side,
            "the puzzle and the rules are of different sizes"
        );
        let mut clues = Vec::with_capacity(puzzle.cells().len());
        let filled = puzzle
            .cells()
            .iter()
            .enumerate()
            .filter(|&(_, &digit)| digit > 0);
        clues.extend(filled.map(|(cell, &digit)| self.option(cell, digit)));
        self.model.solver().require(clues)
    }

    /// The grid that a solution from [`solver`](Self::solver) stands for.
    pub fn grid(&self, solution: &[OptionId]) -> Grid {
        let (mut cells, side) = (vec![0; self.side * self.side], self.side as u32);
        for index in solution.iter().map(|option| option.index() as u32) {
            if let Some(cell) = cells.get_mut((index / side) as usize) {
                *cell = (index % side) as u8 + 1;
            }
        }
        Grid {
            side: self.side,
            cells,
        }
    }

    fn option(&self, cell: usize, digit: u8) -> OptionId {
        OptionId::from_index(cell * self.side + usize::from(digit) - 1)
    }
}

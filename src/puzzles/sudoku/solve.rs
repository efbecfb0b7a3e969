//! Puzzles as queries on the model of their rules.

use super::grid::Grid;
use crate::model::{Model, OptionId};
use crate::solver::Solver;

/// The rules of one kind of Sudoku, ready to solve any number of puzzles from any number of
/// threads.
#[derive(Clone, Debug)]
pub struct Sudoku {
    pub(super) side: usize,
    /// Per cell: its box or jigsaw region.
    pub(super) regions: Vec<usize>,
    /// Option `cell * side + digit - 1` puts that digit in that cell. Those of cages come after.
    pub(super) model: Model<()>,
}

impl Sudoku {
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
    /// grid from its [candidates](Grid::candidates).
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
        let excluded = puzzle.excluded();
        let excluded = excluded.map(|(cell, digit)| self.option(cell, digit));
        self.model.solver().require(clues).forbid(excluded)
    }

    /// The grid that a solution from [`solver`](Self::solver) stands for.
    pub fn grid(&self, solution: &[OptionId]) -> Grid {
        let mut cells = vec![0; self.side * self.side];
        let side = self.side as u32;
        for index in solution.iter().map(|option| option.index() as u32) {
            if let Some(cell) = cells.get_mut((index / side) as usize) {
                *cell = (index % side) as u8 + 1;
            }
        }
        Grid::new(self.side, cells)
    }

    pub(super) fn option(&self, cell: usize, digit: u8) -> OptionId {
        OptionId::from_index(cell * self.side + usize::from(digit) - 1)
    }
}

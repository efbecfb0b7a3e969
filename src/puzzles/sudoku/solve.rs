//! Puzzles as queries on the model of their rules.

use quadrille_base::OptionId;
use quadrille_core::{Forced, Model, Solver};

use super::grid::Grid;
use super::layout::Layout;
use super::rules::SudokuBuilder;

/// The rules of one kind of Sudoku, ready to solve any number of puzzles from any number of
/// threads.
#[derive(Clone, Debug)]
pub struct Sudoku {
    pub(super) rules: SudokuBuilder,
    pub(super) layout: Layout,
    /// Its options are numbered as [`solver`](Self::solver) says.
    pub(super) model: Model<()>,
}

impl Sudoku {
    /// The number of cells in a row.
    pub fn side(&self) -> usize {
        self.layout.side
    }

    /// The rules that it was built from. A clone of them can be added to.
    pub fn rules(&self) -> &SudokuBuilder {
        &self.rules
    }

    /// The cells of each box or jigsaw region, as `(row, column)` from 0.
    pub fn regions(&self) -> Vec<Vec<(usize, usize)>> {
        let side = self.side();
        let place = |cell: usize| (cell / side, cell % side);
        let places = |cells: Vec<usize>| cells.into_iter().map(place).collect();
        self.layout.region_cells().into_iter().map(places).collect()
    }

    /// The sum and the cells of each cage, as they were given.
    pub fn cages(&self) -> impl Iterator<Item = (usize, &[(usize, usize)])> {
        let cages = self.rules.cages.iter();
        cages.map(|(sum, cells)| (*sum, &cells[..]))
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
    /// grid from its [candidates](Grid::candidates). Option `cell * side + digit - 1` puts that
    /// digit in that cell, where cells count row after row from 0. Any later options are of cages.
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
        self.assert_fits(puzzle);
        // Which cells are filled is anyone's guess, so this does not branch on each.
        let mut clues = Vec::with_capacity(puzzle.cells().len());
        for (first, digits) in (0..).step_by(64).zip(puzzle.cells().chunks(64)) {
            let mut filled = digits
                .iter()
                .rfold(0, |all, &it| all << 1 | u64::from(it > 0));
            while filled != 0 {
                let at = filled.trailing_zeros() as usize;
                clues.push(self.option(first + at, digits[at]));
                filled &= filled - 1;
            }
        }
        let excluded = puzzle.excluded();
        let excluded = excluded.map(|(cell, digit)| self.option(cell, digit));
        self.model.solver().require(clues).forbid(excluded)
    }

    /// The grid that a solution from [`solver`](Self::solver) stands for.
    pub fn grid(&self, solution: &[OptionId]) -> Grid {
        let mut cells = vec![0; self.layout.side * self.layout.side];
        let side = self.layout.side as u64;
        // It divides exactly as far as the cells go, and far quicker.
        let inverse = (1u64 << 32).div_ceil(side);
        for index in solution.iter().map(|option| option.index() as u64) {
            let place = (index * inverse) >> 32;
            if let Some(cell) = cells.get_mut(place as usize) {
                *cell = (index - place * side) as u8 + 1;
            }
        }
        Grid::new(self.layout.side, cells)
    }

    /// The digits that each cell has in some solution, as its [candidates](Grid::candidates), from
    /// what is [forced](Solver::forced) in a [`solver`](Self::solver).
    ///
    /// ```
    /// # use quadrille::puzzles::sudoku::Sudoku;
    /// let sudoku = Sudoku::new(4)?;
    /// let forced = sudoku.solver(&"12.. .... .... ....".parse()?).forced()?.expect("it is solvable");
    /// assert!(sudoku.candidates(&forced).candidates((1, 0)).eq([3, 4]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn candidates(&self, forced: &Forced) -> Grid {
        let side = self.side();
        let mut grid = Grid::new(side, vec![0; side * side]);
        for option in forced
            .never()
            .iter()
            .map(|it| it.index())
            .filter(|&it| it < side.pow(3))
        {
            grid.keep(option / side, !(2 << (option % side)));
        }
        grid
    }

    #[track_caller]
    pub(super) fn assert_fits(&self, grid: &Grid) {
        assert_eq!(
            grid.side(),
            self.side(),
            "the grid and the rules are of different sizes"
        );
    }

    pub(super) fn option(&self, cell: usize, digit: u8) -> OptionId {
        OptionId::from_index(cell * self.layout.side + usize::from(digit) - 1)
    }
}

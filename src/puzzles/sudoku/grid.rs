//! Grids of digits: puzzles and solutions alike.

use std::fmt;

use crate::error::PuzzleError;

pub(super) const SIDES: std::ops::RangeInclusive<usize> = 4..=25;

pub(super) fn check_side(side: usize) -> Result<(), PuzzleError> {
    let refusal = || {
        PuzzleError::new(format!(
            "a Sudoku has from 4 to 25 cells in a row, not {side}"
        ))
    };
    SIDES.contains(&side).then_some(()).ok_or_else(refusal)
}

/// The side of a grid of this many cells.
pub(super) fn side_of(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && SIDES.contains(side))
}

pub(super) fn require_side(cells: usize) -> Result<usize, PuzzleError> {
    let refusal = || {
        format!("{cells} cells do not make a grid, as 81 do, or any other square from 16 to 625")
    };
    side_of(cells).ok_or_else(|| PuzzleError::new(refusal()))
}

/// A square of digits from 1 up, some of them missing.
///
/// It prints on one line, row after row, as `1` to `9` and then letters, with `.` for an empty
/// cell. It parses from the same, with white space anywhere, and with `0`, `_`, `-` or `*` for an
/// empty cell too. Pencil marks may [restrict](Self::restrict) its cells, and are not printed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    pub(super) side: usize,
    pub(super) cells: Vec<u8>,
    /// Per cell: bit `d` is set if pencil marks rule out the digit `d`. It is empty if they rule
    /// out none but what clues do, so that equal puzzles compare equal.
    excluded: Vec<u32>,
}

impl Grid {
    pub(super) fn new(side: usize, cells: Vec<u8>) -> Grid {
        Grid {
            side,
            cells,
            excluded: Vec::new(),
        }
    }

    /// A grid with no digits.
    ///
    /// # Errors
    ///
    /// If `side` is not from 4 to 25.
    pub fn empty(side: usize) -> Result<Grid, PuzzleError> {
        check_side(side)?;
        Ok(Grid::new(side, vec![0; side * side]))
    }

    /// A grid of these digits, row after row, with 0 for an empty cell.
    ///
    /// # Errors
    ///
    /// If they do not make a square of side 4 to 25, or a digit is larger than the side.
    pub fn from_cells(cells: impl Into<Vec<u8>>) -> Result<Grid, PuzzleError> {
        let cells = cells.into();
        let side = require_side(cells.len())?;
        match cells.iter().position(|&digit| usize::from(digit) > side) {
            Some(cell) => Err(PuzzleError::new(misfit(cells[cell], cell, side))),
            None => Ok(Grid::new(side, cells)),
        }
    }

    /// The number of cells in a row.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The digits, row after row, with 0 for an empty cell.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Leaves the cell at `(row, column)`, from 0, only those of its candidates that are among
    /// `digits`. If one is left it becomes a clue, and if none is the puzzle has no solution.
    ///
    /// ```
    /// # use quadrille::puzzles::sudoku::{Grid, Sudoku};
    /// let mut puzzle = Grid::empty(4)?;
    /// puzzle.restrict((0, 0), [1, 3])?;
    /// assert!(puzzle.candidates((0, 0)).eq([1, 3]));
    /// assert_eq!(Sudoku::new(4)?.solver(&puzzle).count()?, 144);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the cell is off the grid, or a digit is not from 1 to the side.
    pub fn restrict(
        &mut self,
        (row, column): (usize, usize),
        digits: impl IntoIterator<Item = u8>,
    ) -> Result<(), PuzzleError> {
        if row.max(column) >= self.side {
            let why = format!("the cell ({row}, {column}) is off the grid");
            return Err(PuzzleError::new(why));
        }
        let cell = row * self.side + column;
        let mut bits = 0;
        for digit in digits {
            if !(1..=self.side).contains(&digit.into()) {
                return Err(PuzzleError::new(misfit(digit, cell, self.side)));
            }
            bits |= 1 << digit;
        }
        self.keep(cell, bits);
        Ok(())
    }

    /// The digits that the cell at `(row, column)`, from 0, may hold by its own clue or pencil
    /// marks. Other cells play no part.
    ///
    /// # Panics
    ///
    /// If the cell is off the grid.
    pub fn candidates(&self, (row, column): (usize, usize)) -> impl Iterator<Item = u8> + use<> {
        assert!(row.max(column) < self.side, "the cell is off the grid");
        digits_of(self.allowed(row * self.side + column))
    }

    /// Bit `d` for each digit `d`.
    fn all_digits(&self) -> u32 {
        (2 << self.side) - 2
    }

    fn allowed(&self, cell: usize) -> u32 {
        match self.cells[cell] {
            0 => self.all_digits() & !self.excluded.get(cell).unwrap_or(&0),
            clue => 1 << clue,
        }
    }

    /// Leaves a cell only candidates whose bits are set.
    pub(super) fn keep(&mut self, cell: usize, bits: u32) {
        let left = self.allowed(cell) & bits;
        self.excluded.resize(self.cells.len(), 0);
        if left.is_power_of_two() {
            self.cells[cell] = left.ilog2() as u8;
            self.excluded[cell] = 0;
        } else {
            self.cells[cell] = 0;
            self.excluded[cell] = self.all_digits() & !left;
        }
        if self.excluded.iter().all(|&bits| bits == 0) {
            self.excluded.clear();
        }
    }

    /// Each cell and digit that pencil marks rule out.
    pub(super) fn excluded(&self) -> impl Iterator<Item = (usize, u8)> {
        let cells = self.excluded.iter().enumerate();
        cells.flat_map(|(cell, &bits)| digits_of(bits).map(move |digit| (cell, digit)))
    }
}

fn digits_of(mut bits: u32) -> impl Iterator<Item = u8> {
    (0..bits.count_ones()).map(move |_| {
        let digit = bits.trailing_zeros() as u8;
        bits &= bits - 1;
        digit
    })
}

/// Says that a cell holds something that it cannot.
pub(super) fn misfit(symbol: impl fmt::Debug, cell: usize, side: usize) -> String {
    format!(
        "{symbol:?} in row {}, column {} is no digit of a Sudoku of side {side}",
        cell / side + 1,
        cell % side + 1
    )
}

//! Grids of digits: puzzles and solutions alike.

use std::fmt;
use std::str::FromStr;

use super::{Alphabet, PuzzleError};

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

fn require_side(cells: usize) -> Result<usize, PuzzleError> {
    let refusal = || {
        format!("{cells} cells do not make a grid, as 81 do, or any other square from 16 to 625")
    };
    side_of(cells).ok_or_else(|| PuzzleError::new(refusal()))
}

/// A square of digits from 1 up, some of them missing.
///
/// It prints on one line, row after row, as `1` to `9` and then letters, with `.` for an empty
/// cell. It parses from the same, with white space anywhere, and with `0`, `_`, `-` or `*` for an
/// empty cell too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    pub(super) side: usize,
    pub(super) cells: Vec<u8>,
}

impl Grid {
    /// A grid with no digits.
    ///
    /// # Errors
    ///
    /// If `side` is not from 4 to 25.
    pub fn empty(side: usize) -> Result<Grid, PuzzleError> {
        check_side(side).map(|()| Grid {
            side,
            cells: vec![0; side * side],
        })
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
            None => Ok(Grid { side, cells }),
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
}

/// Says that a cell holds something that it cannot.
pub(super) fn misfit(symbol: impl fmt::Debug, cell: usize, side: usize) -> String {
    format!(
        "{symbol:?} in row {}, column {} is no digit of a Sudoku of side {side}",
        cell / side + 1,
        cell % side + 1
    )
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Alphabet::default().spell(self))
    }
}

impl FromStr for Grid {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Grid, PuzzleError> {
        let symbols = Vec::from_iter(text.chars().filter(|symbol| !symbol.is_whitespace()));
        let (side, alphabet) = (require_side(symbols.len())?, Alphabet::default());
        let digit = |(cell, &symbol): (usize, &char)| {
            let digit = u8::try_from(symbol)
                .ok()
                .and_then(|symbol| alphabet.digit(symbol, side));
            digit.ok_or_else(|| PuzzleError::new(misfit(symbol, cell, side)))
        };
        Ok(Grid {
            side,
            cells: symbols
                .iter()
                .enumerate()
                .map(digit)
                .collect::<Result<_, _>>()?,
        })
    }
}

//! The rules of a variant, as they were asked for.

use super::marking::Stated;
use crate::error::PuzzleError;

/// One more than any grid has, which is enough of a list for it to be refused.
pub(super) const TOO_MANY_CELLS: usize = 25 * 25 + 1;

/// Builds the rules of a variant. Cells are `(row, column)`, from 0.
///
/// It also parses from the rules of a variant file, as `docs/sudoku.md` describes them.
///
/// ```
/// use quadrille::puzzles::sudoku::{Grid, Sudoku};
///
/// let regions = ["aaab", "cabb", "ccdb", "cddd"].concat();
/// let jigsaw = Sudoku::builder(4).jigsaw(regions.chars()).build()?;
/// let killer = Sudoku::builder(4).diagonals().cage(3, [(0, 0), (0, 1)]).build()?;
/// assert_eq!(killer.solver(&Grid::empty(4)?).count()?, 8);
/// assert!(jigsaw.solve(&Grid::empty(4)?).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct SudokuBuilder {
    pub(super) side: usize,
    pub(super) regions: Option<Regions>,
    pub(super) diagonals: bool,
    pub(super) windows: bool,
    pub(super) anti_knight: bool,
    pub(super) anti_king: bool,
    pub(super) cages: Vec<(usize, Vec<(usize, usize)>)>,
    pub(super) markings: Vec<Stated>,
    pub(super) implied_cages: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Regions {
    Boxes { rows: usize, columns: usize },
    Jigsaw(Vec<usize>),
}

/// The rows in a box of an ordinary grid, unless the side is prime.
pub(super) fn box_height(side: usize) -> Option<usize> {
    (2..=side.isqrt())
        .rev()
        .find(|&rows| side.is_multiple_of(rows))
}

/// Whether a grid with boxes can have this side.
#[cfg(feature = "files")]
pub(super) fn is_side(side: usize) -> bool {
    side <= 25 && box_height(side).is_some()
}

impl SudokuBuilder {
    pub(super) fn new(side: usize) -> SudokuBuilder {
        SudokuBuilder {
            side,
            regions: None,
            diagonals: false,
            windows: false,
            anti_knight: false,
            anti_king: false,
            cages: Vec::new(),
            markings: Vec::new(),
            implied_cages: true,
        }
    }

    /// The number of cells in a row.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Makes each box this many rows high and columns wide. Boxes of one row leave a Latin square.
    pub fn boxes(self, rows: usize, columns: usize) -> SudokuBuilder {
        SudokuBuilder {
            regions: Some(Regions::Boxes { rows, columns }),
            ..self
        }
    }

    /// Replaces the boxes by regions of any shape: a name for each cell, row after row.
    pub fn jigsaw<T: PartialEq>(self, names: impl IntoIterator<Item = T>) -> SudokuBuilder {
        let names = Vec::from_iter(names.into_iter().take(TOO_MANY_CELLS));
        let regions = names
            .iter()
            .map(|name| names.iter().take_while(|&other| other != name).count())
            .collect();
        SudokuBuilder {
            regions: Some(Regions::Jigsaw(regions)),
            ..self
        }
    }

    /// Makes each of the two long diagonals hold every digit.
    pub fn diagonals(self) -> SudokuBuilder {
        SudokuBuilder {
            diagonals: true,
            ..self
        }
    }

    /// Makes each window hold every digit, as in Windoku or Hyper Sudoku. Windows have the shape of
    /// a box, and lie one cell away from the edge and from each other, from the top left. A jigsaw
    /// or a Latin square has those of ordinary Sudoku.
    pub fn windows(self) -> SudokuBuilder {
        SudokuBuilder {
            windows: true,
            ..self
        }
    }

    /// Makes cells that are a chess knight's move apart hold different digits.
    pub fn anti_knight(self) -> SudokuBuilder {
        SudokuBuilder {
            anti_knight: true,
            ..self
        }
    }

    /// Makes cells that touch, even at a corner, hold different digits.
    pub fn anti_king(self) -> SudokuBuilder {
        SudokuBuilder {
            anti_king: true,
            ..self
        }
    }

    /// Adds a killer cage: cells whose digits all differ and add up to `sum`.
    pub fn cage(
        mut self,
        sum: usize,
        cells: impl IntoIterator<Item = (usize, usize)>,
    ) -> SudokuBuilder {
        let cells = cells.into_iter().take(TOO_MANY_CELLS);
        self.cages.push((sum, cells.collect()));
        self
    }

    /// Adds a marking, such as a thermometer or a dot, by the name, the numbers and the cells that its
    /// line has in a variant file. `docs/sudoku.md` lists them.
    ///
    /// ```
    /// # use quadrille::puzzles::sudoku::{Grid, Sudoku};
    /// let rules = Sudoku::builder(4).mark("sum", [7], [(0, 1), (1, 1), (1, 2)]);
    /// assert_eq!(rules.clone().build()?.solver(&Grid::empty(4)?).count()?, 60);
    /// assert!(rules.mark("non-consecutive", [], []).build()?.solve(&Grid::empty(4)?).is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mark(
        mut self,
        name: &str,
        numbers: impl IntoIterator<Item = usize>,
        cells: impl IntoIterator<Item = (usize, usize)>,
    ) -> SudokuBuilder {
        self.markings.push(Stated {
            kind: name.to_ascii_lowercase(),
            numbers: numbers.into_iter().take(TOO_MANY_CELLS).collect(),
            cells: cells.into_iter().take(TOO_MANY_CELLS).collect(),
        });
        self
    }

    /// Whether the model also gets the cages that follow from the others, by what killer solvers
    /// call the rule of 45. The grids that solve a puzzle are the same, and a hard killer takes a
    /// fraction of the time. It does by default.
    pub fn implied_cages(self, are_added: bool) -> SudokuBuilder {
        SudokuBuilder {
            implied_cages: are_added,
            ..self
        }
    }

    /// The cells of each window.
    pub(super) fn window_cells(&self) -> Result<Vec<Vec<usize>>, PuzzleError> {
        if !self.windows {
            return Ok(Vec::new());
        }
        let side = self.side;
        let height = match self.regions {
            Some(Regions::Boxes { rows, .. }) if (2..side).contains(&rows) => Some(rows),
            _ => box_height(side),
        };
        let Some(rows) = height else {
            let why = format!("a {side}×{side} grid has no windows, since {side} is prime");
            return Err(PuzzleError::new(why));
        };
        let columns = side / rows;
        let starts = |length: usize| (1..side - length).step_by(length + 1);
        let window = |corner: usize| {
            Vec::from_iter((0..side).map(|at| corner + at / columns * side + at % columns))
        };
        let corners = starts(rows).flat_map(|top| starts(columns).map(move |at| top * side + at));
        Ok(corners.map(window).collect())
    }

    /// Per cell: the first cell of its region.
    pub(super) fn regions(&self) -> Result<Vec<usize>, PuzzleError> {
        let side = self.side;
        let usual = box_height(side).map(|rows| Regions::Boxes {
            rows,
            columns: side / rows,
        });
        let fault = match self.regions.as_ref().or(usual.as_ref()) {
            None => format!("a {side}×{side} grid has no boxes, since {side} is prime"),
            Some(&Regions::Boxes { rows, columns }) if rows.checked_mul(columns) == Some(side) => {
                let corner = |cell: usize| {
                    cell / side / rows * rows * side + cell % side / columns * columns
                };
                return Ok((0..side * side).map(corner).collect());
            }
            Some(Regions::Boxes { rows, columns }) => {
                format!("a box of {rows}×{columns} does not have {side} cells")
            }
            Some(Regions::Jigsaw(regions)) if regions.len() != side * side => {
                format!(
                    "a {side}×{side} jigsaw needs a region for each of its {} cells",
                    side * side
                )
            }
            Some(Regions::Jigsaw(regions)) => {
                let size = |first: usize| regions.iter().filter(|&&region| region == first).count();
                let Some(&first) = regions.iter().find(|&&first| size(first) != side) else {
                    return Ok(regions.clone());
                };
                format!(
                    "the region of cell {:?} has {} cells, not {side}",
                    (first / side, first % side),
                    size(first)
                )
            }
        };
        Err(PuzzleError::new(fault))
    }

    pub(super) fn check_cages(&self) -> Result<(), PuzzleError> {
        for (number, (_, cage)) in self.cages.iter().enumerate() {
            let fault = |what: String| Err(PuzzleError::new(format!("cage {number} has {what}")));
            if cage.is_empty() {
                return fault("no cells".into());
            }
            for (index, cell) in cage.iter().enumerate() {
                if cell.0.max(cell.1) >= self.side {
                    return fault(format!("the cell {cell:?}, which is off the grid"));
                } else if cage[..index].contains(cell) {
                    return fault(format!("the cell {cell:?} twice"));
                }
            }
        }
        Ok(())
    }
}

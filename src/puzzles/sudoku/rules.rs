//! From rules to a model.
//!
//! Each cell is a primary item, and so is each digit of each *house*: a row, column, region,
//! diagonal or cage. An option puts a digit in a cell, and covers the cell and that digit of the
//! cell's houses. A cage has fewer cells than digits, so it also has an option for each set of
//! digits with the right sum, which covers the digits left out.

use super::grid::check_side;
use super::solve::Sudoku;
use crate::model::{Item, Model, ModelBuilder};
use crate::puzzles::error::PuzzleError;

/// The most sets of digits that all cages together may have. No 16×16 puzzle comes near it.
const MOST_CAGE_SETS: usize = 1 << 18;

/// One more than any grid has, which is enough of a list for it to be refused.
const TOO_MANY_CELLS: usize = 25 * 25 + 1;

/// Builds the rules of a variant. Cells are `(row, column)`, from 0.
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
#[derive(Clone, Debug)]
#[must_use]
pub struct SudokuBuilder {
    side: usize,
    regions: Option<Regions>,
    diagonals: bool,
    cages: Vec<(usize, Vec<(usize, usize)>)>,
}

#[derive(Clone, Debug)]
enum Regions {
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
}

impl SudokuBuilder {
    fn new(side: usize) -> SudokuBuilder {
        SudokuBuilder {
            side,
            regions: None,
            diagonals: false,
            cages: Vec::new(),
        }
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

    /// Builds the model. A cage whose sum cannot be reached is no error: it leaves no solution.
    ///
    /// # Errors
    ///
    /// If the side is not from 4 to 25, a box or region does not have that many cells, a cage is
    /// empty or has a cell twice or off the grid, or the cages allow more than 262,144 sets of
    /// digits in all.
    pub fn build(self) -> Result<Sudoku, PuzzleError> {
        let side = self.side;
        check_side(side)?;
        let regions = self.regions()?;
        let mut builder = Model::builder();
        let cells = builder.primaries(side * side);
        let mut houses: Vec<Vec<Vec<Item>>> = vec![Vec::new(); cells.len()];
        let mut add_house = |has: &dyn Fn(usize, usize) -> bool| {
            let digits = builder.primaries(side);
            (0..cells.len())
                .filter(|cell| has(cell / side, cell % side))
                .for_each(|cell| houses[cell].push(digits.clone()));
            digits
        };
        for line in 0..side {
            add_house(&|row, _| row == line);
            add_house(&|_, column| column == line);
        }
        for first in (0..cells.len()).filter(|&cell| regions[cell] == cell) {
            add_house(&|row, column| regions[row * side + column] == first);
        }
        if self.diagonals {
            add_house(&|row, column| row == column);
            add_house(&|row, column| row + column == side - 1);
        }
        self.check_cages()?;
        let caged = Vec::from_iter(
            self.cages
                .iter()
                .map(|(_, cage)| add_house(&|row, column| cage.contains(&(row, column)))),
        );
        for (&cell, houses) in cells.iter().zip(&houses) {
            for digit in 0..side {
                builder.option((), houses.iter().map(|house| house[digit]).chain([cell]));
            }
        }
        let mut room = MOST_CAGE_SETS;
        for ((sum, cage), digits) in self.cages.iter().zip(caged) {
            let mut left_out = vec![builder.primary()];
            add_digit_sets(
                &mut builder,
                &digits,
                cage.len(),
                *sum,
                &mut left_out,
                &mut room,
            )?;
        }
        let model = builder
            .build()
            .map_err(|error| PuzzleError::new(error.to_string()))?;
        Ok(Sudoku {
            side,
            regions,
            model,
        })
    }

    /// Per cell: the first cell of its region.
    fn regions(&self) -> Result<Vec<usize>, PuzzleError> {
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

    fn check_cages(&self) -> Result<(), PuzzleError> {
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

/// Adds an option for each way to pick `count` of `digits` with this `sum`. It covers the items of
/// the others.
fn add_digit_sets(
    builder: &mut ModelBuilder<()>,
    digits: &[Item],
    count: usize,
    sum: usize,
    left_out: &mut Vec<Item>,
    room: &mut usize,
) -> Result<(), PuzzleError> {
    let largest = digits.len();
    let least_sum = count * (count + 1) / 2;
    if count > largest || sum < least_sum || sum > least_sum + count * (largest - count) {
        return Ok(());
    }
    let Some((&item, smaller)) = digits.split_last() else {
        let refusal = || {
            PuzzleError::new(format!(
                "the cages allow more than {MOST_CAGE_SETS} sets of digits"
            ))
        };
        *room = room.checked_sub(1).ok_or_else(refusal)?;
        builder.option((), &*left_out);
        return Ok(());
    };
    if count > 0 && sum >= largest {
        add_digit_sets(builder, smaller, count - 1, sum - largest, left_out, room)?;
    }
    left_out.push(item);
    add_digit_sets(builder, smaller, count, sum, left_out, room)?;
    left_out.pop();
    Ok(())
}

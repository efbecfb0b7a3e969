//! Cells, by their coordinates and by their names.

use super::lattice::{DOWN, Lattice, Point, UP};

/// A cell of a board or a piece. It converts from two or three coordinates, as [`Lattice`] has
/// them, in an array or a tuple.
///
/// ```
/// use quadrille::puzzles::tiling::{Board, Cell, Lattice};
///
/// let red = Cell::from([0, -1]).colored('r');
/// let cells = [red, Cell::from([0, 0]), Cell::from([0, 1]).optional()];
/// assert_eq!(Board::from_cells(Lattice::Square, cells)?.size(), [1, 3, 1]);
/// # Ok::<(), quadrille::puzzles::PuzzleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub(super) point: Point,
    pub(super) color: Option<char>,
    pub(super) is_optional: bool,
}

impl Cell {
    /// Gives it a color. A colored cell of a piece may not lie on a cell of another color. A cell
    /// with no color matches any.
    #[must_use]
    pub fn colored(self, color: char) -> Cell {
        Cell {
            color: Some(color),
            ..self
        }
    }

    /// Lets it stay empty. Only a board has such cells.
    #[must_use]
    pub fn optional(self) -> Cell {
        Cell {
            is_optional: true,
            ..self
        }
    }

    /// Its row, its column, and its layer or half.
    pub fn coordinates(self) -> [i32; 3] {
        self.point
    }

    /// Its color, if it has one.
    pub fn color(self) -> Option<char> {
        self.color
    }

    /// Whether it may stay empty.
    pub fn is_optional(self) -> bool {
        self.is_optional
    }

    pub(super) fn at(self, point: Point) -> Cell {
        Cell { point, ..self }
    }

    pub(super) fn matches(self, other: Cell) -> bool {
        self.color
            .zip(other.color)
            .is_none_or(|(one, other)| one == other)
    }
}

impl From<[i32; 3]> for Cell {
    fn from(point: [i32; 3]) -> Cell {
        Cell {
            point,
            color: None,
            is_optional: false,
        }
    }
}

impl From<[i32; 2]> for Cell {
    fn from([row, column]: [i32; 2]) -> Cell {
        Cell::from([row, column, 0])
    }
}

impl From<(i32, i32, i32)> for Cell {
    fn from((row, column, third): (i32, i32, i32)) -> Cell {
        Cell::from([row, column, third])
    }
}

impl From<(i32, i32)> for Cell {
    fn from((row, column): (i32, i32)) -> Cell {
        Cell::from([row, column, 0])
    }
}

pub(super) fn name(lattice: Lattice, [row, column, third]: Point) -> String {
    match lattice {
        Lattice::Triangle if third == DOWN => format!("r{row}c{column}d"),
        Lattice::Triangle if third == UP => format!("r{row}c{column}u"),
        Lattice::Square | Lattice::Hex if third == 0 => format!("r{row}c{column}"),
        _ => format!("r{row}c{column}l{third}"),
    }
}

/// The point that has this name, which is in lower case.
pub(super) fn named(lattice: Lattice, name: &str) -> Option<Point> {
    let (row, rest) = name.strip_prefix('r')?.split_once('c')?;
    let (column, third) = match lattice {
        Lattice::Triangle => {
            let down = rest.strip_suffix('d').map(|column| (column, DOWN));
            down.or(rest.strip_suffix('u').map(|column| (column, UP)))?
        }
        _ => match rest.split_once('l') {
            Some((column, layer)) => (column, layer.parse().ok()?),
            None if lattice == Lattice::Cube => return None,
            None => (rest, 0),
        },
    };
    Some([row.parse().ok()?, column.parse().ok()?, third])
}

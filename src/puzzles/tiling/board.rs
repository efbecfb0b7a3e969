//! The cells to be covered.

use std::cmp::Reverse;
use std::str::FromStr;

use super::geometry::{self, Art, Point};
use crate::puzzles::error::PuzzleError;

/// The cells to be covered, some of which may be allowed to stay empty. The box around them has at
/// most 2²⁰ cells.
///
/// It parses from a size, such as `6x10` or `3x4x5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// In an order that sweeps along the longest side, so that sub-problems recur.
    pub(super) points: Vec<Point>,
    pub(super) optional: Vec<bool>,
    pub(super) extent: Point,
    /// Per point of the box around it.
    indexes: Vec<Option<u32>>,
}

impl Board {
    /// A flat board.
    ///
    /// # Errors
    ///
    /// If it has no cells, or too many.
    pub fn rectangle(rows: usize, columns: usize) -> Result<Board, PuzzleError> {
        Board::cuboid(rows, columns, 1)
    }

    /// A box.
    ///
    /// # Errors
    ///
    /// If it has no cells, or too many.
    pub fn cuboid(rows: usize, columns: usize, layers: usize) -> Result<Board, PuzzleError> {
        geometry::check_extent([rows, columns, layers])?;
        let points = geometry::points([rows, columns, layers]);
        Ok(Board::of(points.map(|point| (point, false)).collect()))
    }

    /// A board drawn with `#` for a cell, `?` for a cell that may stay empty, and `.` or a space
    /// for a hole. A line that reads `layer` starts the next layer.
    ///
    /// # Errors
    ///
    /// If it has any other character, no cells, or too many.
    pub fn from_art(art: &str) -> Result<Board, PuzzleError> {
        Art::parse(art)?.finish().map(Board::of)
    }

    /// The rows, columns and layers of the box around it.
    pub fn size(&self) -> [usize; 3] {
        self.extent
    }

    /// The row, column and layer, from 0, of a cell of a [`Placement`](super::Placement).
    ///
    /// # Panics
    ///
    /// If the board has no such cell.
    pub fn cell(&self, index: usize) -> [usize; 3] {
        self.points[index]
    }

    pub(super) fn of(mut cells: Vec<(Point, bool)>) -> Board {
        let extent = geometry::extent(&Vec::from_iter(cells.iter().map(|cell| cell.0)));
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| Reverse(extent[axis]));
        cells.sort_unstable_by_key(|cell| axes.map(|axis| cell.0[axis]));
        let (points, optional): (Vec<Point>, _) = cells.into_iter().unzip();
        let mut indexes = vec![None; extent.iter().product()];
        for (index, &point) in (0..).zip(&points) {
            indexes[offset(point, extent)] = Some(index);
        }
        Board {
            points,
            optional,
            extent,
            indexes,
        }
    }

    /// The cell at a point, if there is one.
    pub(super) fn index(&self, point: Point) -> Option<usize> {
        if (0..3).any(|axis| point[axis] >= self.extent[axis]) {
            return None;
        }
        self.indexes[offset(point, self.extent)].map(|index| index as usize)
    }
}

fn offset([row, column, layer]: Point, extent: Point) -> usize {
    (row * extent[1] + column) * extent[2] + layer
}

impl FromStr for Board {
    type Err = PuzzleError;

    fn from_str(size: &str) -> Result<Board, PuzzleError> {
        let lengths: Result<Vec<usize>, _> = size
            .split(['x', 'X', '×'])
            .map(|length| length.trim().parse())
            .collect();
        match lengths.as_deref() {
            Ok(&[rows, columns]) => Board::rectangle(rows, columns),
            Ok(&[rows, columns, layers]) => Board::cuboid(rows, columns, layers),
            _ => Err(PuzzleError::new("expected a size, such as 6x10 or 3x4x5")),
        }
    }
}

//! Where a board's cells are in a picture, in whole pixels.

use std::fmt::Write;

use crate::tiling::board::Board;
use crate::tiling::lattice::{DOWN, Lattice, Point};

/// An x and a y.
pub(super) type Pixel = [i64; 2];

/// The side of a square.
const SQUARE: i64 = 32;

/// Half the width of a hexagon and half its side. Their ratio is close to √3, as is the next.
const HEXAGON: Pixel = [19, 11];

/// Half the side of a triangle, and its height.
const TRIANGLE: Pixel = [22, 38];

/// The corners of a cell, clockwise. The side that starts at each faces the neighbor of the same
/// rank. Layers stand side by side.
pub(super) fn corners(board: &Board, point: Point) -> Vec<Pixel> {
    let lattice = board.lattice();
    let [row, _, layer] = point.map(i64::from);
    let across = i64::from(lattice.across(point));
    let (start, unit, steps): (Pixel, Pixel, &[Pixel]) = match lattice {
        Lattice::Square | Lattice::Cube => {
            let x = layer * i64::from(board.extent[1] + 1) + across;
            ([x, row], [SQUARE; 2], &[[0, 0], [1, 0], [1, 1], [0, 1]])
        }
        Lattice::Hex => {
            let steps = &[[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]];
            ([across, 3 * row], HEXAGON, steps)
        }
        Lattice::Triangle if point[2] == DOWN => {
            ([across, row], TRIANGLE, &[[0, 0], [2, 0], [1, 1]])
        }
        Lattice::Triangle => ([across, row], TRIANGLE, &[[1, 0], [2, 1], [0, 1]]),
    };
    let corner = |step: &Pixel| [0, 1].map(|axis| (start[axis] + step[axis]) * unit[axis]);
    steps.iter().map(corner).collect()
}

pub(super) fn center(board: &Board, point: Point) -> Pixel {
    let corners = corners(board, point);
    let sum = |axis: usize| corners.iter().map(|corner| corner[axis]).sum::<i64>();
    [0, 1].map(|axis| sum(axis) / corners.len() as i64)
}

/// The top left and the bottom right of the board.
pub(super) fn bounds(board: &Board) -> [Pixel; 2] {
    let mut bounds = [[i64::MAX; 2], [i64::MIN; 2]];
    for [x, y] in board
        .cells
        .iter()
        .flat_map(|cell| corners(board, cell.point))
    {
        let [[left, top], [right, bottom]] = bounds;
        bounds = [[left.min(x), top.min(y)], [right.max(x), bottom.max(y)]];
    }
    bounds
}

/// Adds a line through some pixels to a path.
pub(super) fn add_line(path: &mut String, pixels: &[Pixel]) {
    for (rank, [x, y]) in pixels.iter().enumerate() {
        let _ = write!(path, "{}{x} {y}", if rank == 0 { 'M' } else { ' ' });
    }
}

/// A path around each of some cells.
pub(super) fn outlines(board: &Board, points: impl Iterator<Item = Point>) -> String {
    let mut path = String::new();
    for point in points {
        add_line(&mut path, &corners(board, point));
        path.push('z');
    }
    path
}

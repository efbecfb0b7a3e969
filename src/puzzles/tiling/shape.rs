//! Sets of cells, and the boxes around them.

use super::cell::{self, Cell};
use super::lattice::{self, DOWN, Lattice, Motion, Point, UP};
use crate::error::PuzzleError;

/// Cells in order, pushed against the origin.
pub(super) type Shape = Vec<Cell>;

/// The most cells in the box around a board or a piece.
pub(super) const MOST_CELLS: usize = 1 << 20;

/// The lengths of the box from the origin around some cells. It holds whole rhombi.
pub(super) fn extent(lattice: Lattice, cells: &[Cell]) -> Point {
    let length = |axis: usize| cells.iter().map(|cell| cell.point[axis] + 1).max();
    let mut extent = std::array::from_fn(|axis| length(axis).unwrap_or(0));
    if lattice == Lattice::Triangle {
        extent[2] = 2;
    }
    extent
}

pub(super) fn check_extent(extent: [usize; 3]) -> Result<(), PuzzleError> {
    match extent.into_iter().try_fold(1usize, usize::checked_mul) {
        Some(0) => Err(PuzzleError::new("there are no cells")),
        Some(..=MOST_CELLS) => Ok(()),
        _ => Err(PuzzleError::new(format!(
            "it spans more than the limit of {MOST_CELLS} cells"
        ))),
    }
}

pub(super) fn volume(extent: Point) -> usize {
    extent.iter().map(|&length| length as usize).product()
}

/// Every point of a box.
pub(super) fn points(extent: Point) -> impl Iterator<Item = Point> {
    let [_, columns, layers] = extent;
    (0..volume(extent) as i32).map(move |index| {
        [
            index / layers / columns,
            index / layers % columns,
            index % layers,
        ]
    })
}

/// The step from the origin to the box around some points.
pub(super) fn corner(lattice: Lattice, points: impl Iterator<Item = Point>) -> Point {
    let least = |a: Point, b: Point| std::array::from_fn(|axis| a[axis].min(b[axis]));
    let mut corner = points.reduce(least).unwrap_or_default();
    corner[lattice.free_axes()..].fill(0);
    corner
}

pub(super) fn normalized(lattice: Lattice, mut cells: Vec<Cell>) -> Shape {
    let corner = corner(lattice, cells.iter().map(|cell| cell.point));
    for cell in &mut cells {
        cell.point = lattice::subtract(cell.point, corner);
    }
    cells.sort_unstable();
    cells
}

pub(super) fn moved(lattice: Lattice, motion: Motion, shape: &[Cell]) -> Shape {
    let image = |cell: &Cell| cell.at(lattice.apply(motion, cell.point));
    normalized(lattice, shape.iter().map(image).collect())
}

/// The shape of a user's cells, and where its corner was.
pub(super) fn checked(
    lattice: Lattice,
    cells: impl IntoIterator<Item = Cell>,
) -> Result<(Shape, Point), PuzzleError> {
    let cells = Vec::from_iter(cells.into_iter().take(MOST_CELLS + 1));
    check_extent([cells.len(), 1, 1])?;
    for &Cell { point, .. } in &cells {
        let allowed = match lattice {
            Lattice::Hex if point[2] != 0 => "0",
            Lattice::Triangle if ![DOWN, UP].contains(&point[2]) => "0 or 1",
            _ => continue,
        };
        return Err(PuzzleError::new(format!(
            "among {} the third coordinate is {allowed}, so {point:?} is no cell",
            lattice.plural()
        )));
    }
    let corner = corner(lattice, cells.iter().map(|cell| cell.point));
    let mut lengths = [1, 1, if lattice == Lattice::Triangle { 2 } else { 1 }];
    for cell in &cells {
        for (axis, length) in lengths.iter_mut().enumerate() {
            let distance = cell.point[axis].abs_diff(corner[axis]) as usize;
            *length = distance.saturating_add(1).max(*length);
        }
    }
    check_extent(lengths)?;
    let shape = normalized(lattice, cells);
    if let Some(pair) = shape.windows(2).find(|pair| pair[0].point == pair[1].point) {
        let name = cell::name(lattice, lattice::add(pair[0].point, corner));
        return Err(PuzzleError::new(format!("cell {name} is given twice")));
    }
    Ok((shape, corner))
}

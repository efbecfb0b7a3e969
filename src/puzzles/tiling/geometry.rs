//! Cells, shapes, and the motions that keep the grid.

use super::PuzzleError;

/// A row, a column and a layer.
pub(super) type Point = [usize; 3];

/// Points in order, pushed against the origin.
pub(super) type Shape = Vec<Point>;

/// The most cells in the box around a board or a piece.
pub(super) const MOST_CELLS: usize = 1 << 20;

/// The lengths of the box from the origin around some points.
pub(super) fn extent(points: &[Point]) -> Point {
    std::array::from_fn(|axis| {
        points
            .iter()
            .map(|point| point[axis] + 1)
            .max()
            .unwrap_or(0)
    })
}

pub(super) fn check_extent(extent: Point) -> Result<(), PuzzleError> {
    match extent.into_iter().try_fold(1usize, usize::checked_mul) {
        Some(0) => Err(PuzzleError::new("there are no cells")),
        Some(..=MOST_CELLS) => Ok(()),
        _ => Err(PuzzleError::new(format!(
            "it spans more than the limit of {MOST_CELLS} cells"
        ))),
    }
}

/// Every point of a box.
pub(super) fn points([rows, columns, layers]: Point) -> impl Iterator<Item = Point> {
    (0..rows * columns * layers).map(move |index| {
        [
            index / layers / columns,
            index / layers % columns,
            index % layers,
        ]
    })
}

/// A rotation or a reflection of a box onto the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    /// Per axis: the one that it was.
    axes: [usize; 3],
    reversed: [bool; 3],
}

impl Motion {
    /// The 8 of the plane or the 48 of space. The first moves nothing, and the second mirrors left
    /// and right.
    pub fn all(is_flat: bool) -> impl Iterator<Item = Motion> {
        let orders = [
            [0, 1, 2],
            [1, 0, 2],
            [0, 2, 1],
            [2, 1, 0],
            [1, 2, 0],
            [2, 0, 1],
        ];
        let (order_count, reversals) = if is_flat { (2, 4) } else { (6, 8) };
        orders.into_iter().take(order_count).flat_map(move |axes| {
            (0..reversals).map(move |bits| Motion {
                axes,
                reversed: [bits & 2 != 0, bits & 1 != 0, bits & 4 != 0],
            })
        })
    }

    /// Whether it changes the hand of a shape.
    pub fn mirrors(self) -> bool {
        let swaps = [(0, 1), (0, 2), (1, 2)]
            .into_iter()
            .map(|(a, b)| self.axes[a] > self.axes[b]);
        swaps
            .chain(self.reversed)
            .fold(false, |odd, step| odd ^ step)
    }

    /// Where a point of a box of this extent goes.
    pub fn apply(self, point: Point, extent: Point) -> Point {
        std::array::from_fn(|axis| {
            let from = self.axes[axis];
            if self.reversed[axis] {
                extent[from] - 1 - point[from]
            } else {
                point[from]
            }
        })
    }

    pub fn of_shape(self, shape: &Shape) -> Shape {
        let extent = extent(shape);
        let mut moved = Vec::from_iter(shape.iter().map(|&point| self.apply(point, extent)));
        moved.sort_unstable();
        moved
    }
}

/// Collects ASCII art a line at a time: `#` or `X` for a cell, `?` for one that may stay empty, and
/// `.` or a space for none. The line `layer` starts the next layer.
#[derive(Debug, Default)]
pub(super) struct Art {
    /// Each with whether it may stay empty.
    cells: Vec<(Point, bool)>,
    row: usize,
    layer: usize,
}

impl Art {
    pub fn parse(text: &str) -> Result<Art, PuzzleError> {
        let mut art = Art::default();
        (1..)
            .zip(text.lines())
            .try_for_each(|(number, line)| art.add(line).map_err(|error| error.on(number)))?;
        Ok(art)
    }

    pub fn add(&mut self, line: &str) -> Result<(), PuzzleError> {
        match line.trim() {
            "" => {}
            "layer" => (self.layer, self.row) = (self.layer + usize::from(self.row > 0), 0),
            _ => {
                for (column, symbol) in line.trim_end().chars().enumerate() {
                    match symbol {
                        '#' | 'X' | 'x' | '?' => self
                            .cells
                            .push(([self.row, column, self.layer], symbol == '?')),
                        '.' | ' ' | '\u{a0}' => {}
                        _ => {
                            return Err(PuzzleError::new(format!(
                                "{symbol:?} is not a cell (#), a cell that may stay empty (?) or a hole (.)"
                            )));
                        }
                    }
                }
                self.row += 1;
            }
        }
        check_extent([self.cells.len().max(1), 1, 1])
    }

    /// The cells, pushed against the origin.
    pub fn finish(mut self) -> Result<Vec<(Point, bool)>, PuzzleError> {
        for axis in 0..3 {
            let least = self
                .cells
                .iter()
                .map(|cell| cell.0[axis])
                .min()
                .unwrap_or(0);
            self.cells.iter_mut().for_each(|cell| cell.0[axis] -= least);
        }
        check_extent(extent(&Vec::from_iter(
            self.cells.iter().map(|cell| cell.0),
        )))?;
        Ok(self.cells)
    }
}

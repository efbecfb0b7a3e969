//! Cells, shapes, and the motions that keep the grid.

use crate::puzzles::error::PuzzleError;

/// A row, a column and a layer.
pub(super) type Point = [usize; 3];

/// Points in order, pushed against the origin.
pub(super) type Shape = Vec<Point>;

/// The most cells in the box around a board or a piece.
pub(super) const MOST_CELLS: usize = 1 << 20;

/// The lengths of the box from the origin around some points.
pub(super) fn extent(points: &[Point]) -> Point {
    let length = |axis: usize| points.iter().map(|point| point[axis] + 1).max();
    std::array::from_fn(|axis| length(axis).unwrap_or(0))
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
        for (number, line) in (1..).zip(text.lines()) {
            art.add(line).map_err(|error| error.on(number))?;
        }
        Ok(art)
    }

    pub fn add(&mut self, line: &str) -> Result<(), PuzzleError> {
        match line.trim() {
            "" => {}
            "layer" => {
                self.layer += usize::from(self.row > 0);
                self.row = 0;
            }
            _ => self.add_row(line.trim_end())?,
        }
        check_extent([self.cells.len().max(1), 1, 1])
    }

    fn add_row(&mut self, row: &str) -> Result<(), PuzzleError> {
        for (column, symbol) in row.chars().enumerate() {
            let point = [self.row, column, self.layer];
            match symbol {
                '#' | 'X' | 'x' | '?' => self.cells.push((point, symbol == '?')),
                '.' | ' ' | '\u{a0}' => {}
                _ => {
                    let symbols = "a cell (#), a cell that may stay empty (?) or a hole (.)";
                    return Err(PuzzleError::new(format!("{symbol:?} is not {symbols}")));
                }
            }
        }
        self.row += 1;
        Ok(())
    }

    /// The cells, pushed against the origin.
    pub fn finish(mut self) -> Result<Vec<(Point, bool)>, PuzzleError> {
        for axis in 0..3 {
            let positions = self.cells.iter().map(|cell| cell.0[axis]);
            let least = positions.min().unwrap_or(0);
            self.cells.iter_mut().for_each(|cell| cell.0[axis] -= least);
        }
        let points = Vec::from_iter(self.cells.iter().map(|cell| cell.0));
        check_extent(extent(&points))?;
        Ok(self.cells)
    }
}

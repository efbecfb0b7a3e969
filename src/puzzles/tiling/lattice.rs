//! The lattices: where their cells lie, which are neighbors, and the motions that keep them.
//!
//! On every lattice a shape is moved by adding to its coordinates, and turned by a matrix of
//! integers. The rest of the kit knows little more than that.
//!
//! ```text
//!   hexagons, as row,column       triangles, as row,column and half
//!                                   ________________
//!   0,0   0,1   0,2                 \0,0d/\0,1d/\
//!      1,0   1,1   1,2               \  /0,0u /0,1u
//!         2,0   2,1   2,2             \/____\/____\
//! ```

use std::str::FromStr;

use crate::error::PuzzleError;

/// A row, a column, and a layer or the half of a rhombus.
pub(super) type Point = [i32; 3];

/// The third coordinates of triangles.
pub(super) const DOWN: i32 = 0;
pub(super) const UP: i32 = 1;

/// What boards and pieces are made of. It parses from `square`, `cube`, `triangle` or `hex`.
///
/// A cell has three coordinates, of which the first two are its row and column. Among hexagons and
/// triangles, each row starts half a column further right than the one above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares. They mix freely with cubes: whatever has one layer is of squares.
    #[default]
    Square,
    /// Cubes. The third coordinate is the layer.
    Cube,
    /// Triangles. A row and a column name a rhombus. The third coordinate is 0 for its left half,
    /// which points down, and 1 for its right half, which points up.
    Triangle,
    /// Hexagons with a corner at the top. The third coordinate is 0.
    Hex,
}

impl Lattice {
    /// What messages call its cells.
    pub(super) fn plural(self) -> &'static str {
        match self {
            Lattice::Square => "squares",
            Lattice::Cube => "cubes",
            Lattice::Triangle => "triangles",
            Lattice::Hex => "hexagons",
        }
    }

    /// Whether each row starts further right than the one above.
    pub(super) fn is_slanted(self) -> bool {
        matches!(self, Lattice::Triangle | Lattice::Hex)
    }

    /// The lattice of a shape on this one that has so many layers.
    pub(super) fn with_layers(self, layers: i32) -> Lattice {
        match self {
            _ if self.is_slanted() => self,
            _ if layers > 1 => Lattice::Cube,
            _ => Lattice::Square,
        }
    }

    /// The lattice that has room for the shapes of both, if there is one.
    pub(super) fn shared_with(self, other: Lattice) -> Option<Lattice> {
        if self == other {
            return Some(self);
        }
        (!self.is_slanted() && !other.is_slanted()).then_some(Lattice::Cube)
    }

    /// How many of the axes a shape can be moved along.
    pub(super) fn free_axes(self) -> usize {
        if self.is_slanted() { 2 } else { 3 }
    }

    /// Whether a step takes each cell to one like it.
    pub(super) fn is_shift(self, step: Point) -> bool {
        !self.is_slanted() || step[2] == 0
    }

    /// The cells that share a side or a face with one. Those of its own layer come first,
    /// clockwise.
    pub(super) fn neighbors(self, point: Point) -> impl Iterator<Item = Point> {
        const AROUND_CUBE: &[Point] = &[
            [-1, 0, 0],
            [0, 1, 0],
            [1, 0, 0],
            [0, -1, 0],
            [0, 0, -1],
            [0, 0, 1],
        ];
        const AROUND_HEXAGON: &[Point] = &[
            [-1, 1, 0],
            [0, 1, 0],
            [1, 0, 0],
            [1, -1, 0],
            [0, -1, 0],
            [-1, 0, 0],
        ];
        let steps = match self {
            Lattice::Square => &AROUND_CUBE[..4],
            Lattice::Cube => AROUND_CUBE,
            Lattice::Hex => AROUND_HEXAGON,
            Lattice::Triangle if point[2] == DOWN => &[[-1, 0, 1], [0, 0, 1], [0, -1, 1]],
            Lattice::Triangle => &[[0, 1, -1], [1, 0, -1], [0, 0, -1]],
        };
        steps.iter().map(move |&step| add(point, step))
    }

    /// How far to the right a cell is in a drawing, in characters.
    pub(super) fn across(self, [row, column, half]: Point) -> i32 {
        match self.is_slanted() {
            true => 2 * column + row + half,
            false => column,
        }
    }

    /// The cell at a place in a drawing, unless that is between two hexagons.
    pub(super) fn drawn_at(self, row: i32, across: i32, layer: i32) -> Option<Point> {
        if !self.is_slanted() {
            return Some([row, across, layer]);
        }
        let half = (across - row).rem_euclid(2);
        let point = [row, (across - row).div_euclid(2), half];
        (self == Lattice::Triangle || half == 0).then_some(point)
    }

    /// The 8 motions of squares, the 48 of cubes or the 12 of the others. The first moves nothing,
    /// and the second mirrors left and right.
    pub(super) fn motions(self) -> Vec<Motion> {
        const MIRROR: Motion = Motion([[1, 0, 0], [0, -1, 0], [0, 0, 1]]);
        const QUARTER_TURN: Motion = Motion([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]);
        const TILT: Motion = Motion([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]);
        const SLANTED_MIRROR: Motion = Motion([[1, 0, 0], [-1, -1, 0], [0, 0, 1]]);
        const SIXTH_TURN: Motion = Motion([[1, 1, 0], [-1, 0, 0], [0, 0, 1]]);
        let generators: &[Motion] = match self {
            Lattice::Square => &[MIRROR, QUARTER_TURN],
            Lattice::Cube => &[MIRROR, QUARTER_TURN, TILT],
            Lattice::Triangle | Lattice::Hex => &[SLANTED_MIRROR, SIXTH_TURN],
        };
        let mut motions = vec![Motion::NONE];
        let mut done = 0;
        while let Some(&motion) = motions.get(done) {
            for product in generators.iter().map(|generator| generator.after(motion)) {
                if !motions.contains(&product) {
                    motions.push(product);
                }
            }
            done += 1;
        }
        motions
    }

    /// Where a motion takes a cell.
    pub(super) fn apply(self, motion: Motion, point: Point) -> Point {
        if self != Lattice::Triangle {
            return motion.of_step(point);
        }
        // The centers of the halves are one and two thirds of the way through their rhombus.
        let [row, column, half] = point;
        let center = [3 * row + 1 + half, 3 * column + 1 + half, 0];
        let [row, column, _] = motion.of_step(center);
        [
            row.div_euclid(3),
            column.div_euclid(3),
            row.rem_euclid(3) - 1,
        ]
    }
}

impl FromStr for Lattice {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Lattice, PuzzleError> {
        match name.to_ascii_lowercase().as_str() {
            "square" | "squares" => Ok(Lattice::Square),
            "cube" | "cubes" => Ok(Lattice::Cube),
            "triangle" | "triangles" => Ok(Lattice::Triangle),
            "hex" | "hexagon" | "hexagons" => Ok(Lattice::Hex),
            _ => Err(PuzzleError::new(format!(
                "{name:?} is not square, cube, triangle or hex"
            ))),
        }
    }
}

pub(super) fn add(point: Point, step: Point) -> Point {
    std::array::from_fn(|axis| point[axis] + step[axis])
}

pub(super) fn subtract(point: Point, step: Point) -> Point {
    std::array::from_fn(|axis| point[axis] - step[axis])
}

/// A rotation or a reflection about the origin, as a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Motion([Point; 3]);

impl Motion {
    pub const NONE: Motion = Motion([[1, 0, 0], [0, 1, 0], [0, 0, 1]]);

    /// What becomes of the step from one cell to another like it.
    pub fn of_step(self, step: Point) -> Point {
        self.0
            .map(|row| (0..3).map(|axis| row[axis] * step[axis]).sum())
    }

    pub fn after(self, first: Motion) -> Motion {
        let entry = |row: Point, column: usize| (0..3).map(|k| row[k] * first.0[k][column]).sum();
        Motion(
            self.0
                .map(|row| std::array::from_fn(|column| entry(row, column))),
        )
    }

    /// Whether it changes the hand of a shape.
    pub fn mirrors(self) -> bool {
        let [a, b, c] = self.0;
        let minor = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
        a[0] * minor(1, 2) - a[1] * minor(0, 2) + a[2] * minor(0, 1) < 0
    }
}

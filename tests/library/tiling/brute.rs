//! Tilings by brute force. It shares no geometry with the kit: cells are their centers in space,
//! motions come from sines and cosines, and classes are found by comparing every image.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use quadrille::puzzles::tiling::{Cell, Lattice, Symmetry, Wrap};

pub type Point = [i32; 3];
type Vector = [f64; 3];
type Matrix = [Vector; 3];

/// A piece, and a bit for each of the board's cells that it covers.
pub type Placed = (usize, u32);
pub type Solution = BTreeSet<Placed>;

#[derive(Clone, Debug)]
pub struct Supply {
    pub cells: Vec<Cell>,
    pub copies: (usize, usize),
    pub rotates: bool,
    pub flips: bool,
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    pub lattice: Lattice,
    pub size: Point,
    pub wrap: Wrap,
    pub cells: Vec<Cell>,
    pub supplies: Vec<Supply>,
    pub start: Vec<Placed>,
}

/// A matrix, and then a shift.
#[derive(Clone, Copy)]
struct Motion {
    matrix: Matrix,
    shift: Vector,
}

impl Motion {
    fn apply(&self, vector: Vector) -> Vector {
        let row = |i: usize| (0..3).map(|j| self.matrix[i][j] * vector[j]).sum::<f64>();
        [0, 1, 2].map(|i| row(i) + self.shift[i])
    }
}

fn mirrors([a, b, c]: Matrix) -> bool {
    let term =
        |i: usize| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
    term(0) + term(1) + term(2) < 0.0
}

fn is_near(one: Vector, other: Vector) -> bool {
    (0..3).all(|axis| (one[axis] - other[axis]).abs() < 1e-6)
}

impl Puzzle {
    fn is_slanted(&self) -> bool {
        matches!(self.lattice, Lattice::Triangle | Lattice::Hex)
    }

    /// Rightward, downward and inward.
    fn center(&self, point: Point) -> Vector {
        let [row, column, third] = point.map(f64::from);
        let slanted = |row: f64, column: f64| [column + row / 2.0, row * 0.75f64.sqrt(), 0.0];
        match self.lattice {
            Lattice::Hex => slanted(row, column),
            Lattice::Triangle => slanted(row + (1.0 + third) / 3.0, column + (1.0 + third) / 3.0),
            _ => [column, row, third],
        }
    }

    fn locate(&self, center: Vector) -> Option<Point> {
        let [x, y, z] = center;
        let row = if self.is_slanted() {
            y / 0.75f64.sqrt()
        } else {
            y
        };
        let column = if self.is_slanted() { x - row / 2.0 } else { x };
        let [row, column, layer] = [row, column, z].map(|value| (value + 0.01).floor() as i32);
        let halves = 0..=i32::from(self.lattice == Lattice::Triangle);
        let mut points = halves.map(|half| [row, column, layer + half]);
        points.find(|&point| is_near(self.center(point), center))
    }

    fn wrapped(&self, [row, column, third]: Point) -> Point {
        match self.wrap {
            Wrap::Torus => [
                row.rem_euclid(self.size[0]),
                column.rem_euclid(self.size[1]),
                third,
            ],
            Wrap::Cylinder => [row, column.rem_euclid(self.size[1]), third],
            _ => [row, column, third],
        }
    }

    pub fn index(&self, point: Point) -> Option<usize> {
        let point = self.wrapped(point);
        self.cells
            .iter()
            .position(|cell| cell.coordinates() == point)
    }

    fn matrices(&self) -> Vec<Matrix> {
        if self.lattice == Lattice::Cube {
            let unit = |axis: usize, sign| [0, 1, 2].map(|at| if at == axis { sign } else { 0.0 });
            let row = |code: usize| unit(code % 3, [1.0, -1.0][code / 3]);
            let codes = (0..216).map(|code| [code % 6, code / 6 % 6, code / 36]);
            let full = codes.filter(|[a, b, c]| a % 3 != b % 3 && b % 3 != c % 3 && c % 3 != a % 3);
            return full.map(|codes| codes.map(row)).collect();
        }
        let turns = if self.is_slanted() { 6 } else { 4 };
        let angles = (0..turns).map(|turn| (TAU * f64::from(turn) / f64::from(turns)).sin_cos());
        let both = |(sin, cos): (f64, f64)| {
            [1.0, -1.0].map(|x| [[x * cos, -sin, 0.0], [x * sin, cos, 0.0], [0.0, 0.0, 1.0]])
        };
        angles.flat_map(both).collect()
    }

    /// The motion with this matrix that takes one cell to another, if it keeps the lattice.
    fn motion(&self, matrix: Matrix, from: Point, to: Point) -> Option<Motion> {
        let mut motion = Motion {
            matrix,
            shift: [0.0; 3],
        };
        let turned = motion.apply(self.center(from));
        motion.shift = [0, 1, 2].map(|axis| self.center(to)[axis] - turned[axis]);
        let lands = |point| self.locate(motion.apply(self.center(point))).is_some();
        (lands([0, 0, 0]) && lands([0, 0, 1])).then_some(motion)
    }

    fn image(&self, motion: &Motion, point: Point) -> Point {
        self.locate(motion.apply(self.center(point))).unwrap()
    }

    fn allowed(&self, supply: &Supply) -> Vec<Matrix> {
        let is_upright = |matrix: &Matrix| matrix[1][1] > 0.99 && matrix[2][2] > 0.99;
        let mut matrices = self.matrices();
        matrices.retain(|&matrix| supply.flips || !mirrors(matrix));
        matrices.retain(|matrix| supply.rotates || is_upright(matrix));
        matrices
    }

    fn placements(&self) -> BTreeSet<Placed> {
        let mut placements = BTreeSet::new();
        for (piece, supply) in self.supplies.iter().enumerate() {
            for matrix in self.allowed(supply) {
                let first = supply.cells[0].coordinates();
                let motion = |cell: &Cell| self.motion(matrix, first, cell.coordinates());
                for motion in self.cells.iter().filter_map(motion) {
                    let add = |bits: u32, cell: &Cell| {
                        let index = self.index(self.image(&motion, cell.coordinates()))?;
                        let colors = cell.color().zip(self.cells[index].color());
                        let clashes = colors.is_some_and(|(one, other)| one != other);
                        (!clashes && bits >> index & 1 == 0).then_some(bits | 1 << index)
                    };
                    let bits = supply.cells.iter().try_fold(0, add);
                    placements.extend(bits.map(|bits| (piece, bits)));
                }
            }
        }
        placements
    }

    /// Every tiling, unless there are more than `most`.
    pub fn solutions(&self, most: usize) -> Option<BTreeSet<Solution>> {
        let placements = self.placements();
        let mut solutions = BTreeSet::new();
        let mut open = vec![(0u32, Solution::new())];
        while let Some((decided, chosen)) = open.pop() {
            let copies = |piece| chosen.iter().filter(|placed| placed.0 == piece).count();
            let cell = decided.trailing_ones() as usize;
            if cell == self.cells.len() {
                let mut supplies = self.supplies.iter().enumerate();
                if supplies.all(|(piece, supply)| copies(piece) >= supply.copies.0)
                    && self.start.iter().all(|placed| chosen.contains(placed))
                {
                    solutions.insert(chosen);
                }
                if solutions.len() > most {
                    return None;
                }
                continue;
            }
            if self.cells[cell].is_optional() {
                open.push((decided | 1 << cell, chosen.clone()));
            }
            for &(piece, bits) in &placements {
                let is_left = || copies(piece) < self.supplies[piece].copies.1;
                if bits >> cell & 1 == 1 && bits & decided == 0 && is_left() {
                    open.push((decided | bits, &chosen | &Solution::from([(piece, bits)])));
                }
            }
        }
        Some(solutions)
    }

    /// The ways that a piece may lie, each turned by a matrix and pushed against the origin.
    fn orientations(&self, supply: &Supply, then: Matrix) -> BTreeSet<Vec<(Point, Option<char>)>> {
        let any_motion = |matrix| {
            let to = |half| self.motion(matrix, [0, 0, 0], [0, 0, half]);
            to(0).or(to(1)).unwrap()
        };
        let then = any_motion(then);
        let orientation = |first: Motion| {
            let image = |cell: &Cell| self.image(&then, self.image(&first, cell.coordinates()));
            let mut cells = Vec::from_iter(supply.cells.iter().map(|at| (image(at), at.color())));
            for axis in 0..if self.is_slanted() { 2 } else { 3 } {
                let least = cells.iter().map(|cell| cell.0[axis]).min().unwrap();
                cells.iter_mut().for_each(|cell| cell.0[axis] -= least);
            }
            cells.sort();
            cells
        };
        self.allowed(supply)
            .into_iter()
            .map(any_motion)
            .map(orientation)
            .collect()
    }

    /// Each piece's image: the first that is left of those that lie as it does when it is turned.
    fn piece_images(&self, matrix: Matrix) -> Option<Vec<usize>> {
        let still = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let kind =
            |supply: &Supply, matrix| Some((supply.copies, self.orientations(supply, matrix)));
        let mut left = Vec::from_iter(self.supplies.iter().map(|supply| kind(supply, still)));
        let image = |supply| {
            let wanted = kind(supply, matrix);
            let twin = left.iter().position(|kind| *kind == wanted)?;
            left[twin] = None;
            Some(twin)
        };
        self.supplies.iter().map(image).collect()
    }

    fn cell_images(&self, motion: &Motion) -> Option<Vec<usize>> {
        let image = |point| self.wrapped(self.image(motion, point));
        let keeps_joined = |point| self.wrapped(point) != [0; 3] || image(point) == image([0; 3]);
        if !keeps_joined([self.size[0], 0, 0]) || !keeps_joined([0, self.size[1], 0]) {
            return None;
        }
        let kind = |cell: &Cell| (cell.color(), cell.is_optional());
        let index = |cell: &Cell| {
            let index = self.index(image(cell.coordinates()))?;
            (kind(&self.cells[index]) == kind(cell)).then_some(index)
        };
        self.cells.iter().map(index).collect()
    }

    /// A function from a tiling to the least of its images.
    pub fn canonical(&self, symmetry: Symmetry) -> impl Fn(&Solution) -> Solution {
        let moved = |(pieces, cells): &(Vec<usize>, Vec<usize>), &(piece, bits): &Placed| {
            let bit = |cell: usize| (bits >> cell & 1) << cells[cell];
            (pieces[piece], (0..cells.len()).map(bit).sum())
        };
        let mut symmetries = Vec::new();
        let first = self.cells[0].coordinates();
        for matrix in self.matrices() {
            if symmetry == Symmetry::Rotations && mirrors(matrix) {
                continue;
            }
            let motion = |cell: &Cell| self.motion(matrix, first, cell.coordinates());
            let motions = self.cells.iter().filter_map(motion);
            let of_cells = Vec::from_iter(motions.filter_map(|motion| self.cell_images(&motion)));
            if let Some(pieces) = of_cells.first().and_then(|_| self.piece_images(matrix)) {
                symmetries.extend(of_cells.into_iter().map(|cells| (pieces.clone(), cells)));
            }
        }
        symmetries.retain(|each| {
            self.start
                .iter()
                .all(|one| self.start.contains(&moved(each, one)))
        });
        move |solution| {
            let image = |each| solution.iter().map(|placed| moved(each, placed)).collect();
            symmetries.iter().map(image).min().unwrap()
        }
    }
}

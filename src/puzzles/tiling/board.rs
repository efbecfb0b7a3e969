//! The cells to be covered.

use std::collections::HashMap;
use std::str::FromStr;

use super::art::{Art, Drawing, Notation};
use super::cell::{self, Cell};
use super::lattice::{self, Lattice, Point};
use super::shape;
use crate::error::PuzzleError;

/// Which edges of a board are joined, so that pieces may lie across them. It parses from `none`,
/// `cylinder` or `torus`. The layers of a box are never joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// No edges are.
    #[default]
    None,
    /// The last column is followed by the first.
    Cylinder,
    /// The last column is followed by the first, and so is the last row.
    Torus,
}

impl FromStr for Wrap {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Wrap, PuzzleError> {
        match name.to_ascii_lowercase().as_str() {
            "none" | "off" | "no" => Ok(Wrap::None),
            "cylinder" => Ok(Wrap::Cylinder),
            "torus" => Ok(Wrap::Torus),
            _ => Err(PuzzleError::new(format!(
                "{name:?} is not none, cylinder or torus"
            ))),
        }
    }
}

/// The cells to be covered, some of which may be allowed to stay empty. The box around them has at
/// most 2²⁰ cells.
///
/// It parses from a size in squares or cubes, such as `6x10` or `3x4x5`.
#[derive(Clone, Debug)]
pub struct Board {
    lattice: Lattice,
    /// Pushed against the origin, in an order that sweeps along the longest side, so that
    /// sub-problems recur. That order is part of the checkpoint format.
    pub(super) cells: Vec<Cell>,
    /// The user's coordinates for the origin.
    origin: Point,
    pub(super) extent: Point,
    /// The rows and columns after which it would repeat, if its edges were joined.
    span: [i32; 2],
    pub(super) wrap: Wrap,
    /// The lengths of a box that holds each cell once, when it has been [wrapped](Self::wrapped).
    pub(super) tile: Point,
    /// Per point of that box.
    indexes: Vec<Option<u32>>,
    /// In order: colors of pieces, each with another color of the board that it may lie on.
    pub(super) fits: Vec<[Option<char>; 2]>,
}

impl Board {
    /// A flat board of squares.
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
        Board::full(Lattice::Cube, [rows, columns, layers])
    }

    /// A flat board of squares, of hexagons, or of rhombi that are two triangles each.
    ///
    /// # Errors
    ///
    /// If it has no cells, or too many.
    pub fn parallelogram(
        lattice: Lattice,
        rows: usize,
        columns: usize,
    ) -> Result<Board, PuzzleError> {
        let halves = if lattice == Lattice::Triangle { 2 } else { 1 };
        Board::full(lattice, [rows, columns, halves])
    }

    /// A [parallelogram](Self::parallelogram) or a box from its size, such as `6x10` or `3x4x5`.
    ///
    /// # Errors
    ///
    /// If the text is no size on that lattice, or the board has no cells or too many.
    pub fn from_size(lattice: Lattice, size: &str) -> Result<Board, PuzzleError> {
        let lengths: Result<Vec<usize>, _> = size
            .split(['x', 'X', '×'])
            .map(|length| length.trim().parse())
            .collect();
        match lengths.as_deref() {
            Ok(&[rows, columns]) => Board::parallelogram(lattice, rows, columns),
            _ if lattice.is_slanted() => Err(PuzzleError::new(format!(
                "expected a size such as 6x10, since {} have no layers",
                lattice.plural()
            ))),
            Ok(&[rows, columns, layers]) => Board::cuboid(rows, columns, layers),
            _ => Err(PuzzleError::new("expected a size, such as 6x10 or 3x4x5")),
        }
    }

    /// A board drawn with `#` for a cell, `?` for a cell that may stay empty, and `.` or a space
    /// for a hole. A line that reads `layer` starts the next layer.
    ///
    /// # Errors
    ///
    /// If it has any other character, no cells, or too many.
    pub fn from_art(art: &str) -> Result<Board, PuzzleError> {
        Board::from_art_on(Lattice::Square, "", art)
    }

    /// A board drawn on any lattice, where each character of `colors` is a cell of that color.
    ///
    /// Hexagons have a space between them, and each row is set off from the last. A triangle takes
    /// one character, which is `^` or `v` for at least one of them.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Board, Lattice};
    ///
    /// let flower = Board::from_art_on(Lattice::Hex, "y", " # #\n# y #\n # #")?;
    /// let hexagon = Board::from_art_on(Lattice::Triangle, "", "^v^\nv^v")?;
    /// assert_eq!([flower.cells().len(), hexagon.cells().len()], [7, 6]);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_art`](Self::from_art), and if a cell is out of step with the others.
    pub fn from_art_on(lattice: Lattice, colors: &str, art: &str) -> Result<Board, PuzzleError> {
        let drawing = Art::parse(Notation { lattice, colors }, art)?;
        Ok(Board::drawn(lattice, drawing)?.0)
    }

    /// A board of the cells at these coordinates, which may be negative.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Board, Lattice};
    ///
    /// let square = (-2..=2).flat_map(|row| (-2..=2).map(move |column| [row, column]));
    /// let hexagon = square.filter(|[row, column]| (-2..=2).contains(&(row + column)));
    /// assert_eq!(Board::from_cells(Lattice::Hex, hexagon)?.cells().len(), 19);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no cells or too many, or one is given twice or is not on the lattice.
    pub fn from_cells(
        lattice: Lattice,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Result<Board, PuzzleError> {
        let (mut cells, origin) = shape::checked(lattice, cells.into_iter().map(Into::into))?;
        let extent = shape::extent(lattice, &cells);
        let mut axes = [0, 1, 2];
        // The longest comes first, and equal ones keep their order.
        for later in [1, 2, 1] {
            if later < lattice.free_axes() && extent[axes[later]] > extent[axes[later - 1]] {
                axes.swap(later - 1, later);
            }
        }
        cells.sort_unstable_by_key(|cell| axes.map(|axis| cell.point[axis]));
        let places = cells
            .iter()
            .map(|cell| (cell.point[0], lattice.across(cell.point)));
        let mut board = Board {
            lattice: lattice.with_layers(extent[2]),
            span: span(lattice, places.map(|(row, across)| [row, across, across])),
            cells,
            origin,
            extent,
            wrap: Wrap::None,
            tile: extent,
            indexes: Vec::new(),
            fits: Vec::new(),
        };
        board.fill_indexes();
        Ok(board)
    }

    /// What it is made of.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The rows, columns and layers of the box around it. For triangles the last is 2: the halves
    /// of a rhombus.
    pub fn size(&self) -> [usize; 3] {
        self.extent.map(|length| length as usize)
    }

    /// The row, column and layer of a cell of a [`Placement`](super::Placement), from 0 at the
    /// corner of the box around the board.
    ///
    /// # Panics
    ///
    /// If the board has no such cell.
    pub fn cell(&self, index: usize) -> [usize; 3] {
        self.cells[index].point.map(|position| position as usize)
    }

    /// Its cells in the order of their indexes. They are where [`from_cells`](Self::from_cells) was
    /// told, and on any other board where [`cell`](Self::cell) says.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        let as_given = |cell: &Cell| cell.at(lattice::add(cell.point, self.origin));
        self.cells.iter().map(as_given)
    }

    fn full(lattice: Lattice, size: [usize; 3]) -> Result<Board, PuzzleError> {
        shape::check_extent(size)?;
        Board::from_cells(lattice, shape::points(size.map(|length| length as i32)))
    }

    /// The board in a drawing, and where in the drawing its origin is.
    pub(super) fn drawn(lattice: Lattice, drawing: Drawing) -> Result<(Board, Point), PuzzleError> {
        let mut board = Board::from_cells(lattice, drawing.cells)?;
        board.span = span(lattice, drawing.outline.into_iter());
        let origin = std::mem::take(&mut board.origin);
        Ok((board, origin))
    }

    /// Joins its edges, or parts them.
    pub(super) fn join(&mut self, wrap: Wrap) -> Result<(), PuzzleError> {
        if wrap == self.wrap {
            return Ok(());
        }
        if wrap == Wrap::Torus && self.extent[1] > self.span[1] {
            return Err(PuzzleError::new(format!(
                "a torus of {} is a parallelogram, each row one step right of the last; \
                 draw its holes as dots",
                self.lattice.plural()
            )));
        }
        self.wrap = wrap;
        self.tile = std::array::from_fn(|axis| match self.wraps(axis) {
            true => self.span[axis],
            false => self.extent[axis],
        });
        shape::check_extent(self.tile.map(|length| length as usize))?;
        self.fill_indexes();
        Ok(())
    }

    fn fill_indexes(&mut self) {
        let mut indexes = vec![None; shape::volume(self.tile)];
        for (index, cell) in (0..).zip(&self.cells) {
            indexes[offset(self.wrapped(cell.point), self.tile)] = Some(index);
        }
        self.indexes = indexes;
    }

    pub(super) fn wraps(&self, axis: usize) -> bool {
        matches!(
            (self.wrap, axis),
            (Wrap::Cylinder, 1) | (Wrap::Torus, 0 | 1)
        )
    }

    /// The one point that stands for all those that wrapping makes the same.
    pub(super) fn wrapped(&self, point: Point) -> Point {
        std::array::from_fn(|axis| match self.wraps(axis) {
            true => point[axis].rem_euclid(self.tile[axis]),
            false => point[axis],
        })
    }

    /// The cell at a point, if there is one.
    pub(super) fn index(&self, point: Point) -> Option<usize> {
        let point = self.wrapped(point);
        if (0..3).any(|axis| !(0..self.tile[axis]).contains(&point[axis])) {
            return None;
        }
        self.indexes[offset(point, self.tile)].map(|index| index as usize)
    }

    /// The cell that a picture shows at a point.
    pub(super) fn shown_at(&self, point: Point) -> Option<usize> {
        self.index(point)
            .filter(|&index| self.cells[index].point == point)
    }

    /// The cell at the user's coordinates.
    pub(super) fn given_at(&self, point: Point) -> Option<usize> {
        let [row, column, third] = [0, 1, 2].map(|axis| point[axis].checked_sub(self.origin[axis]));
        self.index([row?, column?, third?])
    }

    /// What the model calls a cell. That is by the user's coordinates.
    pub(super) fn name(&self, index: usize) -> String {
        cell::name(
            self.lattice,
            lattice::add(self.cells[index].point, self.origin),
        )
    }
}

fn offset([row, column, layer]: Point, extent: Point) -> usize {
    ((row * extent[1] + column) * extent[2] + layer) as usize
}

/// The rows and columns of a drawing, from stretches of it: each a row, and a first and last place.
/// Where rows are slanted it is as wide as its widest one, so that an upright drawing rolls up too.
fn span(lattice: Lattice, stretches: impl Iterator<Item = [i32; 3]>) -> [i32; 2] {
    let mut rows = [i32::MAX, i32::MIN];
    let mut ends = HashMap::new();
    for [row, first, last] in stretches {
        rows = [rows[0].min(row), rows[1].max(row)];
        let key = lattice.is_slanted().then_some(row);
        let known = ends.entry(key).or_insert([first, last]);
        *known = [known[0].min(first), known[1].max(last)];
    }
    let step = if lattice.is_slanted() { 2 } else { 1 };
    let widths = ends.values().map(|[first, last]| (last - first) / step + 1);
    [rows[1] - rows[0] + 1, widths.max().unwrap_or(0)]
}

/// Holes at its edges make no difference until it is wrapped.
impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        let frame = |board: &Board| (board.lattice, board.origin, board.wrap, board.tile);
        frame(self) == frame(other) && self.cells == other.cells && self.fits == other.fits
    }
}

impl Eq for Board {}

impl FromStr for Board {
    type Err = PuzzleError;

    fn from_str(size: &str) -> Result<Board, PuzzleError> {
        Board::from_size(Lattice::Square, size)
    }
}

//! Where a shape fits on a board, and whether there is room for a model of all those places.

use std::collections::HashSet;

use super::board::{Board, Wrap};
use super::cell::Cell;
use super::lattice::{self, Point};
use super::shape::{self, Shape};
use crate::error::PuzzleError;

/// The most cells that all the placements together may cover, reckoned on the box around the board.
pub(super) const MOST_ENTRIES: usize = 1 << 24;

/// The bytes that a built tiling takes for each cell of its board.
const CELL_BYTES: u64 = 150;
/// Those for each placement.
const PLACEMENT_BYTES: u64 = 90;
/// Those for each cell of a placement.
const ENTRY_BYTES: u64 = 20;

pub(super) fn too_many_entries() -> PuzzleError {
    PuzzleError::new(format!(
        "the placements would cover more than the limit of {MOST_ENTRIES} cells"
    ))
}

/// How many places a shape has along each axis of the board's box.
fn leeway(board: &Board, shape: &Shape) -> Point {
    let extent = shape::extent(board.lattice(), shape);
    std::array::from_fn(|axis| match board.wraps(axis) {
        true => board.tile[axis],
        false => (board.extent[axis] + 1 - extent[axis]).max(0),
    })
}

/// The cells under a shape that is moved by `shift`, with `None` for a hole or a wrong color.
pub(super) fn under(
    board: &Board,
    shape: &Shape,
    shift: Point,
) -> impl Iterator<Item = Option<usize>> {
    shape.iter().map(move |cell| {
        let index = board.index(lattice::add(cell.point, shift))?;
        let below = board.cells[index];
        let fits = || board.fits.binary_search(&[cell.color, below.color]).is_ok();
        (cell.matches(below) || fits()).then_some(index)
    })
}

fn fitting_shifts(board: &Board, shape: &Shape) -> impl Iterator<Item = Point> {
    let shifts = shape::points(leeway(board, shape));
    shifts.filter(|&shift| under(board, shape, shift).all(|cell| cell.is_some()))
}

/// Each set of cells that one of a piece's orientations can cover, once.
pub(super) fn all(board: &Board, shapes: &[Shape]) -> impl Iterator<Item = Vec<usize>> {
    let places = shapes.iter().flat_map(move |shape| {
        fitting_shifts(board, shape).map(move |shift| {
            let mut cells = Vec::with_capacity(shape.len());
            cells.extend(under(board, shape, shift).flatten());
            cells.sort_unstable();
            cells
        })
    });
    // Around a narrow board a piece can run into itself, or cover the same cells in several ways.
    // It can do the latter too if its orientations differ only in their colors.
    let is_colored = |cell: &Cell| cell.color.is_some();
    let may_repeat = board.wrap != Wrap::None || shapes.iter().flatten().any(is_colored);
    let mut seen = HashSet::new();
    places.filter(move |cells| {
        !may_repeat || (cells.is_sorted_by(|a, b| a < b) && seen.insert(cells.clone()))
    })
}

/// The cells that a shape's placements would cover in all if the board had no holes.
pub(super) fn most_covered(board: &Board, shape: &Shape) -> usize {
    let places = shape::volume(leeway(board, shape));
    places.max(1).saturating_mul(shape.len())
}

/// What a model will take, reckoned before it is built.
pub(super) struct Footprint<'a> {
    board: &'a Board,
    entries: usize,
    bytes: u64,
    most_bytes: u64,
}

impl<'a> Footprint<'a> {
    pub fn new(board: &'a Board, most_bytes: usize) -> Footprint<'a> {
        Footprint {
            board,
            entries: 0,
            bytes: CELL_BYTES * board.cells.len() as u64,
            most_bytes: most_bytes as u64,
        }
    }

    /// Counts an orientation itself, and checks that its placements can be looked at in good time.
    pub fn add_shape(&mut self, shape: &Shape) -> Result<(), PuzzleError> {
        self.entries = self.entries.saturating_add(most_covered(self.board, shape));
        self.bytes += (size_of::<Shape>() + size_of_val(&shape[..])) as u64;
        if self.entries > MOST_ENTRIES {
            return Err(too_many_entries());
        }
        self.check_limit("at least")
    }

    pub fn add_placements(&mut self, shape: &Shape) {
        let places = fitting_shifts(self.board, shape).count() as u64;
        self.bytes += places * (PLACEMENT_BYTES + ENTRY_BYTES * shape.len() as u64);
    }

    /// Counts the options that leave a cell empty.
    pub fn add_gaps(&mut self, count: usize) {
        self.bytes += count as u64 * (PLACEMENT_BYTES + ENTRY_BYTES);
    }

    /// Checks the total against the limit, and against what the system will give.
    pub fn check_memory(&self) -> Result<(), PuzzleError> {
        self.check_limit("about")?;
        // Growing lists reserve up to twice what they use. Reserving costs nothing until it is
        // touched, and failing to is an error here and an abort later.
        let reserved = usize::try_from(2 * self.bytes).unwrap_or(usize::MAX);
        let mut trial = Vec::<u8>::new();
        let outcome = std::hint::black_box(&mut trial).try_reserve_exact(reserved);
        outcome.map_err(|_| self.refusal("about", "the system allows"))
    }

    fn check_limit(&self, precision: &str) -> Result<(), PuzzleError> {
        if self.bytes <= self.most_bytes {
            return Ok(());
        }
        let limit = format!("the memory limit of {} MiB", self.most_bytes >> 20);
        Err(self.refusal(precision, &limit))
    }

    fn refusal(&self, precision: &str, limit: &str) -> PuzzleError {
        let mebibytes = self.bytes.div_ceil(1 << 20);
        PuzzleError::new(format!(
            "the placements need {precision} {mebibytes} MiB of memory, more than {limit}"
        ))
    }
}

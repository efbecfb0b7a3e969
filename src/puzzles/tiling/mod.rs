//! Tilings of boards of squares, cubes, triangles or hexagons. `docs/tiling.md` is the manual.
//!
//! ```
//! use quadrille::puzzles::tiling::{Board, Lattice, Piece, Tiling};
//!
//! let pieces = Piece::built_in("pentominoes")?;
//! let tiling = Tiling::builder(Board::rectangle(3, 20)?).pieces(pieces).build()?;
//! assert_eq!(tiling.count(), 8);
//! assert_eq!(tiling.count_distinct(), 2);
//! println!("{}", tiling.draw(&tiling.model().first().expect("there are eight")));
//!
//! let board = Board::parallelogram(Lattice::Hex, 4, 7)?;
//! let tiling = Tiling::builder(board).pieces(Piece::built_in("tetrahexes")?).build()?;
//! assert_eq!(tiling.count_distinct(), 9);
//! # Ok::<(), quadrille::puzzles::PuzzleError>(())
//! ```

mod area;
mod art;
mod board;
mod build;
#[cfg(feature = "files")]
mod burrtools;
mod cell;
mod covering;
mod distinct;
mod draw;
mod file;
mod isometry;
mod items;
mod lattice;
mod legend;
mod piece;
mod placements;
mod sets;
mod shape;
mod start;
mod stop;
mod svg;
mod symmetries;

use std::sync::{Arc, OnceLock};

use quadrille_base::{Count, OptionId};
use quadrille_core::{Error, Model, Solver};

use super::older;
use items::Demands;
use shape::Shape;
use start::StartPosition;
use symmetries::Symmetries;

pub use board::{Board, Wrap};
pub use build::TilingBuilder;
#[cfg(feature = "files")]
pub use burrtools::BurrTools;
pub use cell::Cell;
pub use distinct::Distinct;
pub use isometry::Symmetry;
pub use lattice::Lattice;
pub use piece::Piece;

/// A board and its pieces, built into a model with an option for each [`Placement`].
///
/// Copies of one piece are interchangeable, so swapping them makes no new tiling. Pieces that were
/// added separately are not, even if they have the same shape.
///
/// The methods that draw a solution also take part of one.
#[derive(Clone, Debug)]
pub struct Tiling {
    board: Board,
    pieces: Vec<Piece>,
    rotates: bool,
    flips: bool,
    /// It is of cubes if the board or any piece has layers.
    lattice: Lattice,
    /// Per piece: the ways that it may lie, in order.
    orientations: Vec<Vec<Shape>>,
    start: StartPosition,
    demands: Demands,
    note: Option<String>,
    model: Arc<Model<Placement>>,
    /// Per [`Symmetry`].
    symmetries: [OnceLock<Symmetries>; 2],
}

/// One piece in one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    /// Indexes of the board's cells, in order.
    cells: Vec<usize>,
}

impl Placement {
    /// The piece's position in [`Tiling::pieces`]. For an option that leaves a cell empty, it is
    /// one past the last.
    pub fn piece(&self) -> usize {
        self.piece
    }

    /// The cells that it covers, as indexes for [`Board::cell`].
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }
}

impl Tiling {
    /// Starts a puzzle on this board, with no pieces yet.
    pub fn builder(board: Board) -> TilingBuilder {
        TilingBuilder::new(board)
    }

    /// The model, to ask any question of. It has an option for each placement of a piece, and then
    /// one for each cell that may stay empty, which a solution has if the cell does. With those the
    /// search meets dead ends far sooner. [`placements`](Self::placements) picks a solution's
    /// pieces out.
    ///
    /// Where a third of the board or more must stay empty, such options would only slow the search,
    /// and there are none.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Board, Piece, Tiling};
    ///
    /// let board = Board::from_art(&"????????\n".repeat(8))?;
    /// let tiling = Tiling::builder(board).pieces(Piece::built_in("pentominoes")?).build()?;
    /// let solution = tiling.model().first().expect("there are many");
    /// assert_eq!([solution.len(), tiling.placements(&solution).count()], [16, 12]);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    pub fn model(&self) -> &Model<Placement> {
        &self.model
    }

    /// Another name for the [model](Self::model).
    pub fn filled_model(&self) -> &Model<Placement> {
        &self.model
    }

    /// The number of tilings.
    pub fn count(&self) -> Count {
        self.model.count()
    }

    /// Like [`count`](Self::count), but the search is made by `count`, which can set threads and
    /// limits before it calls [`Solver::count`].
    ///
    /// ```
    /// # use quadrille::puzzles::tiling::{Piece, Tiling};
    /// let tiling = Tiling::builder("8x8".parse()?).pieces(Piece::built_in("dominoes")?).build()?;
    /// assert_eq!(tiling.count_with(|solver| solver.threads(2).count())?, 12_988_816);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first that `count` gives.
    pub fn count_with(
        &self,
        mut count: impl FnMut(Solver<'_>) -> Result<Count, Error>,
    ) -> Result<Count, Error> {
        older::count_by_anchor(self, count(self.model.solver()), &mut count)
    }

    /// The pieces that some options put on the board.
    pub fn placements(&self, solution: &[OptionId]) -> impl Iterator<Item = &Placement> {
        let labels = solution.iter().map(|&option| self.model.label(option));
        labels.filter(|placement| placement.piece < self.pieces.len())
    }

    /// The pieces that were [placed](TilingBuilder::place) at the start.
    pub fn placed(&self) -> &[Placement] {
        &self.start.placements
    }

    /// An option's label in words, such as `D r0c0 r0c1` or `empty r2c2`.
    ///
    /// ```
    /// # #[cfg(feature = "files")] {
    /// # use quadrille::puzzles::tiling::{Piece, Tiling};
    /// use quadrille::format::{ModelFile, Target};
    ///
    /// let tiling = Tiling::builder("1x2".parse()?).pieces(Piece::built_in("dominoes")?).build()?;
    /// let file = ModelFile::from_model(tiling.model(), |one| Some(tiling.describe(one)));
    /// assert!(file.export(Target::Json)?.contains("D r0c0 r0c1"));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn describe(&self, placement: &Placement) -> String {
        let piece = self.pieces.get(placement.piece);
        let mut text = piece.map_or(items::GAP, Piece::name).to_owned();
        let mut cells = placement.cells.clone();
        cells.sort_unstable_by_key(|&cell| self.board.cells[cell].point);
        for cell in cells {
            text.push(' ');
            text += &self.board.name(cell);
        }
        text
    }

    /// Why there is no tiling, if that is plain without a search. For example: `the pieces cover 60
    /// cells and the board has 64`.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Which of the board's edges are joined.
    pub fn wrap(&self) -> Wrap {
        self.board.wrap
    }

    /// The pieces, in the order given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Whether pieces may be rotated, unless they have a [rule of their own](Piece::rotates).
    pub fn rotates(&self) -> bool {
        self.rotates
    }

    /// Whether pieces may be replaced by their mirror images, unless they have a
    /// [rule of their own](Piece::flips).
    pub fn flips(&self) -> bool {
        self.flips
    }
}

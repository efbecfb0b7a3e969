//! Tilings of 2D and 3D boards by polyominoes and polycubes.
//!
//! ```
//! use quadrille::puzzles::tiling::{Board, Piece, Tiling};
//!
//! let pieces = Piece::built_in("pentominoes")?;
//! let tiling = Tiling::builder(Board::rectangle(3, 20)?).pieces(pieces).build()?;
//! assert_eq!(tiling.count(), 8);
//! assert_eq!(tiling.count_distinct(), 2);
//! println!("{}", tiling.draw(&tiling.model().first().expect("there are eight")));
//! # Ok::<(), quadrille::puzzles::PuzzleError>(())
//! ```

mod area;
mod board;
mod build;
mod counting;
mod draw;
mod file;
mod geometry;
mod piece;
mod placements;
mod svg;
mod symmetry;

use std::sync::OnceLock;

pub use board::Board;
pub use build::TilingBuilder;
pub use piece::Piece;

use crate::model::Model;
use geometry::Shape;
use symmetry::Symmetries;

/// A board and its pieces, built into a model with an option for each [`Placement`].
///
/// Copies of one piece are interchangeable, so swapping them makes no new tiling. Pieces that were
/// added separately are not, even if they have the same shape.
#[derive(Clone, Debug)]
pub struct Tiling {
    board: Board,
    pieces: Vec<Piece>,
    rotates: bool,
    flips: bool,
    /// Whether the board and every piece have one layer.
    is_flat: bool,
    /// Per piece: the ways that it may lie, in order.
    orientations: Vec<Vec<Shape>>,
    model: Model<Placement>,
    symmetries: OnceLock<Symmetries>,
}

/// One piece in one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    /// Indexes of the board's cells, in order.
    cells: Vec<usize>,
}

impl Placement {
    /// The piece's position in [`Tiling::pieces`].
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

    /// The model, to ask any question of.
    pub fn model(&self) -> &Model<Placement> {
        &self.model
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The pieces, in the order given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Whether pieces may be rotated.
    pub fn rotates(&self) -> bool {
        self.rotates
    }

    /// Whether pieces may be replaced by their mirror images.
    pub fn flips(&self) -> bool {
        self.flips
    }
}

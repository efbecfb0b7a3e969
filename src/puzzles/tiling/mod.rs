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
mod cell;
mod counting;
mod covering;
mod distinct;
mod draw;
mod file;
mod group;
mod isometry;
mod items;
mod lattice;
mod legend;
mod pace;
mod piece;
mod placements;
mod sets;
mod shape;
mod start;
mod svg;

use std::sync::OnceLock;

pub use board::{Board, Wrap};
pub use build::TilingBuilder;
pub use cell::Cell;
pub use distinct::Distinct;
pub use isometry::Symmetry;
pub use lattice::Lattice;
pub use piece::Piece;

use crate::model::{Model, ModelBuilder, OptionId};
use group::Group;
use items::{Demands, Form, Items};
use pace::Pace;
use shape::Shape;
use start::StartPosition;

/// A board and its pieces, built into a model with an option for each [`Placement`].
///
/// Copies of one piece are interchangeable, so swapping them makes no new tiling. Pieces that were
/// added separately are not, even if they have the same shape.
///
/// A method that takes a solution takes one of the [model](Self::model) or of the
/// [filled model](Self::filled_model). Those that draw also take part of one.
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
    filled: Model<Placement>,
    /// Made on first use, and only if it differs.
    plain: OnceLock<Model<Placement>>,
    /// Per [`Symmetry`].
    groups: [OnceLock<Group>; 2],
}

/// One piece in one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    /// Indexes of the board's cells, in order.
    cells: Vec<usize>,
}

impl Placement {
    /// The piece's position in [`Tiling::pieces`]. For an option of the
    /// [filled model](Tiling::filled_model) that leaves a cell empty, it is one past the last.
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

    /// The model, to ask any question of. Every option is a piece's.
    ///
    /// If cells may stay empty, it is made by the first call, and the
    /// [filled model](Self::filled_model) is quicker to search.
    pub fn model(&self) -> &Model<Placement> {
        if !self.demands.fills {
            return &self.filled;
        }
        self.plain.get_or_init(|| {
            let mut builder = Model::builder();
            let items = self.declare(&mut builder, Form::Plain);
            for option in self.filled.options().filter(|&option| !self.is_gap(option)) {
                let placement = self.filled.label(option).clone();
                items.add_option(&mut builder, &self.pieces, placement);
            }
            builder.build().expect("it is less than the filled model")
        })
    }

    /// The [model](Self::model), and after its options one for each cell that may stay empty, which
    /// a solution has if the cell does. It has the same tilings, and the search meets dead ends far
    /// sooner. [`placements`](Self::placements) picks a solution's pieces out.
    ///
    /// Where a third of the board or more must stay empty, such options would only slow the search,
    /// and this is the model itself.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Board, Piece, Tiling};
    ///
    /// let board = Board::from_art(&"????????\n".repeat(8))?;
    /// let tiling = Tiling::builder(board).pieces(Piece::built_in("pentominoes")?).build()?;
    /// let solution = tiling.filled_model().first().expect("there are many");
    /// assert_eq!([solution.len(), tiling.placements(&solution).count()], [16, 12]);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    pub fn filled_model(&self) -> &Model<Placement> {
        &self.filled
    }

    /// The pieces that some options put on the board.
    pub fn placements(&self, solution: &[OptionId]) -> impl Iterator<Item = &Placement> {
        let of_pieces = solution.iter().filter(|&&option| !self.is_gap(option));
        of_pieces.map(|&option| self.filled.label(option))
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
    /// let file = ModelFile::from_model(tiling.filled_model(), |one| Some(tiling.describe(one)));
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

    fn model_in(&self, form: Form) -> &Model<Placement> {
        match form {
            Form::Plain => self.model(),
            Form::Filled => &self.filled,
        }
    }

    fn is_gap(&self, option: OptionId) -> bool {
        self.filled.label(option).piece == self.pieces.len()
    }

    fn declare<L>(&self, builder: &mut ModelBuilder<L>, form: Form) -> Items {
        let items = Pace::unstopped(|pace| {
            self.demands
                .declare(builder, &self.board, &self.pieces, form, pace)
        });
        items.expect("nothing stops it")
    }

    fn group(&self, symmetry: Symmetry) -> &Group {
        self.groups[symmetry as usize].get_or_init(|| Group::of(self, symmetry))
    }
}

//! From a board and pieces to a model with an option for each placement.

use std::sync::Arc;

use quadrille_core::Model;

use super::area::{self, Area};
use super::board::{Board, Wrap};
use super::cell::Cell;
use super::items::Demands;
use super::lattice::Lattice;
use super::piece::Piece;
use super::placements::{self, Footprint};
use super::shape::{self, Shape};
use super::start::{Request, StartPosition};
use super::stop::Stop;
use super::{Placement, Tiling};
use crate::error::PuzzleError;
use crate::older;

/// Builds a [`Tiling`]. It also parses from the text of a tiling file, which `docs/tiling.md`
/// describes.
#[derive(Clone, Debug)]
#[must_use]
pub struct TilingBuilder {
    board: Board,
    wrap: Wrap,
    pieces: Vec<Piece>,
    pub(super) requests: Vec<Request>,
    rotates: bool,
    flips: Option<bool>,
    memory: usize,
}

impl TilingBuilder {
    pub(super) fn new(board: Board) -> TilingBuilder {
        TilingBuilder {
            wrap: board.wrap,
            board,
            pieces: Vec::new(),
            requests: Vec::new(),
            rotates: true,
            flips: None,
            memory: usize::MAX,
        }
    }

    /// Adds pieces.
    pub fn pieces(mut self, pieces: impl IntoIterator<Item = Piece>) -> TilingBuilder {
        self.pieces.extend(pieces);
        self
    }

    /// Says whether pieces may be rotated, as they may by default. A piece's
    /// [own rule](Piece::rotate) comes first.
    pub fn rotate(self, allowed: bool) -> TilingBuilder {
        TilingBuilder {
            rotates: allowed,
            ..self
        }
    }

    /// Says whether pieces may be replaced by their mirror images. By default they may in 2D, where
    /// that is turning them over, and may not in 3D. With no rotation, the mirror swaps left and
    /// right. A piece's [own rule](Piece::flip) comes first.
    pub fn flip(self, allowed: bool) -> TilingBuilder {
        TilingBuilder {
            flips: Some(allowed),
            ..self
        }
    }

    /// Joins the board's edges into a cylinder or a torus.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Piece, Tiling, Wrap};
    ///
    /// let builder = Tiling::builder("4x4".parse()?).pieces(Piece::built_in("dominoes")?);
    /// assert_eq!(builder.wrap(Wrap::Torus).build()?.count(), 272);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    pub fn wrap(self, wrap: Wrap) -> TilingBuilder {
        TilingBuilder { wrap, ..self }
    }

    /// Puts a copy of the piece with this name on these [cells](Board::cells) of the board. Every
    /// tiling then has it there.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Piece, Tiling};
    ///
    /// let builder = Tiling::builder("2x3".parse()?).pieces(Piece::built_in("dominoes")?);
    /// let tiling = builder.place("D", [[0, 0], [0, 1]]).build()?;
    /// let hints = tiling.model().solver().forced()?.expect("it has a tiling");
    /// assert_eq!(tiling.placements(hints.always()).count(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(
        mut self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> TilingBuilder {
        self.requests.push(Request {
            name: name.into(),
            points: cells.into_iter().map(|cell| cell.into().point).collect(),
            line: None,
        });
        self
    }

    /// Places a piece from text such as `D r0c0 r0c1`, which is what [`Tiling::describe`] gives.
    ///
    /// # Errors
    ///
    /// If a word after the first is not the name of a cell.
    pub fn parse_placement(mut self, text: &str) -> Result<TilingBuilder, PuzzleError> {
        self.requests
            .push(Request::parse(self.board.lattice(), text)?);
        Ok(self)
    }

    /// Refuses a puzzle whose model would take more than about this many bytes, before it has taken
    /// them. By default there is no such limit.
    pub fn memory_limit(self, bytes: usize) -> TilingBuilder {
        TilingBuilder {
            memory: bytes,
            ..self
        }
    }

    /// Builds the model.
    ///
    /// # Errors
    ///
    /// If there is no piece, a range of copies is empty, a piece is of another lattice than the
    /// board or cannot be placed where it was put, or the placements would cover more than 2²⁴
    /// cells in all or would not fit in memory.
    pub fn build(self) -> Result<Tiling, PuzzleError> {
        self.build_at(&mut Stop::default())
    }

    /// Like [`build`](Self::build), but gives `None` soon after `stop` is true. That is asked every
    /// few thousand cells.
    ///
    /// ```
    /// # use quadrille::puzzles::tiling::{Piece, Tiling};
    /// use std::time::{Duration, Instant};
    ///
    /// let builder = Tiling::builder("500x500".parse()?).pieces(Piece::built_in("dominoes")?);
    /// let deadline = Instant::now() + Duration::from_millis(1);
    /// assert!(builder.build_until(|| Instant::now() > deadline)?.is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    pub fn build_until(
        self,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Option<Tiling>, PuzzleError> {
        Stop::when(&mut stop, |stop| self.build_at(stop))
    }

    fn build_at(mut self, stop: &mut Stop<'_>) -> Result<Tiling, PuzzleError> {
        self.check_pieces()?;
        self.board.join(self.wrap)?;
        let lattice = self.lattice()?;
        let flips = self.flips.unwrap_or(lattice != Lattice::Cube);
        let orientations = self.orientations(lattice, flips, stop)?;
        let start = StartPosition::new(
            &self.board,
            &self.pieces,
            &orientations,
            &self.requests,
            stop,
        )?;
        let cells = self.board.cells.iter().enumerate();
        let required =
            Vec::from_iter(cells.map(|(at, cell)| !cell.is_optional || start.covers(at)));
        let area = area::compare(&self.pieces, &start.copies, &required, stop)?;
        let demands = Demands::new(required, &self.pieces, &area);
        let model = self.model(&orientations, &start, &demands, stop)?;
        let note = match area {
            Area::Mismatch(note) => Some(note),
            Area::Leaves(_) => self.misfit(&model, &demands),
        };
        Ok(Tiling {
            board: self.board,
            pieces: self.pieces,
            rotates: self.rotates,
            flips,
            lattice,
            orientations,
            start,
            demands,
            note,
            model: Arc::new(model),
            symmetries: Default::default(),
        })
    }

    fn check_pieces(&self) -> Result<(), PuzzleError> {
        if self.pieces.is_empty() {
            return Err(PuzzleError::new("there are no pieces"));
        }
        if let Some(piece) = self.pieces.iter().find(|piece| piece.least > piece.most) {
            let message = format!("piece {:?} has an empty range of copies", piece.name());
            return Err(PuzzleError::new(message));
        }
        Ok(())
    }

    /// The lattice whose motions turn the pieces.
    fn lattice(&self) -> Result<Lattice, PuzzleError> {
        let shared = |lattice: Lattice, piece: &Piece| {
            lattice.shared_with(piece.lattice()).ok_or_else(|| {
                PuzzleError::new(format!(
                    "piece {:?} is made of {} and the board of {}; give both the same grid",
                    piece.name(),
                    piece.lattice().plural(),
                    self.board.lattice().plural()
                ))
            })
        };
        self.pieces.iter().try_fold(self.board.lattice(), shared)
    }

    /// Per piece: the ways that it may lie, in order. It refuses a puzzle that is too large.
    fn orientations(
        &self,
        lattice: Lattice,
        flips: bool,
        stop: &mut Stop<'_>,
    ) -> Result<Vec<Vec<Shape>>, PuzzleError> {
        let all = lattice.motions();
        let mut footprint = Footprint::new(&self.board, self.memory);
        let mut orientations = Vec::new();
        for piece in &self.pieces {
            let rotates = piece.rotates().unwrap_or(self.rotates);
            let flips = piece.flips().unwrap_or(flips);
            let motions = if rotates { &all[..] } else { &all[..2] };
            let mut shapes = Vec::new();
            for &motion in motions.iter().filter(|motion| flips || !motion.mirrors()) {
                let shape = shape::moved(lattice, motion, &piece.shape);
                stop.check(shape.len())?;
                if let Err(position) = shapes.binary_search(&shape) {
                    footprint.add_shape(&shape)?;
                    shapes.insert(position, shape);
                }
            }
            orientations.push(shapes);
        }
        for shape in orientations.iter().flatten() {
            stop.check(placements::most_covered(&self.board, shape))?;
            footprint.add_placements(shape);
        }
        footprint.add_gaps(
            self.board
                .cells
                .iter()
                .filter(|cell| cell.is_optional)
                .count(),
        );
        footprint.check_memory()?;
        Ok(orientations)
    }

    fn model(
        &self,
        orientations: &[Vec<Shape>],
        start: &StartPosition,
        demands: &Demands,
        stop: &mut Stop<'_>,
    ) -> Result<Model<Placement>, PuzzleError> {
        let mut builder = Model::builder();
        let items = demands.declare(&mut builder, &self.board, &self.pieces, stop)?;
        let placements = orientations.iter().enumerate().flat_map(|(piece, shapes)| {
            placements::all(&self.board, shapes).map(move |cells| Placement { piece, cells })
        });
        for placement in placements.chain(demands.gaps()) {
            stop.check(placement.cells.len())?;
            if start.allows(&placement) {
                items.add_option(&mut builder, &self.pieces, placement);
            }
        }
        let model = builder.build();
        let model = model.map_err(|error| PuzzleError::new(error.to_string()))?;
        let gap_item = Vec::from_iter(items.supplies[self.pieces.len()]);
        Ok(older::once_without(model, demands.gaps().count(), gap_item))
    }

    /// A piece or a cell that is needed and is in no placement, in words.
    fn misfit(&self, model: &Model<Placement>, demands: &Demands) -> Option<String> {
        let mut fits = vec![false; self.pieces.len() + 1];
        let mut is_reached = vec![false; self.board.cells.len()];
        for placement in model.options().map(|option| model.label(option)) {
            fits[placement.piece] = true;
            placement
                .cells
                .iter()
                .for_each(|&cell| is_reached[cell] = true);
        }
        let mut pieces = self.pieces.iter().zip(fits);
        if let Some((piece, _)) = pieces.find(|(piece, fits)| piece.least > 0 && !fits) {
            return Some(format!(
                "piece {:?} fits nowhere on the board",
                piece.name()
            ));
        }
        let is_stranded = |&cell: &usize| demands.required[cell] && !is_reached[cell];
        let cell = (0..is_reached.len()).find(is_stranded)?;
        Some(format!("no piece can cover cell {}", self.board.name(cell)))
    }
}

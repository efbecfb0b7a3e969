//! From a board and pieces to a model: an item for each cell and each limited piece, and an option
//! for each placement.

use std::sync::OnceLock;

use super::board::Board;
use super::geometry::{self, Motion, Point, Shape};
use super::piece::Piece;
use super::placements::{self, Budget};
use super::{Placement, Tiling, area};
use crate::model::{Item, Model, ModelBuilder};
use crate::puzzles::error::PuzzleError;

/// The cells that are handled between two chances to stop.
const CELLS_PER_CHECK: usize = 1 << 12;

/// Builds a [`Tiling`]. It also parses from the text of a tiling file, which `docs/tiling.md`
/// describes.
#[derive(Clone, Debug)]
#[must_use]
pub struct TilingBuilder {
    board: Board,
    pieces: Vec<Piece>,
    rotates: bool,
    flips: Option<bool>,
    memory: usize,
}

impl TilingBuilder {
    pub(super) fn new(board: Board) -> TilingBuilder {
        TilingBuilder {
            board,
            pieces: Vec::new(),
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

    /// Says whether pieces may be rotated, as they may by default.
    pub fn rotate(self, allowed: bool) -> TilingBuilder {
        TilingBuilder {
            rotates: allowed,
            ..self
        }
    }

    /// Says whether pieces may be replaced by their mirror images. By default they may in 2D, where
    /// that is turning them over, and may not in 3D. With no rotation, the mirror swaps left and
    /// right.
    pub fn flip(self, allowed: bool) -> TilingBuilder {
        TilingBuilder {
            flips: Some(allowed),
            ..self
        }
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
    /// If there is no piece, a range of copies is empty, or the placements would cover more than
    /// 2²⁴ cells in all or would not fit in memory.
    pub fn build(self) -> Result<Tiling, PuzzleError> {
        Ok(self.build_until(|| false)?.expect("nothing stops it"))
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
        let mut pace = Pace {
            stop: &mut stop,
            cells: 0,
        };
        match self.build_at(&mut pace) {
            Ok(tiling) => Ok(Some(tiling)),
            Err(Unbuilt::Stopped) => Ok(None),
            Err(Unbuilt::Refused(error)) => Err(error),
        }
    }

    fn build_at(self, pace: &mut Pace<'_>) -> Result<Tiling, Unbuilt> {
        self.check_pieces()?;
        let is_thin = |piece: &Piece| geometry::extent(&piece.shape)[2] == 1;
        let is_flat = self.board.extent[2] == 1 && self.pieces.iter().all(is_thin);
        let flips = self.flips.unwrap_or(is_flat);
        let motions = Motion::all(is_flat).take(if self.rotates { usize::MAX } else { 2 });
        let motions = Vec::from_iter(motions.filter(|motion| flips || !motion.mirrors()));
        let orientations = self.orientations(&motions, pace)?;
        let model = self.model(&orientations, pace)?;
        Ok(Tiling {
            board: self.board,
            pieces: self.pieces,
            rotates: self.rotates,
            flips,
            is_flat,
            orientations,
            model,
            symmetries: OnceLock::new(),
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

    /// Per piece: the ways that it may lie, in order. It refuses a puzzle that is too large.
    fn orientations(
        &self,
        motions: &[Motion],
        pace: &mut Pace<'_>,
    ) -> Result<Vec<Vec<Shape>>, Unbuilt> {
        let mut budget = Budget::new(&self.board, self.memory);
        let mut orientations = Vec::new();
        for piece in &self.pieces {
            let mut shapes = Vec::new();
            for motion in motions {
                let shape = motion.of_shape(&piece.shape);
                pace.advance(shape.len())?;
                if let Err(position) = shapes.binary_search(&shape) {
                    budget.add_shape(&shape)?;
                    shapes.insert(position, shape);
                }
            }
            orientations.push(shapes);
        }
        for shape in orientations.iter().flatten() {
            pace.advance(placements::most_covered(&self.board, shape))?;
            budget.add_placements(shape);
        }
        budget.check_memory()?;
        Ok(orientations)
    }

    fn model(
        &self,
        orientations: &[Vec<Shape>],
        pace: &mut Pace<'_>,
    ) -> Result<Model<Placement>, Unbuilt> {
        let mut builder = Model::builder();
        let mut cell_item = Vec::new();
        for item in cell_items(&mut builder, &self.board) {
            pace.advance(1)?;
            cell_item.push(item);
        }
        let supplies = supply_items(&mut builder, &self.pieces);
        if !area::can_match(&self.board, &self.pieces, |cells| pace.advance(cells))? {
            // The search would take for ever to find this out. An item that no option holds settles
            // it at once.
            let area = builder.primary();
            builder.name(area, "area");
        }
        let mut items = Vec::new();
        for (piece, shapes) in orientations.iter().enumerate() {
            for cells in shapes
                .iter()
                .flat_map(|shape| placements::all(&self.board, shape))
            {
                pace.advance(cells.len())?;
                items.clear();
                items.extend(cells.iter().map(|&cell| cell_item[cell]));
                items.extend(supplies[piece]);
                builder.option(Placement { piece, cells }, &items);
            }
        }
        let model = builder.build();
        Ok(model.map_err(|error| PuzzleError::new(error.to_string()))?)
    }
}

enum Unbuilt {
    Stopped,
    Refused(PuzzleError),
}

impl From<PuzzleError> for Unbuilt {
    fn from(error: PuzzleError) -> Unbuilt {
        Unbuilt::Refused(error)
    }
}

/// Asks whether to stop, once enough has been done since the last time.
struct Pace<'a> {
    stop: &'a mut dyn FnMut() -> bool,
    cells: usize,
}

impl Pace<'_> {
    fn advance(&mut self, cells: usize) -> Result<(), Unbuilt> {
        self.cells += cells;
        if self.cells >= CELLS_PER_CHECK {
            self.cells = 0;
            if (self.stop)() {
                return Err(Unbuilt::Stopped);
            }
        }
        Ok(())
    }
}

/// Adds an item for each cell, as they are asked for.
pub(super) fn cell_items<L>(
    builder: &mut ModelBuilder<L>,
    board: &Board,
) -> impl Iterator<Item = Item> {
    let item = |(&optional, [row, column, layer]): (&bool, &Point)| {
        let item = builder.bounded(usize::from(!optional)..=1);
        let name = match board.extent[2] {
            1 => format!("r{row}c{column}"),
            _ => format!("r{row}c{column}l{layer}"),
        };
        builder.name(item, name)
    };
    board.optional.iter().zip(&board.points).map(item)
}

pub(super) fn supply_items<L>(
    builder: &mut ModelBuilder<L>,
    pieces: &[Piece],
) -> Vec<Option<Item>> {
    let item = |piece: &Piece| {
        let item = (!piece.is_unlimited()).then(|| builder.bounded(piece.least..=piece.most))?;
        Some(builder.name(item, piece.name()))
    };
    pieces.iter().map(item).collect()
}

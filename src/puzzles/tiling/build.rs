//! From a board and pieces to a model: an item for each cell and each limited piece, and an option
//! for each placement.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::geometry::{self, Motion, Point, Shape};
use super::{Board, Piece, Placement, PuzzleError, Tiling};
use crate::{Item, Model, ModelBuilder};

/// The most cells that all the placements together may cover, reckoned on the box around the board.
const MOST_ENTRIES: usize = 1 << 24;

/// Builds a [`Tiling`]. It also parses from the text of a tiling file, which `docs/tiling.md`
/// describes.
#[derive(Clone, Debug)]
#[must_use]
pub struct TilingBuilder {
    board: Board,
    pieces: Vec<Piece>,
    rotates: bool,
    flips: Option<bool>,
}

impl TilingBuilder {
    pub(super) fn new(board: Board) -> TilingBuilder {
        TilingBuilder {
            board,
            pieces: Vec::new(),
            rotates: true,
            flips: None,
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

    /// Builds the model.
    ///
    /// # Errors
    ///
    /// If there is no piece, a range of copies is empty, or the placements would cover more than
    /// 2²⁴ cells in all.
    pub fn build(self) -> Result<Tiling, PuzzleError> {
        let TilingBuilder {
            board,
            pieces,
            rotates,
            flips,
        } = self;
        if pieces.is_empty() {
            return Err(PuzzleError::new("there are no pieces"));
        } else if let Some(piece) = pieces.iter().find(|piece| piece.least > piece.most) {
            return Err(PuzzleError::new(format!(
                "piece {:?} has an empty range of copies",
                piece.name()
            )));
        }
        let is_flat = board.extent[2] == 1
            && pieces
                .iter()
                .all(|piece| geometry::extent(&piece.shape)[2] == 1);
        let flips = flips.unwrap_or(is_flat);
        let motions = Motion::all(is_flat).take(if rotates { usize::MAX } else { 2 });
        let motions = Vec::from_iter(motions.filter(|motion| flips || !motion.mirrors()));
        let orientations = orientations(&board, &pieces, &motions)?;

        let mut builder = Model::builder();
        let cells = cell_items(&mut builder, &board);
        let supplies = supply_items(&mut builder, &pieces);
        if !areas_can_match(&board, &pieces) {
            // The search would take for ever to find this out. An item that no option holds settles
            // it at once.
            let area = builder.primary();
            builder.name(area, "area");
        }
        for (piece, shapes) in orientations.iter().enumerate() {
            for covered in shapes.iter().flat_map(|shape| places(&board, shape)) {
                let items = Vec::from_iter(
                    covered
                        .iter()
                        .map(|&cell| cells[cell])
                        .chain(supplies[piece]),
                );
                builder.option(
                    Placement {
                        piece,
                        cells: covered,
                    },
                    items,
                );
            }
        }
        let model = builder
            .build()
            .map_err(|error| PuzzleError::new(error.to_string()))?;
        Ok(Tiling {
            board,
            pieces,
            rotates,
            flips,
            is_flat,
            orientations,
            model,
            symmetries: OnceLock::new(),
        })
    }
}

pub(super) fn cell_items<L>(builder: &mut ModelBuilder<L>, board: &Board) -> Vec<Item> {
    let item = |(&optional, [row, column, layer]): (&bool, &Point)| {
        let item = builder.bounded(usize::from(!optional)..=1);
        builder.name(
            item,
            if board.extent[2] == 1 {
                format!("r{row}c{column}")
            } else {
                format!("r{row}c{column}l{layer}")
            },
        )
    };
    board.optional.iter().zip(&board.points).map(item).collect()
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

/// How far a shape can be moved along each axis of the board's box.
fn leeway(board: &Board, shape: &Shape) -> Point {
    let extent = geometry::extent(shape);
    std::array::from_fn(|axis| (board.extent[axis] + 1).saturating_sub(extent[axis]))
}

fn orientations(
    board: &Board,
    pieces: &[Piece],
    motions: &[Motion],
) -> Result<Vec<Vec<Shape>>, PuzzleError> {
    let mut room = MOST_ENTRIES;
    let of_piece = |piece: &Piece| {
        let mut shapes = Vec::from_iter(motions.iter().map(|motion| motion.of_shape(&piece.shape)));
        shapes.sort_unstable();
        shapes.dedup();
        let places: usize = shapes
            .iter()
            .map(|shape| leeway(board, shape).iter().product::<usize>().max(1))
            .sum();
        let refusal = || {
            PuzzleError::new(format!(
                "the placements would cover more than the limit of {MOST_ENTRIES} cells"
            ))
        };
        room = room
            .checked_sub(places.saturating_mul(piece.shape.len()))
            .ok_or_else(refusal)?;
        Ok(shapes)
    };
    pieces.iter().map(of_piece).collect()
}

/// The cells that a shape covers, in each place where it fits.
fn places(board: &Board, shape: &Shape) -> impl Iterator<Item = Vec<usize>> {
    geometry::points(leeway(board, shape)).filter_map(|shift| {
        let shifted = shape
            .iter()
            .map(|point| board.index(std::array::from_fn(|axis| point[axis] + shift[axis])));
        let mut cells: Vec<usize> = shifted.collect::<Option<_>>()?;
        cells.sort_unstable();
        Some(cells)
    })
}

/// Whether some choice of copies has as many cells as a tiling can cover.
fn areas_can_match(board: &Board, pieces: &[Piece]) -> bool {
    let (all, required) = (
        board.points.len(),
        board.optional.iter().filter(|&&optional| !optional).count(),
    );
    let mut by_size = std::collections::BTreeMap::new();
    for piece in pieces {
        let (least, most): &mut (usize, usize) = by_size.entry(piece.shape.len()).or_default();
        (*least, *most) = (
            least.saturating_add(piece.least),
            most.saturating_add(piece.most),
        );
    }
    let Some(left) = by_size.iter().try_fold(all, |left, (size, copies)| {
        left.checked_sub(size.checked_mul(copies.0)?)
    }) else {
        return false;
    };
    let mut reachable = FixedBitSet::with_capacity(all + 1);
    reachable.insert(all - left);
    for (size, (least, most)) in by_size {
        // Per area: the fewest further copies of this size that reach it.
        let mut copies = vec![usize::MAX; all + 1];
        for area in 0..=all {
            copies[area] = if reachable[area] {
                0
            } else {
                area.checked_sub(size)
                    .map_or(usize::MAX, |less| copies[less].saturating_add(1))
            };
            reachable.set(area, copies[area] <= (most - least).min(all));
        }
    }
    reachable.contains_any_in_range(required..)
}

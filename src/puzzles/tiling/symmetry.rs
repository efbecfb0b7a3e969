//! The motions that take every tiling to a tiling.
//!
//! A motion qualifies if it maps the board onto itself and the pieces onto the pieces. Where pieces
//! may not be flipped, a reflection turns a piece into its mirror twin, if the set has one, as
//! Soma's does.

use std::collections::HashMap;

use super::geometry::{Motion, Shape};
use super::{Placement, Tiling};
use crate::OptionId;

/// What one motion does.
#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    cells: Vec<usize>,
    pieces: Vec<usize>,
    placements: Vec<u32>,
}

impl Symmetry {
    pub fn image(&self, placement: OptionId) -> OptionId {
        OptionId::from_index(self.placements[placement.index()] as usize)
    }

    /// The images of a placement under this motion repeated, starting with itself.
    pub fn orbit(&self, placement: OptionId) -> Vec<OptionId> {
        std::iter::successors(Some(placement), |&last| {
            Some(self.image(last)).filter(|&next| next != placement)
        })
        .collect()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    /// A group. The first moves nothing.
    pub all: Vec<Symmetry>,
    /// The placements of an *anchor*, a piece or a cell that each tiling has exactly one placement
    /// of. Motions that keep the anchor sort them into classes that have equally many tilings. The
    /// first of a class is given the size of the class, and the others zero.
    pub anchor: Vec<(OptionId, u64)>,
}

impl Symmetries {
    pub fn of(tiling: &Tiling) -> Symmetries {
        let model = &tiling.model;
        let ids: HashMap<&Placement, u32> = model
            .options()
            .map(|id| (model.label(id), id.index() as u32))
            .collect();
        let of_motion = |motion| {
            let (cells, pieces) = (move_cells(tiling, motion)?, move_pieces(tiling, motion)?);
            let image = |id| {
                let Placement {
                    piece,
                    cells: covered,
                } = model.label(id);
                let mut image = Placement {
                    piece: pieces[*piece],
                    cells: covered.iter().map(|&cell| cells[cell]).collect(),
                };
                image.cells.sort_unstable();
                ids[&image]
            };
            Some(Symmetry {
                placements: model.options().map(image).collect(),
                cells,
                pieces,
            })
        };
        let all = Vec::from_iter(Motion::all(tiling.is_flat).filter_map(of_motion));
        Symmetries {
            anchor: best_anchor(tiling, &all),
            all,
        }
    }
}

fn move_cells(tiling: &Tiling, motion: Motion) -> Option<Vec<usize>> {
    let board = &tiling.board;
    let image = |(&point, &optional)| {
        board
            .index(motion.apply(point, board.extent))
            .filter(|&image| board.optional[image] == optional)
    };
    board
        .points
        .iter()
        .zip(&board.optional)
        .map(image)
        .collect()
}

/// Among pieces that are alike in all but name, the first goes to the first, and so on.
fn move_pieces(tiling: &Tiling, motion: Motion) -> Option<Vec<usize>> {
    let mut alike: HashMap<(&[Shape], usize, usize), Vec<usize>> = HashMap::new();
    for (index, (piece, shapes)) in tiling.pieces.iter().zip(&tiling.orientations).enumerate() {
        alike
            .entry((shapes, piece.least, piece.most))
            .or_default()
            .push(index);
    }
    let mut images = vec![0; tiling.pieces.len()];
    for (&(shapes, least, most), pieces) in &alike {
        let mut moved = Vec::from_iter(shapes.iter().map(|shape| motion.of_shape(shape)));
        moved.sort_unstable();
        let twins = alike
            .get(&(&moved[..], least, most))
            .filter(|twins| twins.len() == pieces.len())?;
        pieces
            .iter()
            .zip(twins)
            .for_each(|(&piece, &twin)| images[piece] = twin);
    }
    Some(images)
}

/// Prefers an anchor whose classes are large and few, since the search then branches on it early.
/// The only cell tried is the first, because branching elsewhere would spoil the sweep that feeds
/// the memo.
fn best_anchor(tiling: &Tiling, all: &[Symmetry]) -> Vec<(OptionId, u64)> {
    let model = &tiling.model;
    let classes = |placements: &[OptionId], keeps: &dyn Fn(&Symmetry) -> bool| {
        Vec::from_iter(placements.iter().map(|&placement| {
            let mut class = Vec::from_iter(
                all.iter()
                    .filter(|symmetry| keeps(symmetry))
                    .map(|symmetry| symmetry.image(placement)),
            );
            class.sort_unstable();
            class.dedup();
            (
                placement,
                if class[0] == placement {
                    class.len() as u64
                } else {
                    0
                },
            )
        }))
    };
    let options = Vec::from_iter(model.options());
    let of_pieces = options
        .chunk_by(|&a, &b| model.label(a).piece == model.label(b).piece)
        .filter_map(|placements| {
            let piece = model.label(placements[0]).piece;
            let is_single = (tiling.pieces[piece].least, tiling.pieces[piece].most) == (1, 1);
            is_single.then(|| classes(placements, &|symmetry| symmetry.pieces[piece] == piece))
        });
    let of_cell = tiling
        .board
        .optional
        .iter()
        .position(|&optional| !optional)
        .map(|cell| {
            let covering = Vec::from_iter(
                model
                    .options()
                    .filter(|&id| model.label(id).cells.contains(&cell)),
            );
            classes(&covering, &|symmetry| symmetry.cells[cell] == cell)
        });
    let kept =
        |anchor: &[(OptionId, u64)]| anchor.iter().filter(|placement| placement.1 > 0).count();
    let useful = of_pieces
        .chain(of_cell)
        .filter(|anchor| kept(anchor) < anchor.len());
    useful
        .min_by_key(|anchor| 1000 * kept(anchor).pow(2) / anchor.len())
        .unwrap_or_default()
}

//! The motions that take every tiling to a tiling.
//!
//! A motion qualifies if it maps the board onto itself and the pieces onto the pieces. Where pieces
//! may not be flipped, a reflection turns a piece into its mirror twin, if the set has one, as
//! Soma's does.

use std::collections::HashMap;

use super::geometry::{Motion, Shape};
use super::{Placement, Tiling};
use crate::model::OptionId;
use crate::symmetry::Orbits;

/// What one motion does.
#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    cells: Vec<usize>,
    pieces: Vec<usize>,
    placements: Vec<u32>,
}

impl Symmetry {
    /// What a motion does, if it qualifies. `ids` numbers the placements.
    fn of(tiling: &Tiling, motion: Motion, ids: &HashMap<&Placement, u32>) -> Option<Symmetry> {
        let cells = move_cells(tiling, motion)?;
        let pieces = move_pieces(tiling, motion)?;
        let image = |id| {
            let placement = tiling.model.label(id);
            let mut image = Placement {
                piece: pieces[placement.piece],
                cells: placement.cells.iter().map(|&cell| cells[cell]).collect(),
            };
            image.cells.sort_unstable();
            ids[&image]
        };
        Some(Symmetry {
            placements: tiling.model.options().map(image).collect(),
            cells,
            pieces,
        })
    }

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
    pub anchor: Anchor,
}

type Anchor = Vec<(OptionId, u64)>;

impl Symmetries {
    pub fn of(tiling: &Tiling) -> Symmetries {
        let model = &tiling.model;
        let ids: HashMap<&Placement, u32> = model
            .options()
            .map(|id| (model.label(id), id.index() as u32))
            .collect();
        let of_motion = |motion| Symmetry::of(tiling, motion, &ids);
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
        for (&piece, &twin) in pieces.iter().zip(twins) {
            images[piece] = twin;
        }
    }
    Some(images)
}

/// Prefers an anchor whose classes are large and few, since the search then branches on it early.
/// The only cell tried is the first, because branching elsewhere would spoil the sweep that feeds
/// the memo.
fn best_anchor(tiling: &Tiling, all: &[Symmetry]) -> Anchor {
    let model = &tiling.model;
    let options = Vec::from_iter(model.options());
    // No placement is of two pieces, so the pieces can share one partition.
    let mut orbits = Orbits::new(options.len());
    let mut anchors = Vec::new();
    for placements in options.chunk_by(|&a, &b| model.label(a).piece == model.label(b).piece) {
        let piece = model.label(placements[0]).piece;
        if tiling.pieces[piece].least == 1 && tiling.pieces[piece].most == 1 {
            let keeping = all.iter().filter(|motion| motion.pieces[piece] == piece);
            anchors.push(classify(placements, keeping, &mut orbits));
        }
    }
    if let Some(cell) = tiling.board.optional.iter().position(|&optional| !optional) {
        let covers = |&id: &OptionId| model.label(id).cells.contains(&cell);
        let covering = Vec::from_iter(model.options().filter(covers));
        let keeping = all.iter().filter(|motion| motion.cells[cell] == cell);
        let mut orbits = Orbits::new(options.len());
        anchors.push(classify(&covering, keeping, &mut orbits));
    }
    let classes = |anchor: &Anchor| anchor.iter().filter(|&&(_, size)| size > 0).count();
    anchors.retain(|anchor| classes(anchor) < anchor.len());
    let score = |anchor: &Anchor| 1000 * (classes(anchor) as u64).pow(2) / anchor.len() as u64;
    anchors.into_iter().min_by_key(score).unwrap_or_default()
}

/// Sorts an anchor's placements, which are in order, by the motions that keep it.
fn classify<'a>(
    placements: &[OptionId],
    keeping: impl Iterator<Item = &'a Symmetry>,
    orbits: &mut Orbits,
) -> Anchor {
    let members = || placements.iter().map(|placement| placement.index());
    for symmetry in keeping {
        orbits.join(members(), |member| symmetry.placements[member] as usize);
    }
    let mut classes = orbits.classes(members()).into_iter().peekable();
    let with_size = |&placement: &OptionId| {
        let class = classes.next_if(|&(first, _)| first == placement.index());
        (placement, class.map_or(0, |(_, size)| size))
    };
    placements.iter().map(with_size).collect()
}

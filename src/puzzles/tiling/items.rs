//! A puzzle's items: one for each cell and each limited piece.
//!
//! If a cell that may stay empty were an item that occurs at most once, the search would never have
//! to branch on it, and could not see a dead end coming. So every cell occurs exactly once, and a
//! *gap*, which is one more piece of one cell, covers those that stay empty. A board that stays
//! largely empty has few dead ends, and gets no gaps.

use quadrille_base::Item;
use quadrille_core::ModelBuilder;

use super::Placement;
use super::area::Area;
use super::board::Board;
use super::piece::Piece;
use super::stop::Stop;
use crate::error::PuzzleError;

/// A tiling gets no gaps if one cell in this many must stay empty. They show dead ends early, but
/// each is a step. It decides a model's fingerprint, so it is part of the checkpoint format.
const SPARSE_BOARD: usize = 3;

/// The bounds of a piece that needs no item.
const UNLIMITED: (usize, usize) = (0, usize::MAX);

/// How often each item occurs.
#[derive(Clone, Debug)]
pub(super) struct Demands {
    /// Per cell: whether a piece must cover it.
    pub required: Vec<bool>,
    /// Per piece, and then for the gap: the least and the most copies.
    pub copies: Vec<(usize, usize)>,
    has_area: bool,
    /// Whether there are gaps.
    pub fills: bool,
}

impl Demands {
    pub fn new(required: Vec<bool>, pieces: &[Piece], area: &Area) -> Demands {
        let optional = required.iter().filter(|&&is_required| !is_required).count();
        let least_empty = match area {
            Area::Leaves(empty) => *empty.start(),
            Area::Mismatch(_) => 0,
        };
        let fills = optional > 0 && SPARSE_BOARD * least_empty < required.len();
        // The number of gaps follows from the pieces. An item for it prunes where it is exact or
        // small. Elsewhere it only tells apart sub-problems that are the same.
        let gaps = match area {
            Area::Leaves(empty)
                if fills && (empty.start() == empty.end() || 2 * empty.end() <= optional) =>
            {
                (*empty.start(), *empty.end())
            }
            _ => UNLIMITED,
        };
        let copies = pieces.iter().map(|piece| (piece.least, piece.most));
        Demands {
            required,
            copies: copies.chain([gaps]).collect(),
            has_area: matches!(area, Area::Leaves(_)),
            fills,
        }
    }

    pub fn gaps(&self) -> impl Iterator<Item = Placement> {
        let optional = (0..self.required.len()).filter(|&cell| self.fills && !self.required[cell]);
        optional.map(|cell| Placement {
            piece: self.copies.len() - 1,
            cells: vec![cell],
        })
    }

    pub fn declare(
        &self,
        builder: &mut ModelBuilder<Placement>,
        board: &Board,
        pieces: &[Piece],
        stop: &mut Stop<'_>,
    ) -> Result<Items, PuzzleError> {
        let mut items = Items::default();
        for cell in 0..self.required.len() {
            stop.check(1)?;
            let item = builder.bounded(usize::from(self.required[cell] || self.fills)..=1);
            items.cells.push(builder.name(item, board.name(cell)));
        }
        let names = pieces.iter().map(Piece::name).chain([GAP]);
        for (name, &(least, most)) in names.zip(&self.copies) {
            let item = ((least, most) != UNLIMITED).then(|| builder.bounded(least..=most));
            items
                .supplies
                .push(item.map(|item| builder.name(item, name)));
        }
        if !self.has_area {
            // The search would take for ever to find this out. An item that no option holds settles
            // it at once.
            let area = builder.primary();
            builder.name(area, "area");
        }
        Ok(items)
    }
}

/// The name of the gap.
pub(super) const GAP: &str = "empty";

#[derive(Debug, Default)]
pub(super) struct Items {
    pub cells: Vec<Item>,
    /// Per piece, and then for the gap.
    pub supplies: Vec<Option<Item>>,
}

impl Items {
    pub fn add_option(
        &self,
        builder: &mut ModelBuilder<Placement>,
        pieces: &[Piece],
        placement: Placement,
    ) {
        let cells = placement.cells.iter().map(|&cell| self.cells[cell]);
        let items: smallvec::SmallVec<[Item; 16]> =
            cells.chain(self.supplies[placement.piece]).collect();
        let cost = pieces.get(placement.piece).map_or(0, |piece| piece.cost);
        builder.option_with_cost(placement, items, cost);
    }
}

//! What every picture needs: which piece covers each cell, and its letter and color.

use std::collections::HashSet;

use quadrille_base::OptionId;
use quadrille_symmetry::are_coprime;

use super::lattice::Point;
use super::{Placement, Tiling};

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Colors of the 256 that terminals have, all light enough for black letters.
const COLORS: [u8; 12] = [210, 117, 222, 114, 183, 215, 80, 218, 111, 186, 158, 180];

/// An *owner* is a position among the placements.
pub(super) struct Covering<'a> {
    pub tiling: &'a Tiling,
    pub placements: Vec<&'a Placement>,
    /// Per cell.
    owners: Vec<Option<usize>>,
}

impl<'a> Covering<'a> {
    pub fn new(tiling: &'a Tiling, solution: &[OptionId]) -> Covering<'a> {
        let placements = Vec::from_iter(tiling.placements(solution));
        let mut owners = vec![None; tiling.board.cells.len()];
        for (owner, placement) in placements.iter().enumerate() {
            for &cell in &placement.cells {
                owners[cell] = Some(owner);
            }
        }
        Covering {
            tiling,
            placements,
            owners,
        }
    }

    /// The placement at a point, unless it is empty or off the board. It looks across joined edges.
    pub fn owner(&self, point: Point) -> Option<usize> {
        self.owners[self.tiling.board.index(point)?]
    }

    /// The placement that a picture shows at a point.
    pub fn shown_at(&self, point: Point) -> Option<usize> {
        self.owners[self.tiling.board.shown_at(point)?]
    }

    pub fn has_empty_cells(&self) -> bool {
        self.owners.contains(&None)
    }

    /// Per piece that is used: its owners.
    pub fn by_piece(&self) -> Vec<(usize, Vec<usize>)> {
        let mut pieces = Vec::from_iter(self.placements.iter().map(|placement| placement.piece));
        pieces.sort_unstable();
        pieces.dedup();
        let mut owners = vec![Vec::new(); pieces.len()];
        for (owner, placement) in self.placements.iter().enumerate() {
            owners[pieces.partition_point(|&piece| piece < placement.piece)].push(owner);
        }
        pieces.into_iter().zip(owners).collect()
    }

    /// Per owner: one of a terminal's colors.
    pub fn colors(&self) -> Vec<u8> {
        let marks = self.marks(COLORS.len(), false).into_iter();
        marks.map(|mark| COLORS[mark]).collect()
    }

    /// Per owner: its piece's initial if that tells it from every other, or else a letter that no
    /// neighbor has.
    pub fn letters(&self) -> Vec<char> {
        let initial = |placement: &&Placement| {
            let name = self.tiling.pieces[placement.piece].name();
            name.chars().next().filter(char::is_ascii_alphanumeric)
        };
        let initials: Option<Vec<char>> = self.placements.iter().map(initial).collect();
        if let Some(initials) = initials
            && HashSet::<&char>::from_iter(&initials).len() == initials.len()
        {
            return initials;
        }
        let marks = self.marks(LETTERS.len(), true).into_iter();
        marks.map(|mark| LETTERS.as_bytes()[mark].into()).collect()
    }

    /// Per owner: one of `count` marks, its piece's own unless a neighbor has that already. If they
    /// `name_pieces`, two pieces share one only when no other is left.
    fn marks(&self, count: usize, name_pieces: bool) -> Vec<usize> {
        let Tiling { board, pieces, .. } = self.tiling;
        // A piece's marks are spaced past those of all the pieces, and so that all are reached.
        let spacing = (pieces.len()..).find(|&step| are_coprime(step, count));
        let spacing = spacing.unwrap_or(1);
        let mut holders = vec![None; count];
        let mut marks = Vec::new();
        for &&Placement { piece, ref cells } in &self.placements {
            let around = |&cell: &usize| board.lattice().neighbors(board.cells[cell].point);
            let mark_at = |point| marks.get(self.owner(point)?).copied();
            let taken = Vec::from_iter(cells.iter().flat_map(around).filter_map(mark_at));
            let choices = (0..count).map(|step| (piece + step * spacing) % count);
            let mut free = choices.filter(|mark| !taken.contains(mark));
            let is_own = |&mark: &usize| holders[mark].is_none_or(|holder| holder == piece);
            let own = free.clone().find(|mark| !name_pieces || is_own(mark));
            let mark = own.or_else(|| free.next()).unwrap_or(piece % count);
            holders[mark] = Some(piece);
            marks.push(mark);
        }
        marks
    }
}

/// Adds text for a terminal, on a color if there is one.
pub(super) fn paint(text: &mut String, symbols: &[char], color: Option<u8>) {
    if let Some(color) = color {
        *text += &format!("\x1b[30;48;5;{color}m");
    }
    text.extend(symbols);
    if color.is_some() {
        *text += "\x1b[0m";
    }
}

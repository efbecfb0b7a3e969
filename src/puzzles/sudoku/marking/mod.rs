//! Thermometers, dots and the other rules that are marked on a grid.
//!
//! [`kinds`] has a row for each, from which it is read, written, drawn and generated. A row says
//! what a marking means as [`Part`]s, which become items of a model or constraints of a network.

mod kinds;
mod part;

use std::ops::RangeInclusive;

pub(super) use kinds::KINDS;
pub(super) use part::Part;
pub use part::Statement;

use super::cells::{is_straight, spell};
use super::draw::Look;
use super::layout::Layout;
use crate::text::quoted;

/// No sum in a grid comes near it.
const MOST_NUMBER: usize = 99_999;

#[derive(Debug)]
pub(super) struct Kind {
    pub name: &'static str,
    pub numbers: Numbers,
    pub shape: Shape,
    pub look: Look,
    pub meaning: fn(Site<'_>) -> Vec<Part>,
    /// For a negative rule: the kinds that must be marked wherever they hold.
    pub completes: &'static [&'static str],
}

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        self.name == other.name
    }
}

impl Eq for Kind {}

/// What stands between a marking's name and its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Numbers {
    None,
    One,
    /// One, which may be left out if it is this function of the side.
    Usually(Usual),
    /// From one digit to four.
    Digits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Usual {
    Is(usize),
    HalfTheSide,
}

/// The cells that a marking takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// None, since it holds everywhere.
    Grid,
    /// Any, and it holds of each.
    Cells,
    Pair,
    /// Two or more.
    Line,
    /// The same, and it may come back to a cell.
    Walk,
    /// Any that it holds of together. Generated ones are in one piece.
    Area,
    /// The same, and generated ones are a diagonal from edge to edge.
    Diagonal,
    /// Two areas, cell for cell.
    Twins,
    /// The four around a corner.
    Corner,
    /// A whole row or column, from the end at which the number stands.
    Lane,
}

/// Cells are numbered in a layout, and `(row, column)` before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Marking<Cell = usize, Name = &'static Kind> {
    pub kind: Name,
    pub numbers: Vec<usize>,
    pub cells: Vec<Cell>,
}

/// A marking as it was asked for.
pub(super) type Stated = Marking<(usize, usize), String>;

/// A marking in its grid.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub layout: &'a Layout,
    pub side: i64,
    pub cells: &'a [usize],
    pub numbers: &'a [usize],
    /// The first of those, or the usual one.
    pub number: i64,
}

impl Kind {
    pub fn named(name: &str) -> Option<&'static Kind> {
        KINDS.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    pub fn require(name: &str) -> Result<&'static Kind, String> {
        let known = || Vec::from_iter(KINDS.iter().map(|kind| kind.name)).join(", ");
        Kind::named(name)
            .ok_or_else(|| format!("{} is none of the rules: {}", quoted(name), known()))
    }

    fn number_counts(&self) -> (RangeInclusive<usize>, &'static str) {
        match self.numbers {
            Numbers::None => (0..=0, "no number"),
            Numbers::One => (1..=1, "one number before its cells"),
            Numbers::Usually(_) => (0..=1, "at most one number"),
            Numbers::Digits => (1..=4, "from one to four digits before its cells"),
        }
    }
}

impl Stated {
    /// Checks it for a grid of this side.
    pub fn place(&self, side: usize) -> Result<Marking, String> {
        let kind = Kind::require(&self.kind)?;
        let number = |&(row, column): &(usize, usize)| match row.max(column) < side {
            true => Ok(row * side + column),
            false => Err(format!(
                "`{}` has the cell {:?}, which is off the grid",
                kind.name,
                (row, column)
            )),
        };
        let marking = Marking {
            kind,
            numbers: self.numbers.clone(),
            cells: self.cells.iter().map(number).collect::<Result<_, _>>()?,
        };
        match marking.fault(side) {
            Some(fault) => Err(format!("`{}` {fault}", kind.name)),
            None => Ok(marking),
        }
    }
}

impl Marking {
    pub fn stated(&self, side: usize) -> Stated {
        Stated {
            kind: self.kind.name.into(),
            numbers: self.numbers.clone(),
            cells: self.cells.iter().map(|at| (at / side, at % side)).collect(),
        }
    }

    pub fn fault(&self, side: usize) -> Option<String> {
        let Marking {
            kind,
            numbers,
            cells,
        } = self;
        let (counts, wanted) = kind.number_counts();
        let range = match (kind.numbers, kind.look) {
            (Numbers::Digits, _) => 1..=side,
            (_, Look::Pill) => 2..=3.min(cells.len().max(3) - 1),
            _ => 0..=MOST_NUMBER,
        };
        if !counts.contains(&numbers.len()) {
            return Some(format!("takes {wanted}"));
        } else if let Some(number) = numbers.iter().find(|it| !range.contains(it)) {
            let (least, most) = range.into_inner();
            return Some(format!(
                "has the number {number}, which is not from {least} to {most}"
            ));
        }
        let span = |place: fn(usize, usize) -> usize| {
            let places = cells.iter().map(|&cell| place(cell, side));
            places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)
        };
        let spans = [
            span(|cell, side| cell / side),
            span(|cell, side| cell % side),
        ];
        let (fits, wanted) = match kind.shape {
            _ if cells.len() > side * side => (false, "no more cells than the grid has"),
            Shape::Grid => (cells.is_empty(), "no cells"),
            Shape::Cells | Shape::Area | Shape::Diagonal => (!cells.is_empty(), "a cell or more"),
            Shape::Pair => (cells.len() == 2, "two cells"),
            Shape::Line if kind.look == Look::Pill => (cells.len() > 2, "three cells or more"),
            Shape::Line | Shape::Walk => (cells.len() > 1, "two cells or more"),
            Shape::Twins => (
                !cells.is_empty() && cells.len() % 2 == 0,
                "as many cells for the copy as for the first shape",
            ),
            Shape::Corner => (
                cells.len() == 4 && spans == [1, 1],
                "the four cells around a corner",
            ),
            Shape::Lane => (
                cells.len() == side && spans.contains(&0) && is_straight(side, cells),
                "a whole row or column, such as r2c1-r2c9",
            ),
        };
        let is_repeat = |&at: &usize| match kind.shape {
            Shape::Walk => cells[at - 1] == cells[at],
            Shape::Twins => false,
            _ => cells[..at].contains(&cells[at]),
        };
        match (1..cells.len()).find(is_repeat) {
            _ if !fits => Some(format!("takes {wanted}")),
            Some(at) => Some(format!("has {} twice", spell(side, &cells[at..=at]))),
            None => None,
        }
    }

    pub fn parts(&self, layout: &Layout) -> Vec<Part> {
        let usual = match self.kind.numbers {
            Numbers::Usually(Usual::Is(number)) => number,
            _ => layout.side.div_ceil(2),
        };
        (self.kind.meaning)(Site {
            layout,
            side: layout.side as i64,
            cells: &self.cells,
            numbers: &self.numbers,
            number: *self.numbers.first().unwrap_or(&usual) as i64,
        })
    }

    /// As a line of a variant file.
    pub fn spell(&self, side: usize) -> String {
        let mut words = vec![self.kind.name.to_owned()];
        words.extend(self.numbers.iter().map(usize::to_string));
        match self.cells[..] {
            [] => {}
            [first, _, .., last] if self.cells.len() > 2 && is_straight(side, &self.cells) => {
                words.push(spell(side, &[first, last]).replace(' ', "-"));
            }
            _ => words.push(spell(side, &self.cells)),
        }
        words.join(" ")
    }
}

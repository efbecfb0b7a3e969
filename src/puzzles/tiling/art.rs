//! Cells drawn in ASCII art, read and written.

use super::cell::Cell;
use super::lattice::{DOWN, Lattice, UP};
use super::shape;
use crate::error::PuzzleError;

/// What a drawing's characters mean.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Notation<'a> {
    pub lattice: Lattice,
    /// Each of these is a cell of that color.
    pub colors: &'a str,
}

impl Notation<'_> {
    pub fn check(self) -> Result<(), PuzzleError> {
        let plain = Notation { colors: "", ..self };
        let is_unfit = |&color: &char| !color.is_alphanumeric() || plain.is_symbol(color);
        match self.colors.chars().find(is_unfit) {
            Some(color) => Err(PuzzleError::new(format!(
                "{color:?} cannot be a color: use letters and digits that mean nothing else in art"
            ))),
            None => Ok(()),
        }
    }

    pub fn is_symbol(self, symbol: char) -> bool {
        matches!(symbol, '#' | 'X' | 'x' | '?' | '.')
            || self.half(symbol).is_some()
            || self.colors.contains(symbol)
    }

    /// Which way a triangle points, if its symbol tells.
    fn half(self, symbol: char) -> Option<i32> {
        match (self.lattice, symbol) {
            (Lattice::Triangle, '^') => Some(UP),
            (Lattice::Triangle, 'v' | 'V') => Some(DOWN),
            _ => None,
        }
    }

    fn unknown(self, symbol: char) -> PuzzleError {
        let cell = match self.lattice {
            Lattice::Triangle => "^, v or #",
            _ => "#",
        };
        let others = "a cell that may stay empty (?), a hole (.) or a declared color";
        let mut message = format!("{symbol:?} is not a cell ({cell}), {others}");
        if symbol.is_alphanumeric() {
            message += "; to make it a color, list it after `colors`";
        }
        PuzzleError::new(message)
    }
}

/// Collects a drawing a line at a time.
#[derive(Debug, Default)]
pub(super) struct Art<'a> {
    notation: Notation<'a>,
    /// Each is at its row, its place in the line and its layer.
    cells: Vec<Cell>,
    /// Per row: its number, and the places of its first and last symbols.
    outline: Vec<[i32; 3]>,
    row: i32,
    layer: i32,
    /// What to add to a place in a line to get the lattice's own, once that is known: 0 or 1.
    indent: Option<i32>,
    /// Which way the first triangle points, if a line has said so.
    first_half: Option<i32>,
    /// The rows that follow a blank line, but for the first.
    breaks: Vec<i32>,
}

/// A finished drawing.
#[derive(Debug)]
pub(super) struct Drawing {
    pub cells: Vec<Cell>,
    /// As in [`Art`], but in the lattice's own places.
    pub outline: Vec<[i32; 3]>,
    pub indent: i32,
}

impl<'a> Art<'a> {
    pub fn new(notation: Notation<'a>) -> Art<'a> {
        Art {
            notation,
            ..Art::default()
        }
    }

    pub fn parse(notation: Notation<'a>, text: &str) -> Result<Drawing, PuzzleError> {
        notation.check()?;
        let mut art = Art::new(notation);
        for (number, line) in (1..).zip(text.lines()) {
            art.add(line).map_err(|error| error.on(number))?;
        }
        art.finish()
    }

    pub fn add(&mut self, line: &str) -> Result<(), PuzzleError> {
        let lattice = self.notation.lattice;
        match Vec::from_iter(line.split_whitespace().take(3))[..] {
            [] if self.row > self.breaks.last().copied().unwrap_or(0) => self.breaks.push(self.row),
            [] => {}
            ["layer"] if lattice.is_slanted() => {
                let message = format!("{} have no layers", lattice.plural());
                return Err(PuzzleError::new(message));
            }
            ["layer"] => {
                self.layer += i32::from(self.row > 0);
                self.row = 0;
            }
            ["first", way @ ("up" | "down")]
                if lattice == Lattice::Triangle && self.cells.is_empty() =>
            {
                self.first_half = Some(if way == "up" { UP } else { DOWN });
            }
            ["first", ..] => {
                let message =
                    "`first up` or `first down` goes at the top of a drawing of triangles";
                return Err(PuzzleError::new(message));
            }
            _ => self.add_row(line.trim_end())?,
        }
        shape::check_extent([self.cells.len().max(1), 1, 1])
    }

    fn add_row(&mut self, row: &str) -> Result<(), PuzzleError> {
        let mut ends = None;
        for (across, symbol) in (0..).zip(row.chars()) {
            if !matches!(symbol, ' ' | '\u{a0}') {
                let added = self.add_symbol(across, symbol);
                added.map_err(|error| error.in_column(across as usize + 1))?;
                ends.get_or_insert([self.row, across, across])[2] = across;
            }
        }
        self.outline.extend(ends);
        self.row += 1;
        Ok(())
    }

    fn add_symbol(&mut self, across: i32, symbol: char) -> Result<(), PuzzleError> {
        let notation = self.notation;
        if !notation.is_symbol(symbol) {
            return Err(notation.unknown(symbol));
        }
        if symbol == '.' {
            return Ok(());
        }
        let hexagon = (notation.lattice == Lattice::Hex).then_some(0);
        let halves = [hexagon, self.first_half.take(), notation.half(symbol)];
        for half in halves.into_iter().flatten() {
            let indent = (half + self.row - across).rem_euclid(2);
            if *self.indent.get_or_insert(indent) != indent {
                return Err(out_of_step(notation.lattice));
            }
        }
        self.cells.push(Cell {
            point: [self.row, across, self.layer],
            color: notation.colors.contains(symbol).then_some(symbol),
            is_optional: symbol == '?',
        });
        Ok(())
    }

    /// Refuses equal blocks of rows with blank lines between them, which is how many draw layers.
    fn check_breaks(&self) -> Result<(), PuzzleError> {
        let inner = self
            .breaks
            .strip_suffix(&[self.row])
            .unwrap_or(&self.breaks);
        let Some(&height @ 2..) = inner.first() else {
            return Ok(());
        };
        let mut ends = (1..).zip(inner.iter().chain([&self.row]));
        let are_equal = ends.all(|(blocks, &end)| end % height == 0 && end / height == blocks);
        if are_equal && self.layer == 0 && !self.notation.lattice.is_slanted() {
            return Err(PuzzleError::new(format!(
                "the drawing is in {} blocks of {height} rows: put a line `layer` between them if \
                 they are layers, and otherwise take out the blank lines and comments there",
                inner.len() + 1
            )));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Drawing, PuzzleError> {
        let indent = match (self.indent, &self.cells[..]) {
            (Some(indent), _) => indent,
            _ if self.notation.lattice != Lattice::Triangle => 0,
            (None, [first, .., last]) if first.point[0] != last.point[0] => {
                return Err(PuzzleError::new(
                    "nothing says which way the triangles point: \
                     draw one as ^ or v, or start with a line `first up` or `first down`",
                ));
            }
            (None, [first, ..]) => (UP + first.point[0] - first.point[1]).rem_euclid(2),
            (None, []) => 0,
        };
        self.finish_like(indent)
    }

    /// Finishes a drawing that lies over another one, which had this indent.
    pub fn finish_like(mut self, indent: i32) -> Result<Drawing, PuzzleError> {
        shape::check_extent([self.cells.len(), 1, 1])?;
        self.check_breaks()?;
        if self.indent.is_some_and(|own| own != indent) {
            let message = "the drawing is out of step with the board's: move it by one column";
            return Err(PuzzleError::new(message));
        }
        for cell in &mut self.cells {
            let [row, across, layer] = cell.point;
            let point = self.notation.lattice.drawn_at(row, across + indent, layer);
            cell.point = point.expect("every hexagon is in step");
        }
        let indented = |[row, first, last]: [i32; 3]| [row, first + indent, last + indent];
        Ok(Drawing {
            cells: self.cells,
            outline: self.outline.into_iter().map(indented).collect(),
            indent,
        })
    }
}

fn out_of_step(lattice: Lattice) -> PuzzleError {
    PuzzleError::new(match lattice {
        Lattice::Hex => {
            "this hexagon is out of step: leave a space between the cells of a row, \
             and set each row off from the last by one column"
        }
        _ => "this triangle points the wrong way: ^ and v alternate along rows and down columns",
    })
}

/// The art that is read as this shape.
pub(super) fn write(lattice: Lattice, shape: &[Cell]) -> String {
    let layer_of = |cell: &Cell| {
        if lattice.is_slanted() {
            0
        } else {
            cell.point[2]
        }
    };
    let mut cells = shape.to_vec();
    cells.sort_by_key(layer_of);
    let margin = cells.iter().map(|cell| lattice.across(cell.point)).min();
    let padding = if lattice.is_slanted() { " " } else { "." };
    let mut text = String::new();
    if lattice == Lattice::Triangle && cells.iter().all(|cell| cell.color.is_some()) {
        let way = if cells[0].point[2] == UP {
            "up"
        } else {
            "down"
        };
        text = format!("first {way}\n");
    }
    let [mut layer, mut row, mut width] = [0; 3];
    for cell in &cells {
        while layer < layer_of(cell) || row < cell.point[0] {
            // An empty line would be skipped.
            text += if width == 0 { ".\n" } else { "\n" };
            [row, width] = [row + 1, 0];
            if layer < layer_of(cell) {
                text += "layer\n";
                [layer, row] = [layer + 1, 0];
            }
        }
        let across = lattice.across(cell.point) - margin.unwrap_or(0);
        text += &padding.repeat((across - width) as usize);
        text.push(cell.color.unwrap_or(match (lattice, cell.point[2]) {
            (Lattice::Triangle, UP) => '^',
            (Lattice::Triangle, _) => 'v',
            _ => '#',
        }));
        width = across + 1;
    }
    text + "\n"
}

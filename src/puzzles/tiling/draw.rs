//! Tilings as text. Layers stand side by side.

use quadrille_base::OptionId;

use super::Tiling;
use super::covering::{Covering, paint};
use super::lattice::{DOWN, Lattice, Point};

/// A slanted picture goes back to the left margin after this many rows. A long strip would
/// otherwise be almost all indentation.
const BAND: i32 = 200;

impl Tiling {
    /// A tiling in letters, with `.` for a cell left empty and a line feed after each line.
    /// Triangles have a slash between pieces, which shows the way that they point.
    pub fn draw(&self, solution: &[OptionId]) -> String {
        Picture::new(self, solution, false).text()
    }

    /// The same with the pieces in color, for a terminal.
    pub fn draw_colored(&self, solution: &[OptionId]) -> String {
        Picture::new(self, solution, true).text()
    }
}

struct Picture<'a> {
    covering: Covering<'a>,
    letters: Vec<char>,
    colors: Option<Vec<u8>>,
}

impl<'a> Picture<'a> {
    fn new(tiling: &'a Tiling, solution: &[OptionId], is_colored: bool) -> Picture<'a> {
        let covering = Covering::new(tiling, solution);
        Picture {
            letters: covering.letters(),
            colors: is_colored.then(|| covering.colors()),
            covering,
        }
    }

    fn text(&self) -> String {
        let board = &self.covering.tiling.board;
        let lattice = board.lattice();
        let [rows, columns, layers] = board.extent;
        let mut margins = vec![i32::MAX; (rows / BAND + 1) as usize];
        for cell in &board.cells {
            let margin = &mut margins[(cell.point[0] / BAND) as usize];
            *margin = lattice.across(cell.point).min(*margin);
        }
        let mut text = String::new();
        for row in 0..rows {
            let end = lattice.across([row, columns, 0]);
            let places = margins[(row / BAND) as usize]..end;
            let point_at = |across| lattice.drawn_at(row, across, 0);
            match lattice {
                Lattice::Triangle => {
                    let points = (places.start..=end).filter_map(point_at);
                    points.for_each(|point| self.add_triangle(&mut text, point));
                }
                Lattice::Hex => {
                    if !places.is_empty() && point_at(places.start).is_none() {
                        text.push(' ');
                    }
                    let points = places.filter_map(point_at);
                    points.for_each(|point| self.add_cell(&mut text, point));
                }
                Lattice::Square | Lattice::Cube => {
                    for layer in 0..layers {
                        let points = (0..columns).map(|column| [row, column, layer]);
                        points.for_each(|point| self.add_cell(&mut text, point));
                        text.push_str("  ");
                    }
                }
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    /// The letter and the color at a point.
    fn look(&self, point: Point) -> (char, Option<u8>) {
        let board = &self.covering.tiling.board;
        match self.covering.shown_at(point) {
            Some(owner) => {
                let color = self.colors.as_ref().map(|colors| colors[owner]);
                (self.letters[owner], color)
            }
            None if board.shown_at(point).is_some() => ('.', None),
            None => (' ', None),
        }
    }

    fn add_cell(&self, text: &mut String, point: Point) {
        let (letter, color) = self.look(point);
        paint(text, &[letter, ' '], color);
    }

    /// Adds a triangle's left side and its letter.
    fn add_triangle(&self, text: &mut String, point: Point) {
        let [row, column, half] = point;
        let (left, side) = match half {
            DOWN => ([row, column - 1, 1], '\\'),
            _ => ([row, column, 0], '/'),
        };
        let (letter, color) = self.look(point);
        let is_inside = match self.covering.shown_at(point) {
            None => letter == ' ' && self.look(left).0 == ' ',
            owner => owner == self.covering.shown_at(left),
        };
        if is_inside {
            paint(text, &[' ', letter], color);
        } else {
            text.push(side);
            paint(text, &[letter], color);
        }
    }
}

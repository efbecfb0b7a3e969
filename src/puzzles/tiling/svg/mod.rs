//! Tilings as pictures.

mod canvas;
mod key;
mod markup;
mod perspective;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use quadrille_base::OptionId;

use super::Tiling;
use super::board::Board;
use super::covering::Covering;
use super::lattice::Point;
use super::legend::caption;
use crate::svg;
use key::{Entry, Sample};
use markup::GRID;

/// The pixels around the picture.
const MARGIN: i64 = 8;

/// A longer name does not fit in a cell.
const LONGEST_TAG: usize = 3;

impl Tiling {
    /// A tiling as an SVG picture, with its layers side by side, then a solid one in perspective, and a
    /// legend below. Each piece has
    /// its name as a tooltip. Placed pieces are hatched, joined edges are dashed where no piece
    /// ends, and a colored cell has a dot.
    pub fn svg(&self, solution: &[OptionId]) -> String {
        let covering = Covering::new(self, solution);
        let mut picture = Picture {
            board: &self.board,
            colors: covering.colors(),
            covering,
            body: String::new(),
            entries: Vec::new(),
        };
        picture.add_pieces();
        let tags = picture.tags();
        picture.list_pieces(&tags);
        picture.add_empty_cells();
        picture.add_hatching();
        picture.add_walls();
        picture.add_tags(&tags);
        picture.add_dots();
        picture.finish()
    }
}

struct Picture<'a> {
    board: &'a Board,
    covering: Covering<'a>,
    /// Per owner.
    colors: Vec<u8>,
    body: String,
    entries: Vec<Entry>,
}

impl Picture<'_> {
    fn outlines<'c>(&self, cells: impl IntoIterator<Item = &'c usize>) -> String {
        let points = cells.into_iter().map(|&cell| self.board.cells[cell].point);
        canvas::outlines(self.board, points)
    }

    fn name(&self, piece: usize) -> &str {
        self.covering.tiling.pieces[piece].name()
    }

    /// Adds a path, and its meaning to the legend, unless it is empty.
    fn add_explained(&mut self, path: &str, style: &str, meaning: &str) {
        svg::add_path(&mut self.body, None, path, style);
        if !path.is_empty() {
            self.entries.push(Entry {
                sample: Sample::Swatches(vec![style.into()]),
                caption: meaning.into(),
            });
        }
    }

    fn add_pieces(&mut self) {
        for (placement, &color) in self.covering.placements.iter().zip(&self.colors) {
            let area = self.outlines(&placement.cells);
            let fill = markup::fill(color);
            let name = svg::escape(self.name(placement.piece));
            let _ = writeln!(
                self.body,
                r#"<path d="{area}" {fill} {GRID}><title>{name}</title></path>"#
            );
        }
    }

    /// Per piece that is used: what is written on it. That is its name if all are short and differ,
    /// and otherwise a number. A lone piece needs none.
    fn tags(&self) -> HashMap<usize, String> {
        let pieces = Vec::from_iter(self.covering.by_piece().iter().map(|(piece, _)| *piece));
        if pieces.len() == 1 {
            return HashMap::new();
        }
        let names = HashSet::<&str>::from_iter(pieces.iter().map(|&piece| self.name(piece)));
        let fits = |name: &&str| (1..=LONGEST_TAG).contains(&name.chars().count());
        let uses_names = names.len() == pieces.len() && names.iter().all(fits);
        let tag = |(number, piece): (usize, usize)| match uses_names {
            true => (piece, self.name(piece).to_owned()),
            false => (piece, number.to_string()),
        };
        (1..).zip(pieces).map(tag).collect()
    }

    fn list_pieces(&mut self, tags: &HashMap<usize, String>) {
        for (piece, owners) in self.covering.by_piece() {
            let is_used = |&color: &u8| owners.iter().any(|&owner| self.colors[owner] == color);
            let colors = (0..=u8::MAX).filter(is_used);
            let mut caption = caption(self.name(piece), owners.len());
            if let Some(tag) = tags.get(&piece).filter(|&tag| tag != self.name(piece)) {
                caption = format!("{tag}: {caption}");
            }
            let sample = Sample::Swatches(colors.map(markup::fill).collect());
            self.entries.push(Entry { sample, caption });
        }
    }

    fn add_empty_cells(&mut self) {
        let points = self.board.cells.iter().map(|cell| cell.point);
        let empty = points.filter(|&point| self.covering.owner(point).is_none());
        self.add_explained(&canvas::outlines(self.board, empty), markup::EMPTY, "empty");
    }

    fn add_hatching(&mut self) {
        let placed = self.covering.tiling.placed().iter();
        let area = self.outlines(placed.flat_map(|placement| &placement.cells));
        if !area.is_empty() {
            self.body += markup::HATCHING;
        }
        self.add_explained(&area, markup::PLACED, "placed at the start");
    }

    fn add_walls(&mut self) {
        let mut walls = String::new();
        let mut seams = String::new();
        for point in self.board.cells.iter().map(|cell| cell.point) {
            let owner = self.covering.owner(point);
            let corners = canvas::corners(self.board, point);
            for (rank, neighbor) in (0..corners.len()).zip(self.board.lattice().neighbors(point)) {
                let side = [corners[rank], corners[(rank + 1) % corners.len()]];
                let beyond = self.covering.owner(neighbor);
                let is_joined = self.board.index(neighbor) != self.board.shown_at(neighbor);
                // A wall between two pieces is drawn by the later one, unless it is shown twice.
                if beyond < owner || (is_joined && beyond != owner) {
                    canvas::add_line(&mut walls, &side);
                } else if is_joined {
                    canvas::add_line(&mut seams, &side);
                }
            }
        }
        let style = r##"fill="none" stroke="#333" stroke-width="2.5" stroke-linecap="round""##;
        svg::add_path(&mut self.body, None, &walls, style);
        self.add_explained(&seams, markup::SEAM, "joined to the opposite edge");
    }

    /// Writes a tag on each part of a piece that is connected in the picture, at its most inward
    /// cell.
    fn add_tags(&mut self, tags: &HashMap<usize, String>) {
        let lattice = self.board.lattice().with_layers(1);
        let mut seen = HashSet::new();
        for (owner, placement) in self.covering.placements.iter().enumerate() {
            let Some(tag) = tags.get(&placement.piece) else {
                continue;
            };
            let is_own = |&point: &Point| self.covering.shown_at(point) == Some(owner);
            let beside = |point| lattice.neighbors(point).filter(is_own);
            for first in placement
                .cells
                .iter()
                .map(|&cell| self.board.cells[cell].point)
            {
                let mut part = Vec::from_iter(seen.insert(first).then_some(first));
                let mut done = 0;
                while let Some(&point) = part.get(done) {
                    part.extend(beside(point).filter(|&next| seen.insert(next)));
                    done += 1;
                }
                if let Some(&inward) = part.iter().max_by_key(|&&point| beside(point).count()) {
                    let center = canvas::center(self.board, inward);
                    markup::add_text(&mut self.body, center, tag, r#" text-anchor="middle""#);
                }
            }
        }
    }

    /// A dot stands off its cell's center, toward the first corner, to leave room for a tag.
    fn add_dots(&mut self) {
        let colors = || self.board.cells.iter().filter_map(|cell| cell.color);
        let next = |&last: &char| colors().filter(|&color| color > last).min();
        for (rank, color) in std::iter::successors(colors().min(), next).enumerate() {
            for cell in self
                .board
                .cells
                .iter()
                .filter(|cell| cell.color == Some(color))
            {
                let center = canvas::center(self.board, cell.point);
                let corner = canvas::corners(self.board, cell.point)[0];
                let between = [0, 1].map(|axis| (center[axis] + corner[axis]) / 2);
                markup::add_dot(&mut self.body, between, color, rank);
            }
            self.entries.push(Entry {
                sample: Sample::Dot(color, rank),
                caption: format!("cell of color {color}"),
            });
        }
    }

    fn finish(mut self) -> String {
        let mut bounds = canvas::bounds(self.board);
        if self.board.lattice() == super::Lattice::Cube {
            let [right, bottom] = self.add_perspective([bounds[1][0] + 4 * MARGIN, bounds[0][1]]);
            bounds[1] = [right, bottom.max(bounds[1][1])];
        }
        let [right, bottom] = key::add(&mut self.body, &self.entries, bounds);
        let [x, y] = bounds[0].map(|edge| edge - MARGIN);
        let width = right + MARGIN - x;
        let height = bottom + MARGIN - y;
        svg::document([x, y], [width, height], &self.body)
    }
}

//! Grids as SVG.

use std::fmt::Write;

use super::Look;
use super::scene::Scene;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::cells::step;
use crate::sudoku::grid::Grid;
use crate::sudoku::layout::Layout;
use crate::sudoku::marking::KINDS;
use crate::sudoku::solve::Sudoku;
use crate::svg;

// In pixels.
pub(super) const CELL: isize = 48;
const MARGIN: isize = 8;
/// More, if numbers stand outside the grid.
const RIM: isize = 28;
/// From a cell's edge to the outline of its cage.
const INSET: isize = 5;
const NOTE_HEIGHT: isize = 18;

pub(super) const DIAGONAL: &str = r##"stroke="#f0c090" stroke-width="2""##;

/// Steps out of a cell through each of its edges, as rows down and columns right.
const WAYS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

impl Sudoku {
    /// A puzzle as an SVG picture, with all that [`draw_with_rules`](Self::draw_with_rules) shows.
    /// Its clues are black, and the other digits and the pencil marks of `solution` are blue.
    ///
    /// # Panics
    ///
    /// If a grid is of another size.
    pub fn svg(&self, puzzle: &Grid, solution: Option<&Grid>, alphabet: &Alphabet) -> String {
        let shown = solution.unwrap_or(puzzle);
        self.assert_fits(puzzle);
        self.assert_fits(shown);
        let scene = Scene::new(self, false);
        let notes = wrap(&scene.notes, self.side());
        let looks = self.layout.markings.iter().map(|marking| marking.kind.look);
        let has_rim = looks
            .into_iter()
            .any(|look| matches!(look, Look::Outside(_) | Look::Pointer));
        let mut picture = Picture {
            layout: &self.layout,
            margin: MARGIN + RIM * isize::from(has_rim),
            body: String::new(),
        };
        picture.add_backdrop();
        picture.add_markings(false);
        picture.add_walls();
        picture.add_cages(&scene);
        picture.add_markings(true);
        picture.add_digits(puzzle, shown, alphabet);
        picture.finish(&notes)
    }
}

/// Breaks notes into lines that are no wider than the grid.
fn wrap(notes: &[String], side: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for note in notes {
        let words = Vec::from_iter(note.split(' '));
        lines.extend(words.chunks(side).map(|words| words.join(" ")));
    }
    lines
}

pub(super) struct Picture<'a> {
    pub layout: &'a Layout,
    margin: isize,
    pub body: String,
}

impl Picture<'_> {
    /// Beneath the grid go a key to the colors, and the notes.
    fn finish(mut self, notes: &[String]) -> String {
        let width = self.layout.side as isize * CELL + 2 * self.margin;
        let mut y = width - MARGIN;
        let is_used = |name: &str| self.layout.markings.iter().any(|it| it.kind.name == name);
        let key = KINDS.iter().filter(|kind| is_used(kind.name));
        for (color, name) in key.filter_map(|kind| Some((kind.look.color()?, kind.name))) {
            y += NOTE_HEIGHT;
            self.add_path(
                "key",
                &format!("M{} {y}h16v-9h-16z", self.margin),
                &format!(r#"fill="{color}""#),
            );
            self.add_text("key", [self.margin + 22, y], r#"font-size="12""#, name);
        }
        for note in notes {
            y += NOTE_HEIGHT;
            self.add_text("note", [self.margin, y], r#"font-size="12""#, note);
        }
        let height = y + MARGIN;
        svg::document([0, 0], [width as i64, height as i64], &self.body)
    }

    /// The x and y of a cell's middle.
    pub fn middle(&self, cell: usize) -> [isize; 2] {
        let side = self.layout.side;
        [cell % side, cell / side].map(|at| self.margin + at as isize * CELL + CELL / 2)
    }

    pub fn squares(&self, cells: impl Iterator<Item = usize>) -> String {
        let square = |cell| {
            let [x, y] = self.middle(cell).map(|at| at - CELL / 2);
            format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")
        };
        cells.map(square).collect()
    }

    /// A line around each group of cells, so far inside its edge. `groups` has each cell's.
    fn outlines(&self, groups: &[Option<usize>], inset: isize) -> String {
        let mut path = String::new();
        for cell in (0..groups.len()).filter(|&cell| groups[cell].is_some()) {
            let is_kin = |way| {
                step(self.layout.side, cell, way).is_some_and(|to| groups[to] == groups[cell])
            };
            let [x, y] = self.middle(cell);
            for (down, right) in WAYS.into_iter().filter(|&way| !is_kin(way)) {
                for (command, along) in [('M', (right, -down)), ('L', (-right, down))] {
                    // At this end the line turns in, goes straight on, or turns out.
                    let reach = match (is_kin(along), is_kin((down + along.0, right + along.1))) {
                        (false, _) => CELL / 2 - inset,
                        (true, false) => CELL / 2,
                        (true, true) => CELL / 2 + inset,
                    };
                    let x = x + right * (CELL / 2 - inset) + along.1 * reach;
                    let y = y + down * (CELL / 2 - inset) + along.0 * reach;
                    let _ = write!(path, "{command}{x} {y}");
                }
            }
        }
        path
    }

    pub fn add_path(&mut self, class: &str, path: &str, style: &str) {
        svg::add_path(&mut self.body, Some(class), path, style);
    }

    pub fn add_text(&mut self, class: &str, [x, y]: [isize; 2], style: &str, text: &str) {
        let attributes = format!(r#"class="{class}" x="{x}" y="{y}" {style}"#);
        svg::add_text(&mut self.body, &attributes, text);
    }

    fn add_backdrop(&mut self) {
        let layout = self.layout;
        let windows = self.squares(layout.windows.iter().flatten().copied());
        self.add_path("windows", &windows, r##"fill="#e3e9d8""##);
        if !layout.diagonals.is_empty() {
            let cross = self.diagonal(false) + &self.diagonal(true);
            self.add_path("diagonals", &cross, DIAGONAL);
        }
    }

    pub fn diagonal(&self, is_rising: bool) -> String {
        let (near, far) = (self.margin, self.margin + self.layout.side as isize * CELL);
        let (top, bottom) = if is_rising { (far, near) } else { (near, far) };
        format!("M{top} {near}L{bottom} {far}")
    }

    fn add_markings(&mut self, are_on_top: bool) {
        let layout = self.layout;
        for kind in KINDS
            .iter()
            .filter(|kind| kind.look.is_on_top() == are_on_top)
        {
            let markings = layout
                .markings
                .iter()
                .filter(|it| it.kind == kind && it.can_be_drawn(layout.side));
            markings
                .enumerate()
                .for_each(|(number, it)| self.add_marking(it, number));
        }
    }

    fn add_walls(&mut self) {
        let cells = self.squares(0..self.layout.regions.len());
        self.add_path("cells", &cells, r##"fill="none" stroke="#bbb""##);
        let regions = Vec::from_iter(self.layout.regions.iter().copied().map(Some));
        let style = r##"stroke="#000" stroke-width="3" stroke-linecap="square""##;
        self.add_path("regions", &self.outlines(&regions, 0), style);
    }

    fn add_cages(&mut self, scene: &Scene) {
        let style = r##"stroke="#444" stroke-dasharray="3 3""##;
        self.add_path("cages", &self.outlines(&scene.cages, INSET), style);
        for (cell, sum) in scene.sums.iter().enumerate() {
            let Some(sum) = sum.map(|sum| sum.to_string()) else {
                continue;
            };
            let [mut x, y] = self.middle(cell).map(|at| at - CELL / 2 + 3);
            let mut quads = self
                .layout
                .markings
                .iter()
                .filter(|it| it.kind.look == Look::Quad);
            if quads.any(|quad| quad.cells.iter().max() == Some(&cell)) {
                x += 13;
            }
            let patch = format!("M{x} {y}h{}v11H{x}z", 7 * sum.len() + 1);
            self.add_path("patch", &patch, r##"fill="#fff""##);
            self.add_text("sum", [x, y + 9], r#"font-size="11""#, &sum);
        }
    }

    fn add_digits(&mut self, puzzle: &Grid, shown: &Grid, alphabet: &Alphabet) {
        for (cell, symbol) in alphabet.symbols(shown).iter().enumerate() {
            let (class, color) = match (puzzle.cells()[cell], shown.cells()[cell]) {
                (_, 0) => {
                    self.add_pencil_marks(cell, shown, alphabet);
                    continue;
                }
                (0, _) => ("digit", r##"fill="#1c57b0""##),
                _ => ("clue", r#"font-weight="bold""#),
            };
            let [x, y] = self.middle(cell);
            let style = format!(r#"font-size="24" text-anchor="middle" {color}"#);
            self.add_text(class, [x, y + 10], &style, symbol);
        }
    }

    /// Each digit has its own place in the cell.
    fn add_pencil_marks(&mut self, cell: usize, shown: &Grid, alphabet: &Alphabet) {
        let side = self.layout.side;
        let digits = Vec::from_iter(shown.candidates((cell / side, cell % side)));
        let across = (side - 1).isqrt() as isize + 1;
        let pitch = (CELL - 12) / across;
        for &digit in digits.iter().filter(|_| digits.len() < side) {
            let place = isize::from(digit) - 1;
            let [x, y] = self.middle(cell).map(|at| at - pitch * (across - 1) / 2);
            let at = [
                x + place % across * pitch,
                y + place / across * pitch + pitch / 3,
            ];
            let style = format!(
                r##"font-size="{}" text-anchor="middle" fill="#1c57b0""##,
                pitch.min(12)
            );
            self.add_text("mark", at, &style, &alphabet.symbol(digit));
        }
    }
}

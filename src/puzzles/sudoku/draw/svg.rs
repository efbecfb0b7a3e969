//! Grids as SVG.

use std::fmt::Write;

use super::scene::Scene;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::cells::step;
use crate::sudoku::grid::Grid;
use crate::sudoku::layout::Layout;
use crate::sudoku::solve::Sudoku;
use crate::svg;

// In pixels.
const CELL: isize = 48;
const MARGIN: isize = 8;
/// From a cell's edge to the outline of its cage.
const INSET: isize = 5;
const NOTE_HEIGHT: isize = 18;

/// Steps out of a cell through each of its edges, as rows down and columns right.
const WAYS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

impl Sudoku {
    /// A puzzle as an SVG picture, with all that [`draw_with_rules`](Self::draw_with_rules) shows.
    /// Its clues are black, and the other digits of `solution` are blue.
    ///
    /// # Panics
    ///
    /// If a grid is of another size.
    pub fn svg(&self, puzzle: &Grid, solution: Option<&Grid>, alphabet: &Alphabet) -> String {
        let shown = solution.unwrap_or(puzzle);
        self.assert_fits(puzzle);
        self.assert_fits(shown);
        let scene = Scene::new(self);
        let notes = wrap(&scene.notes, self.side());
        let mut picture = Picture {
            layout: &self.layout,
            body: String::new(),
        };
        picture.add_backdrop();
        picture.add_walls();
        picture.add_cages(&scene);
        picture.add_digits(puzzle, shown, alphabet);
        picture.add_notes(&notes);
        picture.finish(notes.len())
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

struct Picture<'a> {
    layout: &'a Layout,
    body: String,
}

impl Picture<'_> {
    fn finish(self, notes: usize) -> String {
        let width = self.layout.side as isize * CELL + 2 * MARGIN;
        let height = width + notes as isize * NOTE_HEIGHT;
        svg::document([0, 0], [width as i64, height as i64], &self.body)
    }

    /// The x and y of a cell's middle.
    fn middle(&self, cell: usize) -> [isize; 2] {
        let side = self.layout.side;
        [cell % side, cell / side].map(|at| MARGIN + at as isize * CELL + CELL / 2)
    }

    fn squares(&self, cells: impl Iterator<Item = usize>) -> String {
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

    fn add_path(&mut self, class: &str, path: &str, style: &str) {
        svg::add_path(&mut self.body, Some(class), path, style);
    }

    fn add_text(&mut self, class: &str, [x, y]: [isize; 2], style: &str, text: &str) {
        let attributes = format!(r#"class="{class}" x="{x}" y="{y}" {style}"#);
        svg::add_text(&mut self.body, &attributes, text);
    }

    fn add_backdrop(&mut self) {
        let layout = self.layout;
        let windows = self.squares(layout.windows.iter().flatten().copied());
        self.add_path("windows", &windows, r##"fill="#e3e9d8""##);
        if !layout.diagonals.is_empty() {
            let near = MARGIN;
            let far = MARGIN + layout.side as isize * CELL;
            let cross = format!("M{near} {near}L{far} {far}M{far} {near}L{near} {far}");
            let style = r##"stroke="#f0c090" stroke-width="2""##;
            self.add_path("diagonals", &cross, style);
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
            let [x, y] = self.middle(cell).map(|at| at - CELL / 2 + 3);
            let patch = format!("M{x} {y}h{}v11H{x}z", 7 * sum.len() + 1);
            self.add_path("patch", &patch, r##"fill="#fff""##);
            self.add_text("sum", [x, y + 9], r#"font-size="11""#, &sum);
        }
    }

    fn add_digits(&mut self, puzzle: &Grid, shown: &Grid, alphabet: &Alphabet) {
        for (cell, symbol) in alphabet.symbols(shown).iter().enumerate() {
            let (class, color) = match (puzzle.cells()[cell], shown.cells()[cell]) {
                (_, 0) => continue,
                (0, _) => ("digit", r##"fill="#1c57b0""##),
                _ => ("clue", r#"font-weight="bold""#),
            };
            let [x, y] = self.middle(cell);
            let style = format!(r#"font-size="24" text-anchor="middle" {color}"#);
            self.add_text(class, [x, y + 10], &style, symbol);
        }
    }

    fn add_notes(&mut self, notes: &[String]) {
        let mut y = MARGIN + self.layout.side as isize * CELL;
        for note in notes {
            y += NOTE_HEIGHT;
            self.add_text("note", [MARGIN, y], r#"font-size="12""#, note);
        }
    }
}

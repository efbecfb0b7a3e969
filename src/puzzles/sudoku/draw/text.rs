//! Variants as text, with room between the cells for cages, diagonals and windows.
//!
//! ```text
//! ┏3━━━━━━━━━━┳7━━━━┯5━━━━┓   A cage's sum is in its top wall.
//! ┃ ╲1     2  ┃  3  │ ╱4  ┃   Heavy walls are the regions', and light ones the cages'.
//! ┠9──────────┨     │     ┃
//! ┃  3   ░╲4 ░╏░╱2 ░│  1  ┃   A region's wall is dashed where it runs through a cage.
//! ```

use super::corners::corner;
use super::scene::Scene;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::grid::Grid;
use crate::sudoku::layout::Layout;
use crate::sudoku::solve::Sudoku;

/// A kind of line between two cells.
struct Wall {
    weight: usize,
    level: char,
    upright: char,
}

const OPEN: Wall = Wall::new(0, ' ', ' ');
const CAGE: Wall = Wall::new(1, '─', '│');
const REGION: Wall = Wall::new(2, '━', '┃');
const REGION_IN_CAGE: Wall = Wall::new(2, '╍', '╏');

impl Wall {
    const fn new(weight: usize, level: char, upright: char) -> Wall {
        Wall {
            weight,
            level,
            upright,
        }
    }
}

impl Sudoku {
    /// Like [`draw`](Self::draw), with all the rules: cages with their sums, `╲` and `╱` on the
    /// diagonals, and `░` in windows. Lines beneath it name the chess rules and the markings, and list any cage that
    /// overlaps another and any cage or region that is in pieces.
    ///
    /// # Panics
    ///
    /// If the grid is of another size.
    pub fn draw_with_rules(&self, grid: &Grid, alphabet: &Alphabet) -> String {
        self.assert_fits(grid);
        let layout = &self.layout;
        let scene = Scene::new(self, true);
        let has_marks = self.rules.diagonals || self.rules.windows || !layout.cages.is_empty();
        let mut text = if has_marks {
            Canvas::new(layout, &scene, alphabet.symbols(grid)).draw()
        } else {
            self.draw(grid, alphabet)
        };
        for note in &scene.notes {
            text += note;
            text.push('\n');
        }
        text
    }
}

/// Rows and columns are counted from 1, so that the outside has cells too.
struct Canvas<'a> {
    layout: &'a Layout,
    scene: &'a Scene,
    symbols: Vec<String>,
    symbol_width: usize,
}

impl<'a> Canvas<'a> {
    fn new(layout: &'a Layout, scene: &'a Scene, symbols: Vec<String>) -> Canvas<'a> {
        Canvas {
            layout,
            scene,
            symbol_width: symbols.iter().map(String::len).max().unwrap_or(1),
            symbols,
        }
    }

    fn draw(&self) -> String {
        let mut text = self.line_below(0);
        for row in 1..=self.layout.side {
            text += &self.row(row);
            text += &self.line_below(row);
        }
        text
    }

    fn cell(&self, row: usize, column: usize) -> Option<usize> {
        let side = self.layout.side;
        let is_inside = row.min(column) > 0 && row.max(column) <= side;
        is_inside.then(|| (row - 1) * side + column - 1)
    }

    fn wall(&self, cells: [Option<usize>; 2]) -> Wall {
        let regions = cells.map(|cell| Some(self.layout.regions[cell?]));
        let cages = cells.map(|cell| self.scene.cages[cell?]);
        match (regions[0] == regions[1], cages[0] == cages[1]) {
            (true, true) => OPEN,
            (true, false) => CAGE,
            (false, true) if cages[0].is_some() => REGION_IN_CAGE,
            (false, _) => REGION,
        }
    }

    fn right_of(&self, row: usize, column: usize) -> Wall {
        self.wall([self.cell(row, column), self.cell(row, column + 1)])
    }

    fn below(&self, row: usize, column: usize) -> Wall {
        self.wall([self.cell(row, column), self.cell(row + 1, column)])
    }

    fn row(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.layout.side {
            line.extend(self.cell(row, column).map(|cell| self.contents(cell)));
            line.push(self.right_of(row, column).upright);
        }
        line + "\n"
    }

    fn contents(&self, cell: usize) -> String {
        let has_cell = |cells: &Vec<usize>| cells.contains(&cell);
        let is_in_window = self.layout.windows.iter().any(has_cell);
        let shade = if is_in_window { '░' } else { ' ' };
        let is_on = |diagonal| self.layout.diagonals.get(diagonal).is_some_and(has_cell);
        let stroke = match (is_on(0), is_on(1)) {
            (true, true) => '╳',
            (true, false) => '╲',
            (false, true) => '╱',
            (false, false) => ' ',
        };
        let symbol = &self.symbols[cell];
        let width = self.symbol_width;
        format!("{shade}{stroke}{symbol:>width$} {shade}")
    }

    fn line_below(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.layout.side {
            let floor = self.below(row, column);
            if column > 0 {
                let under = self.cell(row + 1, column);
                let sum = under.and_then(|cell| self.scene.sums[cell]);
                let sum = sum.map(|sum| sum.to_string()).unwrap_or_default();
                let symbols = sum.chars().chain(std::iter::repeat(floor.level));
                line.extend(symbols.take(self.symbol_width + 4));
            }
            let walls = [
                self.right_of(row, column),
                self.right_of(row + 1, column),
                floor,
                self.below(row, column + 1),
            ];
            line.push(corner(walls.map(|wall| wall.weight)));
        }
        line + "\n"
    }
}

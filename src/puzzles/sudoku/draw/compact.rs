//! Grids as text, with walls around the boxes or regions.

use super::corners::corner;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::grid::Grid;
use crate::sudoku::solve::Sudoku;

impl Sudoku {
    /// A grid in box-drawing characters, with a line feed after each line. Only the boxes or
    /// regions are shown: [`draw_with_rules`](Self::draw_with_rules) shows the rest.
    ///
    /// # Panics
    ///
    /// If the grid is of another size.
    pub fn draw(&self, grid: &Grid, alphabet: &Alphabet) -> String {
        self.assert_fits(grid);
        let symbols = alphabet.symbols(grid);
        let side = self.side();
        let width = symbols.iter().map(String::len).max().unwrap_or(1);
        // Counted from 1, so that the outside is a region too.
        let region = |row: usize, column: usize| {
            [row, column]
                .iter()
                .all(|at| (1..=side).contains(at))
                .then(|| self.layout.regions[(row - 1) * side + column - 1])
        };
        let right_of = |row, column| region(row, column) != region(row, column + 1);
        let below = |row, column| region(row, column) != region(row + 1, column);
        let has_wall = |column| (1..=side).any(|row| right_of(row, column));
        let mut text = String::new();
        for row in 0..=side {
            let mut cells = String::new();
            let mut rule = String::new();
            for column in 0..=side {
                let floor = if below(row, column) { "─" } else { " " };
                if column > 0 {
                    cells += &format!(
                        " {:>width$}",
                        symbols[row.saturating_sub(1) * side + column - 1]
                    );
                    rule += &floor.repeat(width + 1);
                }
                if has_wall(column) {
                    if column > 0 {
                        cells.push(' ');
                        rule += floor;
                    }
                    let walls = [
                        right_of(row, column),
                        right_of(row + 1, column),
                        below(row, column),
                        below(row, column + 1),
                    ];
                    cells.push(if walls[0] { '│' } else { ' ' });
                    rule.push(corner(walls.map(usize::from)));
                }
            }
            if row > 0 {
                text += &(cells + "\n");
            }
            if (1..=side).any(|column| below(row, column)) {
                text += &(rule + "\n");
            }
        }
        text
    }
}

//! Grids as text, with walls around the boxes or regions.

use super::alphabet::Alphabet;
use super::grid::Grid;
use super::solve::Sudoku;

/// By the walls that meet: 1 up, 2 down, 4 left, 8 right.
const CORNERS: [char; 16] = [
    ' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼',
];

impl Sudoku {
    /// A grid in box-drawing characters, with a line feed after each line. Cages and diagonals are
    /// not shown.
    ///
    /// # Panics
    ///
    /// If the grid is of another size.
    pub fn draw(&self, grid: &Grid, alphabet: &Alphabet) -> String {
        assert_eq!(
            grid.side(),
            self.side,
            "the grid and the rules are of different sizes"
        );
        let symbols = Vec::from_iter(grid.cells().iter().map(|&digit| {
            let mut symbol = String::new();
            alphabet.write(digit, &mut symbol);
            symbol
        }));
        let side = self.side;
        let width = symbols.iter().map(String::len).max().unwrap_or(1);
        // Counted from 1, so that the outside is a region too.
        let region = |row: usize, column: usize| {
            [row, column]
                .iter()
                .all(|at| (1..=side).contains(at))
                .then(|| self.regions[(row - 1) * side + column - 1])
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
                    let bits = (0..4).filter(|&bit| walls[bit]).map(|bit| 1 << bit);
                    rule.push(CORNERS[bits.sum::<usize>()]);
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

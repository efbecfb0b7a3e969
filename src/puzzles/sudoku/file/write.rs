//! Writes variant files.

use super::words::{HEADER, VERSION};
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::cells::{spell, stray};
use crate::sudoku::grid::Grid;
use crate::sudoku::rules::Regions;
use crate::sudoku::solve::Sudoku;

impl Sudoku {
    /// The rules and a puzzle's clues, as the text of a variant file. Such texts may be joined end
    /// to end. Pencil marks are not written, and sums that no grid can have are refused on reading.
    ///
    /// # Panics
    ///
    /// If the puzzle is of another size.
    pub fn to_file(&self, puzzle: &Grid, alphabet: &Alphabet) -> String {
        self.assert_fits(puzzle);
        let side = self.side();
        let rules = &self.rules;
        let mut lines = vec![format!("{HEADER} {VERSION}"), format!("size {side}")];
        let is_in_pieces = |cells: &Vec<usize>| stray(side, cells).is_some();
        let switches = [
            ("diagonals", rules.diagonals),
            ("windows", rules.windows),
            ("anti-knight", rules.anti_knight),
            ("anti-king", rules.anti_king),
            (
                "allow pieces",
                self.layout.region_cells().iter().any(is_in_pieces),
            ),
            (
                "allow overlap",
                self.layout.disjoint_cages().contains(&false),
            ),
        ];
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
        lines.extend(switches.map(|(line, _)| line.into()));
        match rules.regions {
            None => {}
            Some(Regions::Boxes { rows, columns }) => lines.push(format!("box {rows}x{columns}")),
            Some(Regions::Jigsaw(_)) => lines.extend(self.region_lines()),
        }
        for cage in &self.layout.cages {
            lines.push(format!("cage {} {}", cage.sum, spell(side, &cage.cells)));
        }
        lines.extend(self.layout.markings.iter().map(|it| it.spell(side)));
        if puzzle.cells().iter().any(|&digit| digit > 0) {
            lines.push("givens".into());
            let symbols = alphabet.symbols(puzzle);
            lines.extend(symbols.chunks(side).map(|row| row.join(" ")));
        }
        lines.join("\n") + "\n"
    }

    /// Names are capitals set apart by spaces, so that no row spells a keyword.
    fn region_lines(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.layout.regions.len()];
        for (name, cells) in ('A'..).zip(self.layout.region_cells()) {
            for cell in cells {
                names[cell].push(name);
            }
        }
        let rows = names.chunks(self.side()).map(|row| row.join(" "));
        ["regions".into()].into_iter().chain(rows).collect()
    }
}

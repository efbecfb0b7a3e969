//! What a picture shows of the rules. Those that lines cannot show are written beneath it.

use super::Look;
use crate::sudoku::cells::{spell, stray};
use crate::sudoku::solve::Sudoku;

pub(super) struct Scene {
    /// Per cell: the number of its cage, among those that are outlined.
    pub cages: Vec<Option<usize>>,
    /// Per cell: the sum of the outlined cage that it is the first of.
    pub sums: Vec<Option<usize>>,
    pub notes: Vec<String>,
}

impl Scene {
    /// Text shows no marking, and a drawing has all that it can show.
    pub fn new(sudoku: &Sudoku, is_text: bool) -> Scene {
        let layout = &sudoku.layout;
        let side = layout.side;
        let mut scene = Scene {
            cages: vec![None; side * side],
            sums: vec![None; side * side],
            notes: Vec::new(),
        };
        if sudoku.rules.anti_knight {
            scene.notes.push("anti-knight".into());
        }
        if sudoku.rules.anti_king {
            scene.notes.push("anti-king".into());
        }
        for cells in layout.region_cells() {
            if stray(side, &cells).is_some() {
                scene.notes.push(format!("region: {}", spell(side, &cells)));
            }
        }
        for (number, cage) in layout.cages.iter().enumerate() {
            // A corner has room for three digits, as any sum that can be reached has.
            if cage.sum < 1000 && scene.outline(side, number, &cage.cells) {
                let first = *cage.cells.iter().min().expect("no cage is empty");
                scene.sums[first] = Some(cage.sum);
            } else {
                let cells = spell(side, &cage.cells);
                scene.notes.push(format!("cage {}: {cells}", cage.sum));
            }
        }
        for (number, marking) in (layout.cages.len()..).zip(&layout.markings) {
            let is_shown = match marking.kind.look {
                Look::Cage => !is_text && scene.outline(side, number, &marking.cells),
                _ => !is_text && marking.can_be_drawn(side),
            };
            scene.notes.extend((!is_shown).then(|| marking.spell(side)));
        }
        scene
    }

    /// Says whether a cage can be outlined, as it then is.
    fn outline(&mut self, side: usize, number: usize, cells: &[usize]) -> bool {
        let is_clear =
            cells.iter().all(|&cell| self.cages[cell].is_none()) && stray(side, cells).is_none();
        for &cell in cells.iter().filter(|_| is_clear) {
            self.cages[cell] = Some(number);
        }
        is_clear
    }
}

//! What a picture shows of the rules. Those that lines cannot show are written beneath it.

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
    pub fn new(sudoku: &Sudoku) -> Scene {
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
            let is_clear = cage.cells.iter().all(|&cell| scene.cages[cell].is_none());
            // A corner has room for three digits, as any sum that can be reached has.
            if is_clear && cage.sum < 1000 && stray(side, &cage.cells).is_none() {
                let first = *cage.cells.iter().min().expect("no cage is empty");
                scene.sums[first] = Some(cage.sum);
                for &cell in &cage.cells {
                    scene.cages[cell] = Some(number);
                }
            } else {
                let cells = spell(side, &cage.cells);
                scene.notes.push(format!("cage {}: {cells}", cage.sum));
            }
        }
        scene
    }
}

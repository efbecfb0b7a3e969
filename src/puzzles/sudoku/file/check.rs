//! Mistakes in a file's regions and cages. A file is held to more than a builder is, since what
//! would only leave no solution is most likely a slip of the hand.

use super::drawing::Shape;
use crate::error::PuzzleError;
use crate::sudoku::build::MOST_CAGE_SETS;
use crate::sudoku::cage::{Cage, sums};
use crate::sudoku::cells::{spell, stray};
use crate::text::quoted;

/// A cage, with what a message calls it and the line of its sum.
#[derive(Debug)]
pub(super) struct Written {
    pub line: usize,
    pub title: String,
    pub cage: Cage,
}

/// Names the smallest region first, since a slip makes a new name more often than it repeats one.
pub(super) fn region_sizes(side: usize, regions: &[Shape]) -> Result<(), PuzzleError> {
    let mut wrong = Vec::from_iter(regions.iter().filter(|region| region.cells.len() != side));
    wrong.sort_by_key(|region| region.cells.len());
    let Some(smallest) = wrong.first() else {
        return Ok(());
    };
    let size = |region: &Shape| match region.cells.len() {
        1 => format!("region {} has 1 cell", quoted(&region.name)),
        count => format!("region {} has {count} cells", quoted(&region.name)),
    };
    let mut why = format!("{}, not {side}", size(smallest));
    if let [_, .., largest] = wrong[..] {
        why += &format!(", and {}", size(largest));
    }
    Err(PuzzleError::at(smallest.line, why))
}

pub(super) fn in_one_piece(side: usize, kind: &str, shape: &Shape) -> Result<(), PuzzleError> {
    let Some(cell) = stray(side, &shape.cells) else {
        return Ok(());
    };
    let why = format!(
        "{kind} {} is in pieces: {} is cut off from {}; \
         if that is meant, add a line `allow pieces`",
        quoted(&shape.name),
        spell(side, &[cell]),
        spell(side, &shape.cells[..1])
    );
    Err(PuzzleError::at(shape.line, why))
}

pub(super) fn cages(side: usize, cages: &[Written], may_overlap: bool) -> Result<(), PuzzleError> {
    let mut owners: Vec<Option<&Written>> = vec![None; side * side];
    let mut room = MOST_CAGE_SETS;
    for written in cages {
        let refuse =
            |why: String| PuzzleError::at(written.line, format!("{} {why}", written.title));
        can_be_filled(side, &written.cage).map_err(refuse)?;
        for &cell in &written.cage.cells {
            if let Some(other) = owners[cell].replace(written).filter(|_| !may_overlap) {
                return Err(refuse(format!(
                    "shares {} with {} of line {}; if that is meant, add a line `allow overlap`",
                    spell(side, &[cell]),
                    other.title,
                    other.line
                )));
            }
        }
        let why = || format!("takes the cages past the limit of {MOST_CAGE_SETS} sets of digits");
        let sets = written.cage.count_sets(side, room);
        room -= sets.ok_or_else(|| refuse(why()))?;
    }
    let caged: usize = cages.iter().map(|written| written.cage.cells.len()).sum();
    let total: usize = cages.iter().map(|written| written.cage.sum).sum();
    let expected = side * side * (side + 1) / 2;
    if caged == side * side && owners.iter().all(Option::is_some) && total != expected {
        let why = format!("the cages fill the grid, but add up to {total}, not {expected}");
        return Err(PuzzleError::at(cages[0].line, why));
    }
    Ok(())
}

fn can_be_filled(side: usize, cage: &Cage) -> Result<(), String> {
    let count = cage.cells.len();
    let Some(sums) = sums(count, side) else {
        return Err(format!(
            "has {count} cells, but there are only {side} digits"
        ));
    };
    if let Some(at) = (0..count).find(|&at| cage.cells[..at].contains(&cage.cells[at])) {
        return Err(format!("has {} twice", spell(side, &cage.cells[at..=at])));
    }
    if sums.contains(&cage.sum) {
        return Ok(());
    }
    Err(format!(
        "has the sum {}, but a cage of size {count} adds up to between {} and {}",
        cage.sum,
        sums.start(),
        sums.end()
    ))
}

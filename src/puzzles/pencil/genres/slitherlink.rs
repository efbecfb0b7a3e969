//! Draw one loop along the cells' sides. A number says how many of its cell's sides are on it.

use super::super::generate::Draft;
use super::super::{Builder, Clue, Pencil, WAYS};
use super::loops::{Lattice, wander};
use super::{Genre, Paper, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["slitherlink", "slither"],
    allows: |clue| matches!(clue, Clue::Empty | Clue::Unknown | Clue::Number(..=4)),
    cells: "a dot, a number from 0 to 4, or ?",
    link: |link, puzzle| link.small_numbers(puzzle),
    model,
    draft: |draft| redraw(draft, None),
    vary: |draft, cell| redraw(draft, Some(cell)),
    without: |_| Clue::Empty,
    paper: Paper::Dots,
    ..USUAL
};

fn model(puzzle: &Pencil, builder: &mut Builder) {
    let lattice = Lattice(puzzle, 0);
    lattice.add_loop(builder);
    for (cell, &clue) in puzzle.cells.iter().enumerate() {
        if let Clue::Number(sides) = clue {
            let allows = |drawn: usize| drawn.count_ones() as usize == sides;
            lattice.add_clue(
                builder,
                ("clue", cell, 0),
                &puzzle.around(cell, WAYS),
                allows,
            );
        }
    }
}

fn sides(puzzle: &Pencil, hidden: &[usize], cell: usize) -> i32 {
    Lattice(puzzle, 0)
        .drawn(hidden, &puzzle.around(cell, WAYS))
        .count_ones() as i32
}

fn redraw(draft: &mut Draft, near: Option<usize>) {
    wander(draft, 0, near, |puzzle, hidden, cell| {
        sides(puzzle, hidden, cell).min(2)
    });
    for cell in 0..draft.hidden.len() {
        draft.puzzle.cells[cell] = Clue::Number(sides(&draft.puzzle, &draft.hidden, cell) as usize);
    }
}

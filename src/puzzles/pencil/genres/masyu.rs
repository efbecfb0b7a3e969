//! Draw one loop through the middles of cells, and through every pearl. It goes straight through a
//! white one, and turns just before or after. It turns in a black one, and goes straight in both next cells.

use super::super::generate::Draft;
use super::super::{Builder, Clue, Pencil, Place, WAYS, moved};
use super::loops::{Lattice, wander};
use super::{Genre, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["masyu", "mashu", "pearl"],
    allows: |clue| matches!(clue, Clue::Empty | Clue::White | Clue::Black),
    cells: "a dot, o for white, or * for black",
    link: |link, puzzle| link.circles(puzzle),
    model,
    draft: |draft| redraw(draft, None),
    vary: |draft, cell| redraw(draft, Some(cell)),
    without: |_| Clue::Empty,
    ..USUAL
};

/// The four edges at a cell, and the four that go straight on from those.
fn edges(puzzle: &Pencil, cell: usize) -> [Place; 8] {
    std::array::from_fn(|at| moved(puzzle.place(cell), WAYS[at % 4], if at < 4 { 1 } else { 3 }))
}

/// The pearl that fits where those of these edges are drawn.
fn pearl(drawn: usize) -> Clue {
    let near = drawn & 0b1111;
    match (near, near & (drawn >> 4) == near) {
        (0b0101 | 0b1010, false) => Clue::White,
        (0b0011 | 0b0110 | 0b1100 | 0b1001, true) => Clue::Black,
        _ => Clue::Empty,
    }
}

fn model(puzzle: &Pencil, builder: &mut Builder) {
    let lattice = Lattice(puzzle, 1);
    lattice.add_loop(builder);
    for (cell, &clue) in puzzle
        .cells
        .iter()
        .enumerate()
        .filter(|it| *it.1 != Clue::Empty)
    {
        lattice.add_clue(builder, ("pearl", cell, 0), &edges(puzzle, cell), |drawn| {
            pearl(drawn) == clue
        });
    }
}

fn hidden_pearl(puzzle: &Pencil, hidden: &[usize], cell: usize) -> Clue {
    pearl(Lattice(puzzle, 1).drawn(hidden, &edges(puzzle, cell)))
}

fn redraw(draft: &mut Draft, near: Option<usize>) {
    wander(draft, 1, near, |puzzle, hidden, cell| {
        match hidden_pearl(puzzle, hidden, cell) {
            Clue::Black => 4,
            Clue::White => 2,
            _ => 0,
        }
    });
    for cell in 0..draft.hidden.len() {
        draft.puzzle.cells[cell] = hidden_pearl(&draft.puzzle, &draft.hidden, cell);
    }
}

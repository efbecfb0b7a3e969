//! Shade a sea that hangs together and has no 2×2 pool. Each island that is left has one number, its size.

use quadrille_rules::Connected;

use super::super::generate::Draft;
use super::super::{Builder, CORNERS, Clue, Mark, Pencil, WAYS};
use super::{Genre, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["nurikabe"],
    model,
    draft,
    vary,
    ..USUAL
};

/// What a draft hides in a cell, and the largest island that it makes if it has the choice.
const SEA: usize = 0;
const LAND: usize = 1;
const NUMBERED: usize = 2;
const LARGEST: usize = 6;

fn model(puzzle: &Pencil, builder: &mut Builder) {
    let is_clue = |cell: usize| puzzle.cells[cell] != Clue::Empty;
    let mut sea = Vec::new();
    for (own, &clue) in puzzle.cells.iter().enumerate() {
        let sizes = match clue {
            Clue::Number(size) => size..=size,
            Clue::Unknown => 1..=usize::MAX,
            _ => {
                let pools = puzzle
                    .around(own, CORNERS)
                    .map(|[y, x]| builder.declare(("pool", y, x), ..=3));
                let mut option = builder.option(Some(Mark::Shade(own)));
                sea.push((
                    option.primary(("cell", own, 0)).entries(pools).id(),
                    puzzle.around(own, WAYS),
                ));
                continue;
            }
        };
        let size = builder.declare(("size", own, 0), sizes.clone());
        let is_free =
            |cell| !is_clue(cell) && puzzle.neighbors(cell).all(|it| it == own || !is_clue(it));
        let mut island = Vec::new();
        for (cell, _) in puzzle
            .flood(own, is_free)
            .into_iter()
            .take_while(|it| it.1 < *sizes.end())
        {
            let sides = puzzle.around(cell, WAYS);
            let mut option = builder.option(None);
            // Two cells of land that share a side are of one island.
            sides
                .iter()
                .for_each(|&[y, x]| _ = option.colored(("side", y, x), own));
            island.push((
                option.primary(("cell", cell, 0)).entries([size]).id(),
                sides,
            ));
        }
        builder.constraint(Connected::new(island));
    }
    builder.constraint(Connected::new(sea));
}

fn is_in_pool(Draft { puzzle, hidden, .. }: &Draft, cell: usize) -> bool {
    let is_sea = |way| puzzle.step(cell, way).is_some_and(|it| hidden[it] == SEA);
    let is_pool = |&[y, x]: &[isize; 2]| [[0, 0], [y, 0], [0, x], [y, x]].into_iter().all(is_sea);
    CORNERS.iter().any(is_pool)
}

/// Turns sea into land, unless that parts the sea or makes too large an island.
fn raise(Draft { puzzle, hidden, .. }: &mut Draft, cell: usize, largest: usize) {
    hidden[cell] = LAND;
    let sea = Vec::from_iter((0..hidden.len()).filter(|&it| hidden[it] == SEA));
    let is_whole = |&first: &usize| puzzle.flood(first, |it| hidden[it] == SEA).len() == sea.len();
    if puzzle.flood(cell, |it| hidden[it] != SEA).len() > largest
        || !sea.first().is_some_and(is_whole)
    {
        hidden[cell] = SEA;
    }
}

/// Raises land in every pool, with islands as small as it can. Says whether no pool is left.
fn drain(draft: &mut Draft, first_largest: usize) -> bool {
    for largest in [first_largest, LARGEST, 2 * LARGEST] {
        for cell in draft.shuffled_cells() {
            if is_in_pool(draft, cell) {
                raise(draft, cell, largest);
            }
        }
    }
    !(0..draft.hidden.len()).any(|cell| is_in_pool(draft, cell))
}

/// Gives each island one number: at this cell if that is land, and otherwise where it was, if it had any.
fn number(draft: &mut Draft, first: usize) {
    let mut cells = draft.shuffled_cells();
    let Draft { puzzle, hidden, .. } = draft;
    cells.sort_by_key(|&cell| (cell != first, hidden[cell] != NUMBERED));
    let mut is_done = vec![false; hidden.len()];
    puzzle.cells.fill(Clue::Empty);
    for cell in cells {
        if hidden[cell] != SEA && !is_done[cell] {
            let island = puzzle.flood(cell, |it| hidden[it] != SEA);
            island
                .iter()
                .for_each(|it| (hidden[it.0], is_done[it.0]) = (LAND, true));
            (hidden[cell], puzzle.cells[cell]) = (NUMBERED, Clue::Number(island.len()));
        }
    }
}

fn draft(draft: &mut Draft) {
    while !drain(draft, LARGEST) {
        // Sinking the coast of a pool gives it another chance.
        for cell in draft.shuffled_cells() {
            if draft.puzzle.neighbors(cell).any(|it| is_in_pool(draft, it)) {
                draft.hidden[cell] = SEA;
            }
        }
    }
    number(draft, 0);
}

/// Moves an island's number to the cell, or sinks the land around the cell and raises other land.
fn vary(draft: &mut Draft, cell: usize) {
    if draft.hidden[cell] != LAND || draft.random.bool() {
        let old = draft.hidden.clone();
        for sunk in [cell, draft.near(cell), draft.near(cell)] {
            if draft
                .puzzle
                .neighbors(sunk)
                .any(|it| draft.hidden[it] == SEA)
            {
                draft.hidden[sunk] = SEA;
            }
        }
        if !drain(draft, 2) {
            draft.hidden = old;
        }
    }
    number(draft, cell);
}

//! Put the same number of stars in each row, column and region. No two touch, even at a corner.

use super::super::generate::Draft;
use super::super::{Builder, CORNERS, Clue, Mark, Pencil};
use super::{Genre, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["star-battle"],
    parameter: Some("stars"),
    allows: |clue| matches!(clue, Clue::Region(_) | Clue::BLOCK),
    cells: "the name of its region, or # for a block",
    link: |link, puzzle| link.regions(puzzle),
    model,
    can_be_made: |puzzle| match puzzle.rows == puzzle.columns
        && (1..=(puzzle.rows - 1) / 4).contains(&puzzle.parameter)
    {
        true => Ok(()),
        false => {
            Err("a Star Battle is square, with a side of more than four times its stars".into())
        }
    },
    draft,
    vary,
    ..USUAL
};

fn model(puzzle: &Pencil, builder: &mut Builder) {
    for (cell, &clue) in puzzle.cells.iter().enumerate() {
        let [y, x] = puzzle.place(cell);
        let mut house = |key| builder.declare(key, puzzle.parameter..=puzzle.parameter);
        let lines = [("row", y, 0), ("column", x, 0)].map(&mut house);
        let Clue::Region(region) = clue else { continue };
        let houses = [lines[0], lines[1], house(("region", region, 0))];
        let corners = puzzle.around(cell, CORNERS).map(|[y, x]| ("corner", y, x));
        builder
            .option(Some(Mark::Star(cell)))
            .entries(houses)
            .secondaries(corners);
    }
}

/// Grows regions from random cells. Each has a pace of its own, since small ones say most.
fn draft(draft: &mut Draft) {
    let firsts = draft.shuffled_cells();
    let Draft { puzzle, random, .. } = draft;
    let paces = Vec::from_iter((0..puzzle.rows).map(|_| random.usize(1..6)));
    let mut sizes = vec![1; puzzle.rows];
    (0..puzzle.rows).for_each(|region| puzzle.cells[firsts[region]] = Clue::Region(region));
    while puzzle.cells.contains(&Clue::Empty) {
        let cell = random.usize(..firsts.len());
        let next = random.choice(Vec::from_iter(puzzle.neighbors(cell)));
        if let (Clue::Region(region), Some(next)) = (puzzle.cells[cell], next)
            && puzzle.cells[next] == Clue::Empty
            && (sizes[region] < 4 * puzzle.parameter || random.usize(..200) < paces[region].pow(2))
        {
            puzzle.cells[next] = Clue::Region(region);
            sizes[region] += 1;
        }
    }
}

/// Gives the cell to a region next to it, mostly a larger one. That spoils the solution with a star there, and not the other.
fn vary(Draft { puzzle, random, .. }: &mut Draft, cell: usize) {
    let own = puzzle.cells[cell];
    let others = Vec::from_iter(
        puzzle
            .neighbors(cell)
            .map(|it| puzzle.cells[it])
            .filter(|&it| it != own),
    );
    let rest =
        Vec::from_iter((0..puzzle.cells.len()).filter(|&it| it != cell && puzzle.cells[it] == own));
    let is_whole = |&first: &usize| {
        puzzle
            .flood(first, |it| it != cell && puzzle.cells[it] == own)
            .len()
            == rest.len()
    };
    let size = |region: Clue| puzzle.cells.iter().filter(|&&it| it == region).count();
    let other = others.into_iter().max_by_key(|&it| size(it)).unwrap_or(own);
    if (size(other) >= rest.len() || random.u8(..8) == 0) && rest.first().is_some_and(is_whole) {
        puzzle.cells[cell] = other;
    }
}

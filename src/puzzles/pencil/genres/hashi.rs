//! Join all the islands into one by straight bridges, single or double, that do not cross. A number says
//! how many end at its island.

use quadrille_rules::Connected;

use super::super::generate::Draft;
use super::super::{Builder, Clue, Mark, Pencil, WAYS};
use super::{Genre, Paper, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["hashi", "hashikake", "hashiwokakero", "bridges"],
    allows: |clue| matches!(clue, Clue::Empty | Clue::Unknown | Clue::Number(1..=8)),
    cells: "a dot, a number from 1 to 8, or ?",
    model,
    draft,
    vary,
    paper: Paper::Blank,
    ..USUAL
};

/// What a draft hides in a cell: this, or 0, or 1 or 2 for bridges down, or 3 or 4 for bridges across.
const ISLAND: usize = 5;

fn model(puzzle: &Pencil, builder: &mut Builder) {
    let is_water = |cell: &usize| puzzle.cells[*cell] == Clue::Empty;
    let mut bridges = Vec::new();
    for from in (0..puzzle.cells.len()).filter(|cell| !is_water(cell)) {
        match puzzle.cells[from] {
            Clue::Number(ends) => builder.declare(("island", from, 0), ends..=ends),
            _ => builder.declare(("island", from, 0), 1..=8),
        };
        for (way, count) in [WAYS[0], WAYS[1]]
            .into_iter()
            .flat_map(|way| [(way, 1), (way, 2)])
        {
            if let Some(to) = puzzle.ray(from, way).find(|cell| !is_water(cell)) {
                let water = puzzle
                    .ray(from, way)
                    .take_while(is_water)
                    .map(|it| ("water", it, 0));
                let mut option = builder.option(Some(Mark::Lines(
                    [from, to].map(|it| puzzle.place(it)),
                    count,
                )));
                option
                    .weighted(("island", from, 0), count)
                    .weighted(("island", to, 0), count);
                bridges.push((
                    option.secondary(("pair", from, to)).secondaries(water).id(),
                    [from, to],
                ));
            }
        }
    }
    builder.constraint(Connected::new(bridges));
}

/// Tries to build from an island, to a new one or to the next in line. No two islands touch.
fn build(
    Draft {
        puzzle,
        hidden,
        random,
    }: &mut Draft,
    from: usize,
) {
    let way = random.usize(..4);
    let mut cells = Vec::from_iter(puzzle.ray(from, WAYS[way]).take(random.usize(2..5)));
    let free = cells.iter().take_while(|&&cell| hidden[cell] == 0).count();
    cells.truncate(free + 1);
    let Some(to) = cells
        .pop()
        .filter(|_| hidden[from] == ISLAND && !cells.is_empty())
    else {
        return;
    };
    let is_clear = hidden[to] == 0 && puzzle.neighbors(to).all(|it| hidden[it] != ISLAND);
    if is_clear || hidden[to] == ISLAND && random.u8(..8) == 0 {
        let bridges = 2 * (way % 2) + random.usize(1..=2);
        cells.iter().for_each(|&cell| hidden[cell] = bridges);
        hidden[to] = ISLAND;
    }
}

fn number(Draft { puzzle, hidden, .. }: &mut Draft) {
    for cell in (0..hidden.len()).filter(|&cell| hidden[cell] == ISLAND) {
        let ends = (0..4)
            .filter_map(|way| hidden[puzzle.step(cell, WAYS[way])?].checked_sub(2 * (way % 2)));
        puzzle.cells[cell] = Clue::Number(ends.filter(|&bridges| bridges <= 2).sum());
    }
}

fn draft(draft: &mut Draft) {
    let count = draft.hidden.len();
    draft.hidden[draft.random.usize(..count)] = ISLAND;
    for _ in 0..3 * (draft.puzzle.rows + draft.puzzle.columns) {
        draft
            .shuffled_cells()
            .into_iter()
            .for_each(|cell| build(draft, cell));
    }
    number(draft);
}

/// Makes a bridge nearby double if it was single, and single if it was double.
fn vary(draft: &mut Draft, cell: usize) {
    let cell = draft.near(cell);
    let Draft { puzzle, hidden, .. } = draft;
    if let old @ 1..ISLAND = hidden[cell] {
        let axis = (old - 1) / 2;
        let span = |way| {
            Vec::from_iter(
                puzzle
                    .ray(cell, WAYS[way])
                    .take_while(|&it| hidden[it] == old),
            )
        };
        for cell in [span(axis), span(axis + 2), vec![cell]].concat() {
            hidden[cell] = ((old - 1) ^ 1) + 1;
        }
    }
    number(draft);
}

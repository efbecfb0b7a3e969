//! Where cells lie. A cell is numbered `row * side + column`.

/// Steps to the cells that share an edge with one.
const EDGES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// The cell so many rows down and columns to the right, if it is on the grid.
pub(super) fn step(side: usize, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
    let row = (cell / side).checked_add_signed(down)?;
    let column = (cell % side).checked_add_signed(right)?;
    (row.max(column) < side).then(|| row * side + column)
}

pub(super) fn neighbors(side: usize, cell: usize) -> impl Iterator<Item = usize> {
    let steps = EDGES.into_iter();
    steps.filter_map(move |way| step(side, cell, way))
}

/// Each two cells that share an edge, in both orders.
pub(super) fn edges(side: usize) -> Vec<(usize, usize)> {
    let edges_of = |cell| neighbors(side, cell).map(move |other| (cell, other));
    (0..side * side).flat_map(edges_of).collect()
}

/// The first of `cells` that cannot be reached from the very first by steps among them.
pub(super) fn stray(side: usize, cells: &[usize]) -> Option<usize> {
    let mut is_unreached = vec![false; side * side];
    for &cell in cells.iter().skip(1) {
        is_unreached[cell] = true;
    }
    let mut frontier = vec![*cells.first()?];
    while let Some(cell) = frontier.pop() {
        let is_new = |&next: &usize| std::mem::take(&mut is_unreached[next]);
        frontier.extend(neighbors(side, cell).filter(is_new));
    }
    cells.iter().copied().find(|&cell| is_unreached[cell])
}

/// The cells that have this name, where each cell has one.
pub(super) fn named<T: PartialEq>(names: &[T], name: &T) -> Vec<usize> {
    Vec::from_iter((0..names.len()).filter(|&cell| names[cell] == *name))
}

/// Cells as files and pictures write them, counted from 1: `r1c1 r1c2`.
pub(super) fn spell(side: usize, cells: &[usize]) -> String {
    let spell = |cell: &usize| format!("r{}c{}", cell / side + 1, cell % side + 1);
    Vec::from_iter(cells.iter().map(spell)).join(" ")
}

/// The cells from one to another, if they are in one row, column or diagonal.
pub(super) fn run(side: usize, first: usize, last: usize) -> Option<Vec<usize>> {
    let places = straight((first / side, first % side), (last / side, last % side))?;
    Some(places.map(|(row, column)| row * side + column).collect())
}

/// The same, by rows and columns.
pub(super) fn straight(
    first: (usize, usize),
    last: (usize, usize),
) -> Option<impl Iterator<Item = (usize, usize)>> {
    let (down, across) = (first.0.abs_diff(last.0), first.1.abs_diff(last.1));
    let toward = |from: usize, to: usize, steps: usize| {
        if from < to {
            from + steps
        } else {
            from - steps.min(from - to)
        }
    };
    let place = move |steps| {
        (
            toward(first.0, last.0, steps),
            toward(first.1, last.1, steps),
        )
    };
    (down == across || down.min(across) == 0).then(|| (0..=down.max(across)).map(place))
}

pub(super) fn is_straight(side: usize, cells: &[usize]) -> bool {
    run(side, cells[0], cells[cells.len() - 1]).is_some_and(|run| run == cells)
}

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

//! Random markings: shapes are drawn at random until the full grid obeys one.

use fastrand::Rng;

use crate::sudoku::cells::{edges, neighbors, run, step};
use crate::sudoku::draw::Look;
use crate::sudoku::grid::Grid;
use crate::sudoku::layout::Layout;
use crate::sudoku::marking::{Kind, Marking, Numbers, Part, Shape, Statement};

/// Shapes that are tried for one marking: long lines and crowded grids, against time.
const MOST_TRIES: usize = 4000;
/// An automaton with more transitions may be past the limit of a sequence rule.
const MOST_STEPS: usize = 4000;
/// The cells of a line at the first try. It has one fewer after each quarter of them.
const LONGEST_LINE: usize = 6;

/// Adds so many of a kind, or as many as it finds room for.
pub(super) fn add(
    layout: &mut Layout,
    kind: &'static Kind,
    count: usize,
    full: &Grid,
    random: &mut Rng,
) {
    let mut oversized = 0;
    let wanted = count.saturating_add(layout.markings.len());
    while layout.markings.len() < wanted && oversized < 4 * layout.side {
        let attempt = |tries: usize| {
            let longest = LONGEST_LINE - 4 * tries / MOST_TRIES;
            let cells = shape(layout.side, kind.shape, random.usize(3..=longest), random)?;
            numbered(layout, kind, cells, full, random)
        };
        let Some(marking) = (0..MOST_TRIES).find_map(attempt) else {
            return;
        };
        let is_large = |part: Part| matches!(part.statement(layout.side), Statement::Word(_, steps, _) if steps.len() > MOST_STEPS);
        match marking.parts(layout).into_iter().any(is_large) {
            true => oversized += 1,
            false => layout.markings.push(marking),
        }
    }
}

/// Adds a negative rule, and each dot or letter that it calls for.
pub(super) fn complete(layout: &mut Layout, kind: &'static Kind, full: &Grid, random: &mut Rng) {
    for marked in kind.completes.iter().filter_map(|name| Kind::named(name)) {
        for (one, other) in edges(layout.side) {
            let marking = numbered(layout, marked, vec![one, other], full, random);
            layout.markings.extend(marking);
        }
    }
    let (numbers, cells) = (Vec::new(), Vec::new());
    layout.markings.push(Marking {
        kind,
        numbers,
        cells,
    });
}

/// A marking on these cells that the grid obeys, if it says something and can be told from the others.
fn numbered(
    layout: &Layout,
    kind: &'static Kind,
    cells: Vec<usize>,
    full: &Grid,
    random: &mut Rng,
) -> Option<Marking> {
    let mut marking = Marking {
        kind,
        numbers: Vec::new(),
        cells,
    };
    if kind.numbers == Numbers::Digits {
        let digits = marking
            .cells
            .iter()
            .map(|&cell| usize::from(full.cells[cell]));
        marking.numbers.extend(digits.take(random.usize(2..=4)));
        marking.numbers.sort_unstable();
    }
    if layout
        .markings
        .iter()
        .any(|other| is_in_the_way(layout.side, &marking, other))
    {
        return None;
    }
    let most = if kind.numbers == Numbers::One {
        layout.side.pow(2)
    } else {
        0
    };
    for number in 0..=most {
        if kind.numbers == Numbers::One {
            marking.numbers = vec![number];
        }
        let parts = marking.parts(layout);
        if !parts.is_empty() && parts.iter().all(|part| part.holds(&full.cells)) {
            return marking.fault(layout.side).is_none().then_some(marking);
        }
    }
    None
}

fn is_in_the_way(side: usize, one: &Marking, other: &Marking) -> bool {
    let shared = one
        .cells
        .iter()
        .filter(|cell| other.cells.contains(cell))
        .count();
    let outside = |it: &Marking| {
        let place = |at: usize| [it.cells[at] / side, it.cells[at] % side].map(|it| it as isize);
        let is_outside =
            matches!(it.kind.look, Look::Outside(_) | Look::Pointer) && it.cells.len() > 1;
        is_outside.then(|| [0, 1].map(|axis| 2 * place(0)[axis] - place(1)[axis]))
    };
    match (outside(one), outside(other)) {
        (None, None) if one.kind.look.is_on_top() != other.kind.look.is_on_top() => false,
        (None, None) => shared > usize::from(one.kind.look.is_on_top()),
        (own, others) => {
            own == others || shared == one.cells.len() && one.kind.look == Look::Pointer
        }
    }
}

/// `length` is for those that may have any.
fn shape(side: usize, shape: Shape, length: usize, random: &mut Rng) -> Option<Vec<usize>> {
    let start = random.usize(..side * side);
    let mut grow = |length: usize, is_line: bool| {
        let mut cells = vec![start];
        while cells.len() < length {
            let from = cells[if is_line {
                cells.len() - 1
            } else {
                random.usize(..cells.len())
            }];
            let mut next = Vec::from_iter(neighbors(side, from));
            if is_line {
                let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
                next.extend(
                    corners
                        .filter_map(|way| step(side, from, way))
                        .filter(|_| random.u8(..4) == 0),
                );
            }
            next.retain(|cell| !cells.contains(cell));
            cells.push(random.choice(next)?);
        }
        Some(cells)
    };
    let to_edge = |from, way| std::iter::successors(Some(from), |&at| step(side, at, way)).last();
    let across = |(down, right): (isize, isize)| {
        run(
            side,
            to_edge(start, (-down, -right))?,
            to_edge(start, (down, right))?,
        )
    };
    match shape {
        Shape::Grid => None,
        Shape::Cells => Some(vec![start]),
        Shape::Pair => grow(2, false),
        Shape::Area => grow(length, false),
        Shape::Line | Shape::Walk => grow(length, true),
        Shape::Twins => {
            let cells = grow(length - 1, false)?;
            let way = [(); 2]
                .map(|()| random.i32(1 - side as i32..side as i32) as isize)
                .into();
            let twin = |&cell: &usize| step(side, cell, way).filter(|twin| !cells.contains(twin));
            let twins: Option<Vec<_>> = cells.iter().map(twin).collect();
            Some([cells, twins?].concat())
        }
        Shape::Corner => {
            let mut cells = vec![start, start + 1, start + side, step(side, start, (1, 1))?];
            random.shuffle(&mut cells);
            Some(cells)
        }
        Shape::Lane => across(random.choice([(0, 1), (0, -1), (1, 0), (-1, 0)])?),
        Shape::Diagonal => across(random.choice([(1, 1), (1, -1), (-1, 1), (-1, -1)])?)
            .filter(|cells| cells.len() > 1),
    }
}

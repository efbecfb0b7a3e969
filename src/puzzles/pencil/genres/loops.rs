//! What genres with one loop share. The loop runs between *points* two places apart, and an *edge* is
//! the place between two. A draft hides which *faces* are inside the loop.

use quadrille_rules::SingleLoop;

use super::super::generate::Draft;
use super::super::{Builder, Key, Mark, Pencil, Place, WAYS, moved};

/// The points are the corners of the cells at 0, and their middles at 1.
#[derive(Clone, Copy)]
pub(super) struct Lattice<'a>(pub &'a Pencil, pub usize);

impl Lattice<'_> {
    fn has(self, [row, column]: Place) -> bool {
        let Lattice(puzzle, inset) = self;
        (inset..=2 * puzzle.rows - inset).contains(&row)
            && (inset..=2 * puzzle.columns - inset).contains(&column)
    }

    /// Adds the loop. Each edge is an item whose color says whether it is drawn.
    pub fn add_loop(self, builder: &mut Builder) {
        let Lattice(puzzle, inset) = self;
        let along = |side: usize| (inset..=2 * side - inset).step_by(2);
        let mut lines = Vec::new();
        for point in
            along(puzzle.rows).flat_map(|row| along(puzzle.columns).map(move |it| [row, it]))
        {
            let edges = WAYS.map(|way| moved(point, way, 1));
            self.add_clue(builder, ("point", point[0], point[1]), &edges, |drawn| {
                matches!(drawn.count_ones(), 0 | 2)
            });
            for (way, [y, x]) in WAYS
                .into_iter()
                .zip(edges)
                .take(2)
                .filter(|it| self.has(it.1))
            {
                let ends = [point, moved(point, way, 2)];
                builder
                    .option(None)
                    .primary(("choice", y, x))
                    .colored(("edge", y, x), 0);
                let mut line = builder.option(Some(Mark::Lines(ends, 1)));
                lines.push((
                    line.primary(("choice", y, x))
                        .colored(("edge", y, x), 1)
                        .id(),
                    ends,
                ));
            }
        }
        builder.constraint(SingleLoop::new(lines));
    }

    /// Allows only some sets of these edges, which are given as bits, the first edge lowest.
    pub fn add_clue(
        self,
        builder: &mut Builder,
        key: Key,
        edges: &[Place],
        allows: impl Fn(usize) -> bool,
    ) {
        builder.declare(key, 1..=1);
        let present = Vec::from_iter((0..).zip(edges).filter(|it| self.has(*it.1)));
        let mask: usize = present.iter().map(|it| 1 << it.0).sum();
        for drawn in (0..=mask).filter(|&drawn| drawn & !mask == 0 && allows(drawn)) {
            let mut option = builder.option(None);
            option.primary(key);
            for &(bit, &[y, x]) in &present {
                option.colored(("edge", y, x), drawn >> bit & 1);
            }
        }
    }

    /// Whether the face at a place is inside. It is hidden in the cell that is there, or up and to the left.
    fn is_inside(self, hidden: &[usize], face: Place) -> bool {
        self.has(face) && hidden[(face[0] - 1) / 2 * self.0.columns + (face[1] - 1) / 2] == 1
    }

    /// Those of some edges that the hidden loop has, as bits.
    pub fn drawn(self, hidden: &[usize], edges: &[Place]) -> usize {
        let is_drawn = |&edge: &Place| {
            let across = WAYS[(edge[0] + self.1) % 2];
            self.is_inside(hidden, moved(edge, across, 1))
                != self.is_inside(hidden, moved(edge, across, -1))
        };
        edges
            .iter()
            .rev()
            .fold(0, |bits, edge| bits << 1 | usize::from(is_drawn(edge)))
    }
}

/// Moves the hidden loop over one face after another, most often where that raises the `worth` of the
/// cells around. It works `near` a cell, or else starts a loop and works all over.
pub(super) fn wander(
    draft: &mut Draft,
    inset: usize,
    near: Option<usize>,
    worth: fn(&Pencil, &[usize], usize) -> i32,
) {
    let (count, columns) = (draft.hidden.len(), draft.puzzle.columns);
    if near.is_none() {
        draft.hidden[draft.puzzle.rows / 2 * columns + columns / 2] = 1;
    }
    for _ in 0..near.map_or(150 * count, |_| 30) {
        let cell = near
            .map(|cell| draft.near(cell))
            .unwrap_or_else(|| draft.random.usize(..count));
        let Draft {
            puzzle,
            hidden,
            random,
        } = draft;
        let lattice = Lattice(puzzle, inset);
        let face = puzzle.place(cell).map(|it| it + inset);
        let ring = [
            [1, 0],
            [1, 1],
            [0, 1],
            [-1, 1],
            [-1, 0],
            [-1, -1],
            [0, -1],
            [1, -1],
        ];
        let ring = ring.map(|way| lattice.is_inside(hidden, moved(face, way, 2)));
        let changes = (0..8).filter(|&at| ring[at] != ring[(at + 1) % 8]).count();
        // It stays one loop if just one stretch of it runs along the face.
        if lattice.has(face) && changes == 2 && (1..4).any(|side| ring[2 * side] != ring[0]) {
            let window = (0..16).filter_map(|at| puzzle.step(cell, [at / 4 - 1, at % 4 - 1]));
            let total = |hidden: &[usize]| {
                window
                    .clone()
                    .map(|it| worth(puzzle, hidden, it))
                    .sum::<i32>()
            };
            let before = total(hidden);
            hidden[cell] ^= 1;
            // Each point that is lost halves the chance.
            if total(hidden) + (random.u32(..).leading_zeros() as i32) < before {
                hidden[cell] ^= 1;
            }
        }
    }
}

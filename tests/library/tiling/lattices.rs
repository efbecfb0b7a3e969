//! Every lattice and wrapping against brute force, with all that a puzzle can have.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use quadrille::puzzles::tiling::{Board, Cell, Lattice, Piece, Symmetry, Tiling, Wrap};
use quadrille::{OptionId, Solver};

use super::brute::{Point, Puzzle, Solution, Supply};
use crate::seeded;

const CASES: u32 = 120;
const MOST_SOLUTIONS: usize = 400;
const ANY: usize = usize::MAX;
const COPIES: &[(usize, usize)] = &[
    (0, ANY),
    (0, ANY),
    (0, ANY),
    (1, 1),
    (1, 1),
    (2, 2),
    (0, 1),
    (0, 2),
    (1, ANY),
];

fn sizes(lattice: Lattice) -> &'static [Point] {
    match lattice {
        Lattice::Cube => &[
            [2, 2, 2],
            [2, 2, 2],
            [1, 3, 2],
            [2, 3, 2],
            [2, 2, 3],
            [3, 1, 3],
        ],
        Lattice::Triangle => &[
            [1, 1, 2],
            [1, 4, 2],
            [2, 2, 2],
            [2, 2, 2],
            [2, 3, 2],
            [3, 2, 2],
        ],
        _ => &[
            [1, 6, 1],
            [2, 2, 1],
            [2, 4, 1],
            [3, 3, 1],
            [3, 3, 1],
            [3, 4, 1],
            [4, 2, 1],
        ],
    }
}

fn box_of([rows, columns, thirds]: Point) -> impl Iterator<Item = Point> {
    let point = move |at| [at / thirds / columns, at / thirds % columns, at % thirds];
    (0..rows * columns * thirds).map(point)
}

/// The board with one of several patterns, some of which keep part of its symmetry.
fn board(size: Point, pattern: u8, odd_one: Index) -> Vec<Cell> {
    let odd_one = *odd_one.get(&Vec::from_iter(box_of(size)));
    let is_corner = |point: Point| point == [0; 3] || point == size.map(|length| length - 1);
    let is_wide = size[0] > 1 && size[1] > 1;
    let cell = |point: Point| {
        let cell = Cell::from(point);
        let is_even = point.iter().sum::<i32>() % 2 == 0;
        Some(match pattern {
            0 => cell.optional(),
            1 if point == odd_one => cell.optional(),
            2 if point[1] % 2 == 0 => cell.optional(),
            3 => cell.colored(if is_even { 'b' } else { 'w' }),
            4 if point == odd_one => cell.colored('b'),
            5 if point == odd_one && is_wide => return None,
            6 if is_corner(point) && size[0] > 2 && is_wide => return None,
            _ => cell,
        })
    };
    box_of(size).filter_map(cell).collect()
}

/// Up to four cells of a small box. They need not touch.
fn supply(lattice: Lattice) -> impl Strategy<Value = Supply> {
    let room = match lattice {
        Lattice::Cube | Lattice::Triangle => [2, 2, 2],
        _ => [2, 3, 1],
    };
    let count = select(&[1, 1, 2, 2, 2, 3, 3, 4][..]);
    let points = count
        .prop_flat_map(move |count| prop::sample::subsequence(Vec::from_iter(box_of(room)), count));
    let colors = select(&["", "", "", "", "b", "bw", "wwb"][..]);
    let mostly = || prop::bool::weighted(0.75);
    let supply = |(points, colors, copies, rotates, flips): (Vec<Point>, &str, _, _, _)| {
        let mut colors = colors.chars();
        let cell = |point| {
            colors
                .next()
                .into_iter()
                .fold(Cell::from(point), Cell::colored)
        };
        Supply {
            cells: points.into_iter().map(cell).collect(),
            copies,
            rotates,
            flips,
        }
    };
    (points, colors, select(COPIES), mostly(), mostly()).prop_map(supply)
}

/// A piece's mirror image, with the same rules.
fn twin(lattice: Lattice, supply: &Supply) -> Supply {
    let mirrored = |cell: &Cell| {
        let [row, column, third] = cell.coordinates();
        let point = match lattice {
            Lattice::Square | Lattice::Cube => [row, -column, third],
            _ => [row, -column - row - third, third],
        };
        cell.color()
            .into_iter()
            .fold(Cell::from(point), Cell::colored)
    };
    Supply {
        cells: supply.cells.iter().map(mirrored).collect(),
        ..supply.clone()
    }
}

/// A puzzle, and which placements of which of its tilings to start from.
fn puzzles(lattice: Lattice, wrap: Wrap) -> impl Strategy<Value = (Puzzle, Vec<Index>)> {
    let boards = (select(sizes(lattice)), 0..11u8, any::<Index>());
    let supplies = prop::collection::vec(supply(lattice), 1..=3);
    let puzzle = move |((size, pattern, odd_one), mut supplies, has_twin): (_, Vec<_>, bool)| {
        if has_twin {
            supplies.push(twin(lattice, &supplies[0]));
        }
        Puzzle {
            lattice,
            size,
            wrap,
            cells: board(size, pattern, odd_one),
            supplies,
            start: Vec::new(),
        }
    };
    let start = prop_oneof![3 => Just(vec![]), 1 => prop::collection::vec(any::<Index>(), 2..=3)];
    (
        (boards, supplies, prop::bool::weighted(0.3)).prop_map(puzzle),
        start,
    )
}

fn build(puzzle: &Puzzle) -> Tiling {
    let piece = |(number, supply): (usize, &Supply)| {
        let piece = Piece::from_cells(number.to_string(), puzzle.lattice, supply.cells.clone());
        let piece = piece.unwrap().copies(supply.copies.0..=supply.copies.1);
        piece.rotate(supply.rotates).flip(supply.flips)
    };
    let board = Board::from_cells(puzzle.lattice, puzzle.cells.clone()).unwrap();
    let pieces = puzzle.supplies.iter().enumerate().map(piece);
    let mut builder = Tiling::builder(board).wrap(puzzle.wrap).pieces(pieces);
    for &(piece, bits) in &puzzle.start {
        let covered = (0..puzzle.cells.len()).filter(|cell| bits >> cell & 1 == 1);
        builder = builder.place(piece.to_string(), covered.map(|cell| puzzle.cells[cell]));
    }
    builder.build().unwrap()
}

/// The solutions that `keep` accepts, in brute force's terms and in order.
fn list(
    puzzle: &Puzzle,
    tiling: &Tiling,
    mut solver: Solver<'_>,
    keep: impl Fn(&[OptionId]) -> bool,
) -> Vec<Solution> {
    let bit = |cell: Cell| 1 << puzzle.index(cell.coordinates()).unwrap();
    let bits: Vec<u32> = tiling.board().cells().map(bit).collect();
    let mut solutions = Vec::new();
    let visit = |solution: &[OptionId]| {
        let placements = tiling.placements(solution);
        let placed =
            placements.map(|one| (one.piece(), one.cells().iter().map(|&at| bits[at]).sum()));
        solutions.extend(keep(solution).then(|| placed.collect()));
    };
    solver.for_each(visit).unwrap();
    solutions.sort();
    solutions
}

/// Says whether some tilings were symmetric to others.
fn check(mut puzzle: Puzzle, start: &[Index]) -> bool {
    let Some(mut expected) = puzzle.solutions(MOST_SOLUTIONS) else {
        return false;
    };
    if let ([which, picks @ ..], false) = (start, expected.is_empty()) {
        let placed = Vec::from_iter(which.get(&Vec::from_iter(&expected)).iter().copied());
        let picks = picks.iter().filter(|_| !placed.is_empty());
        puzzle.start = Vec::from_iter(BTreeSet::from_iter(picks.map(|pick| *pick.get(&placed))));
        expected = puzzle.solutions(MOST_SOLUTIONS).unwrap();
    }
    let tiling = build(&puzzle);
    for model in [tiling.model(), tiling.filled_model()] {
        assert!(
            list(&puzzle, &tiling, model.solver(), |_| true)
                .iter()
                .eq(&expected)
        );
    }
    assert_eq!(tiling.count(), expected.len() as u64);
    assert!(tiling.note().is_none() || expected.is_empty());
    for symmetry in [Symmetry::All, Symmetry::Rotations] {
        let canonical = puzzle.canonical(symmetry);
        let classes = BTreeSet::from_iter(expected.iter().map(&canonical));
        let distinct = tiling.distinct(symmetry);
        assert_eq!(distinct.count(), classes.len() as u64, "{symmetry:?}");
        let listed = list(&puzzle, &tiling, distinct.solver(), |one| {
            distinct.is_representative(one)
        });
        assert_eq!(listed.len(), classes.len());
        assert_eq!(BTreeSet::from_iter(listed.iter().map(&canonical)), classes);
    }
    let listed = list(&puzzle, &tiling, tiling.distinct_solver(), |one| {
        tiling.is_representative(one)
    });
    assert_eq!(tiling.count_distinct(), listed.len() as u64);
    listed.len() < expected.len()
}

fn check_each_wrapping(lattice: Lattice) {
    for wrap in [Wrap::None, Wrap::Cylinder, Wrap::Torus] {
        let symmetric = std::cell::Cell::new(0);
        let test = |(puzzle, start): (Puzzle, Vec<Index>)| {
            symmetric.set(symmetric.get() + u32::from(check(puzzle, &start)));
            Ok(())
        };
        let outcome = TestRunner::new(seeded(CASES)).run(&puzzles(lattice, wrap), test);
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
        assert!(symmetric.get() > CASES / 12, "{wrap:?}: {symmetric:?}");
    }
}

#[test]
fn squares_agree_with_brute_force() {
    check_each_wrapping(Lattice::Square);
}

#[test]
fn cubes_agree_with_brute_force() {
    check_each_wrapping(Lattice::Cube);
}

#[test]
fn triangles_agree_with_brute_force() {
    check_each_wrapping(Lattice::Triangle);
}

#[test]
fn hexagons_agree_with_brute_force() {
    check_each_wrapping(Lattice::Hex);
}

/// Boards whose symmetries the random ones are too small to have: turns by a sixth, and slides that
/// go down and across at once.
#[test]
fn highly_symmetric_boards_agree_with_brute_force() {
    for (lattice, size, wrap, art) in [
        (Lattice::Hex, [3, 3, 1], Wrap::None, " ? ?\n? ? ?\n ? ?"),
        (
            Lattice::Triangle,
            [4, 4, 2],
            Wrap::None,
            "  ?\n?#v#?\n?###?\n  ?",
        ),
        (
            Lattice::Triangle,
            [3, 3, 2],
            Wrap::Torus,
            "v#####\n ######\n  ######",
        ),
        (
            Lattice::Hex,
            [4, 4, 1],
            Wrap::Torus,
            "# # # #\n # . # .\n  # # # #\n   # . # .",
        ),
        (
            Lattice::Square,
            [4, 4, 1],
            Wrap::Torus,
            "b#w#\n#b#w\nw#b#\n#w#b",
        ),
        (
            Lattice::Square,
            [4, 4, 1],
            Wrap::Torus,
            "#.##\n####\n##.#\n####",
        ),
    ] {
        let pair = if lattice == Lattice::Triangle {
            [0, 0, 1]
        } else {
            [0, 1, 0]
        };
        let supply = Supply {
            cells: vec![[0, 0, 0].into(), pair.into()],
            copies: (0, ANY),
            rotates: true,
            flips: true,
        };
        let puzzle = Puzzle {
            lattice,
            size,
            wrap,
            cells: Board::from_art_on(lattice, "bw", art)
                .unwrap()
                .cells()
                .collect(),
            supplies: vec![supply],
            start: Vec::new(),
        };
        assert!(check(puzzle, &[]), "{art}");
    }
}

use std::sync::LazyLock;

use proptest::prelude::*;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Sudoku, SudokuBuilder};

use crate::seeded;

fn all_differ(digits: impl IntoIterator<Item = u8>) -> bool {
    let mut seen = std::collections::HashSet::new();
    digits.into_iter().all(|digit| seen.insert(digit))
}

/// The 576 Latin squares of side 4.
static LATIN_SQUARES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    (0..16).fold(vec![vec![]], |squares, cell| {
        let fits = |square: &Vec<u8>| {
            all_differ(square[cell / 4 * 4..].to_vec())
                && all_differ(square.iter().copied().skip(cell % 4).step_by(4))
        };
        squares
            .iter()
            .flat_map(|square| (1..=4).map(|digit| [&square[..], &[digit]].concat()))
            .filter(fits)
            .collect()
    })
});

/// Every solution's cells, in order.
fn all_solutions(sudoku: &Sudoku, puzzle: &Grid) -> Vec<Vec<u8>> {
    let solver = sudoku.solver(puzzle);
    let grids = solver.solutions().map(|it| sudoku.grid(&it.unwrap()));
    let mut found = Vec::from_iter(grids.map(|grid| grid.cells().to_vec()));
    found.sort();
    found
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn variants_have_the_solutions_of_a_filter_over_latin_squares(
        seed: u64,
        diagonals: bool,
        swaps in 0..3,
        cage_size in 1..4usize,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut regions = Vec::from_iter((0..16).map(|cell| cell / 8 * 2 + cell % 4 / 2));
        (0..swaps).for_each(|_| regions.swap(random.usize(..16), random.usize(..16)));
        let cage = random.choose_multiple(0..16, cage_size);
        let sum = random.usize(cage_size..=4 * cage_size);
        let caged = cage.iter().map(|cell| (cell / 4, cell % 4));
        let builder = Sudoku::builder(4).jigsaw(&regions).cage(sum, caged);
        let sudoku = if diagonals { builder.diagonals() } else { builder }.build().unwrap();

        let cells_of = |region| Vec::from_iter((0..16).filter(|&cell| regions[cell] == region));
        let mut houses = Vec::from_iter((0..4).map(cells_of));
        houses.push(cage.clone());
        if diagonals {
            houses.extend([vec![0, 5, 10, 15], vec![3, 6, 9, 12]]);
        }
        let mut expected = LATIN_SQUARES.clone();
        for house in houses {
            expected.retain(|square| all_differ(house.iter().map(|&cell| square[cell])));
        }
        expected.retain(|square| cage.iter().map(|&cell| square[cell]).sum::<u8>() == sum as u8);
        prop_assert_eq!(all_solutions(&sudoku, &Grid::empty(4).unwrap()), expected);
    }

    #[test]
    fn candidates_leave_the_solutions_of_a_filter_over_latin_squares(seed: u64, marks in 1..9) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut puzzle = Grid::empty(4).unwrap();
        let mut expected = LATIN_SQUARES.clone();
        for _ in 0..marks {
            let cell = random.usize(..16);
            let digits = Vec::from_iter((1..=4).filter(|_| random.u8(..3) > 0));
            expected.retain(|square| digits.contains(&square[cell]));
            puzzle.restrict((cell / 4, cell % 4), digits).unwrap();
        }
        let latin = Sudoku::builder(4).boxes(1, 4).build().unwrap();
        prop_assert_eq!(all_solutions(&latin, &puzzle), expected);
    }
}

#[test]
fn a_lone_candidate_is_a_clue_and_a_wrong_one_is_refused() {
    let mut puzzle = Grid::empty(4).unwrap();
    puzzle.restrict((0, 1), [2, 3]).unwrap();
    puzzle.restrict((0, 1), [3, 4]).unwrap();
    assert_eq!(puzzle, ".3..............".parse().unwrap());
    assert!(puzzle.restrict((0, 4), [1]).is_err());
    assert!(puzzle.restrict((0, 0), [0]).is_err());
    assert!(puzzle.restrict((0, 0), [5]).is_err());
}

#[test]
fn empty_grids_have_the_published_counts() {
    for (rows, columns, expected) in [
        (2, 2, 288),
        (2, 3, 28_200_960),
        (3, 2, 28_200_960),
        (1, 5, 161_280),
    ] {
        let sudoku = Sudoku::builder(rows * columns)
            .boxes(rows, columns)
            .build()
            .unwrap();
        assert_eq!(
            sudoku
                .solver(&Grid::empty(rows * columns).unwrap())
                .count()
                .unwrap(),
            expected
        );
    }
}

#[test]
fn every_size_is_filled_by_its_rules() {
    for (rows, columns) in [
        (2, 2),
        (2, 4),
        (3, 3),
        (2, 5),
        (3, 4),
        (4, 4),
        (4, 5),
        (5, 5),
    ] {
        let side = rows * columns;
        let grid = Sudoku::new(side)
            .unwrap()
            .solve(&Grid::empty(side).unwrap())
            .unwrap();
        let cell = |row: usize, column: usize| grid.cells()[row * side + column];
        for house in 0..side {
            assert!(
                all_differ((0..side).map(|at| cell(house, at)).chain([0]))
                    && all_differ((0..side).map(|at| cell(at, house)))
            );
            assert!(all_differ((0..side).map(|at| cell(
                house / rows * rows + at / columns,
                house % rows * columns + at % columns
            ))));
        }
    }
}

#[test]
fn generated_puzzles_are_unique_minimal_and_repeatable() {
    for (side, seed) in [(4, 1), (6, 2), (9, 3), (9, 4)] {
        let sudoku = Sudoku::new(side).unwrap();
        let puzzle = sudoku.generate(seed).unwrap();
        assert_eq!(
            (
                sudoku.solver(&puzzle).count().unwrap(),
                sudoku.generate(seed)
            ),
            (1u64.into(), Some(puzzle.clone()))
        );
        for clue in (0..side * side).filter(|&cell| puzzle.cells()[cell] > 0) {
            let mut cells = puzzle.cells().to_vec();
            cells[clue] = 0;
            assert!(
                sudoku
                    .solver(&Grid::from_cells(cells).unwrap())
                    .count()
                    .unwrap()
                    > 1
            );
        }
    }
}

#[test]
fn impossible_rules_are_named() {
    let refusal = |builder: SudokuBuilder| builder.build().unwrap_err().to_string();
    assert!(refusal(Sudoku::builder(26)).contains("from 4 to 25"));
    assert!(refusal(Sudoku::builder(7)).contains("prime"));
    assert!(refusal(Sudoku::builder(6).boxes(usize::MAX, 2)).contains("does not have 6 cells"));
    assert!(refusal(Sudoku::builder(4).jigsaw(0..)).contains("each of its 16 cells"));
    assert!(refusal(Sudoku::builder(4).jigsaw("aaaaabbbccccdddd".chars())).contains("has 5 cells"));
    assert!(refusal(Sudoku::builder(4).cage(3, [(0, 4)])).contains("off the grid"));
    assert!(refusal(Sudoku::builder(4).cage(3, [(0, 1), (0, 1)])).contains("twice"));
    assert!(
        refusal((0..9).fold(Sudoku::builder(25), |rules, row| {
            rules.cage(156, (0..12).map(|column| (row, column)))
        }))
        .contains("sets of digits")
    );
}

#[test]
fn walls_follow_the_regions() {
    let jigsaw = Sudoku::builder(4)
        .jigsaw("aaabcabbccdbcddd".chars())
        .build()
        .unwrap();
    let drawing = jigsaw.draw(&"1234............".parse().unwrap(), &Alphabet::default());
    assert!(
        drawing.lines().take(3).eq([
            "┌───────────┬───┐",
            "│ 1   2   3 │ 4 │",
            "├───┐   ┌───┘   │"
        ]),
        "{drawing}"
    );
}

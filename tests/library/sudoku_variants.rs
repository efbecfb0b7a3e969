//! Variants, held to a backtracker that knows only the rules' definitions.

use std::time::Duration;

use proptest::prelude::*;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Reader, Sudoku, SudokuBuilder};
use quadrille::{Error, StopReason};

use crate::seeded;

type Place = (usize, usize);

#[derive(Clone, Debug, Default)]
struct Definition {
    side: usize,
    regions: Vec<usize>,
    diagonals: bool,
    windows: bool,
    anti_knight: bool,
    anti_king: bool,
    cages: Vec<(usize, Vec<Place>)>,
}

impl Definition {
    /// The side is 4 or 6. Each of four bits turns a rule on.
    fn new(side: usize, bits: u8) -> Definition {
        let region = |cell: usize| cell / side / 2 * 2 + cell % side / (side / 2);
        Definition {
            side,
            regions: (0..side * side).map(region).collect(),
            diagonals: bits & 1 > 0,
            windows: bits & 2 > 0,
            anti_knight: bits & 4 > 0,
            anti_king: bits & 8 > 0,
            cages: Vec::new(),
        }
    }

    fn must_differ(&self, one: Place, other: Place) -> bool {
        let side = self.side;
        let both = |is: &dyn Fn(Place) -> bool| is(one) && is(other);
        let region = |(row, column): Place| self.regions[row * side + column];
        let apart = (one.0.abs_diff(other.0), one.1.abs_diff(other.1));
        let is_in_window =
            |(row, column)| (1..=2).contains(&row) && (1..=side / 2).contains(&column);
        apart.0 * apart.1 == 0
            || region(one) == region(other)
            || self.diagonals && both(&|(row, column)| row == column)
            || self.diagonals && both(&|(row, column)| row + column + 1 == side)
            || self.windows && both(&is_in_window)
            || self.anti_knight && apart.0 * apart.1 == 2
            || self.anti_king && apart == (1, 1)
            || self
                .cages
                .iter()
                .any(|(_, cells)| both(&|place| cells.contains(&place)))
    }

    /// Whether the last digit of a partial grid goes with those before.
    fn allows(&self, digits: &[u8]) -> bool {
        let last = digits.len() - 1;
        let place = |cell: usize| (cell / self.side, cell % self.side);
        let clashes =
            |cell| digits[cell] == digits[last] && self.must_differ(place(cell), place(last));
        let digit = |&(row, column): &Place| {
            digits
                .get(row * self.side + column)
                .map(|&it| usize::from(it))
        };
        let can_add_up = |(sum, cells): &(usize, Vec<Place>)| {
            let total = |open| cells.iter().map(|it| digit(it).unwrap_or(open)).sum();
            (total(1)..=total(self.side)).contains(sum)
        };
        !(0..last).any(clashes) && self.cages.iter().all(can_add_up)
    }

    fn extend(&self, puzzle: &Grid, digits: &mut Vec<u8>, found: &mut Vec<Vec<u8>>) {
        let Some(&clue) = puzzle.cells().get(digits.len()) else {
            return found.push(digits.clone());
        };
        for digit in (1..=self.side as u8).filter(|&digit| clue == 0 || clue == digit) {
            digits.push(digit);
            if self.allows(digits) {
                self.extend(puzzle, digits, found);
            }
            digits.pop();
        }
    }

    fn solutions(&self, puzzle: &Grid) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        self.extend(puzzle, &mut Vec::new(), &mut found);
        found
    }

    fn builder(&self) -> SudokuBuilder {
        let mut rules = Sudoku::builder(self.side).jigsaw(&self.regions);
        let switches: [(bool, fn(_) -> _); 4] = [
            (self.diagonals, SudokuBuilder::diagonals),
            (self.windows, SudokuBuilder::windows),
            (self.anti_knight, SudokuBuilder::anti_knight),
            (self.anti_king, SudokuBuilder::anti_king),
        ];
        for (_, add) in switches.into_iter().filter(|switch| switch.0) {
            rules = add(rules);
        }
        for (sum, cells) in &self.cages {
            rules = rules.cage(*sum, cells.iter().copied());
        }
        rules
    }

    /// With the regions and cages of a generated puzzle.
    fn with_shapes_of(mut self, sudoku: &Sudoku) -> Definition {
        for (region, cells) in sudoku.regions().into_iter().enumerate() {
            for (row, column) in cells {
                self.regions[row * self.side + column] = region;
            }
        }
        self.cages = sudoku
            .cages()
            .map(|(sum, cells)| (sum, cells.to_vec()))
            .collect();
        self
    }

    /// Adds cages that `full` obeys, but for a rare wrong sum. Some cells are left out, and some
    /// are in two.
    fn add_cages(&mut self, full: &Grid, random: &mut fastrand::Rng) {
        let mut cell = 0;
        while cell < full.cells().len() {
            let end = full.cells().len().min(cell + random.usize(1..=4));
            let is_new = |&at: &usize| !full.cells()[cell..at].contains(&full.cells()[at]);
            let cells = Vec::from_iter((cell..end).take_while(is_new));
            let sum: usize = cells.iter().map(|&at| usize::from(full.cells()[at])).sum();
            let places = cells.iter().map(|at| (at / self.side, at % self.side));
            self.cages
                .push((sum + usize::from(random.u8(..50) == 0), places.collect()));
            cell += cells.len() + usize::from(random.u8(..9) == 0);
            cell -= usize::from(random.u8(..9) == 0);
        }
    }
}

fn all_solutions(sudoku: &Sudoku, puzzle: &Grid) -> Vec<Vec<u8>> {
    let solutions = sudoku.solver(puzzle).solutions();
    let grids = solutions.map(|solution| sudoku.grid(&solution.unwrap()));
    let mut found = Vec::from_iter(grids.map(|grid| grid.cells().to_vec()));
    found.sort();
    found
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn every_mix_of_rules_has_the_solutions_of_a_backtracker(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut solvable = 0;
        for (side, bits) in (0..64).flat_map(|bits| [(4, bits), (6, bits)]) {
            let mut rules = Definition::new(side, bits);
            if bits & 16 > 0 {
                rules.regions.swap(random.usize(..side * side), random.usize(..side * side));
            }
            let empty = Grid::empty(side).unwrap();
            let full = rules.builder().build().unwrap().solve(&empty);
            let full = full.unwrap_or_else(|| Sudoku::new(side).unwrap().solve(&empty).unwrap());
            if bits & 32 > 0 {
                rules.add_cages(&full, &mut random);
            }
            // At 6×6, fifteen clues keep the backtracker quick.
            let mut clues = full.cells().to_vec();
            clues[if side == 4 { 0 } else { 15 }..].fill(0);
            let puzzle = Grid::from_cells(clues).unwrap();
            let expected = rules.solutions(&puzzle);
            solvable += usize::from(!expected.is_empty());
            for are_implied in [false, true] {
                let sudoku = rules.builder().implied_cages(are_implied).build().unwrap();
                prop_assert_eq!(&all_solutions(&sudoku, &puzzle), &expected, "{:?}", rules);
                prop_assert_eq!(sudoku.solver(&puzzle).count().unwrap(), expected.len() as u64);
            }
        }
        prop_assert!(solvable > 20);
    }
}

#[test]
fn generated_variants_are_unique_and_minimal_by_the_backtracker() {
    for (seed, bits) in (0..).zip([0, 1, 2, 4, 8, 10]) {
        let rules = Definition::new(6, bits);
        let base = rules.builder().build().unwrap();
        let plain = base.designer();
        for designer in [
            plain,
            plain.jigsaw(),
            plain.killer(4),
            plain.jigsaw().killer(3),
        ] {
            let (sudoku, puzzle) = designer.generate(seed).unwrap();
            let rules = rules.clone().with_shapes_of(&sudoku);
            assert_eq!(rules.solutions(&puzzle).len(), 1, "{rules:?}");
            for clue in (0..36).filter(|&cell| puzzle.cells()[cell] > 0) {
                let mut cells = puzzle.cells().to_vec();
                cells[clue] = 0;
                let looser = Grid::from_cells(cells).unwrap();
                assert!(rules.cages.is_empty() && sudoku.solver(&looser).count().unwrap() > 1);
            }
            let file = sudoku.to_file(&puzzle, &Alphabet::default());
            let record = Reader::new(file.as_bytes()).next().unwrap().unwrap();
            assert_eq!(record.puzzle(), &puzzle);
            assert_eq!(record.rules(), Some(sudoku.rules()));
        }
    }
}

#[test]
fn a_design_keeps_the_cages_it_began_with_and_obeys_limits() {
    let mut rules = Definition::new(6, 0);
    rules
        .cages
        .push((21, (0..6).map(|column| (0, column)).collect()));
    let base = rules.builder().build().unwrap();
    let designer = base.designer().jigsaw().killer(3);
    let (sudoku, puzzle) = designer.generate(1).unwrap();
    assert_ne!(sudoku.regions(), base.regions());
    assert_eq!(sudoku.cages().next(), base.cages().next());
    assert!(sudoku.cages().skip(1).all(|(_, cells)| cells.len() <= 3));
    assert_eq!(rules.with_shapes_of(&sudoku).solutions(&puzzle).len(), 1);

    let mut searches = 0;
    let stopped = designer.generate_with(1, |solver| {
        searches += 1;
        let seconds = if searches < 40 { 1000 } else { 0 };
        solver.time_limit(Duration::from_secs(seconds)).first()
    });
    assert!(matches!(stopped, Err(Error::Stopped(it)) if it.reason() == StopReason::TimeLimit));
    let impossible = Sudoku::builder(4).anti_king().build().unwrap();
    assert!(impossible.designer().killer(3).generate(1).is_none());
}

#[test]
fn windows_of_a_9x9_are_those_of_windoku() {
    let sudoku = Sudoku::builder(9).windows().build().unwrap();
    let full = sudoku.solve(&Grid::empty(9).unwrap()).unwrap();
    for corner in [10, 14, 46, 50] {
        let digits = (0..9).map(|at| full.cells()[corner + at / 3 * 9 + at % 3]);
        assert_eq!(
            digits.fold(0, |bits, digit| bits | 1 << digit),
            0b11_1111_1110
        );
    }
}

/// The published figure: 72 grids obey both chess rules and keep neighbors from being consecutive.
#[test]
fn the_chess_rules_leave_the_72_miracle_grids() {
    let sudoku = Sudoku::builder(9)
        .anti_knight()
        .anti_king()
        .build()
        .unwrap();
    let first_row = format!("123456789{}", ".".repeat(72)).parse().unwrap();
    let mut miracles = 0;
    for grid in all_solutions(&sudoku, &first_row) {
        let mut touch = [[false; 10]; 10];
        for cell in 0..81 {
            let across = (cell % 9 < 8).then_some(cell + 1);
            for other in across.into_iter().chain((cell < 72).then_some(cell + 9)) {
                touch[usize::from(grid[cell])][usize::from(grid[other])] = true;
                touch[usize::from(grid[other])][usize::from(grid[cell])] = true;
            }
        }
        miracles += relabelings(&touch, 0, 0);
    }
    assert_eq!(miracles, 72);
}

/// The ways to put the unused digits in order after `last`, with none next to one that it touches.
fn relabelings(touch: &[[bool; 10]; 10], last: usize, used: u32) -> usize {
    if used.count_ones() == 9 {
        return 1;
    }
    let next = (1..=9).filter(|&digit| used >> digit & 1 == 0 && !touch[last][digit]);
    next.map(|digit| relabelings(touch, digit, used | 1 << digit))
        .sum()
}

#[test]
fn large_cages_take_few_nodes() {
    let plain = Sudoku::new(9).unwrap();
    let mut killers = (0..30).filter_map(|seed| plain.designer().killer(9).generate(seed));
    let has_large = |killer: &Sudoku| killer.cages().any(|(_, cells)| cells.len() >= 8);
    let (killer, puzzle) = killers.find(|(killer, _)| has_large(killer)).unwrap();
    assert_eq!(
        killer.solver(&puzzle).node_limit(20_000).count().unwrap(),
        1
    );

    // Half a row of a 16×16 has more sets of digits than any other cage.
    let plain = Sudoku::new(16).unwrap();
    let mut rules = Sudoku::builder(16);
    for half in 0..32 {
        rules = rules.cage(68, (0..8).map(|at| (half / 2, half % 2 * 8 + at)));
    }
    let killer = rules.build().unwrap();
    let first = killer
        .solver(&Grid::empty(16).unwrap())
        .node_limit(100_000)
        .first();
    let full = killer.grid(&first.unwrap().unwrap());
    assert!(
        full.cells()
            .chunks(8)
            .all(|half| half.iter().sum::<u8>() == 68)
    );
    assert_eq!(plain.solve(&full), Some(full));
}

pub fn fingerprint(rules: SudokuBuilder) -> String {
    let sudoku = rules.build().unwrap();
    let mut solver = sudoku
        .solver(&Grid::empty(sudoku.side()).unwrap())
        .node_limit(0);
    let Err(Error::Stopped(stopped)) = solver.count() else {
        panic!("it had no nodes to count with");
    };
    let checkpoint = serde_json::to_value(stopped.checkpoint()).unwrap();
    checkpoint["model"].as_str().unwrap().into()
}

#[test]
fn released_rules_keep_their_fingerprints() {
    let jigsaw = || Sudoku::builder(4).jigsaw("aaabcabbccdbcddd".chars());
    let killer = Sudoku::builder(9).cage(23, [(0, 1), (0, 0), (1, 0), (1, 1)]);
    let mixed = jigsaw().diagonals().cage(5, [(3, 3), (0, 0)]);
    for (rules, expected) in [
        (Sudoku::builder(9), "c73b783bef5ca5ff5440a8209e55faa9"),
        (Sudoku::builder(16), "03daed507fd21a7ee1f1be6d33dddaed"),
        (
            Sudoku::builder(6).boxes(3, 2),
            "8596210da85cfd85a9a87a26537fc57e",
        ),
        (
            Sudoku::builder(5).boxes(1, 5),
            "f180395e07b38356c6ade42b34da3a0b",
        ),
        (
            Sudoku::builder(9).diagonals(),
            "d444a65a93b155aa575e95177775b9d6",
        ),
        (jigsaw(), "2de40d050cc184226ef97f42b42bc81f"),
        (
            killer.cage(45, (0..9).map(|column| (8, column))),
            "05c509e3440d3bf31a86f3edb5b18ba0",
        ),
        (
            mixed.cage(99, [(0, 0), (0, 1)]),
            "df0a54c30b3846857ab69de4be6f88b7",
        ),
    ] {
        assert_eq!(fingerprint(rules.implied_cages(false)), expected);
    }
}

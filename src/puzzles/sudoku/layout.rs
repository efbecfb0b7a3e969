//! Rules that have been checked, as groups of cells.

use super::cage::Cage;
use super::cells::{named, step};
use super::grid::check_side;
use super::marking::Marking;
use super::rules::SudokuBuilder;
use crate::error::PuzzleError;

/// The moves that lead down the grid, which give each pair of cells once.
const KNIGHT_MOVES: [(isize, isize); 4] = [(1, -2), (1, 2), (2, -1), (2, 1)];
const KING_MOVES: [(isize, isize); 2] = [(1, -1), (1, 1)];

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub side: usize,
    /// Per cell: the first cell of its box or jigsaw region.
    pub regions: Vec<usize>,
    /// None, or the falling one and the rising one.
    pub diagonals: Vec<Vec<usize>>,
    pub windows: Vec<Vec<usize>>,
    /// Cells that a chess move keeps from having the same digit, and that share no region.
    pub pairs: Vec<[usize; 2]>,
    pub cages: Vec<Cage>,
    pub markings: Vec<Marking>,
}

impl Layout {
    pub fn new(rules: &SudokuBuilder) -> Result<Layout, PuzzleError> {
        let side = rules.side;
        check_side(side)?;
        let regions = rules.regions()?;
        let windows = rules.window_cells()?;
        rules.check_cages()?;
        let mut diagonals = Vec::new();
        if rules.diagonals {
            diagonals.push((0..side).map(|row| row * (side + 1)).collect());
            diagonals.push((1..=side).map(|row| row * (side - 1)).collect());
        }
        let number = |&(row, column): &(usize, usize)| row * side + column;
        let cages = rules.cages.iter().map(|(sum, cells)| Cage {
            sum: *sum,
            cells: cells.iter().map(number).collect(),
        });
        let markings = rules.markings.iter().map(|marking| marking.place(side));
        Ok(Layout {
            side,
            pairs: chess_pairs(rules, &regions),
            regions,
            diagonals,
            windows,
            cages: cages.collect(),
            markings: markings
                .collect::<Result<_, _>>()
                .map_err(PuzzleError::new)?,
        })
    }

    /// The cells of each region, in the order of their first cells.
    pub fn region_cells(&self) -> Vec<Vec<usize>> {
        let firsts = (0..self.regions.len()).filter(|&cell| self.regions[cell] == cell);
        firsts.map(|first| named(&self.regions, &first)).collect()
    }

    /// The groups that hold each digit once: rows and columns in turn, regions, diagonals, windows.
    pub fn houses(&self) -> Vec<Vec<usize>> {
        let side = self.side;
        let mut houses = Vec::new();
        for line in 0..side {
            houses.push((0..side).map(|column| line * side + column).collect());
            houses.push((0..side).map(|row| row * side + line).collect());
        }
        houses.extend(self.region_cells());
        houses.extend_from_slice(&self.diagonals);
        houses.extend_from_slice(&self.windows);
        houses
    }

    /// Per cage: whether it has no cell of an earlier one that this is true of.
    pub fn disjoint_cages(&self) -> Vec<bool> {
        let mut is_caged = vec![false; self.regions.len()];
        let claim = |cage: &Cage| {
            let is_clear = cage.cells.iter().all(|&cell| !is_caged[cell]);
            for &cell in &cage.cells {
                is_caged[cell] |= is_clear;
            }
            is_clear
        };
        self.cages.iter().map(claim).collect()
    }
}

fn chess_pairs(rules: &SudokuBuilder, regions: &[usize]) -> Vec<[usize; 2]> {
    let knight = KNIGHT_MOVES.iter().filter(|_| rules.anti_knight);
    let king = KING_MOVES.iter().filter(|_| rules.anti_king);
    let mut pairs = Vec::new();
    for &way in knight.chain(king) {
        let pair = |cell| Some([cell, step(rules.side, cell, way)?]);
        let is_new = |&[one, other]: &[usize; 2]| regions[one] != regions[other];
        pairs.extend((0..regions.len()).filter_map(pair).filter(is_new));
    }
    pairs
}

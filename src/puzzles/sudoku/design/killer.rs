//! Random cages: each cell begins as a cage, and neighbors merge while the solution stays unique.

use fastrand::Rng;
use quadrille_core::Error;

use super::searches::{Searches, Trial};
use crate::error::PuzzleError;
use crate::sudoku::cells::{edges, named};
use crate::sudoku::grid::Grid;
use crate::sudoku::solve::Sudoku;

/// Rules with a cage on every cell. With the digits of the old cages, `full` alone solves them.
/// None is added if the old cages are already at the limit of their sets of digits.
pub(super) fn add_cages(
    base: &Sudoku,
    full: &Grid,
    largest: usize,
    random: &mut Rng,
    searches: &mut Searches<'_>,
) -> Result<Sudoku, Error> {
    let mut caging = Caging::new(base, full);
    let mut edges = edges(base.side());
    random.shuffle(&mut edges);
    // Lone cells go first, while merging is still easy. Pairs before the rest keep sizes even.
    for most in [2, 3, largest] {
        for &(cell, other) in &edges {
            if caging.cage_of(cell).len() == 1 {
                caging.merge(cell, other, most.min(largest), searches)?;
            }
        }
    }
    for &(cell, other) in edges.iter().filter(|(cell, other)| cell < other) {
        caging.merge(cell, other, random.usize(..=largest), searches)?;
    }
    Ok(caging
        .build(&caging.owners)
        .unwrap_or_else(|_| base.clone()))
}

struct Caging<'a> {
    base: &'a Sudoku,
    full: &'a Grid,
    /// Per cell: the first cell of its new cage, unless it is in an old one.
    owners: Vec<Option<usize>>,
    /// The cells of each merger that has failed. Later ones only make that likelier.
    refused: Vec<Vec<usize>>,
}

impl<'a> Caging<'a> {
    fn new(base: &'a Sudoku, full: &'a Grid) -> Caging<'a> {
        let mut owners = Vec::from_iter((0..full.cells.len()).map(Some));
        for &cell in base.layout.cages.iter().flat_map(|cage| &cage.cells) {
            owners[cell] = None;
        }
        Caging {
            base,
            full,
            owners,
            refused: Vec::new(),
        }
    }

    fn cage_of(&self, cell: usize) -> Vec<usize> {
        match self.owners[cell] {
            Some(_) => named(&self.owners, &self.owners[cell]),
            None => Vec::new(),
        }
    }

    fn build(&self, owners: &[Option<usize>]) -> Result<Sudoku, PuzzleError> {
        let side = self.base.side();
        let mut rules = self.base.rules.clone();
        for owner in (0..owners.len()).filter(|&cell| owners[cell] == Some(cell)) {
            let cells = named(owners, &Some(owner));
            let digits = cells.iter().map(|&cell| usize::from(self.full.cells[cell]));
            let places = cells.iter().map(|cell| (cell / side, cell % side));
            rules = rules.cage(digits.sum(), places);
        }
        rules.build()
    }

    /// Makes the cages of two cells into one of at most `most` cells, if that is sound.
    fn merge(
        &mut self,
        cell: usize,
        other: usize,
        most: usize,
        searches: &mut Searches<'_>,
    ) -> Result<(), Error> {
        let parts = [self.cage_of(cell), self.cage_of(other)];
        let smaller = &parts[usize::from(parts[1].len() < parts[0].len())];
        let mut cells = parts.concat();
        cells.sort_unstable();
        let digits = cells.iter().map(|&cell| self.full.cells[cell]);
        let digits = digits.fold(0u32, |bits, digit| bits | 1 << digit);
        let is_cage = digits.count_ones() as usize == cells.len() && cells.len() <= most;
        if smaller.is_empty() || !is_cage || self.refused.contains(&cells) {
            return Ok(());
        }
        let mut owners = self.owners.clone();
        for &cell in &cells {
            owners[cell] = Some(cells[0]);
        }
        match self.build(&owners) {
            Ok(merged) if self.are_forced(&merged, smaller, searches)? => self.owners = owners,
            _ => self.refused.push(cells),
        }
        Ok(())
    }

    /// Whether these cells are shown to keep their digits. If they are one of the two cages that
    /// were merged, both have kept their sums, and so there is no new solution.
    fn are_forced(
        &self,
        merged: &Sudoku,
        cells: &[usize],
        searches: &mut Searches<'_>,
    ) -> Result<bool, Error> {
        let option = |cell: usize| merged.option(cell, self.full.cells[cell]);
        let mut known = named(&self.owners, &None);
        for &cell in cells {
            let solver = merged.model.solver().forbid([option(cell)]);
            let solver = solver.require(known.iter().copied().map(option));
            if !matches!(searches.attempt(solver)?, Trial::Unsolvable) {
                return Ok(false);
            }
            known.push(cell);
        }
        Ok(true)
    }
}

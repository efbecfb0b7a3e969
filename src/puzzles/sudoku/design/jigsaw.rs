//! Random regions: neighbors trade cells, so that each keeps its size and stays in one piece.
//!
//! A trade of two cells with the same digit keeps the grid right. Any other needs a new grid, which
//! is easy to find at small sizes, and in turn opens new trades of the first kind.

use fastrand::Rng;
use quadrille_core::Error;

use super::searches::{Searches, Trial};
use crate::sudoku::cells::{edges, named, stray};
use crate::sudoku::grid::Grid;
use crate::sudoku::solve::Sudoku;

/// Times that the regions are bent and refilled: wilder shapes, against time.
const ROUNDS: usize = 30;

/// The same regions as a jigsaw, whose windows do not depend on the shape of a box.
pub(super) fn start(sudoku: &Sudoku) -> Sudoku {
    with_regions(sudoku, &sudoku.layout.regions)
}

fn with_regions(sudoku: &Sudoku, regions: &[usize]) -> Sudoku {
    let rules = sudoku.rules.clone().jigsaw(regions);
    rules.build().expect("each region has kept its size")
}

/// Rules with other regions. `full` is a solution before and after.
pub(super) fn bend(
    sudoku: &Sudoku,
    full: &mut Grid,
    random: &mut Rng,
    searches: &mut Searches<'_>,
) -> Result<Sudoku, Error> {
    let side = sudoku.side();
    let mut regions = sudoku.layout.regions.clone();
    for _ in 0..ROUNDS {
        let mut proposed = regions.clone();
        for _ in 0..random.usize(1..=side) {
            trade(side, &mut proposed, random, |_, _| true);
        }
        let rival = with_regions(sudoku, &proposed);
        let solver = rival.model.solver().seed(random.u64(..));
        if let Trial::Solved(solution) = searches.attempt(solver)? {
            *full = rival.grid(&solution);
            regions = proposed;
        }
        let is_even = |one: usize, other: usize| full.cells[one] == full.cells[other];
        for _ in 0..2 * side {
            trade(side, &mut regions, random, is_even);
        }
    }
    Ok(with_regions(sudoku, &regions))
}

/// Picks a cell on a border, and trades it for one from across that border, if any will do.
fn trade(
    side: usize,
    regions: &mut [usize],
    random: &mut Rng,
    is_allowed: impl Fn(usize, usize) -> bool,
) {
    let mut borders = edges(side);
    borders.retain(|&(one, other)| regions[one] != regions[other]);
    let (given, across) = borders[random.usize(..borders.len())];
    let traders = [regions[given], regions[across]];
    let mut offers = named(regions, &regions[across]);
    offers.retain(|&taken| is_allowed(given, taken));
    random.shuffle(&mut offers);
    for taken in offers {
        regions.swap(given, taken);
        let is_whole = |region| stray(side, &named(regions, region)).is_none();
        if traders.iter().all(is_whole) {
            return;
        }
        regions.swap(given, taken);
    }
}

//! From rules to a model.
//!
//! Each cell is a primary item, and so is each digit of each *house*: a row, column, region,
//! diagonal, window or cage. An option puts a digit in a cell, and covers the cell and that digit
//! of the cell's houses. A cage has fewer cells than digits, so it also has an option for each set
//! of digits with the right sum, which covers the digits left out. Two cells that a chess move
//! joins share a secondary item for each digit.
//!
//! Checkpoints depend on the order of the items, the options and their entries.

use std::ops::ControlFlow;

use quadrille_base::Item;
use quadrille_core::Model;

use super::implied;
use super::layout::Layout;
use super::rules::SudokuBuilder;
use super::solve::Sudoku;
use crate::error::PuzzleError;
use crate::older;

/// The most sets of digits that all cages together may have. No 16×16 puzzle comes near it.
pub(super) const MOST_CAGE_SETS: usize = 1 << 18;

impl Sudoku {
    /// Ordinary Sudoku with `side` cells to a row. Boxes are as square as can be, and no taller
    /// than they are wide.
    ///
    /// # Errors
    ///
    /// If `side` is not from 4 to 25, or is prime.
    pub fn new(side: usize) -> Result<Sudoku, PuzzleError> {
        Sudoku::builder(side).build()
    }

    /// Starts on a variant.
    pub fn builder(side: usize) -> SudokuBuilder {
        SudokuBuilder::new(side)
    }
}

impl SudokuBuilder {
    /// Builds the model. A cage whose sum cannot be reached is no error: it leaves no solution.
    ///
    /// # Errors
    ///
    /// If the side is not from 4 to 25, a box or region does not have that many cells, there are
    /// windows and the side is prime, a cage is empty or has a cell twice or off the grid, or the
    /// cages allow more than 262,144 sets of digits in all.
    pub fn build(self) -> Result<Sudoku, PuzzleError> {
        let layout = Layout::new(&self)?;
        check_sets(&layout)?;
        Ok(Sudoku {
            model: encode(&layout, self.implied_cages)?,
            layout,
            rules: self,
        })
    }
}

fn check_sets(layout: &Layout) -> Result<(), PuzzleError> {
    let mut room = MOST_CAGE_SETS;
    for cage in &layout.cages {
        let why = || format!("the cages allow more than {MOST_CAGE_SETS} sets of digits");
        let sets = cage.count_sets(layout.side, room);
        room -= sets.ok_or_else(|| PuzzleError::new(why()))?;
    }
    Ok(())
}

fn encode(layout: &Layout, has_implied_cages: bool) -> Result<Model<()>, PuzzleError> {
    let side = layout.side;
    let mut cages = layout.cages.clone();
    if has_implied_cages {
        cages.extend(implied::cages(layout));
    }
    let mut builder = Model::builder();
    let cells = builder.primaries(side * side);
    // Per option that puts a digit in a cell: its items, but for the cell.
    let mut entries = vec![Vec::new(); cells.len() * side];
    let mut add_group = |group: &[usize], digits: &[Item]| {
        for cell in group {
            for (option, &item) in entries[cell * side..].iter_mut().zip(digits) {
                option.push(item);
            }
        }
    };
    for house in layout.houses() {
        add_group(&house, &builder.primaries(side));
    }
    let caged = Vec::from_iter(cages.iter().map(|_| builder.primaries(side)));
    for (cage, digits) in cages.iter().zip(&caged) {
        add_group(&cage.cells, digits);
    }
    for pair in &layout.pairs {
        add_group(pair, &builder.secondaries(side));
    }
    for (option, items) in entries.into_iter().enumerate() {
        builder.option((), items.into_iter().chain([cells[option / side]]));
    }
    let mut implied_items = Vec::new();
    let mut implied_options = 0;
    for (index, (cage, digits)) in cages.iter().zip(&caged).enumerate() {
        let choice = builder.primary();
        let is_implied = index >= layout.cages.len();
        if is_implied {
            implied_items.extend(digits.iter().chain([&choice]));
        }
        let _ = cage.for_each_set(side, &mut |left_out| {
            let left_out = left_out.iter().map(|digit| digits[digit - 1]);
            builder.option((), [choice].into_iter().chain(left_out));
            implied_options += usize::from(is_implied);
            ControlFlow::Continue(())
        });
    }
    let model = builder.build();
    let model = model.map_err(|error| PuzzleError::new(error.to_string()))?;
    Ok(older::once_without(model, implied_options, implied_items))
}

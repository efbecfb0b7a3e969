//! From rules to a model.
//!
//! Each cell is a primary item, and so is each digit of each *house*: a row, column, region,
//! diagonal, window or cage. An option puts a digit in a cell, and covers the cell and that digit
//! of the cell's houses. A cage has fewer cells than digits, so it also has an option for each set
//! of digits with the right sum, which covers the digits left out. Two cells that a chess move
//! joins share a secondary item for each digit. Markings add items and rules, but no options.
//!
//! Checkpoints depend on the order of the items, the options and their entries.

use std::ops::ControlFlow;

use quadrille_base::{Entry, Item, OptionId};
use quadrille_core::{Model, ModelBuilder};

use super::cells::spell;
use super::grid::Grid;
use super::implied;
use super::layout::Layout;
use super::rules::SudokuBuilder;
use super::solve::Sudoku;
use crate::error::PuzzleError;
use crate::older;

/// The most sets of digits that all cages together may have. No 16×16 puzzle comes near it.
pub(super) const MOST_CAGE_SETS: usize = 1 << 18;
/// The most entries and transitions of all markings together, and the most markings.
const MOST_MARKED: usize = 1 << 21;
pub(super) const MOST_MARKINGS: usize = 2500;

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

    /// A puzzle as a model that stands alone, to export or add to. Its items have names, each clue is
    /// one, and its options are those of [`solver`](Self::solver), with labels such as `r1c2=5`.
    ///
    /// # Panics
    ///
    /// If the puzzle is of another size.
    pub fn model(&self, puzzle: &Grid) -> Model<Option<String>> {
        self.assert_fits(puzzle);
        let side = self.side();
        let label = |option: usize| {
            (option < side.pow(3))
                .then(|| format!("{}={}", spell(side, &[option / side]), option % side + 1))
        };
        let rules = encode(&self.layout, self.rules.implied_cages, true);
        let mut builder = rules.expect("it has been built before").to_builder();
        let mut demand = |option: OptionId, times: usize, what: &str| {
            let item = builder.bounded(times..=times);
            builder.name(
                item,
                format!("{what}-{}", label(option.index()).unwrap_or_default()),
            );
            builder.extend_option(option, [item]);
        };
        for (cell, &digit) in puzzle.cells().iter().enumerate().filter(|it| *it.1 > 0) {
            demand(self.option(cell, digit), 1, "given");
        }
        puzzle
            .excluded()
            .for_each(|(cell, digit)| demand(self.option(cell, digit), 0, "not"));
        let mut labels = (0..).map(label);
        let builder = builder.map_labels(|()| labels.next().flatten());
        builder.build().expect("each clue has an item of its own")
    }
}

impl SudokuBuilder {
    /// Builds the model. A cage whose sum cannot be reached is no error: it leaves no solution.
    ///
    /// # Errors
    ///
    /// If the side is not from 4 to 25, a box or region does not have that many cells, there are
    /// windows and the side is prime, a cage is empty or has a cell twice or off the grid, the
    /// cages allow more than 262,144 sets of digits in all, or a marking is unknown, has the wrong
    /// numbers or cells, or is past a limit of `docs/sudoku.md`.
    pub fn build(self) -> Result<Sudoku, PuzzleError> {
        if self.markings.len() > MOST_MARKINGS {
            return Err(PuzzleError::new(format!(
                "there are more than {MOST_MARKINGS} markings"
            )));
        }
        let layout = Layout::new(&self)?;
        check_sets(&layout)?;
        Ok(Sudoku {
            model: encode(&layout, self.implied_cages, false)?,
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

fn encode(
    layout: &Layout,
    has_implied_cages: bool,
    has_names: bool,
) -> Result<Model<()>, PuzzleError> {
    let side = layout.side;
    let mut cages = layout.cages.clone();
    if has_implied_cages {
        cages.extend(implied::cages(layout));
    }
    // A group is called by its kind and its ends, and its items are numbered after that.
    let name = |builder: &mut ModelBuilder<()>, items: &[Item], kind: &str, cells: &[usize]| {
        for (number, &item) in (1..).zip(items).filter(|_| has_names) {
            let ends = cells
                .first()
                .into_iter()
                .chain(cells.last())
                .map(|&cell| format!("-{}", spell(side, &[cell])));
            builder.name(item, format!("{kind}{}.{number}", String::from_iter(ends)));
        }
    };
    let mut builder = Model::builder();
    let cells = builder.primaries(side * side);
    for (cell, &item) in cells.iter().enumerate().filter(|_| has_names) {
        builder.name(item, spell(side, &[cell]));
    }
    // Per option that puts a digit in a cell: its entries, but for the cell.
    let mut entries = vec![Vec::<Entry>::new(); cells.len() * side];
    let mut add_group =
        |kind: &str, group: &[usize], make: fn(&mut ModelBuilder<()>, usize) -> Vec<Item>| {
            let digits = make(&mut builder, side);
            name(&mut builder, &digits, kind, group);
            for cell in group {
                for (option, &item) in entries[cell * side..].iter_mut().zip(&digits) {
                    option.push(item.into());
                }
            }
            digits
        };
    for house in layout.houses() {
        add_group("house", &house, ModelBuilder::primaries);
    }
    let caged = Vec::from_iter(
        cages
            .iter()
            .map(|cage| add_group("cage", &cage.cells, ModelBuilder::primaries)),
    );
    for pair in &layout.pairs {
        add_group("chess", pair, ModelBuilder::secondaries);
    }
    let mut size = 0;
    for marking in &layout.markings {
        let mut items = Vec::new();
        for part in marking.parts(layout) {
            size += part
                .statement(side)
                .encode(side, &mut builder, &mut entries, &mut items);
            if size > MOST_MARKED {
                return Err(PuzzleError::new(format!(
                    "the markings take the model past the limit of {MOST_MARKED} entries"
                )));
            }
        }
        name(&mut builder, &items, marking.kind.name, &marking.cells);
    }
    for (option, items) in entries.into_iter().enumerate() {
        builder.option((), items.into_iter().chain([cells[option / side].into()]));
    }
    let mut implied_items = Vec::new();
    let mut implied_options = 0;
    for (index, (cage, digits)) in cages.iter().zip(&caged).enumerate() {
        let choice = builder.primary();
        name(&mut builder, &[choice], "total", &cage.cells);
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

//! What questions are asked of: a model, or a kit that has one.

use std::ops::RangeInclusive;
use std::sync::Arc;

use quadrille::puzzles::sudoku::{Grid, Sudoku};
use quadrille::puzzles::tiling::Tiling;
use quadrille::{Item, Model, Solver};

use crate::network::Stated;

pub enum Source {
    Model(Model<()>),
    Network(Box<Stated>),
    Sudoku(Arc<Sudoku>, Grid),
    Tiling(Arc<Tiling>),
}

/// The lower and the upper bound of a primary item, if it has one.
pub type Bounds = (usize, Option<usize>);

pub fn range((lower, upper): Bounds) -> RangeInclusive<usize> {
    lower..=upper.unwrap_or(usize::MAX)
}

/// An item's name if it has one, and its bounds unless it is secondary.
pub type ItemFacts = (Option<String>, Option<Bounds>);

impl Source {
    pub fn solver(&self) -> Solver<'_> {
        match self {
            Source::Model(model) => model.solver(),
            Source::Network(stated) => stated.network.model().solver(),
            Source::Sudoku(sudoku, puzzle) => sudoku.solver(puzzle),
            Source::Tiling(tiling) => tiling.model().solver(),
        }
    }

    /// The items that can be assumed a color. A kit's are its own affair.
    pub fn handles(&self) -> Vec<Item> {
        match self {
            Source::Model(model) => model.items().collect(),
            _ => Vec::new(),
        }
    }

    /// There are none for a Sudoku, whose items mean nothing to its user.
    pub fn items(&self) -> Vec<ItemFacts> {
        match self {
            Source::Model(model) => items_of(model),
            Source::Network(stated) => items_of(stated.network.model()),
            Source::Sudoku(..) => Vec::new(),
            Source::Tiling(tiling) => items_of(tiling.model()),
        }
    }
}

fn items_of<L>(model: &Model<L>) -> Vec<ItemFacts> {
    let facts = |item| {
        let ends = model.bounds(item).map(RangeInclusive::into_inner);
        let bounds = ends.map(|(lower, upper)| (lower, (upper < usize::MAX).then_some(upper)));
        (model.name(item).map(str::to_owned), bounds)
    };
    model.items().map(facts).collect()
}

//! The engines: they hold a sub-problem, make its forced moves, choose a branch, and undo.
//!
//! An engine is a stack of *levels*. The search pushes a level, applies some moves to it, and pops
//! it again; it alone decides where to go next.
//!
//! An item is *needy* while it needs more options. Its *surplus* is its live options less the
//! number that it needs. A level is *settled* when every needy item has a surplus, so that nothing
//! is forced and nothing has failed.
//!
//! There are three [`Engine`]s: [`Links`], [`Bitset`], and the [`Hybrid`] of the two that queries
//! use. Only that one obeys weights.

#![warn(clippy::disallowed_types)]

#[cfg(debug_assertions)]
mod audited;
mod bitset;
mod branch;
mod hybrid;
mod links;
mod sums;
#[cfg(debug_assertions)]
mod usage;

use std::sync::Arc;

#[cfg(debug_assertions)]
pub use audited::Audited;
use quadrille_base::{Choice, Ledger};

pub use bitset::{Assignment, Halves, Joiner, Outlook, Tables, TooLarge};
pub use bitset::{Bitset, Cpu, LEAF_OPTIONS, Pairs, Pruner, WIDE_LEAF_OPTIONS};
pub use branch::{Branch, Move, Order};
pub use hybrid::{Capacity, Hybrid};
pub use links::Links;

/// What a level turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has no solution. The level is good only for popping.
    Dead,
    /// The options taken so far are its one solution.
    Solved,
    /// It is settled, and needs a branch.
    Open,
}

/// One side of a level that has fallen apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// The options that [`Engine::find_component`] gave.
    Component,
    /// All the others.
    Rest,
}

/// Which levels are searched as leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafSize {
    None,
    /// Only those of many items with a few options each, which repay their set-up within a few
    /// nodes.
    Chained,
    /// Those of at most [`LEAF_OPTIONS`].
    Word,
    /// Also those of at most [`WIDE_LEAF_OPTIONS`], where a kernel suits them.
    Wide,
}

impl LeafSize {
    /// Whether a level with this many live options may be one.
    #[inline(always)]
    pub fn admits(self, live_count: usize) -> bool {
        match self {
            LeafSize::None => false,
            LeafSize::Word => live_count <= LEAF_OPTIONS,
            LeafSize::Chained | LeafSize::Wide => live_count <= WIDE_LEAF_OPTIONS,
        }
    }
}

/// What a leaf may be, and how much it may do before it gives up.
#[derive(Clone, Copy, Debug)]
pub struct LeafLimits {
    pub size: LeafSize,
    pub may_repack: bool,
    /// The most options and items of a sparse one.
    pub most_sparse: usize,
    pub nodes: u64,
    /// The most work of one that is wider than a word.
    pub work: u64,
    /// About the most solutions to list, or `None` to count them only.
    pub listed: Option<u64>,
    /// Once it has this many solutions, it may end as if there were no more.
    pub enough: u64,
}

impl LeafLimits {
    /// Whether a leaf that has come so far must give up.
    #[inline(always)]
    fn are_passed(&self, nodes: u64, work: u64, solutions: u64) -> bool {
        nodes > self.nodes || work > self.work || self.listed.is_some_and(|most| solutions > most)
    }
}

/// A needy item has too few options left.
#[derive(Debug)]
struct Starved;

/// A stack of sub-problems. Methods that take options append them to `taken`, forced ones too, in
/// the model's numbering; the caller cuts that list back when it pops.
///
/// The methods that have a default are speed-ups that an engine may lack.
pub trait Engine: std::fmt::Debug + Send {
    /// How many levels are pushed.
    fn depth(&self) -> usize;

    /// Opens a level that is a copy of the top one, or of the whole problem.
    fn push(&mut self);

    /// Returns to the level below, exactly as it was.
    fn pop(&mut self);

    /// Makes the moves in the top level, then all that they force. Taking an option that is not
    /// live is a dead end.
    fn apply(&mut self, moves: &[Move], taken: &mut Vec<u32>, ledger: &mut Ledger) -> Status;

    /// Appends the moves of the best branch of a settled level. The level is then good only for
    /// making one of those moves in each level pushed on it.
    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch;

    /// How many options are live at a settled level.
    fn live_count(&self) -> usize;

    /// Appends a move that takes each live option, in the model's order.
    fn live_options(&self, moves: &mut Vec<Move>);

    /// Checks the whole structure against the model, given the options `taken` and the `status` of
    /// the top level, and panics at the first fault.
    #[cfg(debug_assertions)]
    fn audit(&self, taken: &[u32], status: Status);

    /// Removes the options that would starve an item of at most `reach` options, and settles again.
    /// Gives `None` if there were none.
    fn look_ahead(
        &mut self,
        _reach: u16,
        _taken: &mut Vec<u32>,
        _ledger: &mut Ledger,
    ) -> Option<Status> {
        None
    }

    /// Goes by these pairs from now on, or by the model alone. Every level must be under their
    /// assumptions.
    fn adopt_pairs(&mut self, _pairs: Option<Arc<Pairs>>) {}

    /// Renumbers the live options if that makes them cheaper to handle. Earlier moves are void.
    fn repack(&mut self, _ledger: &mut Ledger) {}

    /// Whether the sub-problem that it has held last is of a kind that wide leaves take.
    fn suits_wide_leaves(&self) -> bool {
        false
    }

    /// Counts the solutions of the top level by itself, if that is small enough.
    fn search_leaf(&mut self, _limits: LeafLimits, _ledger: &mut Ledger) -> Option<u64> {
        None
    }

    /// The options that one of the solutions listed by the last leaf adds to those taken.
    fn leaf_solution(&self, _index: usize) -> impl Iterator<Item = u32> {
        std::iter::empty()
    }

    /// If it finds live options that are independent of all the others, appends a move for each.
    fn find_component(&mut self, _moves: &mut Vec<Move>, _ledger: &mut Ledger) {}

    /// Cuts a level that was just pushed down to one factor, and the items that this holds.
    fn focus(&mut self, _component: &[Move], _factor: Factor, _ledger: &mut Ledger) -> Status {
        unreachable!("this engine finds no components")
    }

    /// Drops all levels, and opens one that is the whole problem under `choices`. `moves` is
    /// scratch.
    fn start(
        &mut self,
        choices: impl Iterator<Item = Choice> + Clone,
        moves: &mut Vec<Move>,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Status {
        while self.depth() > 0 {
            self.pop();
        }
        taken.clear();
        moves.clear();
        // Skips go first, so that taking a skipped option is a dead end whichever was named first.
        moves.extend(
            choices
                .clone()
                .filter(|choice| choice.is_skip())
                .map(Move::at_root),
        );
        moves.extend(
            choices
                .filter(|choice| !choice.is_skip())
                .map(Move::at_root),
        );
        self.push();
        self.apply(moves, taken, ledger)
    }
}

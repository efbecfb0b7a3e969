//! The engines: they hold a sub-problem, make its forced moves, choose a branch, and undo.
//!
//! An engine is a stack of levels. The search pushes a level, restricts it by some choices, and
//! pops it again; it alone decides where to go next. An engine's top level is *settled* when every
//! item that still needs options has more live options than it needs, so that nothing is forced and
//! nothing has failed.

mod bits;
mod bitset;
mod cpu;
mod hybrid;
mod links;
mod web;

pub(crate) use bitset::LEAF_OPTIONS;
pub(crate) use cpu::Cpu;
pub(crate) use hybrid::{Capacity, Hybrid};

/// A decision about one option, in the model's numbering: take it, or skip it for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Choice(u32);

impl Choice {
    #[inline(always)]
    pub fn take(option: u32) -> Choice {
        Choice(option << 1)
    }

    #[inline(always)]
    pub fn skip(option: u32) -> Choice {
        Choice(option << 1 | 1)
    }

    #[inline(always)]
    pub fn option(self) -> u32 {
        self.0 >> 1
    }

    #[inline(always)]
    pub fn is_skip(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A choice together with where its option is at one level of one engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub choice: Choice,
    place: u32,
}

impl Move {
    #[inline(always)]
    fn take(option: u32, place: usize) -> Move {
        Move {
            choice: Choice::take(option),
            place: place as u32,
        }
    }

    /// The move that skips the same option.
    #[inline(always)]
    pub fn skipped(self) -> Move {
        Move {
            choice: Choice::skip(self.choice.option()),
            ..self
        }
    }
}

/// What a level turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// It has no solution. The level is good only for popping.
    Dead,
    /// The options taken so far are its one solution.
    Solved,
    /// It is settled, and needs a branch.
    Open,
}

/// How a level branches. Its moves divide the level's solutions among them with no overlap.
///
/// An item that takes exactly one more option gives a move for each of its options. Any other gives
/// two, which take and skip its first option.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    /// The primary item branched on, unless no item needs anything more.
    pub item: Option<u32>,
    /// In how many ways the item can get its next option; each is about as likely as another.
    pub ways: u32,
}

/// Which item to branch on. Ties go to the earliest.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Order<'a> {
    /// The one with the fewest ways to go on.
    Fewest,
    /// The same, with each number multiplied by the item's weight.
    Weighted(&'a [f32]),
    /// The first, unless it has many times the fewest ways. That keeps to one front, along which
    /// sub-problems recur.
    Sweep,
}

impl<'a> Order<'a> {
    /// How many times the fewest ways the first item of a sweep may have.
    const LENIENCE: i32 = 4;

    #[inline(always)]
    fn weights(self) -> Option<&'a [f32]> {
        if let Order::Weighted(weights) = self {
            Some(weights)
        } else {
            None
        }
    }

    /// Decides between the item with the best score and the `first`, given the `spare` of each.
    #[inline(always)]
    fn pick<T: Copy>(
        self,
        best: T,
        first: impl FnOnce() -> Option<T>,
        spare: impl Fn(T) -> i32,
    ) -> T {
        let is_near = |&first: &T| spare(first) / Order::LENIENCE <= spare(best);
        matches!(self, Order::Sweep)
            .then(first)
            .flatten()
            .filter(is_near)
            .unwrap_or(best)
    }
}

/// What the engines report as they go.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// The options taken on the way to the top level, forced ones too. The search cuts it back when
    /// it pops.
    pub taken: Vec<u32>,
    /// Effort so far, in units of about one processor cycle. It stands in for the clock in every
    /// tuning decision.
    pub work: u64,
    pub counters: Counters,
}

/// Declares `Counters` with a sum over all its fields.
macro_rules! counters {
    ($($(#[$doc:meta])* $field:ident),* $(,)?) => {
        /// How often each technique came into play.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct Counters {
            $($(#[$doc])* pub $field: u64,)*
        }

        impl std::ops::AddAssign for Counters {
            fn add_assign(&mut self, other: Counters) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

counters! {
    nodes,
    /// Nodes of the links engine.
    links_nodes,
    /// Nodes in frames of more than four words.
    wide_nodes,
    dead_ends,
    /// Look-aheads that removed an option.
    prunings,
    repacks,
    leaves,
    handoffs,
    products,
    memo_hits,
    /// Times that work was given to another thread.
    donations,
    restarts,
    /// Counts that were cut down by symmetry.
    symmetries,
}

/// An item has too few options left.
struct Starved;

trait Engine {
    /// Opens a level that is a copy of the top one.
    fn push(&mut self);

    /// Returns to the level below, exactly as it was.
    fn pop(&mut self);

    /// Makes the moves in the top level, then all that they force. Taking an option that is not
    /// live is a dead end.
    fn restrict(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node;

    /// Appends the moves of the best branch of a settled level. The level is then good only for
    /// making those moves in levels above it.
    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch;

    /// How many options are live at a settled level.
    fn live_count(&self) -> usize;

    /// Appends a move that takes each live option, in the model's order.
    fn live_options(&self, moves: &mut Vec<Move>);
}

/// Completes a branch on an item that is not simply covered once: take its first option, or skip
/// it.
#[inline(always)]
fn take_or_skip(first: Move, moves: &mut Vec<Move>) {
    moves.extend([first, first.skipped()]);
}

//! What differs from one question to another. The depth-first loop is compiled once for each goal.

mod bound;
mod columns;
mod compile;
mod count;
mod find;
mod incumbents;
mod minimize;
mod outbox;
mod visit;

use quadrille_base::{Count, Ledger, Question};
use quadrille_engine::{Branch, Engine, Move, Status};

use super::path::{Kind, Path};
use super::{Context, Searcher, Slice};

pub use compile::{Compiled, Compiling};
pub use count::Counting;
pub use find::Finding;
pub use incumbents::{Incumbents, Scale, relative_gap, saturate};
pub use minimize::Minimizing;
pub use outbox::Outbox;
pub use visit::Visiting;

/// What a goal wants of a leaf.
#[derive(Debug)]
pub enum LeafUse {
    None,
    Count,
    /// Its solutions, unless they are more than about this many.
    List(u64),
}

/// The points at which a question has its say. `taken` is always the options on the path.
pub trait Goal {
    /// The options taken are a solution.
    fn solved(&mut self, context: &Context, taken: &[u32]);

    /// What the memo should hold for the subtree just finished, if it may be passed over when it
    /// recurs. `since_key` are the options that were taken after its key was made.
    fn memo_entry(&mut self, context: &Context, count: &Count, since_key: &[u32]) -> Option<Count>;

    /// The count of a node for which the memo has this entry.
    fn recalled(&mut self, _context: &Context, entry: Count) -> Count {
        entry
    }

    fn leaf_use(&self, taken: &[u32]) -> LeafUse;

    /// The engine's leaf has this many solutions, and has listed them if that was asked.
    fn leaf_solved(
        &mut self,
        _context: &Context,
        _engine: &impl Engine,
        _count: usize,
        _taken: &[u32],
        _random: Option<&mut fastrand::Rng>,
    ) {
    }

    /// Removes the options of an open node that cannot serve the goal.
    fn narrow(
        &mut self,
        _context: &Context,
        _engine: &mut impl Engine,
        _path: &mut Path,
        _ledger: &mut Ledger,
    ) -> Status {
        Status::Open
    }

    /// Puts the moves of a branch in the order to try them.
    fn order(
        &mut self,
        _context: &Context,
        branch: Branch,
        moves: &mut [Move],
        random: Option<&mut fastrand::Rng>,
    ) {
        let Some(random) = random else { return };
        match moves {
            // Taking an option one time in `ways` is as if the item's options had been shuffled.
            [take, skip] if skip.choice.is_skip() => {
                if random.u32(..branch.ways) > 0 {
                    std::mem::swap(take, skip);
                }
            }
            _ => random.shuffle(moves),
        }
    }

    fn cube_entered(&mut self, _context: &Context, _path: &Path) {}

    // For a goal that keeps the shape of the tree. The path is still at the node that has finished.
    fn child_finished(&mut self, _context: &Context, _path: &Path) {}
    fn frame_finished(&mut self, _context: &Context, _depth: usize, _kind: Kind) {}
    fn cube_finished(&mut self, _context: &Context, _path: &Path) {}

    /// The size of the solutions that wait for delivery.
    fn waiting(&self) -> usize {
        0
    }
}

/// The goal of any question. It is told apart once for a slice, and not at each node.
#[derive(Debug)]
pub enum AnyGoal {
    Count(Counting),
    Visit(Visiting),
    Find(Finding),
    Minimize(Box<Minimizing>),
    Compile(Compiling),
}

impl AnyGoal {
    pub fn new(question: Question) -> AnyGoal {
        match question {
            Question::Count => AnyGoal::Count(Counting),
            Question::Visit => AnyGoal::Visit(Visiting::default()),
            Question::Find => AnyGoal::Find(Finding::default()),
            Question::Minimize(_) => AnyGoal::Minimize(Box::default()),
            Question::Compile { .. } => AnyGoal::Compile(Compiling::default()),
        }
    }

    /// Searches for a slice, after entering the path's cube if it has not been entered.
    pub fn pursue(
        &mut self,
        searcher: &mut Searcher<impl Engine>,
        context: &Context,
        slice: Slice,
    ) {
        fn pursue(
            goal: &mut impl Goal,
            searcher: &mut Searcher<impl Engine>,
            context: &Context,
            slice: Slice,
        ) {
            if !searcher.path.is_busy() {
                searcher.start(goal, context);
            }
            searcher.run(goal, context, slice);
        }
        match self {
            AnyGoal::Count(goal) => pursue(goal, searcher, context, slice),
            AnyGoal::Visit(goal) => pursue(goal, searcher, context, slice),
            AnyGoal::Find(goal) => pursue(goal, searcher, context, slice),
            AnyGoal::Compile(goal) => pursue(goal, searcher, context, slice),
            AnyGoal::Minimize(goal) => pursue(&mut **goal, searcher, context, slice),
        }
    }

    /// Exchanges its outbox with another, if it has one.
    pub fn swap_outbox(&mut self, other: &mut Outbox) {
        if let AnyGoal::Visit(goal) | AnyGoal::Find(Finding(goal)) = self {
            std::mem::swap(&mut goal.outbox, other);
        }
    }
}

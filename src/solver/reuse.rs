//! Searchers that finished queries leave for later ones on the same model.
//!
//! Setting an engine up takes longer than a small query does, such as a Sudoku. So a few are kept,
//! outside the models, until their model is dropped or later ones push them out. A kept searcher
//! has forgotten all that it learned, and has no effect on any answer.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::engine::{Capacity, Cpu, Hybrid};
use crate::model::{Frozen, Problem};
use crate::runtime::threads::lock;
use crate::search::{Context, Searcher};
use crate::tuning::{KEPT_BYTES, KEPT_ENGINES, KEPT_ENTRIES};

struct Kept {
    problem: Arc<Problem>,
    /// What its engine was made for.
    capacity: Capacity,
    cpu: Cpu,
    searcher: Box<Searcher<Hybrid>>,
}

impl Kept {
    /// About the most memory that it holds.
    fn bytes(&self) -> usize {
        self.capacity.bytes + 64 * (self.problem.items.len() + self.problem.item_count())
    }
}

struct Shelf {
    /// Oldest first.
    kept: VecDeque<Kept>,
    bytes: usize,
}

static SHELF: Mutex<Shelf> = Mutex::new(Shelf {
    kept: VecDeque::new(),
    bytes: 0,
});

impl Shelf {
    fn remove(&mut self, position: usize) -> Option<Kept> {
        self.kept
            .remove(position)
            .inspect(|kept| self.bytes -= kept.bytes())
    }

    fn take_latest(&mut self, is_wanted: impl Fn(&Kept) -> bool) -> Option<Kept> {
        self.remove(self.kept.iter().rposition(is_wanted)?)
    }
}

/// A searcher with nothing learned: one that an earlier query left, or else a new one.
pub(super) fn searcher(context: &Context) -> Box<Searcher<Hybrid>> {
    let fits = |kept: &Kept| {
        Arc::ptr_eq(&kept.problem, &context.problem)
            && kept.capacity == context.capacity
            && kept.cpu == context.settings.cpu
    };
    let kept = lock(&SHELF).take_latest(fits);
    let Some(Kept { mut searcher, .. }) = kept else {
        return Box::new(Searcher::new(context.new_engine(), context));
    };
    searcher.reset(context);
    searcher
}

/// Keeps a searcher for later queries, unless it is large, and so its set-up small beside its
/// search.
pub(super) fn keep(context: &Context, searcher: Box<Searcher<Hybrid>>) {
    let kept = Kept {
        problem: Arc::clone(&context.problem),
        capacity: context.capacity,
        cpu: context.settings.cpu,
        searcher,
    };
    if context.problem.items.len() > KEPT_ENTRIES
        || 2 * kept.bytes() > KEPT_BYTES
        || std::thread::panicking()
    {
        return;
    }
    let mut shelf = lock(&SHELF);
    shelf.bytes += kept.bytes();
    shelf.kept.push_back(kept);
    while shelf.kept.len() > KEPT_ENGINES || shelf.bytes > KEPT_BYTES {
        shelf.remove(0);
    }
}

/// Every query borrows its model, so none is running now, and none will leave a searcher later.
impl Drop for Frozen {
    fn drop(&mut self) {
        while Arc::strong_count(&self.problem) > 1 {
            let kept = lock(&SHELF).take_latest(|kept| Arc::ptr_eq(&kept.problem, &self.problem));
            if kept.is_none() {
                break;
            }
        }
    }
}

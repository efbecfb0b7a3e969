//! Linear refutation as a method, until a solution is known.

use quadrille_linear::search;

use super::task::{TaskKind, refutation_forecast};
use crate::schedule::{Entry, Threads};

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    // Branch and bound begins with the same test.
    start: |context, _, thread| (!context.question.is_minimizing()).then(|| KIND.start(thread)),
};

const KIND: TaskKind = TaskKind {
    task: search::refute_by_relaxation,
    ends_with_solution: true,
    forecast: refutation_forecast,
};

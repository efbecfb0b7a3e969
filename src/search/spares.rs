//! Searches that finished queries leave with their model, for later ones.
//!
//! Setting an engine up takes longer than a small query does, such as a Sudoku. A model keeps as
//! many as have run on it at once. They have forgotten all that they learned, and have no effect on
//! any answer.

use std::sync::{Arc, Mutex};

use quadrille_base::Problem;
use quadrille_base::threads::lock;
use quadrille_engine::{Capacity, Cpu};

use super::{Context, Search};

/// The most bytes of one that is kept. A larger one's set-up is small beside its search.
const MOST_BYTES: usize = 1 << 26;

/// What an engine was made for.
#[derive(Debug)]
pub(super) struct Fit {
    problem: Arc<Problem>,
    capacity: Capacity,
    cpu: Cpu,
}

impl Fit {
    pub fn of(context: &Context) -> Fit {
        Fit {
            problem: Arc::clone(&context.problem),
            capacity: context.capacity,
            cpu: context.settings.cpu,
        }
    }

    fn suits(&self, context: &Context) -> bool {
        Arc::ptr_eq(&self.problem, &context.problem)
            && self.capacity == context.capacity
            && self.cpu == context.settings.cpu
    }
}

/// It is empty until a query has ended, and that first one leaves nothing: most models are asked
/// once, and a program may hold very many.
#[derive(Debug, Default)]
pub struct Spares(Mutex<Option<Vec<Box<Search>>>>);

impl Spares {
    /// The latest, if it suits. Otherwise that is dropped.
    pub(super) fn take(&self, context: &Context) -> Option<Box<Search>> {
        let latest = lock(&self.0).as_mut()?.pop();
        latest.filter(|search| search.fit.suits(context))
    }

    pub fn keep(&self, search: Box<Search>) {
        let bytes = search.fit.capacity.bytes + search.fit.problem.copy_bytes();
        if bytes > MOST_BYTES || std::thread::panicking() {
            return;
        }
        match &mut *lock(&self.0) {
            Some(kept) => kept.push(search),
            first => *first = Some(Vec::new()),
        }
    }
}

//! Printing solutions until there have been enough.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use crate::exit::Failure;

/// How many solutions `--all` and `--limit` ask for, and how many have been printed.
#[derive(Debug)]
pub struct Listing {
    wanted: u64,
    printed: u64,
}

impl Listing {
    pub fn new(all: bool, limit: Option<NonZeroU64>) -> Listing {
        let wanted = if all {
            u64::MAX
        } else {
            limit.map_or(1, u64::from)
        };
        Listing { wanted, printed: 0 }
    }

    pub fn wants_one(&self) -> bool {
        self.wanted == 1
    }

    pub fn is_empty(&self) -> bool {
        self.printed == 0
    }

    /// Counts a solution whose printing went as `outcome` says. Breaks with that if it failed or
    /// was the last wanted.
    pub fn add(&mut self, outcome: Result<(), Failure>) -> ControlFlow<Result<(), Failure>> {
        self.printed += 1;
        match outcome {
            Ok(()) if self.printed < self.wanted => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        }
    }
}

//! A strategy's place in a schedule, and its account of work.
//!
//! Each slice of the complete search earns every strategy credit by its share, and a strategy runs
//! while it has credit. That goes by work alone, so the order of slices on one thread is
//! repeatable.

use super::{METHODS, Method, Strategy, Turn, Verdict};
use crate::runtime::Ledger;
use crate::search::Context;
use crate::search::goal::Outbox;

#[derive(Debug)]
pub(super) struct Slot {
    method: &'static Method,
    /// It is set up when it first has a turn.
    strategy: Option<Box<dyn Strategy>>,
    credit: f64,
    pub ledger: Ledger,
}

impl Slot {
    /// A slot for each strategy that is allowed and can take the question.
    pub fn all(context: &Context) -> Vec<Slot> {
        let allowed = context.settings.techniques.strategies;
        let takes_part = |&(bit, method): &(usize, &Method)| {
            allowed >> bit & 1 == 1 && (method.accepts)(context)
        };
        let slot = |(_, method)| Slot {
            method,
            strategy: None,
            credit: 0.0,
            ledger: Ledger::default(),
        };
        METHODS
            .iter()
            .enumerate()
            .filter(takes_part)
            .map(slot)
            .collect()
    }

    /// Credits it for some work of the complete search. Until it starts, it saves up in full.
    pub fn earn(&mut self, work: u64) {
        self.credit += work as f64
            * self
                .strategy
                .as_ref()
                .map_or(1.0, |strategy| strategy.share());
    }

    /// Whether it should have the next slice, when the complete search has this ledger.
    pub fn is_due(&self, context: &Context, search: &Ledger) -> bool {
        self.credit > 0.0 && (self.strategy.is_some() || (self.method.is_due)(context, search))
    }

    /// Gives it a slice.
    pub fn run(&mut self, context: &Context, thread: usize, outbox: &mut Outbox) -> Verdict {
        let strategy = self
            .strategy
            .get_or_insert_with(|| (self.method.start)(context, thread));
        let mut ledger = Ledger::default();
        let verdict = strategy.advance(&mut Turn {
            context,
            ledger: &mut ledger,
            outbox,
        });
        self.credit -= ledger.work.max(1) as f64;
        context.charge(ledger.work, ledger.nodes);
        self.ledger.absorb(ledger);
        verdict
    }
}

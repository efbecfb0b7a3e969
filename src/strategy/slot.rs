//! A strategy's place in a schedule, and its accounts of work and memory.
//!
//! Each slice of the complete search earns every strategy credit by its share, and a strategy runs
//! while it has credit. That goes by work alone, so the order of slices on one thread is
//! repeatable.

use super::{METHODS, Method, Placement, Strategy, Turn, Verdict};
use crate::runtime::Ledger;
use crate::search::Context;
use crate::search::goal::Outbox;

#[derive(Debug)]
enum Stage {
    Waiting,
    Running(Box<dyn Strategy>),
    Ended,
}

#[derive(Debug)]
pub(super) struct Slot {
    method: &'static Method,
    stage: Stage,
    credit: f64,
    reserved: usize,
    pub ledger: Ledger,
}

impl Slot {
    pub fn new(method: &'static Method) -> Slot {
        Slot {
            method,
            stage: Stage::Waiting,
            credit: 0.0,
            reserved: 0,
            ledger: Ledger::default(),
        }
    }

    /// A slot for each strategy that is allowed, can take the question, and runs on this thread.
    pub fn all(context: &Context, thread: usize) -> Vec<Slot> {
        let allowed = context.settings.techniques.strategies;
        let mut threads = (0..context.settings.threads).cycle();
        let mut slots = Vec::new();
        for (bit, method) in METHODS.iter().enumerate() {
            let takes_part = allowed >> bit & 1 == 1 && (method.accepts)(context);
            if takes_part
                && (method.placement == Placement::EachThread || threads.next() == Some(thread))
            {
                slots.push(Slot::new(method));
            }
        }
        slots
    }

    /// The one that should have the next slice, if the complete search, with this ledger, should
    /// not.
    pub fn most_due<'a>(
        slots: &'a mut [Slot],
        context: &Context,
        search: &Ledger,
    ) -> Option<&'a mut Slot> {
        let is_due = |slot: &&mut Slot| {
            slot.credit > 0.0
                && match slot.stage {
                    Stage::Waiting => (slot.method.is_due)(context, search),
                    Stage::Running(_) => true,
                    Stage::Ended => false,
                }
        };
        slots
            .iter_mut()
            .filter(is_due)
            .max_by(|one, other| one.credit.total_cmp(&other.credit))
    }

    /// Credits it for some work of the complete search. Until it starts, it saves up in full.
    pub fn earn(&mut self, work: u64) {
        let share = match &self.stage {
            Stage::Running(strategy) => strategy.share(),
            _ => 1.0,
        };
        self.credit += work as f64 * share;
    }

    /// Gives it a slice, after setting it up if this is its first.
    pub fn run(&mut self, context: &Context, thread: usize, outbox: &mut Outbox) -> Verdict {
        if let Stage::Waiting = self.stage {
            self.stage = Stage::Running((self.method.start)(context, thread));
        }
        let Stage::Running(strategy) = &mut self.stage else {
            return Verdict::GaveUp;
        };
        let mut ledger = Ledger::default();
        let reserved = &mut self.reserved;
        let verdict = strategy.advance(&mut Turn {
            context,
            ledger: &mut ledger,
            outbox,
            reserved,
        });
        self.credit -= ledger.work.max(1) as f64;
        context.charge(ledger.work, ledger.nodes);
        self.ledger.absorb(ledger);
        if verdict != Verdict::Undecided {
            self.stage = Stage::Ended;
            context.reserve(&mut self.reserved, 0);
        }
        verdict
    }
}

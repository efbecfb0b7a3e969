//! A strategy's place in a schedule, and its accounts of work and memory.
//!
//! Each slice of the complete search earns every strategy credit by its share, and a strategy runs
//! while it has credit. That goes by work alone, so the order of slices on one thread is
//! repeatable.

use super::{Answer, METHODS, Method, Placement, Strategy, Turn, Verdict};
use crate::engine::Hybrid;
use crate::runtime::Ledger;
use crate::search::goal::Outbox;
use crate::search::{Context, Searcher};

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
    /// The complete search's work that it has been credited for.
    earned_for: u64,
    reserved: usize,
    pub ledger: Ledger,
    pub answer: Option<Answer>,
}

impl Slot {
    pub fn new(method: &'static Method) -> Slot {
        Slot {
            method,
            stage: Stage::Waiting,
            credit: 0.0,
            earned_for: 0,
            reserved: 0,
            answer: None,
            ledger: Ledger::default(),
        }
    }

    /// The methods that are allowed, and can take the question.
    fn methods(context: &Context) -> impl Iterator<Item = &'static Method> {
        let allowed = context.settings.techniques.strategies;
        let takes_part = move |&(bit, method): &(usize, &Method)| {
            let is_sound = method.heeds_constraints || !context.has_constraints();
            allowed >> bit & 1 == 1 && is_sound && (method.accepts)(context)
        };
        METHODS
            .iter()
            .enumerate()
            .filter(takes_part)
            .map(|(_, method)| method)
    }

    /// A slot for each strategy that runs on this thread.
    pub fn all(context: &Context, thread: usize) -> Vec<Slot> {
        let mut threads = (0..context.settings.threads).cycle();
        let is_here = |method: &&Method| match method.placement {
            Placement::EachThread => true,
            Placement::OneThread => threads.next() == Some(thread),
            Placement::AllThreads => false,
        };
        Slot::methods(context)
            .filter(is_here)
            .map(Slot::new)
            .collect()
    }

    /// A slot for each strategy that uses all the threads.
    pub fn of_team(context: &Context) -> Vec<Slot> {
        Slot::methods(context)
            .filter(|method| method.placement == Placement::AllThreads)
            .map(Slot::new)
            .collect()
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.stage, Stage::Ended)
    }

    fn strategy(&self) -> Option<&dyn Strategy> {
        match &self.stage {
            Stage::Running(strategy) => Some(&**strategy),
            _ => None,
        }
    }

    /// Whether it claims as much work as the complete search, or more.
    pub fn is_leading(&self) -> bool {
        self.strategy()
            .is_some_and(|strategy| strategy.share() >= 1.0)
    }

    pub fn work_left(&self) -> Option<f64> {
        self.strategy()?.work_left()
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        self.strategy()?.save()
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

    pub fn observe(&mut self, search: &Searcher<Hybrid>) {
        if let Stage::Running(strategy) = &mut self.stage {
            strategy.observe(search);
        }
    }

    /// Credits it for some work of the complete search. Until it starts, it saves up in full.
    pub fn earn(&mut self, work: u64) {
        let share = self.strategy().map_or(1.0, Strategy::share);
        self.earned_for += work;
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
            answer: &mut self.answer,
        });
        self.credit -= ledger.work.max(1) as f64;
        if !self.method.saves_up && !self.is_leading() {
            // What it saved up, or earned as a leader, was on another forecast.
            self.credit = self
                .credit
                .min(self.strategy().map_or(0.0, Strategy::share) * self.earned_for as f64);
        }
        context.charge(ledger.work, ledger.nodes);
        self.ledger.absorb(ledger);
        if verdict != Verdict::Undecided {
            self.stage = Stage::Ended;
            context.reserve(&mut self.reserved, 0);
        }
        verdict
    }
}

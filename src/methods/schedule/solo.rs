//! One method by itself, on a problem of its own, for another method to run a slice at a time.

use quadrille_base::{Agenda, Ledger, Pool, Verdict};
use quadrille_search::Context;

use super::lane::{Lane, Round};
use super::{Entry, Position};

#[derive(Debug)]
pub struct Solo {
    pub context: Context,
    pub(super) lane: Lane,
    agenda: Agenda,
}

impl Solo {
    pub fn new(entry: &Entry, context: Context) -> Solo {
        let start = Position::start();
        let mut lane = Lane::default();
        lane.add(entry, &context, &start, 0);
        Solo {
            context,
            lane,
            agenda: Agenda::of(start.cubes),
        }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.lane.ledger
    }

    /// Gives it one slice. One that does not take the question has given up.
    pub fn advance(&mut self) -> Verdict {
        self.advance_copy(0)
    }

    pub(super) fn advance_copy(&mut self, copy: usize) -> Verdict {
        let round = Round {
            work: u64::MAX,
            deadline: None,
            outbox: usize::MAX,
            is_threaded: false,
            can_restart: false,
        };
        if self.lane.slots.is_empty() {
            return Verdict::GaveUp;
        }
        let verdict = self
            .lane
            .run(copy, &self.context, &Pool::new(&mut self.agenda), round);
        match self.agenda.is_done() {
            true => Verdict::Exhausted,
            false => verdict,
        }
    }
}

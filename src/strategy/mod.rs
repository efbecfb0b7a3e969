//! Whole methods that run beside the complete search, and the schedule that shares work among them.
//!
//! A strategy is one module with a [`Method`], which says when to start it, and a [`Strategy`],
//! which advances by a slice of work at a time and reports what it finds. To add one, name its
//! method in [`METHODS`]. The complete search is never interrupted for good, so a strategy may be
//! incomplete, and may give up.

mod background;
mod carve;
mod conflict;
mod forecast;
mod local;
mod luby;
mod outlook;
mod parity;
mod rehearsal;
mod relaxation;
mod restarts;
mod schedule;
mod slot;
mod sweep;
mod team;
#[cfg(test)]
mod testing;
mod worker;

use std::fmt::Debug;

pub(crate) use schedule::{Position, Schedule};

use crate::count::Count;
use crate::diagram::Family;
use crate::engine::Hybrid;
use crate::runtime::Ledger;
use crate::search::goal::Outbox;
use crate::search::{Context, Question, Searcher};

/// Every strategy. `Techniques::strategies` has a bit for each.
const METHODS: &[Method] = &[
    // Finding.
    restarts::METHOD,
    conflict::METHOD,
    local::METHOD,
    // Counting.
    sweep::METHOD,
    // Refuting.
    parity::METHOD,
    relaxation::REFUTATION,
    // Minimizing.
    relaxation::BRANCH_AND_BOUND,
    relaxation::NEIGHBORHOODS,
    // Branching.
    rehearsal::METHOD,
];

/// The bit of the last of them.
#[cfg(test)]
pub(crate) const REHEARSAL_ALONE: u32 = 1 << (METHODS.len() - 1);

/// When and where a strategy starts.
#[derive(Debug)]
struct Method {
    placement: Placement,
    /// Whether it is sound for a model with constraints of the user's own. One that does not
    /// consult them may refute and bound, but must not count or report solutions.
    heeds_constraints: bool,
    /// Whether it may spend all the credit from before its start, whatever its share since.
    saves_up: bool,
    /// Whether it can take this question and this model. It is asked once, and must be cheap.
    accepts: fn(&Context) -> bool,
    /// Whether the complete search, with this ledger, has run for about as long as the set-up will.
    is_due: fn(&Context, &Ledger) -> bool,
    /// Sets it up, on the thread with this number.
    start: fn(&Context, usize) -> Box<dyn Strategy>,
}

/// Where a strategy runs when there are several threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Placement {
    /// A copy on each.
    EachThread,
    /// On one. Such strategies are dealt out among the threads, so that they run at once.
    OneThread,
    /// It starts threads of its own, while the complete search waits. Only these may give an
    /// [`Answer`].
    AllThreads,
}

trait Strategy: Debug + Send {
    /// Works for about one slice of the context's pace, and books that in the turn's ledger.
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict;

    /// Is shown the complete search of its thread, after each slice of that.
    fn observe(&mut self, _search: &Searcher<Hybrid>) {}

    /// The work that it should get for each unit of the complete search's, as things stand.
    fn share(&self) -> f64;

    /// The work that it expects to need for its answer, if it can tell.
    fn work_left(&self) -> Option<f64> {
        None
    }

    /// Its progress, for a later search to give back in the context's origin.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

/// The whole of a count, from the context's origin on.
#[derive(Debug)]
enum Answer {
    Count(Count),
    Family(Box<Family>),
}

/// What a slice of a strategy came to.
#[derive(Debug, PartialEq)]
enum Verdict {
    Undecided,
    /// It can do no more, and is dropped.
    GaveUp,
    /// It has reported every solution that matters to the question, under the assumptions. A count
    /// takes no reports, so there it says that there is no solution, unless it has
    /// given an [`Answer`].
    Exhausted,
}

/// What a strategy works with, and reports to.
struct Turn<'a> {
    context: &'a Context,
    ledger: &'a mut Ledger,
    outbox: &'a mut Outbox,
    /// The bytes of the budget that the strategy holds.
    reserved: &'a mut usize,
    answer: &'a mut Option<Answer>,
}

impl Turn<'_> {
    /// Asks to hold this many bytes in all from now on. Says whether the budget allows it.
    fn reserve(&mut self, bytes: usize) -> bool {
        self.context.reserve(self.reserved, bytes)
    }

    fn answer(&mut self, answer: Answer) -> Verdict {
        *self.answer = Some(answer);
        Verdict::Exhausted
    }

    /// Reports a solution under the assumptions. It may be one that is known already.
    fn report(&mut self, options: impl Iterator<Item = u32> + Clone) {
        self.context.note_solvable();
        match self.context.question {
            Question::Find | Question::Visit => self.outbox.push(options),
            Question::Minimize(_) => self
                .context
                .incumbents()
                .offer(&self.context.problem, options),
            // A count must meet each solution once, so it takes none from outside its own cubes.
            _ => {}
        }
    }
}

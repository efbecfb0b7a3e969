//! What the schedule knows of a method, and what a method sees of the schedule.

use std::fmt;

use quadrille_base::{Count, Cubes, Ledger, Pool, Question, Verdict};
use quadrille_search::goal::Outbox;
use quadrille_search::symmetry::Reduced;
use quadrille_search::{Context, Tuning};
use quadrille_sweep::diagram::Family;

use super::lane::Slot;
use super::{Origin, Position};

/// The work that a method of luck has for each unit of its rival's forecast, where a solution or two
/// are the whole answer, and where they are only its beginning: the loss where it is the best method,
/// against the loss where another is.
const ODDS: (f64, f64) = (8.0, 0.001);

/// A method's line in the table.
#[derive(Debug)]
pub struct Entry {
    pub threads: Threads,
    /// Whether it is sound for a model with constraints of the user's own. One that does not
    /// consult them may refute and bound, but must not count or report solutions.
    pub heeds_constraints: bool,
    /// Makes it for a search from a position, on the thread with this number, if it takes the
    /// question and the model. Every query calls this, so set-up belongs in the first slice.
    pub start: fn(&Context, &Position, usize) -> Option<Box<dyn Method>>,
}

/// Where a method runs when there are several threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// On any one.
    One,
    /// A copy on each.
    Each,
    /// A copy on each, and the copies take cubes from the pool. No setting turns such a method
    /// off, and it never gives up, so every search ends.
    Cubes,
    /// On the first. While it leads, the other threads are its own to use.
    All,
}

pub trait Method: Send {
    /// The work that it expects to need for an answer, or nothing while it should not run. The
    /// least forecast leads. It is asked before every slice, so it must be quick.
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64>;

    /// Works for about one slice of the context's pace, and books that in the turn's ledger.
    fn advance(&mut self, turn: &mut Turn) -> Verdict;

    /// For a method that takes cubes: the solutions that it has counted in them.
    fn counted(&self) -> Count {
        Count::ZERO
    }

    /// For the same: adds what is left of the cube in hand to `cubes`.
    fn remaining(&self, _cubes: &mut Cubes) {}

    /// For the same: forgets both, since the schedule has them now, and adopts any `tuning`.
    fn let_go(&mut self, _context: &Context, _tuning: Option<&Tuning>) {}

    /// For the same: what it has learned of how to search.
    fn tuning(&self) -> Option<Tuning> {
        None
    }

    /// For a method that counts by itself: what a checkpoint should hold for it.
    fn origin(&self, _context: &Context, _standing: Standing) -> Option<Origin> {
        None
    }

    /// For the same: whether the parts of a split would share its work among them.
    fn is_divisible(&self) -> bool {
        false
    }

    /// For one that is divisible, once it can tell: its count so far, and the rest in about so many cubes
    /// that suit it. Their shares are their work.
    fn divided(&self, _context: &Context, _pieces: usize) -> Option<(Count, Cubes)> {
        None
    }

    /// For a method that is about to start a listing over: the size of the solutions that are worth
    /// holding back until then.
    fn most_held(&self) -> usize {
        0
    }
}

/// As a bound of the trait, it would be compiled for all that any method holds.
impl fmt::Debug for dyn Method + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Method")
    }
}

/// How things stand on a method's thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// The work of this method so far, that of all methods, and that of those that take cubes.
    pub own: u64,
    pub all: u64,
    pub on_cubes: u64,
    pub dead_ends: u64,
    /// The least forecast of the other methods.
    pub rival: f64,
}

impl Standing {
    pub fn has_waited(self, context: &Context, wait: Wait) -> bool {
        self.all >= work_of(context, wait)
    }

    /// The forecast, after a wait, of a method that gains as it goes and has no end in view. It
    /// leads while it has had less than this share of the work since the wait, by a forecast
    /// below zero that no other method takes for a rival's.
    pub fn by_share(self, context: &Context, wait: Wait, share: f64) -> Option<f64> {
        let since = self.all.checked_sub(work_of(context, wait))?;
        Some(match self.own as f64 <= share * since as f64 {
            true => -1.0,
            false => f64::INFINITY,
        })
    }

    /// The forecast, after a wait, of a method that may hit on a solution or a proof at any moment
    /// and cannot tell when. It grows with the method's own work, and its odds are halved once that
    /// is its `stamina`.
    pub fn by_luck(self, context: &Context, wait: Wait, stamina: f64) -> Option<f64> {
        let odds = match context.question {
            Question::Find => ODDS.0,
            _ => ODDS.1,
        };
        let own = self.own as f64;
        let forecast = (own + work_of(context, wait) as f64) / odds * (1.0 + own / stamina);
        self.has_waited(context, wait).then_some(forecast)
    }
}

/// Work before something dear is begun, and more for each entry of the model.
pub type Wait = (u64, u64);

fn work_of(context: &Context, (work, per_entry): Wait) -> u64 {
    let entries = context.problem.items.len() as u64;
    context.settings.pace.wait(work + per_entry * entries)
}

/// What a method has to say of the whole search.
#[derive(Debug)]
pub enum Answer {
    /// All the solutions, with those before the position that it started from.
    Count(Count),
    Family(Box<Family>),
    /// The same as a number so far and the cubes that are left, for the count to go on from.
    Position(Count, Cubes),
    /// The search should go on with this tuning, if there is one, and then start over as it says.
    Change(Option<Box<Tuning>>, Option<Restart>),
}

/// The cubes to start over with.
#[derive(Debug)]
pub enum Restart {
    /// Those of the last start.
    Same,
    /// These, which stand for all the work of the first.
    With(Box<Reduced>),
}

/// What a method works with in one slice, and reports to.
#[derive(Debug)]
pub struct Turn<'a, 'p> {
    pub context: &'a Context,
    pub standing: Standing,
    pub ledger: Ledger,
    /// How many threads it may use.
    pub threads: usize,
    /// Whether a [`Restart`] would be followed.
    pub can_restart: bool,
    /// Ends the round, so that the schedule can act on it.
    pub answer: Option<Answer>,
    /// The cubes that no one has taken, the solutions that were met in taken ones, and the size of
    /// those at which to pause.
    pub pool: &'a Pool<'p>,
    pub outbox: &'a mut Outbox,
    pub most_outbox: usize,
    pub(super) reported: &'a mut Outbox,
    pub(super) reserved: &'a mut usize,
    pub(crate) peers: [&'a [Slot]; 2],
}

impl Turn<'_, '_> {
    /// Asks to hold this many bytes in all from now on. Says whether the budget allows it.
    pub fn reserve(&mut self, bytes: usize) -> bool {
        self.context.reserve(self.reserved, bytes)
    }

    /// The bytes that it holds.
    pub fn reserved(&self) -> usize {
        *self.reserved
    }

    /// Reports a solution under the assumptions. It may be one that is known already.
    pub fn report(&mut self, options: impl Iterator<Item = u32> + Clone) {
        let context = self.context;
        context.note_solvable();
        match context.question {
            Question::Find | Question::Visit => self.reported.push(options),
            Question::Minimize(_) => context.incumbents().offer(&context.problem, options),
            // A count must meet each solution once, so it takes none from outside its own cubes.
            _ => {}
        }
    }

    /// What another method on this thread has learned of how to search.
    pub fn tuning(&self) -> Option<Tuning> {
        let mut peers = self.peers.into_iter().flatten();
        peers.find_map(|peer| peer.method.tuning())
    }
}

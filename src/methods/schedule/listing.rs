//! Solutions on their way to the caller, and how a listing gives each of them once.
//!
//! A solution that a method found apart from the cubes is carved out of them. So are the first few
//! that were given, if the search starts over. More than those are held back while a method is
//! about to start it over, and are then dropped. Once more have been given, it cannot.

use quadrille_base::{OptionId, Question, Solution};
use quadrille_search::goal::Outbox;

use super::carve::carve;
use super::lane::Lane;
use super::{Method, Schedule};

/// Solutions that are given at once: how soon they come, against carving each out.
const EARLY_SOLUTIONS: usize = 8;
/// Options of undelivered solutions on one thread: solutions found in vain, against rounds.
const LARGEST_SOLO_OUTBOX: usize = 1 << 12;

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// Solutions that are in no cube.
    pub carved: Outbox,
    /// All that have been let out since the start, until they are too many.
    given: Vec<Solution>,
    has_given_many: bool,
    /// If the lanes' solutions are being held back: up to what size.
    most_held: Option<usize>,
}

impl Listing {
    pub fn can_restart(&self) -> bool {
        !self.has_given_many
    }

    pub fn deliver<'a>(&'a mut self, lanes: &'a mut [Lane]) -> Option<&'a [OptionId]> {
        if self.carved.has_more() {
            return Some(self.carved.deliver());
        }
        let lane = lanes.iter_mut().find(|lane| lane.outbox.has_more());
        Some(lane.filter(|_| self.most_held.is_none())?.outbox.deliver())
    }
}

impl Schedule {
    /// Whether `deliver` has a solution to give.
    pub fn has_solution(&self) -> bool {
        self.listing.carved.has_more()
            || self.listing.most_held.is_none() && self.lanes.iter().any(|it| it.outbox.has_more())
    }

    pub(super) fn undelivered(&self) -> impl Iterator<Item = &[OptionId]> {
        let outboxes = self.lanes.iter().map(|lane| &lane.outbox);
        let outboxes = outboxes.chain([&self.listing.carved]);
        outboxes.flat_map(Outbox::undelivered)
    }

    /// Drops what has been delivered. Returns the size of outbox that should end the next round,
    /// which grows with what the caller has taken, so that taking few does little.
    pub(super) fn ready_outboxes(&mut self, is_threaded: bool) -> usize {
        self.listing.carved.clear();
        if let Some(most) = self.listing.most_held {
            return most;
        }
        let mut delivered = 0;
        for lane in &mut self.lanes {
            delivered += lane.outbox.size();
            lane.outbox.clear();
        }
        match self.context.question {
            Question::Visit if is_threaded => self.context.settings.pace.largest_outbox,
            Question::Visit => (2 * delivered).clamp(1, LARGEST_SOLO_OUTBOX),
            _ => 1,
        }
    }

    /// Takes in the solutions that methods have found apart from the cubes.
    pub(super) fn adopt_reported(&mut self) {
        for thread in 0..self.lanes.len() {
            let reported = std::mem::take(&mut self.lanes[thread].reported);
            for solution in reported.undelivered() {
                match self.context.question {
                    Question::Visit => self.adopt(solution, 0),
                    _ => self.listing.carved.push(solution.iter().map(|it| it.0)),
                }
            }
        }
    }

    /// After a restart: drops the solutions that were held back, and carves out those given.
    pub(super) fn carve_given(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.outbox.clear());
        let given = self.listing.given.clone();
        for solution in &given {
            self.adopt(solution, given.len());
        }
    }

    /// Takes a solution's class out of the work that is left, and gives those of its members that
    /// are not among the first `known` given. One that is not in that work has been met already, or
    /// belongs to another part.
    fn adopt(&mut self, solution: &[OptionId], known: usize) {
        let context = &self.context;
        let mut class = context.images.class_of(solution);
        let cubes = self.remaining();
        let Some(cubes) = carve(&context.problem, &context.assumptions, &cubes, &class[0]) else {
            return;
        };
        self.take_back(None);
        self.agenda.cubes = cubes;
        let listing = &mut self.listing;
        class.retain(|member| !listing.given[..known].contains(member));
        for member in &class {
            listing.carved.push(member.iter().map(|option| option.0));
        }
        if listing.can_restart() {
            listing.given.extend(class);
        }
    }

    /// Decides, after a round, whether the lanes' solutions may be delivered.
    pub(super) fn hold_or_release(&mut self) {
        self.listing.most_held = None;
        let is_listing = self.context.question == Question::Visit && !self.is_finished();
        if !is_listing || self.listing.has_given_many {
            return;
        }
        let most = self.running().map(Method::most_held).max().unwrap_or(0);
        let outboxes = || self.lanes.iter().map(|lane| &lane.outbox);
        let count: usize = outboxes().map(|it| it.undelivered().len()).sum();
        let listing = &mut self.listing;
        if listing.given.len() + count <= EARLY_SOLUTIONS {
            let solutions = outboxes().flat_map(Outbox::undelivered);
            listing.given.extend(solutions.map(Solution::from));
        } else if outboxes().all(|it| it.size() < most) && self.context.check_limits().is_ok() {
            listing.most_held = Some(most);
        } else {
            listing.has_given_many = true;
            listing.given = Vec::new();
        }
    }
}

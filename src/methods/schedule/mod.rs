//! One search from start to end, by methods that are peers.
//!
//! The schedule owns the work that is left, as cubes, and the solutions so far. It advances in
//! *rounds*, in which each thread's `lane` gives slices of work to its methods. Between rounds no
//! thread is running, so the caller can take solutions or save a checkpoint with no locking, and an
//! iterator that is not asked for more does nothing.
//!
//! Only the schedule changes the cubes and the count, between rounds and after it has taken back
//! all that the methods hold.

mod carve;
mod lane;
mod listing;
mod method;
mod position;
mod solo;
#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

use quadrille_base::{
    Agenda, Count, Counters, Cubes, Instant, OptionId, Pool, Question, Solution, threads,
};
use quadrille_search::symmetry::Reduction;
use quadrille_search::{Context, Tuning, TuningSummary};
use quadrille_sweep::diagram::{Diagram, Family};

use lane::{Lane, Round};
use listing::Listing;

pub use method::{Answer, Entry, Method, Restart, Standing, Threads, Turn, Wait};
pub use position::{Origin, Position};
pub(crate) use solo::Solo;

/// Work on the calling thread before others start, and more for each entry: small queries' time,
/// against large ones' speed-up.
const SOLO_WORK: Wait = (3_000_000, 100);
/// A round adds this part to the work so far, within these bounds: how soon findings are acted on,
/// against stopping every thread.
const ROUND_GROWTH: f64 = 0.125;
const ROUND_WORK: (u64, u64) = (10_000_000, 300_000_000);
/// Work before a checkpoint carries the tuning: a good start, against the size of the file.
pub const TUNED_WORK: u64 = 100_000_000;

#[derive(Debug)]
pub struct Schedule {
    pub context: Context,
    methods: &'static [Entry],
    /// Whether only those that take cubes have been made. Most small queries end in their first slice,
    /// and making the others would take longer than that.
    lacks_methods: bool,
    /// The first works on the calling thread. The others are made when first needed.
    lanes: Vec<Lane>,
    /// How many threads the system is taken to allow.
    threads: usize,
    /// The work that no method holds, and the solutions that none does: counted, or delivered.
    agenda: Agenda,
    found: Count,
    /// The position that a restart goes back to.
    start: Position,
    /// How the solutions of the cubes make all the others, when compiling.
    reduction: Option<Reduction>,
    /// How many options had been fixed when the cubes were last taken back.
    fixed: usize,
    listing: Listing,
    /// All the solutions, if a method has compiled them by itself.
    family: Option<Box<Family>>,
}

/// How far a method has come that counts by itself and expects to finish first.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub work_done: u64,
    pub work_left: f64,
    pub is_divisible: bool,
}

/// Those of the methods that the settings allow, and that are sound for the model.
fn allowed<'a>(methods: &'a [Entry], context: &Context) -> impl Iterator<Item = &'a Entry> {
    let bits = context.settings.techniques.methods;
    let is_allowed = move |&(bit, entry): &(usize, &Entry)| {
        let is_on = bits >> bit & 1 == 1 || entry.threads == Threads::Cubes;
        is_on && (entry.heeds_constraints || !context.has_constraints())
    };
    let methods = methods.iter().enumerate();
    methods.filter(is_allowed).map(|(_, entry)| entry)
}

impl Schedule {
    pub fn new(methods: &'static [Entry], context: Context, mut start: Position) -> Schedule {
        let mut lane = Lane::default();
        let may_be_brief = matches!(context.question, Question::Find | Question::Count)
            && context.start.is_none()
            && context.settings.pace.patience > 0.0
            && start.origin.is_none();
        for entry in allowed(methods, &context) {
            if !may_be_brief || entry.threads == Threads::Cubes {
                lane.add(entry, &context, &start, 0);
            }
        }
        if !start.found.is_zero() || !start.held.is_empty() {
            context.note_solvable();
        }
        let mut listing = Listing::default();
        for solution in std::mem::take(&mut start.held) {
            let options = solution.iter().map(|option| option.0);
            match context.question {
                Question::Minimize(_) => context.incumbents().offer(&context.problem, options),
                _ => listing.carved.push(options),
            }
        }
        Schedule {
            methods,
            lacks_methods: may_be_brief,
            lanes: vec![lane],
            threads: context.settings.threads,
            context,
            agenda: Agenda::of(start.cubes.clone()),
            found: start.found.clone(),
            start,
            reduction: None,
            fixed: 0,
            listing,
            family: None,
        }
    }

    /// Whether all the work is done. Solutions may still be waiting for delivery.
    pub fn is_finished(&self) -> bool {
        self.agenda.is_done()
    }

    /// The work of every method on every thread so far.
    pub fn work(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.ledger.work).sum()
    }

    /// Searches for a while: at the latest until `deadline`, and for about `most_work` on each
    /// thread. Every solution so far must have been delivered.
    pub fn run_round(&mut self, deadline: Option<Instant>, most_work: u64) {
        debug_assert!(!self.has_solution());
        let standing = self.lanes[0].standing;
        let is_threaded = self.threads > 1
            && !self.lacks_methods
            && standing.has_waited(&self.context, SOLO_WORK)
            && self.lead().is_none();
        let pace = self.context.settings.pace;
        let least = if is_threaded {
            ROUND_WORK.0
        } else {
            pace.slice
        };
        let work = (ROUND_GROWTH * standing.all as f64) as u64;
        let round = Round {
            work: work.clamp(least, ROUND_WORK.1).min(most_work),
            deadline,
            outbox: self.ready_outboxes(is_threaded),
            is_threaded,
            can_restart: self.listing.can_restart(),
        };
        match is_threaded {
            true => self.run_together(round),
            false => self.lanes[0].work(&self.context, &Pool::new(&mut self.agenda), round),
        }
        self.conclude_round();
        if self.lacks_methods && !self.is_finished() && !self.has_solution() {
            self.lacks_methods = false;
            for entry in allowed(self.methods, &self.context) {
                if entry.threads != Threads::Cubes {
                    self.lanes[0].add(entry, &self.context, &self.start, 0);
                }
            }
        }
    }

    fn run_together(&mut self, round: Round) {
        let is_growing = self.lanes.len() < self.threads;
        let tuning = is_growing.then(|| self.tuning()).flatten();
        if is_growing {
            let standing = self.lanes[0].standing;
            self.lanes.resize_with(self.threads, || Lane {
                standing,
                ..Lane::default()
            });
            self.deal();
        }
        let context = &self.context;
        let pool = Pool::new(&mut self.agenda);
        let work = |thread, lane: &mut Lane| {
            if is_growing && thread > 0 {
                let copied = allowed(self.methods, context)
                    .filter(|entry| matches!(entry.threads, Threads::Each | Threads::Cubes));
                copied.for_each(|entry| lane.add(entry, context, &self.start, thread));
                for slot in &mut lane.slots {
                    slot.method.let_go(context, tuning.as_ref());
                }
            }
            lane.work(context, &pool, round);
        };
        let mut threads = self.threads;
        threads::run_each(&mut self.lanes[..self.threads], work, |refused| {
            threads = threads.min(refused);
            pool.end();
        });
        if threads < self.threads {
            self.threads = threads;
            self.take_back(None);
            self.deal();
        }
    }

    /// Deals the methods that run on one thread out among the threads that there are.
    fn deal(&mut self) {
        let mut singles = Vec::new();
        for lane in &mut self.lanes {
            singles.extend(lane.slots.extract_if(.., |it| it.threads == Threads::One));
        }
        for (slot, thread) in singles.into_iter().zip((0..self.threads).cycle()) {
            self.lanes[thread].slots.push(slot);
        }
    }

    /// Acts on what the methods have reported.
    fn conclude_round(&mut self) {
        let fixed = self.context.fixed().len();
        if std::mem::replace(&mut self.fixed, fixed) < fixed {
            // They apply from the start of each cube.
            self.take_back(None);
        }
        let is_exhausted = self.lanes.iter().any(|lane| lane.is_exhausted);
        self.adopt_reported();
        if is_exhausted || self.context.incumbents().is_proven() {
            self.take_back(None);
            self.agenda = Agenda::default();
        }
        for thread in 0..self.lanes.len() {
            if let Some(answer) = self.lanes[thread].answer.take() {
                self.follow(answer);
            }
        }
        self.hold_or_release();
    }

    fn follow(&mut self, answer: Answer) {
        match answer {
            Answer::Count(count) => self.follow(Answer::Position(count, Cubes::default())),
            Answer::Position(count, cubes) => {
                self.take_back(None);
                self.agenda = Agenda::of(cubes);
                self.found = count;
            }
            Answer::Family(family) => {
                self.follow(Answer::Count(family.count().clone()));
                self.family = Some(family);
            }
            Answer::Change(tuning, restart) => {
                self.take_back(tuning.as_deref());
                if let Some(restart) = restart.filter(|_| !self.is_finished()) {
                    self.restart(restart);
                }
            }
        }
    }

    /// Takes back the cubes and the counts that methods hold, and has them adopt any `tuning`.
    fn take_back(&mut self, tuning: Option<&Tuning>) {
        self.found = self.found();
        self.agenda = Agenda::of(self.remaining());
        for slot in self.lanes.iter_mut().flat_map(|lane| &mut lane.slots) {
            slot.method.let_go(&self.context, tuning);
        }
    }

    /// The one way to start over, after all has been taken back. Whatever was counted or compiled
    /// since the start is dropped, and whatever was listed is taken out of the cubes.
    fn restart(&mut self, restart: Restart) {
        if let Restart::With(reduced) = restart {
            self.start.cubes = reduced.cubes;
            self.reduction = Some(reduced.reduction);
            self.context.images = reduced.images;
        }
        self.agenda = Agenda::of(self.start.cubes.clone());
        match self.context.question {
            Question::Visit => return self.carve_given(),
            Question::Compile { .. } => self.context.compiled().roots.clear(),
            _ => {}
        }
        self.found = self.start.found.clone();
    }

    /// The method that has all the threads to itself, if one expects to finish first.
    pub fn lead(&self) -> Option<Lead> {
        let (leader, work_left) = self.lanes[0].leader(&self.context)?;
        (leader.threads == Threads::All && work_left > 0.0).then_some(Lead {
            work_done: leader.work,
            work_left: work_left * self.threads as f64,
            is_divisible: leader.method.is_divisible(),
        })
    }

    /// As [`Method::divided`], of the method that leads.
    pub fn divided(&self, pieces: usize) -> Option<(Count, Cubes)> {
        let (leader, _) = self.lanes[0].leader(&self.context)?;
        leader.method.divided(&self.context, pieces)
    }

    /// Whether compiling has filled the memory, with no other method to wait for.
    pub fn is_full(&self) -> bool {
        self.context.is_full() && self.lead().is_none()
    }

    /// Ends compiling. Returns the solutions so far, and the work that is left. `reduction` is that
    /// of the cubes that it was given, and becomes that of those returned.
    pub fn take_piece(&mut self, reduction: &mut Option<Reduction>) -> (Family, Cubes) {
        if let Some(family) = self.family.take() {
            return (*family, Cubes::default());
        }
        self.take_back(None);
        let reduction = reduction.get_or_insert_with(|| self.reduction.take().unwrap_or_default());
        let mut compiled = self.context.compiled();
        let mut diagram = std::mem::replace(&mut compiled.diagram, Diagram::new(0));
        let root = reduction.expand(&mut diagram, &[], compiled.roots.iter().collect());
        (Family::new(diagram, root), self.remaining())
    }

    /// The next solution that has been found, its options in no particular order.
    pub fn deliver(&mut self) -> Option<&[OptionId]> {
        let solution = self.listing.deliver(&mut self.lanes)?;
        self.found += Count::from(1u64);
        Some(solution)
    }

    /// The solutions counted or delivered so far, or met on the way to the cheapest.
    pub fn found(&self) -> Count {
        match self.context.question {
            Question::Visit | Question::Find => self.found.clone(),
            _ => self.running().map(Method::counted).sum::<Count>() + &self.found,
        }
    }

    /// The work that is left.
    pub fn remaining(&self) -> Cubes {
        let mut cubes = Cubes::default();
        self.running().for_each(|it| it.remaining(&mut cubes));
        cubes.extend(self.agenda.cubes.iter());
        cubes
    }

    pub fn tuning(&self) -> Option<Tuning> {
        self.running().find_map(Method::tuning)
    }

    /// What a checkpoint should carry of the tuning, unless it would soon be learned again.
    pub fn tuning_summary(&self) -> Option<Arc<TuningSummary>> {
        let is_long = self.work() >= self.context.settings.pace.wait(TUNED_WORK);
        let tuning = (is_long || self.start.tuning.is_some()).then(|| self.tuning())??;
        Some(Arc::new(tuning.summary()))
    }

    pub fn position(&self) -> Position {
        let mut held = Vec::from_iter(self.undelivered().map(Solution::from));
        let cheapest = self.context.incumbents().sorted();
        held.extend(cheapest.into_iter().map(|(_, solution)| solution));
        let mut position = Position {
            found: self.found(),
            held,
            cubes: self.context.images.unfold(self.remaining()),
            ..Position::default()
        };
        if !self.is_finished() {
            position.origin = self.lanes[0].origin(&self.context).map(Box::new);
            position.tuning = self.tuning_summary();
        }
        position
    }

    pub fn counters(&self) -> Counters {
        let mut counters = Counters::default();
        for lane in &self.lanes {
            counters += lane.ledger.report();
        }
        counters
    }

    fn running(&self) -> impl Iterator<Item = &(dyn Method + 'static)> {
        let slots = self.lanes.iter().flat_map(|lane| &lane.slots);
        slots.map(|slot| &*slot.method)
    }
}

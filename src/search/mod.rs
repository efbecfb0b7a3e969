//! The one driver: every query on every engine runs through [`Search`].
//!
//! A search advances in *rounds*. In a round, each thread's worker takes cubes from a common agenda
//! and walks them, giving work back when another runs out. Between rounds no thread is running, so
//! the caller can take solutions, report progress or save a checkpoint with no locking, and an
//! iterator that is not asked for more does nothing.

mod agenda;
mod bound;
mod failures;
mod key;
mod memo;
mod outbox;
mod pool;
mod probe;
mod scout;
mod settings;
mod shared;
mod stack;
pub(crate) mod symmetry;
mod tuner;
mod walker;
mod worker;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

pub(crate) use agenda::{Agenda, Cube, Weight};
pub(crate) use probe::{Probe, Prober};
pub use settings::StopReason;
pub(crate) use settings::{Goal, Limits, Settings, Techniques};

use crate::Count;
use crate::engine::{Choice, Counters};
use crate::model::{OptionId, Problem, Solution};
use outbox::Outbox;
use pool::Pool;
use shared::Shared;
use worker::{Round, Worker};

/// Work on the calling thread alone before others are started, so that small queries never pay for
/// them.
const SOLO_WORK: u64 = 3_000_000;

/// The longest round of several threads. Starting them takes a thousandth of this.
const LONGEST_ROUND: Duration = Duration::from_millis(100);

/// The most options of undelivered solutions that a worker holds: a few megabytes with threads, a
/// few pages without.
const LARGEST_OUTBOX: usize = 1 << 20;
const LARGEST_SOLO_OUTBOX: usize = 1 << 12;

/// How far a search has come, in a form that any other search of the same problem can go on from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// The solutions counted or delivered.
    pub found: Count,
    /// Solutions that were found but not delivered, or the cheapest so far.
    pub held: Vec<Solution>,
    pub agenda: Agenda,
}

impl Position {
    /// The start of a search under some choices.
    pub fn start(choices: &[Choice]) -> Position {
        Position {
            agenda: Agenda::of(choices),
            ..Position::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Search {
    shared: Shared,
    /// The first works on the calling thread. The others are made when first needed.
    workers: Vec<Option<Worker>>,
    agenda: Agenda,
    /// The count of the position that it started from, and the solutions delivered since.
    found: Count,
    /// The solutions held by the position that it started from.
    inherited: Outbox,
    /// The size of outbox that ends a round. It starts at one solution and doubles, so taking few
    /// does little.
    outbox_size: usize,
    /// The first worker's work when the search began.
    work_at_start: u64,
    /// The single cube that it started from, until symmetry has been looked for in that.
    unreduced: Option<(Vec<Choice>, Weight)>,
}

impl Search {
    /// A search with nothing to do until it is given a position.
    pub fn new(
        problem: &Arc<Problem>,
        goal: Goal,
        settings: Settings,
        limits: Limits,
        assumptions: Vec<Choice>,
    ) -> Search {
        let shared = Shared::new(Arc::clone(problem), goal, settings, limits, assumptions);
        let workers = vec![Some(Worker::new(&shared, 0))];
        let (agenda, found, inherited) = Default::default();
        Search {
            shared,
            workers,
            agenda,
            found,
            inherited,
            outbox_size: 1,
            work_at_start: 0,
            unreduced: None,
        }
    }

    /// Drops the work in hand and goes on from `position`, keeping the memo and all else that has
    /// been learned.
    pub fn go_to(&mut self, position: Position) {
        self.workers
            .iter_mut()
            .flatten()
            .for_each(|worker| worker.main.abandon());
        (self.agenda, self.found) = (position.agenda, position.found);
        self.unreduced = self
            .agenda
            .only_cube()
            .filter(|_| self.shared.settings.techniques.symmetry);
        self.work_at_start = self.first_worker().main.ledger.work;
        for solution in position.held {
            match self.shared.goal {
                Goal::Cheapest(_) => self
                    .shared
                    .incumbents()
                    .offer(&self.shared.problem, solution),
                _ => self.inherited.push(solution.iter().map(|option| option.0)),
            }
        }
    }

    pub fn assumptions(&self) -> &[Choice] {
        &self.shared.assumptions
    }

    /// Whether all the work is done. Solutions may still be waiting for delivery.
    pub fn is_finished(&self) -> bool {
        self.workers().any(|worker| worker.scouted_all)
            || self.agenda.is_empty() && !self.workers().any(|worker| worker.main.is_busy())
    }

    /// The limit that has been reached, if any.
    pub fn limit_reached(&self) -> Option<StopReason> {
        self.shared
            .limits
            .reached(self.shared.nodes.load(Ordering::Relaxed))
    }

    /// Searches for a while, and at the latest until `deadline`. Every solution so far must have
    /// been delivered.
    pub fn run_round(&mut self, deadline: Option<Instant>) {
        self.workers
            .iter_mut()
            .flatten()
            .flat_map(Worker::walkers_mut)
            .for_each(|walker| walker.outbox.clear());
        let (settings, work_done) = (
            self.shared.settings,
            self.first_worker().main.ledger.work - self.work_at_start,
        );
        let solo_work = match self.unreduced {
            _ if settings.stress.is_some() => 0,
            Some(_) => symmetry::patience(&self.shared.problem),
            None => SOLO_WORK,
        };
        if let Some((cube, weight)) = self.unreduced.take_if(|_| work_done >= solo_work) {
            return self.start_over(&cube, weight);
        }
        let mut round = Round {
            work: u64::MAX,
            deadline,
            outbox_size: self.outbox_size,
            delivery_work: 0,
        };
        if settings.threads > 1 && work_done >= solo_work {
            let longest = Instant::now() + LONGEST_ROUND;
            round.deadline = Some(deadline.map_or(longest, |deadline| deadline.min(longest)));
            if self.shared.goal == Goal::List && settings.stress.is_none() {
                // Solutions wait no longer than the search has taken so far.
                (round.outbox_size, round.delivery_work) = (LARGEST_OUTBOX, work_done);
            }
            return self.run_threads(round);
        }
        if settings.threads > 1 || self.unreduced.is_some() {
            round.work = solo_work - work_done;
        }
        let worker = self.workers[0]
            .as_mut()
            .expect("the first worker is made with the search");
        worker.work(&self.shared, &Pool::new(&mut self.agenda, 1), round);
        if self.shared.goal == Goal::List && worker.main.outbox.size() >= self.outbox_size {
            self.outbox_size = (2 * self.outbox_size).min(LARGEST_SOLO_OUTBOX);
        }
    }

    /// Drops what has been done of `cube`, if symmetry makes less work of the whole, or if it
    /// should have been swept.
    fn start_over(&mut self, cube: &[Choice], weight: Weight) {
        let reduced =
            symmetry::reduce(&self.shared.problem, &self.shared.assumptions, cube, weight);
        if reduced.is_none() && !self.first_worker().main.tuner.is_sweeping() {
            return;
        }
        for worker in self.workers.iter_mut().flatten() {
            worker.main.abandon();
            worker.main.ledger.counters.symmetries += u64::from(reduced.is_some());
        }
        self.agenda = reduced.unwrap_or_else(|| Agenda::weighted(cube, weight));
    }

    fn run_threads(&mut self, round: Round) {
        let first = &self.first_worker().main;
        let lessons =
            &(self.workers.len() == 1).then(|| (first.tuner.fork(), first.failures.clone()));
        self.workers
            .resize_with(self.shared.settings.threads, || None);
        let (shared, pool) = (
            &self.shared,
            &Pool::new(&mut self.agenda, self.workers.len()),
        );
        let mut unstarted = Vec::new();
        std::thread::scope(|scope| {
            // The calling thread takes its own part last.
            for (thread, slot) in self.workers.iter_mut().enumerate().rev() {
                // A new thread starts from what the first has learned.
                let newcomer = move || {
                    let mut worker = Worker::new(shared, thread);
                    lessons
                        .clone()
                        .into_iter()
                        .for_each(|lessons| (worker.main.tuner, worker.main.failures) = lessons);
                    worker
                };
                let mut work = move || slot.get_or_insert_with(newcomer).work(shared, pool, round);
                if thread == 0 {
                    work();
                } else if std::thread::Builder::new()
                    .spawn_scoped(scope, work)
                    .is_err()
                {
                    pool.withdraw();
                    unstarted.push(thread);
                }
            }
        });
        // The system may refuse a thread again, so its work goes back on the agenda for those that
        // it allows.
        for thread in unstarted {
            if let Some(Worker { main, .. }) = &mut self.workers[thread] {
                main.finished += main.stack.found();
                main.stack.remaining(&mut self.agenda);
                main.stack.levels.clear();
            }
        }
    }

    /// Whether `deliver` has a solution to give.
    pub fn has_solution(&self) -> bool {
        self.outboxes().any(Outbox::has_more)
    }

    /// The next solution that has been found, its options in no particular order.
    pub fn deliver(&mut self) -> Option<&[OptionId]> {
        let outboxes = self
            .workers
            .iter_mut()
            .flatten()
            .flat_map(Worker::walkers_mut)
            .map(|walker| &mut walker.outbox);
        let outbox = std::iter::once(&mut self.inherited)
            .chain(outboxes)
            .find(|outbox| outbox.has_more())?;
        self.found += Count::from(1u64);
        Some(outbox.deliver())
    }

    /// The solutions counted or delivered so far, or met on the way to the cheapest.
    pub fn found(&self) -> Count {
        if matches!(self.shared.goal, Goal::List | Goal::Few) {
            return self.found.clone();
        }
        self.workers().fold(self.found.clone(), |found, worker| {
            found + &worker.main.finished + worker.main.stack.found()
        })
    }

    /// The cheapest solutions so far with their costs, cheapest first.
    pub fn cheapest(&self) -> Vec<(i128, Solution)> {
        self.shared.incumbents().kept.clone().into_sorted_vec()
    }

    /// The work that is left.
    pub fn remaining(&self) -> Agenda {
        let mut agenda = Agenda::default();
        self.workers()
            .for_each(|worker| worker.main.stack.remaining(&mut agenda));
        agenda.extend(self.agenda.cubes());
        agenda
    }

    pub fn position(&self) -> Position {
        let undelivered = self
            .outboxes()
            .flat_map(Outbox::undelivered)
            .map(Solution::from);
        let held = undelivered
            .chain(self.cheapest().into_iter().map(|(_, solution)| solution))
            .collect();
        Position {
            found: self.found(),
            held,
            agenda: self.remaining(),
        }
    }

    pub fn counters(&self) -> Counters {
        let mut counters = Counters::default();
        self.workers()
            .flat_map(Worker::walkers)
            .for_each(|walker| counters += walker.ledger.counters);
        counters
    }

    fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.workers.iter().flatten()
    }

    fn first_worker(&self) -> &Worker {
        self.workers[0]
            .as_ref()
            .expect("the first worker is made with the search")
    }

    fn outboxes(&self) -> impl Iterator<Item = &Outbox> {
        std::iter::once(&self.inherited).chain(
            self.workers()
                .flat_map(Worker::walkers)
                .map(|walker| &walker.outbox),
        )
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        if let Some(worker) = self.workers[0].take() {
            self.shared.retire(worker.main);
        }
    }
}

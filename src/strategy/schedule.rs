//! One search from start to end: the complete search on each thread, and the strategies beside it.
//!
//! It advances in *rounds*. In a round, each thread's worker takes cubes from a common list and
//! searches them, giving work back when another runs out. Between rounds no thread is running, so
//! the caller can take solutions, report progress or save a checkpoint with no locking, and an
//! iterator that is not asked for more does nothing.

use super::worker::{Round, Worker};
use crate::count::Count;
use crate::engine::Hybrid;
use crate::model::{Choice, OptionId, Solution};
use crate::runtime::{Counters, Cubes, Instant, Pool, threads};
use crate::search::goal::Outbox;
use crate::search::symmetry::Unreduced;
use crate::search::{Context, Question, Searcher};
use crate::tuning::{LARGEST_SOLO_OUTBOX, LONGEST_ROUND, SOLO_WORK};

/// How far a search has come, in a form that any other search of the same problem can go on from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// The solutions counted or delivered.
    pub found: Count,
    /// Solutions that were found but not delivered, or the cheapest so far.
    pub held: Vec<Solution>,
    pub cubes: Cubes,
}

impl Position {
    /// The start of a search under some choices.
    pub fn start(choices: &[Choice]) -> Position {
        Position {
            cubes: Cubes::of(choices),
            ..Position::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Schedule {
    pub context: Context,
    /// The first works on the calling thread. The others are made when first needed.
    workers: Vec<Option<Worker>>,
    cubes: Cubes,
    /// The count of the position that it started from, and the solutions delivered since.
    found: Count,
    /// The solutions held by the position that it started from.
    inherited: Outbox,
    /// The size of outbox that ends a round. It starts at one solution and doubles, so that taking
    /// few does little.
    outbox_size: usize,
    /// The first worker's work when it was given its position.
    work_at_start: u64,
    unreduced: Option<Unreduced>,
}

impl Schedule {
    /// A search with nothing to do until it is given a position. `searcher` is for this thread.
    pub fn new(context: Context, searcher: Box<Searcher<Hybrid>>) -> Schedule {
        Schedule {
            workers: vec![Some(Worker::new(&context, 0, searcher))],
            context,
            cubes: Cubes::default(),
            found: Count::ZERO,
            inherited: Outbox::default(),
            outbox_size: 1,
            work_at_start: 0,
            unreduced: None,
        }
    }

    /// Gives back the searcher that it was made with, after which it is good only for dropping.
    pub fn retire(&mut self) -> Option<Box<Searcher<Hybrid>>> {
        self.workers[0].take().map(|worker| worker.searcher)
    }

    /// Drops the work in hand and goes on from `position`, keeping all that has been learned.
    pub fn go_to(&mut self, position: Position) {
        self.start_over(position.cubes);
        self.found = position.found;
        self.unreduced = Unreduced::of(&self.context, &self.cubes);
        self.work_at_start = self.first_worker().searcher.ledger.work;
        for solution in position.held {
            let options = solution.iter().map(|option| option.0);
            match self.context.question {
                Question::Minimize(_) => self
                    .context
                    .incumbents()
                    .offer(&self.context.problem, options),
                _ => self.inherited.push(options),
            }
        }
    }

    fn start_over(&mut self, cubes: Cubes) {
        self.workers
            .iter_mut()
            .flatten()
            .for_each(|worker| worker.searcher.path.abandon());
        self.cubes = cubes;
    }

    /// Whether all the work is done. Solutions may still be waiting for delivery.
    pub fn is_finished(&self) -> bool {
        self.cubes.is_empty() && !self.workers().any(|worker| worker.searcher.path.is_busy())
    }

    /// The work of every method on every thread so far.
    pub fn work(&self) -> u64 {
        self.workers().map(Worker::work_done).sum()
    }

    /// Searches for a while: at the latest until `deadline`, and for about `most_work` on each
    /// thread. Every solution so far must have been delivered.
    pub fn run_round(&mut self, deadline: Option<Instant>, most_work: u64) {
        debug_assert!(!self.has_solution());
        self.workers
            .iter_mut()
            .flatten()
            .flat_map(Worker::outboxes_mut)
            .for_each(Outbox::clear);
        let settings = &self.context.settings;
        let work_done = self.first_worker().searcher.ledger.work - self.work_at_start;
        let solo_work = match &self.unreduced {
            Some(unreduced) => unreduced.patience(&self.context),
            None if settings.threads > 1 => settings.pace.wait(SOLO_WORK),
            None => u64::MAX,
        };
        let round = Round {
            work: most_work,
            search_work: u64::MAX,
            deadline,
            outbox: self.outbox_size,
            delivery_work: 0,
        };
        if work_done < solo_work {
            self.run_alone(Round {
                search_work: solo_work - work_done,
                ..round
            });
        } else if let Some(unreduced) = self.unreduced.take() {
            let first = self.workers[0]
                .as_mut()
                .expect("the first worker is made with the search");
            if let Some(cubes) = unreduced.start_over(&self.context, &mut first.searcher) {
                self.start_over(cubes);
            }
        } else {
            self.run_together(round, work_done);
        }
        if self.workers().any(|worker| worker.is_exhausted) {
            self.found = self.found();
            self.start_over(Cubes::default());
        }
    }

    fn run_alone(&mut self, round: Round) {
        let worker = self.workers[0]
            .as_mut()
            .expect("the first worker is made with the search");
        worker.work(&self.context, &Pool::new(&mut self.cubes, 1), round);
        if self.context.question == Question::Visit && worker.waiting() >= self.outbox_size {
            self.outbox_size = (2 * self.outbox_size).min(LARGEST_SOLO_OUTBOX);
        }
    }

    fn run_together(&mut self, mut round: Round, work_done: u64) {
        let longest = Instant::now().checked_add(LONGEST_ROUND);
        round.deadline = round.deadline.into_iter().chain(longest).min();
        if self.context.question == Question::Visit {
            round.outbox = self.context.settings.pace.largest_outbox;
            // Solutions wait no longer than the search has taken so far.
            round.delivery_work = work_done;
        }
        let experience =
            (self.workers.len() == 1).then(|| self.first_worker().searcher.experience());
        let context = &self.context;
        let newcomer = |thread| {
            let mut searcher = Box::new(Searcher::new(context.new_engine(), context));
            experience
                .iter()
                .for_each(|experience| searcher.inherit(experience.clone()));
            Worker::new(context, thread, searcher)
        };
        self.workers.resize_with(context.settings.threads, || None);
        let pool = Pool::new(&mut self.cubes, self.workers.len());
        let mut refused = Vec::new();
        threads::run_each(
            &mut self.workers,
            |thread, worker| {
                worker
                    .get_or_insert_with(|| newcomer(thread))
                    .work(context, &pool, round)
            },
            |thread| {
                pool.withdraw();
                refused.push(thread);
            },
        );
        // The system may refuse a thread again, so its work goes to those that it allows.
        for thread in refused {
            if let Some(worker) = &mut self.workers[thread] {
                worker.searcher.path.give_up(&mut self.cubes);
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
            .flat_map(Worker::outboxes_mut);
        let outbox = std::iter::once(&mut self.inherited)
            .chain(outboxes)
            .find(|outbox| outbox.has_more())?;
        self.found += Count::from(1u64);
        Some(outbox.deliver())
    }

    /// The solutions counted or delivered so far, or met on the way to the cheapest.
    pub fn found(&self) -> Count {
        if matches!(self.context.question, Question::Visit | Question::Find) {
            return self.found.clone();
        }
        self.workers().fold(self.found.clone(), |found, worker| {
            found + worker.searcher.path.found()
        })
    }

    /// The work that is left.
    pub fn remaining(&self) -> Cubes {
        let mut cubes = Cubes::default();
        self.workers()
            .for_each(|worker| worker.searcher.path.remaining(&mut cubes));
        cubes.extend(self.cubes.iter());
        cubes
    }

    pub fn position(&self) -> Position {
        let undelivered = self
            .outboxes()
            .flat_map(Outbox::undelivered)
            .map(Solution::from);
        let cheapest = self
            .context
            .incumbents()
            .sorted()
            .into_iter()
            .map(|(_, solution)| solution);
        Position {
            found: self.found(),
            held: undelivered.chain(cheapest).collect(),
            cubes: self.remaining(),
        }
    }

    pub fn counters(&self) -> Counters {
        let mut counters = Counters::default();
        self.workers()
            .for_each(|worker| counters += worker.counters());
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
        std::iter::once(&self.inherited).chain(self.workers().flat_map(Worker::outboxes))
    }
}

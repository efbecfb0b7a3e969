//! One search from start to end: the complete search on each thread, and the strategies beside it.
//!
//! It advances in *rounds*. In a round, each thread's worker takes cubes from a common list and
//! searches them, giving work back when another runs out. Between rounds no thread is running, so
//! the caller can take solutions, report progress or save a checkpoint with no locking, and an
//! iterator that is not asked for more does nothing.

mod learning;
mod second_opinion;
mod symmetric;

use std::sync::Arc;

use super::Answer;
use super::team::Team;
use super::worker::{Round, Worker};
use crate::count::Count;
use crate::diagram::{Diagram, Family};
use crate::engine::Hybrid;
use crate::model::{Choice, OptionId, Solution};
use crate::runtime::{Counters, Cubes, Instant, Ledger, Pool, threads};
use crate::search::goal::Outbox;
use crate::search::symmetry::{Reduction, Unreduced};
use crate::search::{Context, Emphasis, Lessons, Origin, Question, Searcher};
use crate::tuning::{LARGEST_SOLO_OUTBOX, LONGEST_ROUND, SOLO_WORK};
use second_opinion::Opinion;

/// How far a search has come, in a form that any other search of the same problem can go on from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// The solutions counted or delivered.
    pub found: Count,
    /// Solutions that were found but not delivered, or the cheapest so far.
    pub held: Vec<Solution>,
    pub cubes: Cubes,
    /// Where a count began, if a strategy has a use for that.
    pub origin: Option<Box<Origin>>,
    /// What a long search has learned.
    pub lessons: Option<Arc<Lessons>>,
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
    /// The solutions held by the position that it started from, and those taken out of its cubes.
    inherited: Outbox,
    /// The size of outbox that ends a round. It starts at one solution and doubles, so that taking
    /// few does little.
    outbox_size: usize,
    unreduced: Option<Unreduced>,
    /// The same, after a count has divided it by patterns and while it may go back on that.
    on_trial: Option<Unreduced>,
    opinion: Opinion,
    reduction: Option<Reduction>,
    /// The cubes that it began with and the solutions found before them, while a rehearsal may send
    /// it back there.
    beginning: Option<(Cubes, Count)>,
    /// Whether it started from lessons.
    is_taught: bool,
    team: Team,
    /// All the solutions, if a strategy has compiled them.
    family: Option<Box<Family>>,
}

/// How far the strategy that expects to finish first has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub work_done: u64,
    pub work_left: f64,
}

impl Schedule {
    /// A search with nothing to do until it is given a position. `searcher` is for this thread.
    pub fn new(context: Context, searcher: Box<Searcher<Hybrid>>) -> Schedule {
        Schedule {
            workers: vec![Some(Worker::new(&context, 0, searcher))],
            team: Team::default(),
            family: None,
            reduction: None,
            beginning: None,
            is_taught: false,
            context,
            cubes: Cubes::default(),
            found: Count::ZERO,
            inherited: Outbox::default(),
            outbox_size: 1,

            unreduced: None,
            on_trial: None,
            opinion: Opinion::default(),
        }
    }

    /// Gives back the searcher that it was made with, after which it is good only for dropping.
    pub fn retire(&mut self) -> Option<Box<Searcher<Hybrid>>> {
        self.workers[0].take().map(|worker| worker.searcher)
    }

    /// Gives it its work. This is done once.
    pub fn go_to(&mut self, position: Position) {
        if self.context.question.is_counting() {
            let here = || Origin {
                found: position.found.clone(),
                cubes: position.cubes.clone(),
                ..Origin::default()
            };
            self.context.origin = position.origin.map_or_else(here, |origin| *origin);
            self.team = Team::new(&self.context);
        }
        self.found = position.found;
        self.begin(position.cubes);
        if let Some(lessons) = &position.lessons {
            self.learn(lessons);
        }
        if !self.found.is_zero() {
            self.context.note_solvable();
        }
        self.unreduced = Unreduced::of(&self.context, &self.cubes);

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

    /// Starts over on cubes that are the whole of the work.
    fn begin(&mut self, cubes: Cubes) {
        let may_return = Emphasis::matters(&self.context.problem);
        self.beginning = may_return.then(|| (cubes.clone(), self.found.clone()));
        self.start_over(cubes);
    }

    fn start_over(&mut self, cubes: Cubes) {
        self.workers
            .iter_mut()
            .flatten()
            .for_each(|worker| worker.searcher.path.abandon());
        self.team.restart(self.search_ledger().work, cubes.share());
        self.cubes = cubes;
    }

    /// Whether all the work is done. Solutions may still be waiting for delivery.
    pub fn is_finished(&self) -> bool {
        self.cubes.is_empty() && !self.workers().any(|worker| worker.searcher.path.is_busy())
    }

    /// The work of every method on every thread so far.
    pub fn work(&self) -> u64 {
        let team = self.team.slots.iter().map(|slot| slot.ledger.work);
        self.workers().map(Worker::work_done).chain(team).sum()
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
        let is_stuck = self.context.is_full();
        if !self.team.is_due(&self.context, is_stuck) {
            return self.search(deadline, most_work);
        }
        match self.team.run(&self.context, is_stuck, deadline, most_work) {
            Some(Answer::Count(count)) => self.finish_with(count),
            Some(Answer::Family(family)) => {
                self.finish_with(family.count().clone());
                self.family = Some(family);
            }
            None => {}
        }
    }

    fn finish_with(&mut self, found: Count) {
        self.opinion = Opinion::Settled;
        self.found = found;
        self.start_over(Cubes::default());
    }

    /// A round of the complete search, and of the strategies on its threads.
    fn search(&mut self, deadline: Option<Instant>, most_work: u64) {
        let settings = self.context.settings;
        let work_done = self.search_ledger().work;
        self.judge_patterns();
        self.seek_second_opinion();
        let patience = self.patience();
        let is_seeking = matches!(
            self.context.question,
            Question::Find | Question::Minimize(_)
        );
        // Other threads would only add to the work that symmetry may throw away, unless they end
        // it.
        let is_alone = settings.threads == 1
            || self.unreduced.is_some() && !is_seeking
            || self.workers.len() == 1 && self.team.leader().is_some();
        let solo_work = match is_alone {
            true => u64::MAX,
            false => settings.pace.wait(SOLO_WORK),
        };
        let until_review = self.team.until_review(work_done);
        let until_review = until_review.min(self.until_judgment(work_done)).max(1);
        let mut round = Round {
            work: most_work,
            search_work: until_review.min(patience.saturating_sub(work_done)),
            deadline,
            outbox: self.outbox_size,
            delivery_work: 0,
            is_led: self.team.leader().is_some(),
        };
        if work_done >= patience {
            self.reduce();
        } else if work_done < solo_work {
            round.search_work = round.search_work.min(solo_work - work_done);
            self.run_alone(round);
            self.hold_back(round, patience);
        } else {
            round.search_work = round.search_work.div_ceil(settings.threads as u64);
            self.run_together(round, work_done);
        }
        if self.context.question == Question::Visit {
            self.adopt_reported();
        }
        let is_proven = self.context.incumbents().is_proven();
        if is_proven || self.workers().any(|worker| worker.is_exhausted) {
            self.finish_with(self.found());
        }
        if self.context.take_news() {
            // The options that were fixed apply from the start of each cube.
            for worker in self.workers.iter_mut().flatten() {
                worker
                    .goal
                    .give_up(&mut worker.searcher, &self.context, &mut self.cubes);
            }
            self.follow_recommendation();
        }
        let search = self.search_ledger();
        if self.team.until_review(search.work) == 0 && !self.is_finished() {
            let share_left = self.remaining().share();
            self.team
                .review(&mut self.context, search, share_left, self.workers.len());
        }
    }

    /// The strategy that expects to finish first, if there is one and it can tell when.
    pub fn lead(&self) -> Option<Lead> {
        let leader = self.team.leader()?;
        Some(Lead {
            work_done: leader.ledger.work,
            work_left: leader.work_left()?,
        })
    }

    /// Whether compiling has filled the memory, with no strategy left to wait for.
    pub fn is_full(&self) -> bool {
        self.team.leader().is_none() && self.context.is_full()
    }

    /// Ends compiling. Returns the solutions so far, and the work that is left. `reduction` is that
    /// of the cubes that it was given, and becomes that of those returned.
    pub fn take_piece(&mut self, reduction: &mut Option<Reduction>) -> (Family, Cubes) {
        if let Some(family) = self.family.take() {
            return (*family, Cubes::default());
        }
        let mut cubes = Cubes::default();
        for worker in self.workers.iter_mut().flatten() {
            worker
                .goal
                .give_up(&mut worker.searcher, &self.context, &mut cubes);
        }
        cubes.extend(self.cubes.iter());
        let reduction = reduction.get_or_insert_with(|| self.reduction.take().unwrap_or_default());
        let mut compiled = self.context.compiled();
        let mut diagram = std::mem::replace(&mut compiled.diagram, Diagram::new(0));
        let root = reduction.expand(&mut diagram, &[], compiled.roots.iter().collect());
        (Family::new(diagram, root), cubes)
    }

    /// The complete search's ledger, over all threads.
    fn search_ledger(&self) -> Ledger {
        let mut ledger = Ledger::default();
        self.workers()
            .for_each(|worker| ledger.absorb(worker.searcher.ledger));
        ledger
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
        let is_growing = self.workers().count() < self.context.settings.threads;
        let experience = is_growing.then(|| self.experience());
        let context = &self.context;
        let newcomer = |thread| {
            let mut searcher = Box::new(Searcher::new(context.new_engine_for(thread), context));
            experience
                .iter()
                .for_each(|experience| searcher.inherit(context, experience.clone()));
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
                worker
                    .goal
                    .give_up(&mut worker.searcher, context, &mut self.cubes);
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
        if let Some(aside) = self.aside() {
            return aside.found.clone();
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
        let cubes = self
            .aside()
            .map_or_else(|| self.remaining(), |aside| aside.cubes.clone());
        let cubes = self.context.images.unfold(cubes);
        let outlook = self.team.outlook(self.search_ledger().work, cubes.share());
        let is_untouched = self.work() == 0 && self.context.origin.progress.is_none();
        let origin =
            (!cubes.is_empty() && !is_untouched).then(|| self.team.origin(&self.context, outlook));
        Position {
            found: self.found(),
            held: undelivered.chain(cheapest).collect(),
            lessons: self.lessons().filter(|_| !cubes.is_empty()),
            cubes,
            origin: origin.flatten().map(Box::new),
        }
    }

    pub fn counters(&self) -> Counters {
        let mut counters = Counters::default();
        self.workers()
            .for_each(|worker| counters += worker.counters());
        self.team
            .slots
            .iter()
            .for_each(|slot| counters += slot.ledger.report());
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

//! A method that is written straight through, as a [`Task`] of `linear`.
//!
//! The task sees the search through its job's board. What it posts there is passed on when its
//! slice ends, and what it reads there is as of the start of the slice.

use std::sync::{Arc, Mutex};

use quadrille_base::task::Task;
use quadrille_base::threads::lock;
use quadrille_base::{Question, Verdict};
use quadrille_linear::search::{Board, Job};
use quadrille_search::Context;

use crate::schedule::{Answer, Method, Standing, Turn, Wait};

/// Work before a refutation or a local search is tried, and more for each entry: easy queries'
/// time, against hard ones'.
pub(super) const WAIT: Wait = (3_000_000, 100);
/// A refutation tends to come early or never. Where one solution is wanted its odds are halved by
/// the first amount of work, and otherwise it leads for the second.
const REFUTATION_WORK: (f64, f64) = (2e7, 6e6);
/// The starts of such a method that lacks memory, each twice as late: its chance, against its set-up.
const MOST_TRIES: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct TaskKind {
    pub task: fn(Job) -> Task<Verdict>,
    /// Whether it is dropped as soon as the model is known to have a solution.
    pub ends_with_solution: bool,
    pub forecast: fn(&Context, Standing, &Board) -> Option<f64>,
}

impl TaskKind {
    pub fn start(&'static self, thread: usize) -> Box<dyn Method> {
        Box::new(TaskMethod {
            kind: self,
            thread,
            running: None,
            next_try: 1,
            tries: 1,
        })
    }
}

pub(super) fn refutation_forecast(context: &Context, standing: Standing, _: &Board) -> Option<f64> {
    match context.question {
        Question::Find => standing.by_luck(context, WAIT, REFUTATION_WORK.0),
        _ if standing.own as f64 > REFUTATION_WORK.1 => Some(f64::INFINITY),
        _ => standing
            .has_waited(context, WAIT)
            .then_some(standing.own as f64),
    }
}

#[derive(Debug)]
struct TaskMethod {
    kind: &'static TaskKind,
    thread: usize,
    running: Option<(Task<Verdict>, Arc<Mutex<Board>>)>,
    /// The work of its thread before which it does not start.
    next_try: u64,
    tries: u32,
}

fn read(context: &Context, board: &mut Board) {
    let incumbents = context.incumbents();
    let is_minimizing = context.question.is_minimizing();
    board.cutoff = incumbents.cutoff().filter(|_| is_minimizing);
    board.known_floor = incumbents.floor();
    let best = incumbents.best();
    if board.best.as_ref().map(|best| best.0) != best.map(|best| best.0) {
        board.best = best.cloned();
    }
}

fn post(board: &mut Board, turn: &mut Turn) {
    for solution in board.found.drain(..) {
        turn.report(solution.into_iter());
    }
    turn.context.fix(&std::mem::take(&mut board.fixed));
    turn.answer = board.count.take().map(Answer::Count);
    if let Some(floor) = board.floor {
        turn.context.incumbents().raise_floor(floor);
    }
    turn.ledger.counters += std::mem::take(&mut board.counters);
}

impl Method for TaskMethod {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let is_needless = self.kind.ends_with_solution && context.is_solvable();
        match &self.running {
            // One more slice gives its memory back.
            Some(_) if is_needless => Some(0.0),
            None if is_needless || standing.all < self.next_try => None,
            Some((_, board)) => (self.kind.forecast)(context, standing, &lock(board)),
            None => (self.kind.forecast)(context, standing, &Board::default()),
        }
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if self.kind.ends_with_solution && context.is_solvable() {
            return Verdict::GaveUp;
        }
        let (task, board) = self.running.get_or_insert_with(|| {
            let board = Arc::default();
            let job = Job {
                problem: Arc::clone(&context.problem),
                question: context.question,
                meter: Arc::default(),
                thread: self.thread,
                crew: context.shared(),
                has_start: context.start.is_some(),
                seed: context.seed_for(self.thread),
                pace: context.settings.pace,
                given: [&context.assumptions[..], &context.fixed()].concat(),
                board: Arc::clone(&board),
            };
            ((self.kind.task)(job), board)
        });
        read(context, &mut lock(board));
        let spent = task.meter().spent();
        let bytes = turn.reserved() + context.free_memory();
        let verdict = task.resume(context.settings.pace.slice, bytes);
        turn.ledger.work += task.meter().spent() - spent;
        post(&mut lock(board), turn);
        let verdict = match verdict {
            Some(Verdict::GaveUp) if task.meter().was_refused() => Verdict::OutOfMemory,
            Some(verdict) => verdict,
            None if turn.reserve(task.meter().held()) => Verdict::Undecided,
            None => Verdict::OutOfMemory,
        };
        // Which method asks first is chance, so a short one waits for the others to give some back.
        let may_retry = self.kind.ends_with_solution && self.tries < MOST_TRIES;
        if verdict == Verdict::OutOfMemory && may_retry {
            self.tries += 1;
            (self.running, self.next_try) = (None, 2 * turn.standing.all);
            turn.reserve(0);
            return Verdict::Undecided;
        }
        verdict
    }
}

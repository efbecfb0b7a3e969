//! A strategy that is written straight through, as a [`Task`].
//!
//! The task sees the search through a [`Link`]. What it posts there is passed on when its slice
//! ends, and what it reads there is as of the start of the slice.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{Strategy, Turn, Verdict};
use crate::linear::domain::Domain;
use crate::linear::presolve;
use crate::linear::program::Program;
use crate::model::{Choice, Problem, Solution};
use crate::runtime::task::{Meter, Task};
use crate::runtime::threads::lock;
use crate::runtime::{Counters, Ledger};
use crate::search::{Context, Question};
use crate::tuning::{HOPELESS_WORK, PROGRAM_BYTES, Pace, REFUTATION_EQUAL_WORK, REFUTATION_SHARES};

#[derive(Debug, Default)]
pub(super) struct Board {
    /// For the task to read: the cost that a solution must be under, and the cheapest one.
    pub cutoff: Option<i128>,
    pub best: Option<(i128, Solution)>,
    /// For the task to post.
    pub found: Vec<Vec<u32>>,
    pub fixed: Vec<Choice>,
    pub floor: Option<i128>,
    pub counters: Counters,
    /// What its share goes by: the estimated part of its search that is done, and its work when it
    /// last found something.
    pub done: f64,
    pub last_success: u64,
}

#[derive(Debug)]
pub(super) struct Link {
    pub problem: Arc<Problem>,
    pub question: Question,
    pub meter: Arc<Meter>,
    pub seed: u64,
    pub pace: Pace,
    /// The assumptions, and the options that were fixed when it started.
    given: Vec<Choice>,
    board: Arc<Mutex<Board>>,
}

impl Link {
    pub fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    /// The program of the options that are still open, or else the verdict.
    pub async fn program(&self, has_costs: bool) -> Result<Program, Verdict> {
        let size = self.problem.items.len() + 4 * self.problem.item_count();
        let _memory = self
            .meter
            .hold(2 * PROGRAM_BYTES * size)
            .ok_or(Verdict::GaveUp)?;
        let program = Program::of(&self.problem, has_costs);
        self.meter.spend(30 * size).await;
        let domain = Domain::assuming(&program, &self.given);
        let rest = presolve::restrict(&program, domain, &self.meter).await;
        rest.ok_or(Verdict::Exhausted)
    }

    /// Reports a solution, and waits for the cutoff to allow for it.
    pub async fn report(&self, options: Vec<u32>) {
        self.board().found.push(options);
        self.meter.pause().await;
    }
}

/// How a task is treated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    /// Whether it is dropped as soon as the model is known to have a solution.
    pub ends_with_solution: bool,
    /// Its share, by its board, its work so far, and the complete search's standing.
    pub share: fn(&Board, u64, &Context) -> f64,
}

impl Terms {
    /// A refutation tends to come early or never, so its share dwindles.
    pub const REFUTATION: Terms = Terms {
        ends_with_solution: true,
        share: |_, work, context| {
            let equal_work = match context.question {
                Question::Find | Question::Minimize(_) => REFUTATION_EQUAL_WORK,
                _ if context.outlook < HOPELESS_WORK => REFUTATION_EQUAL_WORK / 48,
                _ => REFUTATION_EQUAL_WORK / 12,
            };
            let ratio = equal_work as f64 / work.max(1) as f64;
            let (least, most) = REFUTATION_SHARES;
            (ratio * ratio).clamp(least, most)
        },
    };
}

/// The share of a method that is expected to take this much work in all. It is above 1 if that is
/// less than the complete search is.
pub(super) fn advantage(context: &Context, expected_work: f64) -> f64 {
    (context.forecast() / expected_work.max(1.0)).powi(2)
}

/// Whether the complete search has done this much work, and this much more for each entry.
pub(super) fn has_waited(context: &Context, search: &Ledger, work: u64, per_entry: u64) -> bool {
    let entries = context.problem.items.len() as u64;
    search.work >= context.settings.pace.wait(work + per_entry * entries)
}

#[derive(Debug)]
struct Background {
    task: Task<Verdict>,
    board: Arc<Mutex<Board>>,
    terms: Terms,
    share: f64,
}

pub(super) fn start<F>(
    context: &Context,
    thread: usize,
    terms: Terms,
    run: impl FnOnce(Link) -> F,
) -> Box<dyn Strategy>
where
    F: Future<Output = Verdict> + Send + 'static,
{
    let board = Arc::default();
    let seed = context.settings.seed.unwrap_or(0);
    let task = Task::new(|meter| {
        run(Link {
            problem: Arc::clone(&context.problem),
            question: context.question,
            meter,
            seed: seed.wrapping_add(thread as u64),
            pace: context.settings.pace,
            given: [&context.assumptions[..], &context.fixed()].concat(),
            board: Arc::clone(&board),
        })
    });
    Box::new(Background {
        task,
        board,
        terms,
        share: 1.0,
    })
}

impl Background {
    fn read(&self, context: &Context) {
        let incumbents = context.incumbents();
        let mut board = lock(&self.board);
        board.cutoff = match context.question {
            Question::Minimize(_) => incumbents.cutoff(),
            _ => None,
        };
        let best = incumbents.best();
        if board.best.as_ref().map(|best| best.0) != best.map(|best| best.0) {
            board.best = best.cloned();
        }
    }

    fn post(&mut self, turn: &mut Turn<'_>) {
        let mut board = lock(&self.board);
        for solution in board.found.drain(..) {
            turn.report(solution.into_iter());
        }
        turn.context.fix(&std::mem::take(&mut board.fixed));
        if let Some(floor) = board.floor {
            turn.context.incumbents().raise_floor(floor);
        }
        turn.ledger.counters += std::mem::take(&mut board.counters);
        self.share = (self.terms.share)(&board, self.task.meter().spent(), turn.context);
    }
}

impl Strategy for Background {
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict {
        let context = turn.context;
        if self.terms.ends_with_solution && context.is_solvable() {
            return Verdict::GaveUp;
        }
        self.read(context);
        let spent = self.task.meter().spent();
        let bytes = self.task.meter().held() + context.free_memory();
        let verdict = self.task.resume(context.settings.pace.slice, bytes);
        turn.ledger.work += self.task.meter().spent() - spent;
        self.post(turn);
        verdict.unwrap_or_else(|| match turn.reserve(self.task.meter().held()) {
            true => Verdict::Undecided,
            false => Verdict::GaveUp,
        })
    }

    fn share(&self) -> f64 {
        self.share
    }
}

//! What a task is given, and the board on which it hears of the search and reports to it.

use std::sync::{Arc, Mutex, MutexGuard};

use quadrille_base::task::{Hold, Meter, Task};
use quadrille_base::threads::lock;
use quadrille_base::{Choice, Counters, Forecast, Pace, Problem, Question, Solution, Verdict};

use super::Crew;
use super::budget::Budget;
use crate::domain::Domain;
use crate::presolve;
use crate::program::{PROGRAM_BYTES, Program};

#[derive(Debug, Default)]
pub struct Board {
    /// For the task to read: the cost that a solution must be under, and the cheapest one.
    pub cutoff: Option<i128>,
    pub best: Option<(i128, Solution)>,
    /// The best bound of any method.
    pub known_floor: i128,
    /// For the task to post.
    pub found: Vec<Vec<u32>>,
    pub fixed: Vec<Choice>,
    pub floor: Option<i128>,
    /// Whether rounds of cuts are still raising that.
    pub is_tightening: bool,
    /// All the solutions, and the work that it knows itself to have left.
    pub count: Option<quadrille_base::Count>,
    pub work_left: Option<f64>,
    pub counters: Counters,
    /// That of its tree.
    pub forecast: Forecast,
    /// Whether prices have raised its bound at all.
    pub has_gained: bool,
    /// Whether local search has come near a solution.
    pub is_near: bool,
    /// For branch and bound: all its threads, and the number of this one.
    pub crew: Option<(Arc<Mutex<Crew>>, usize)>,
}

#[derive(Debug)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub question: Question,
    pub meter: Arc<Meter>,
    pub thread: usize,
    pub seed: u64,
    /// Whether the query has a solution to start from, so that the best one is likely near its end.
    pub has_start: bool,
    pub pace: Pace,
    /// The assumptions, and the options that were fixed when it started.
    pub given: Vec<Choice>,
    pub board: Arc<Mutex<Board>>,
    /// The same for all the tasks of a query.
    pub crew: Arc<Mutex<Crew>>,
}

impl Job {
    /// Makes a task of a search that gives up if it comes to its end with no other verdict.
    pub(super) fn into_task<F>(self, search: impl FnOnce(Job) -> F) -> Task<Verdict>
    where
        F: Future<Output = Result<(), Verdict>> + Send + 'static,
    {
        let meter = Arc::clone(&self.meter);
        let search = search(self);
        Task::new(meter, async {
            search.await.err().unwrap_or(Verdict::GaveUp)
        })
    }

    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    /// Sets aside the memory of a program of this size.
    pub(super) fn hold(&self, size: usize) -> Result<Hold<'_>, Verdict> {
        self.meter.hold(PROGRAM_BYTES * size).ok_or(Verdict::GaveUp)
    }

    /// The program of the options that are still open, or else the verdict.
    pub(super) async fn program(&self, has_costs: bool) -> Result<Program, Verdict> {
        self.program_for(has_costs, None).await
    }

    /// The same, with a budget as its objective if one is given.
    pub(super) async fn program_for(
        &self,
        has_costs: bool,
        budget: Option<&Budget>,
    ) -> Result<Program, Verdict> {
        let size = self.problem.items.len() + 4 * self.problem.item_count();
        let _memory = self.hold(2 * size)?;
        let mut program = Program::of(&self.problem, has_costs);
        if let Some(budget) = budget {
            program = budget.aim(program);
        }
        self.meter.spend(30 * size).await;
        let domain = Domain::assuming(&program, &self.given);
        let rest = presolve::restrict(&program, domain, &self.meter).await;
        rest.ok_or(Verdict::Exhausted)
    }

    /// Reports a solution, and waits for the cutoff to allow for it.
    pub(super) async fn report(&self, options: Vec<u32>) {
        self.board().found.push(options);
        self.meter.pause().await;
    }
}

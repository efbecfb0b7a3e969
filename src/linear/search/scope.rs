//! What a branch and bound is after, and where its solutions go.

use quadrille_base::threads::lock;
use quadrille_base::{Lists, Question};

use super::Job;
use super::budget::Budget;
use super::rules::Separators;

/// The cheapest solutions of the whole problem, all within a budget, or a cheapest one of an
/// independent part.
#[derive(Debug)]
pub(super) struct Scope<'a> {
    pub job: &'a Job,
    pub separators: Separators<'a>,
    is_whole: bool,
    pub budget: Option<Budget>,
    /// If it is one thread's in a branch and bound: its number in the crew, and its part of the tree.
    pub share: Option<(usize, f64)>,
    /// If its columns stand for whole lines, and it has only some solutions: the options of each.
    spelled: Option<&'a Lists<u32>>,
    /// The cheapest solution of its own so far, with its cost.
    part_best: Option<(i128, Vec<u32>)>,
}

/// How far a branch and bound goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// To the end. Its program has all the solutions that matter, so its bounds hold for the scope.
    Proof,
    /// Until the meter has this reading, on a program that has only some of them.
    Until(u64),
}

impl Effort {
    pub fn deadline(self) -> u64 {
        match self {
            Effort::Proof => u64::MAX,
            Effort::Until(deadline) => deadline,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn whole(job: &'a Job) -> Scope<'a> {
        Scope {
            separators: Separators::new(&job.problem),
            is_whole: true,
            ..Scope::part(job)
        }
    }

    /// Only a problem with no rules is solved in parts.
    pub fn part(job: &'a Job) -> Scope<'a> {
        Scope {
            job,
            separators: Separators::default(),
            is_whole: false,
            budget: None,
            share: None,
            spelled: None,
            part_best: None,
        }
    }

    pub fn of_lines(job: &'a Job, spelled: &'a Lists<u32>) -> Scope<'a> {
        Scope {
            is_whole: true,
            spelled: Some(spelled),
            ..Scope::part(job)
        }
    }

    /// Whether its program has all the solutions of the problem that matter, by their options.
    pub fn is_all(&self) -> bool {
        self.is_whole && self.spelled.is_none()
    }

    /// Whether any one cheapest solution of the program will do.
    pub fn wants_one(&self) -> bool {
        self.job.question == Question::Minimize(1) && self.job.problem.constraints.is_empty()
    }

    /// The cost that a solution must be under.
    pub fn cutoff(&self) -> Option<i128> {
        match &self.budget {
            Some(budget) => Some(budget.span.upper + 1),
            None if self.is_whole => self.job.board().cutoff,
            None => self.part_best.as_ref().map(|best| best.0),
        }
    }

    /// The cheapest solution so far, with its cost.
    pub fn best(&self) -> Option<(i128, Vec<u32>)> {
        if !self.is_all() {
            return self.part_best.clone();
        }
        let board = self.job.board();
        let (cost, solution) = board.best.as_ref()?;
        Some((*cost, solution.iter().map(|option| option.0).collect()))
    }

    /// Says whether it is a solution that matters.
    pub async fn report(&mut self, columns: Vec<u32>) -> bool {
        let options = match self.spelled {
            Some(spelled) => Vec::from_iter(
                columns
                    .iter()
                    .flat_map(|&it| &spelled[it as usize])
                    .copied(),
            ),
            None => columns.clone(),
        };
        let cost = match &self.budget {
            Some(budget) if budget.cost(&options) < budget.span.lower => return false,
            Some(budget) => budget.cost(&options),
            None => self.job.problem.total_cost(options.iter().copied()),
        };
        if self.cutoff().is_some_and(|cutoff| cost >= cutoff) || !self.obeys_rules(&options) {
            return false;
        }
        self.part_best = Some((cost, columns));
        if self.is_whole {
            self.job.report(options).await;
        }
        true
    }

    /// The same for a node with no free column. A proof comes to each of those once.
    pub async fn report_leaf(&mut self, columns: Vec<u32>, effort: Effort) {
        if self.report(columns).await
            && let (Some(budget), Effort::Proof) = (&mut self.budget, effort)
        {
            budget.leaves += 1;
        }
    }

    pub fn has_enough(&self) -> bool {
        (self.budget.as_ref()).is_some_and(|budget| budget.has_enough(self.job.question))
    }

    fn obeys_rules(&self, options: &[u32]) -> bool {
        let problem = &self.job.problem;
        if problem.constraints.is_empty() {
            return true;
        }
        let mut is_taken = vec![false; problem.option_count()];
        options
            .iter()
            .for_each(|&option| is_taken[option as usize] = true);
        self.job.meter.book(10 * is_taken.len());
        problem
            .constraints
            .first_broken(&|option| is_taken[option.index()])
            .is_none()
    }

    /// Says that no solution that matters, and has not been reported, costs less than `floor`, and
    /// that about this part of the search is `done`.
    pub fn advance(&self, effort: Effort, floor: i128, done: f64) {
        let job = self.job;
        if let (Some((member, share)), Effort::Proof) = (self.share, effort) {
            let mut crew = lock(&job.crew);
            crew.advance(member, floor, share * done, job.meter.spent());
            let floor = crew.floor();
            drop(crew);
            job.board().floor = floor;
        } else if self.budget.is_some() && effort == Effort::Proof {
            (job.board().forecast).update(job.meter.spent(), done, 1.0 - done);
        }
    }

    /// Whether it is a piece that another thread has given up.
    pub fn is_piece(&self) -> bool {
        self.share.is_some_and(|(_, share)| share < 1.0)
    }
}

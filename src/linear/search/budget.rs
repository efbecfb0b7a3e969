//! Branch and bound for a model whose hardest rule is a *budget*: one item that bounds a long sum.
//!
//! As a row, it says nothing until the relaxation is infeasible. As the objective, with its bound as
//! the cutoff, it fixes options by their reduced costs, and shows which cuts and branches gain. The
//! cutoff never moves, so the tree has every solution, each at one leaf.

use quadrille_base::task::Task;
use quadrille_base::{Problem, Question, Verdict};

use super::Job;
use super::scope::{Effort, Scope};
use crate::domain::Domain;
use crate::program::{Program, Span};
use crate::relaxation::{Outcome, Relaxation, Start};

/// Solutions after which a listing is left to the other methods, since each is carved out of their work.
const MOST_LISTED: u64 = 256;

#[derive(Debug)]
pub(super) struct Budget {
    item: usize,
    /// Per option: its weight in the item, negated if the lower bound is the hard one.
    costs: Vec<i64>,
    /// What the costs of a solution add up to.
    pub span: Span,
    /// The solutions that the tree has come to.
    pub leaves: u64,
}

impl Budget {
    /// The longest item that takes several options, by its upper bound and by its lower, if it has a
    /// third of the options or twice as many as any other such item.
    fn candidates(problem: &Problem) -> Option<[Budget; 2]> {
        let mut lengths = vec![0; problem.item_count()];
        (problem.items.iter()).for_each(|&item| lengths[item as usize] += 1);
        let binds = |&item: &usize| {
            let bounds = problem.bounds[item];
            let is_bounded = bounds.lower > 1 || (2..lengths[item]).contains(&bounds.upper);
            is_bounded || problem.sum(item as u32).is_some()
        };
        let items = || (0..problem.primary_count()).filter(binds);
        let item = items().max_by_key(|&item| lengths[item])?;
        let is_rival = |other| other != item && 2 * lengths[other] > lengths[item];
        if 3 * (lengths[item] as usize) < problem.option_count() && items().any(is_rival) {
            return None;
        }
        let limits = problem.limits(item as u32);
        let (lower, upper) = (limits.lower as i128, limits.upper as i128);
        let budget = |sign: i64, lower, upper| {
            let cost = |option| {
                let mut weights = problem.weighted_primaries(option);
                let weight = weights
                    .find(|it| it.0 as usize == item)
                    .map_or(0, |it| it.1);
                i64::try_from(weight).ok().map(|weight| sign * weight)
            };
            let costs = (0..problem.option_count() as u32).map(cost);
            Some(Budget {
                item,
                costs: costs.collect::<Option<_>>()?,
                span: Span { lower, upper },
                leaves: 0,
            })
        };
        Some([budget(1, lower, upper)?, budget(-1, -upper, -lower)?])
    }

    /// Makes its row the objective of the program of a whole problem.
    pub fn aim(&self, mut program: Program) -> Program {
        program.costs.clone_from(&self.costs);
        program.spans[self.item] = Span::at_most(program.totals[self.item]);
        program.index()
    }

    pub fn cost(&self, options: &[u32]) -> i128 {
        let costs = options.iter().map(|&option| self.costs[option as usize]);
        costs.map(i128::from).sum()
    }

    pub fn has_enough(&self, question: Question) -> bool {
        question == Question::Visit && self.leaves > MOST_LISTED
    }

    /// The least cost that the relaxation allows, and its basis.
    async fn floor(&self, job: &Job) -> Result<(i128, Start), Verdict> {
        let program = job.program_for(false, Some(self)).await?;
        let domain = Domain::new(&program);
        let relaxation = Relaxation::new(program, domain, &Start::default(), &job.meter).await;
        let mut relaxation = relaxation.ok_or(Verdict::GaveUp)?;
        match relaxation.bound(Some(self.span.upper + 1)).await {
            Outcome::Solved => Ok((relaxation.floor(), relaxation.start())),
            Outcome::Closed => Err(Verdict::Exhausted),
            Outcome::Unsolved => Err(Verdict::GaveUp),
        }
    }
}

pub fn search_within_budget(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move {
        let _memory = job.hold(job.problem.option_count() + job.problem.item_count())?;
        job.meter.spend(5 * job.problem.size()).await;
        let [upper, lower] = Budget::candidates(&job.problem).ok_or(Verdict::GaveUp)?;
        let (least, most) = (upper.floor(&job).await?, lower.floor(&job).await?);
        let range = -most.0 - least.0;
        let (budget, (floor, start)) = match upper.span.upper - least.0 <= lower.span.upper - most.0
        {
            true => (upper, least),
            false => (lower, most),
        };
        // One that allows half of what the other items do is not what makes the model hard.
        if 2 * (budget.span.upper - floor) >= range {
            return Ok(());
        }
        job.board().counters.budgets += 1;
        let program = job.program_for(false, Some(&budget)).await?;
        let mut scope = Scope::whole(&job);
        scope.budget = Some(budget);
        if !super::minimize(program, start, &mut scope, Effort::Proof).await {
            return Ok(());
        }
        match scope.budget {
            Some(budget) if job.question == Question::Count => {
                job.board().count = Some(budget.leaves.into());
                Ok(())
            }
            _ => Err(Verdict::Exhausted),
        }
    })
}

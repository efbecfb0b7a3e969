//! A search that learns a clause from each conflict, with items as constraints of their own.
//!
//! | Module | Job |
//! |---|---|
//! | `formula`, `equivalence` | the problem as groups, clauses and sums of literals |
//! | `trail`, `clauses`, `propagate` | what holds, and why |
//! | `analyze` | the clause that a conflict teaches |
//! | `decide`, `modes`, `scores`, `ranking`, `phases` | what to try next, and when to restart |
//! | `guide`, `beliefs` | dives toward likely solutions |
//! | `simplify` | forgetting, vivifying and probing |
//! | `lemmas` | what the user's constraints teach |
//! | `learner` | the loop |

mod analyze;
mod beliefs;
mod clauses;
mod decide;
mod equivalence;
mod formula;
mod guide;
mod learner;
mod lemmas;
mod lists;
mod literal;
mod modes;
mod phases;
mod propagate;
mod ranking;
mod scores;
mod simplify;
#[cfg(test)]
mod tests;
mod trail;

use super::outlook::Outlook;
use super::{Method, Placement, Strategy, Turn, Verdict};
use crate::engine::Hybrid;
use crate::model::Problem;
use crate::search::{Context, Question, Searcher};
use crate::tuning::{
    CONFLICT_PATIENCE, CONFLICT_SHARES, CONFLICT_TRIAL_SHARES, CONFLICT_TRIAL_WORK,
    CONFLICT_WORK_PER_ENTRY, LISTING_DISCOUNT, MINIMIZING_DISCOUNT, MOST_LISTED_OPTIONS,
    MOST_LISTED_SOLUTIONS, RESTART_PATIENCE,
};
use learner::{Learner, Step};

/// With more entries, the tables' 32-bit offsets could run out.
const MOST_ENTRIES: usize = 1 << 27;

pub(super) const METHOD: Method = Method {
    placement: Placement::EachThread,
    heeds_constraints: true,
    saves_up: true,
    accepts: |context| {
        matches!(
            context.question,
            Question::Find | Question::Visit | Question::Minimize(_)
        ) && context.problem.items.len() + context.problem.item_count() <= MOST_ENTRIES
    },
    is_due: |context, search| {
        let wait = CONFLICT_PATIENCE + set_up_work(&context.problem);
        let wait = wait as f64 * discount(context.question).recip();
        // A listing that meets no dead ends has nothing to learn.
        let is_easy = context.question == Question::Visit
            && search.dead_ends < context.settings.pace.wait(RESTART_PATIENCE);
        search.work >= context.settings.pace.wait(wait as u64)
            && !is_easy
            && !has_first_solution(context)
    },
    start: |context, thread| {
        Box::new(ConflictSearch {
            learner: None,
            thread,
            question: context.question,
            outlook: Outlook::default(),
            solutions: 0,
            listed_options: 0,
            is_needless: false,
        })
    },
};

fn set_up_work(problem: &Problem) -> u64 {
    CONFLICT_WORK_PER_ENTRY * (problem.items.len() + problem.item_count()) as u64
}

/// About the most bytes that it takes before it has learned anything.
fn set_up_bytes(problem: &Problem) -> usize {
    let colors: usize = problem.palette.iter().map(|&colors| colors as usize).sum();
    let entries = problem.items.len().saturating_mul(64);
    let variables = problem.option_count() + problem.item_count() + colors;
    entries.saturating_add(variables.saturating_mul(200))
}

/// Minimizing wants only a first solution of it.
fn has_first_solution(context: &Context) -> bool {
    matches!(context.question, Question::Minimize(_)) && context.is_solvable()
}

/// Scales its share of the work.
fn discount(question: Question) -> f64 {
    match question {
        Question::Visit => LISTING_DISCOUNT,
        Question::Minimize(_) => MINIMIZING_DISCOUNT,
        _ => 1.0,
    }
}

#[derive(Debug)]
struct ConflictSearch {
    /// Made in the first slice.
    learner: Option<Learner>,
    thread: usize,
    question: Question,
    outlook: Outlook,
    /// The solutions that it has reported, and all their options.
    solutions: u64,
    listed_options: usize,
    /// Whether a listing has more solutions than it could report.
    is_needless: bool,
}

impl ConflictSearch {
    fn set_up(&mut self, turn: &mut Turn<'_>) -> Verdict {
        let context = turn.context;
        if !turn.reserve(set_up_bytes(&context.problem)) {
            return Verdict::GaveUp;
        }
        turn.ledger.work += set_up_work(&context.problem);
        self.learner = Learner::new(
            &context.problem,
            &context.assumptions,
            context.settings.pace,
            context.settings.seed.unwrap_or(0),
            self.thread,
        );
        match self.learner {
            Some(_) => Verdict::Undecided,
            None => Verdict::Exhausted,
        }
    }

    fn verdict_on_solution(&self) -> Verdict {
        match self.question {
            Question::Find if self.solutions == 2 => Verdict::Exhausted,
            Question::Find => Verdict::Undecided,
            Question::Minimize(_) => Verdict::GaveUp,
            _ if self.solutions >= MOST_LISTED_SOLUTIONS => Verdict::GaveUp,
            _ if self.listed_options >= MOST_LISTED_OPTIONS => Verdict::GaveUp,
            _ => Verdict::Undecided,
        }
    }
}

impl Strategy for ConflictSearch {
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict {
        if self.question == Question::Visit && self.solutions == 0 && turn.context.is_solvable() {
            // The complete search has begun to list by itself.
            return Verdict::GaveUp;
        }
        if self.is_needless || has_first_solution(turn.context) {
            return Verdict::GaveUp;
        }
        let Some(learner) = &mut self.learner else {
            return self.set_up(turn);
        };
        let context = turn.context;
        let most_nodes = context.nodes_left();
        while turn.ledger.work < context.settings.pace.slice && turn.ledger.nodes < most_nodes {
            match learner.step(turn.ledger) {
                Step::Going => {}
                Step::Refuted => return Verdict::Exhausted,
                Step::Solved => {
                    turn.report(learner.taken());
                    turn.ledger.work += 10 * learner.options.len() as u64;
                    self.solutions += 1;
                    self.listed_options += learner.taken().count();
                    learner.block();
                    return self.verdict_on_solution();
                }
            }
        }
        let clauses = &learner.propagator.clauses;
        let bytes = set_up_bytes(&context.problem).saturating_add(clauses.bytes());
        if !clauses.is_full() && turn.reserve(bytes) {
            return Verdict::Undecided;
        }
        match learner.simplifier.press() {
            true => Verdict::Undecided,
            false => Verdict::GaveUp,
        }
    }

    fn observe(&mut self, search: &Searcher<Hybrid>) {
        if self.outlook.observe(search) && self.question == Question::Visit {
            self.is_needless = search.path.found() > MOST_LISTED_SOLUTIONS;
        }
    }

    fn share(&self) -> f64 {
        let work = self.learner.as_ref().map_or(0, Learner::work);
        let is_on_trial = self.question == Question::Find && work < CONFLICT_TRIAL_WORK;
        let shares = if is_on_trial {
            CONFLICT_TRIAL_SHARES
        } else {
            CONFLICT_SHARES
        };
        discount(self.question) * self.outlook.share(shares)
    }
}

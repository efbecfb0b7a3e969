//! Searching only one of several parts that a symmetry exchanges.
//!
//! It attaches before the loop, to the cubes. `division` divides a cube into classes of parts, and
//! one part of each class becomes a cube that stands for them all. Those are then treated in the
//! same way, for as long as the budget lasts. A count multiplies, and other questions take what
//! they find through the `images`.

mod division;
mod images;
mod reduction;

pub(crate) use images::{Images, Steps};
pub(crate) use reduction::{Reduced, Reduction};

use std::sync::Arc;

use super::{Context, Question, Searcher};
use crate::engine::Engine;
use crate::model::{Choice, Problem, Solution};
use crate::runtime::{Cubes, Limits, Portion};
use crate::tuning::{SYMMETRY_PATIENCE, SYMMETRY_PATIENCE_PER_ENTRY};

/// What symmetry is looked for in, and what for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task<'a> {
    pub problem: &'a Arc<Problem>,
    pub question: Question,
    pub assumptions: &'a [Choice],
    pub limits: &'a Limits,
    pub memory: usize,
    /// Whether the search lives on its memo. Cubes that skip options would share little of that.
    pub is_steady: bool,
    /// The most live options of the nodes that the search has been finishing so far.
    pub quick_size: usize,
}

/// The single cube that a search started from, until symmetry has been looked for in it.
#[derive(Debug)]
pub(crate) struct Unreduced {
    cube: Vec<Choice>,
    portion: Portion,
    /// When listing: the solutions that have gone out so far, and must not again.
    pub listed: Vec<Solution>,
}

impl Unreduced {
    pub fn of(context: &Context, cubes: &Cubes) -> Option<Unreduced> {
        // A shuffled listing is meant to be varied, and images come together.
        let is_shuffled = context.question == Question::Visit && context.settings.seed.is_some();
        let is_wanted = context.settings.techniques.symmetry && !is_shuffled;
        let (cube, portion) = is_wanted.then(|| cubes.only_cube())??;
        Some(Unreduced {
            cube,
            portion,
            listed: Vec::new(),
        })
    }

    pub fn cubes(&self) -> Cubes {
        Cubes::with_portion(&self.cube, self.portion)
    }

    /// The work that the search does first, so that looking costs short ones little. One that may
    /// end at any moment waits as long as looking may take.
    pub fn patience(&self, context: &Context) -> u64 {
        let entries = context.problem.items.len() as u64;
        context.settings.pace.wait(match context.question {
            Question::Find | Question::Minimize(_) => reduction::work_for(&context.problem),
            _ => SYMMETRY_PATIENCE + SYMMETRY_PATIENCE_PER_ENTRY * entries,
        })
    }

    /// The most work that looking takes.
    pub fn cost(&self, context: &Context) -> f64 {
        reduction::work_for(&context.problem) as f64
    }

    /// The cubes to start over with, if symmetry makes less work of the whole, or if a count's
    /// searcher has found that it should have kept to a steady order.
    pub fn start_over(
        &self,
        context: &Context,
        searcher: &mut Searcher<impl Engine>,
    ) -> Option<Reduced> {
        let is_steady = searcher.is_steady() && context.question.is_counting();
        let task = Task {
            problem: &context.problem,
            question: context.question,
            assumptions: &context.assumptions,
            limits: &context.limits,
            memory: context.free_memory(),
            is_steady,
            quick_size: searcher.tuner.largest_finished(),
        };
        let reduced = task.reduce(&self.cube, self.portion);
        if let Some(reduced) = &reduced {
            searcher.ledger.counters.symmetries += 1;
            searcher.ledger.counters.patterns += reduced.patterns;
        }
        let unchanged = || Reduced {
            cubes: self.cubes(),
            ..Reduced::default()
        };
        reduced.or_else(|| is_steady.then(unchanged))
    }
}

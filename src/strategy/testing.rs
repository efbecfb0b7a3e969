//! Running one strategy by itself, with no complete search to cover for it.

use super::slot::Slot;
use super::{Method, Verdict};
use crate::model::{Choice, Solution};
use crate::runtime::{Counters, Limits};
use crate::search::goal::Outbox;
use crate::search::{Context, Question, Settings};
use crate::testing::Instance;

pub(super) struct Alone {
    pub verdict: Verdict,
    /// The solutions that it reported, in order and each once.
    pub solutions: Vec<Solution>,
    pub counters: Counters,
    pub fixed: Vec<Choice>,
    pub floor: i128,
}

/// Runs a strategy to its verdict, or for `most_slices`.
pub(super) fn alone(
    method: &'static Method,
    instance: &Instance,
    question: Question,
    settings: Settings,
    most_slices: usize,
) -> Alone {
    alone_after(&[], method, instance, question, settings, most_slices)
}

/// Like [`alone`], with some solutions in hand for minimizing.
pub(super) fn alone_after(
    known: &[Solution],
    method: &'static Method,
    instance: &Instance,
    question: Question,
    settings: Settings,
    most_slices: usize,
) -> Alone {
    let problem = &instance.model.frozen.problem;
    let settings = Settings {
        threads: 1,
        ..settings
    };
    let context = Context::new(
        problem,
        question,
        settings,
        Limits::default(),
        instance.assumptions(),
    );
    for solution in known {
        context
            .incumbents()
            .offer(problem, solution.iter().map(|option| option.0));
    }
    let mut slot = Slot::new(method);
    let mut outbox = Outbox::default();
    let mut verdicts = (0..most_slices).map(|_| slot.run(&context, 0, &mut outbox));
    let verdict = verdicts.find(|verdict| *verdict != Verdict::Undecided);
    let cheapest = context
        .incumbents()
        .sorted()
        .into_iter()
        .map(|(_, solution)| solution);
    let mut solutions = Vec::from_iter(outbox.undelivered().map(Solution::from).chain(cheapest));
    solutions.sort();
    solutions.dedup();
    let fixed = context.fixed().clone();
    let floor = context.incumbents().floor();
    Alone {
        fixed,
        floor,
        verdict: verdict.unwrap_or(Verdict::Undecided),
        solutions,
        counters: slot.ledger.report(),
    }
}

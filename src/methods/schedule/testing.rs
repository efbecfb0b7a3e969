//! Running one method by itself, with no other to cover for it.

use std::sync::Arc;

use quadrille_base::{Choice, Counters, Limits, Question, Solution, Verdict};
use quadrille_engine::Pairs;
use quadrille_search::{Context, Settings};
use quadrille_testing::Instance;

use super::{Answer, Entry, Position, Solo};

pub struct Alone {
    /// One that does not take the question has given up.
    pub verdict: Verdict,
    /// The solutions that it reported, in order and each once.
    pub solutions: Vec<Solution>,
    pub answer: Option<Answer>,
    pub counters: Counters,
    pub fixed: Vec<Choice>,
    pub pairs: Option<Arc<Pairs>>,
    pub floor: i128,
}

/// Runs a method to its verdict, or for `most_slices`.
pub fn alone(
    entry: &Entry,
    instance: &Instance,
    question: Question,
    settings: Settings,
    most_slices: usize,
) -> Alone {
    alone_after(&[], entry, instance, question, settings, most_slices)
}

/// Runs a method to its verdict on finding a solution or two.
pub fn find_alone(entry: &Entry, instance: &Instance, settings: Settings) -> Alone {
    alone(entry, instance, Question::Find, settings, usize::MAX)
}

/// Like [`alone`], with some solutions in hand for minimizing.
pub fn alone_after(
    known: &[Solution],
    entry: &Entry,
    instance: &Instance,
    question: Question,
    settings: Settings,
    most_slices: usize,
) -> Alone {
    in_turns(1, known, entry, instance, question, settings, most_slices)
}

/// The same for several copies, which take turns on one thread until one has a verdict.
pub fn in_turns(
    copies: usize,
    known: &[Solution],
    entry: &Entry,
    instance: &Instance,
    question: Question,
    settings: Settings,
    most_slices: usize,
) -> Alone {
    let problem = instance.model.problem();
    let settings = Settings {
        threads: 1,
        ..settings
    };
    let assumptions = instance.assumptions();
    let context = Context::new(problem, question, settings, Limits::default(), assumptions);
    for solution in known {
        let options = solution.iter().map(|option| option.0);
        context.incumbents().offer(problem, options);
    }
    run_alone(copies, entry, context, most_slices)
}

/// The same in any context.
pub fn run_alone(copies: usize, entry: &Entry, context: Context, most_slices: usize) -> Alone {
    let mut solo = Solo::new(entry, context);
    (1..copies).for_each(|copy| {
        solo.lane
            .add(entry, &solo.context, &Position::start(), copy)
    });
    let mut verdicts = (0..most_slices).map(|slice| solo.advance_copy(slice % copies));
    let verdict = verdicts.find(|verdict| *verdict != Verdict::Undecided);
    let Solo { context, lane, .. } = solo;
    let mut solutions = Vec::from_iter(lane.reported.undelivered().map(Solution::from));
    let incumbents = context.incumbents();
    solutions.extend(incumbents.sorted().into_iter().map(|it| it.1));
    solutions.sort();
    solutions.dedup();
    Alone {
        fixed: context.fixed().clone(),
        pairs: context.pairs().clone(),
        floor: incumbents.floor(),
        verdict: verdict.unwrap_or(Verdict::Undecided),
        solutions,
        answer: lane.answer,
        counters: lane.ledger.report(),
    }
}

//! Large-neighborhood search: keep most of a solution, and have another method solve for the rest.
//! It improves the best solution, and repairs a start that is none.

mod arms;
mod choice;
mod layout;
mod part;
mod walk;

use std::sync::Arc;

use quadrille_base::task::Task;
use quadrille_base::{Lists, Verdict};
use quadrille_search::Context;

use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};
use layout::Layout;
use walk::Walk;

/// Work before it starts without a start, and more for each entry: queries that a proof soon ends,
/// against long ones' solutions.
const WAIT: Wait = (150_000_000, 2000);
/// The other methods are stuck if each forecasts this many times all the work so far.
const STUCK_FACTOR: f64 = 30.0;
/// Its share of the work in a long search while it gains and while it does not, beside methods that
/// are stuck and beside others: better solutions, against the proof.
const SHARES_IF_STUCK: (f64, f64) = (0.65, 0.25);
const SHARES: (f64, f64) = (0.25, 0.04);
/// After this much work in all it has half of that, and it may spend this much before a first gain.
const LONG_WORK: f64 = 2e9;
const PATIENCE: u64 = 30_000_000;
/// Its first share and its patience if there is a start, near which the answer is likely to be.
const FROM_START: (f64, u64) = (0.9, 80_000_000);

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        context.question.is_seeking().then(|| {
            Box::new(Neighborhoods {
                thread,
                blocks: None,
                walk: None,
            }) as _
        })
    },
};

#[derive(Debug)]
struct Neighborhoods {
    thread: usize,
    /// The search for blocks comes first.
    blocks: Option<Task<Lists<u32>>>,
    walk: Option<Box<Walk>>,
}

impl Method for Neighborhoods {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let has_start = context.start.is_some();
        if !has_start && (!context.has_incumbent() || context.incumbents().best().is_none()) {
            return None;
        }
        let all = standing.all as f64;
        let (most, least) = match standing.rival >= STUCK_FACTOR * all {
            true => SHARES_IF_STUCK,
            false => SHARES,
        };
        let last_gain = self
            .walk
            .as_ref()
            .map_or(standing.own, |walk| walk.last_gain);
        let length = all / (all + LONG_WORK);
        let (most, patience) = match has_start {
            true => FROM_START,
            false => (most * length, PATIENCE),
        };
        let freshness = (last_gain + patience) as f64 / (standing.own + patience) as f64;
        let share = (most * freshness * freshness).max(least * length);
        standing.by_share(context, if has_start { (0, 0) } else { WAIT }, share)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        if let Some(walk) = &mut self.walk {
            return walk.advance(turn);
        }
        let problem = &turn.context.problem;
        if !turn.reserve(walk::own_bytes(problem) + 100 * problem.size()) {
            return Verdict::OutOfMemory;
        }
        let find = || quadrille_linear::major_blocks(Arc::clone(problem));
        let task = self.blocks.get_or_insert_with(find);
        let spent = task.meter().spent();
        let blocks = task.resume(turn.context.settings.pace.slice, usize::MAX);
        turn.ledger.work += task.meter().spent() - spent;
        if let Some(blocks) = blocks {
            turn.ledger.work += 60 * problem.size() as u64;
            let layout = Layout::new(problem, blocks, turn.context.start.as_deref());
            self.walk = Some(Box::new(Walk::new(turn, layout, self.thread)));
        }
        Verdict::Undecided
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_base::{Limits, Question, Verdict};
    use quadrille_search::{Context, Settings};
    use quadrille_testing::{Instance, chain, check, settings, tight, weighted};

    use crate::linear_tests::{assert_cheapest, roster};
    use crate::schedule::testing::run_alone;

    #[test]
    fn alone_they_repair_any_start_under_any_rule_and_reach_the_cheapest() {
        let cases = prop_oneof![chain(), tight(), weighted()];
        let reached = check(
            600,
            (cases, settings(), any::<u64>()),
            |(case, settings, seed)| {
                let mut random = fastrand::Rng::with_seed(seed);
                let instance = match random.u8(..6) {
                    0 => roster(seed),
                    1 => Instance::constrained(&case),
                    _ => Instance::new(&case),
                };
                let all = instance.solutions();
                let near = random.choice(&all).map_or(&[][..], |it| it);
                let options = instance.model.options();
                let start = options.filter(|it| near.contains(it) != (random.u8(..10) == 0));
                let start = Vec::from_iter(start);
                let question = [Question::Find, Question::Minimize(1)][random.usize(..2)];
                let settings = Settings {
                    memory: 1 << 30,
                    threads: 1,
                    ..settings
                };
                let problem = instance.model.problem();
                let mut context = Context::new(
                    problem,
                    question,
                    settings,
                    Limits::default(),
                    instance.assumptions(),
                );
                context.start = Some(start.into());
                let run = run_alone(1, &super::ENTRY, context, usize::MAX);
                if question == Question::Find {
                    assert_eq!(run.verdict == Verdict::Exhausted, all.is_empty());
                    assert_eq!(run.solutions.len(), all.len().min(1));
                    assert!(run.solutions.iter().all(|it| all.contains(it)));
                } else {
                    assert_cheapest(&instance, &run, 1);
                }
                run.counters
            },
        );
        assert!(reached.neighborhoods > 900, "{reached:?}");
    }
}

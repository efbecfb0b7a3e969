//! The search that learns clauses, as a method of finding a few solutions or showing that there are
//! no more.

use quadrille_base::{Problem, Question, Verdict};
use quadrille_learn::{Learner, Step};
use quadrille_search::Context;

use super::restarts::WAIT_DEAD_ENDS;
use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};

/// With more entries, the tables' 32-bit offsets could run out.
const MOST_ENTRIES: usize = 1 << 27;
/// Work before it begins, and more for each entry, which is about what its set-up takes: easy
/// queries' time, against hard ones'.
const WAIT: Wait = (6_000_000, 300);
/// For other questions than finding, it waits this many times as long, since they may not need it.
const HANDICAP: u64 = 25;
/// The most solutions, and options of solutions, that it lists: listings that get started, against
/// their number of cubes.
const MOST_LISTED: (u64, usize) = (1000, 1 << 18);

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        let is_suited = !context.question.is_counting() && context.problem.size() <= MOST_ENTRIES;
        is_suited.then(|| {
            Box::new(Learning {
                thread,
                ..Learning::default()
            }) as _
        })
    },
};

/// About the most bytes that it takes before it has learned anything.
fn set_up_bytes(problem: &Problem) -> usize {
    let colors: usize = problem.palette.iter().map(|&colors| colors as usize).sum();
    let entries = (problem.items.len() + problem.constraints.size()).saturating_mul(64);
    let variables = problem.option_count() + problem.item_count() + colors;
    entries.saturating_add(variables.saturating_mul(200))
}

#[derive(Debug, Default)]
struct Learning {
    /// Made in the first slice.
    learner: Option<Box<Learner>>,
    thread: usize,
    /// The solutions that it has reported, and all their options.
    solutions: u64,
    listed_options: usize,
}

impl Learning {
    /// Minimizing and listing want it only if no other method has found a solution.
    fn is_needless(&self, context: &Context) -> bool {
        context.question != Question::Find && self.solutions == 0 && context.is_solvable()
    }

    fn set_up(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if !turn.reserve(set_up_bytes(&context.problem)) {
            return Verdict::OutOfMemory;
        }
        turn.ledger.work += WAIT.1 * context.problem.size() as u64;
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

    fn verdict_on_solution(&self, question: Question) -> Verdict {
        let is_long = self.solutions >= MOST_LISTED.0 || self.listed_options >= MOST_LISTED.1;
        match question {
            Question::Find if self.solutions == 2 => Verdict::Exhausted,
            Question::Find => Verdict::Undecided,
            Question::Visit if !is_long => Verdict::Undecided,
            _ => Verdict::GaveUp,
        }
    }
}

impl Method for Learning {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        if self.is_needless(context) {
            // One more slice gives its memory back.
            return self.learner.as_ref().map(|_| 0.0);
        }
        let handicap = match context.question {
            Question::Find => 1,
            _ => HANDICAP,
        };
        // A listing that meets no dead ends has nothing to learn, and one that does may well end.
        let is_listing = context.question == Question::Visit;
        let is_easy = is_listing && standing.dead_ends < context.settings.pace.wait(WAIT_DEAD_ENDS);
        if is_listing && 2 * standing.own > standing.all {
            return Some(f64::INFINITY);
        }
        let wait = (handicap * WAIT.0, handicap * WAIT.1);
        let forecast = standing.by_luck(context, wait, f64::INFINITY);
        forecast.filter(|_| !is_easy)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if self.is_needless(context) {
            return Verdict::GaveUp;
        }
        let Some(learner) = &mut self.learner else {
            return self.set_up(turn);
        };
        let most_nodes = context.nodes_left();
        match learner.run(context.settings.pace.slice, most_nodes, &mut turn.ledger) {
            Step::Going => {}
            Step::Refuted => return Verdict::Exhausted,
            Step::Solved => {
                let solution = learner.take_solution(&mut turn.ledger);
                self.solutions += 1;
                self.listed_options += solution.len();
                turn.report(solution.into_iter());
                return self.verdict_on_solution(context.question);
            }
        }
        let bytes = learner.learned_bytes();
        let bytes = bytes.saturating_add(set_up_bytes(&context.problem));
        match turn.reserve(bytes) || learner.forget_more() {
            true => Verdict::Undecided,
            false => Verdict::OutOfMemory,
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_base::{Pace, Question, Verdict};
    use quadrille_core::Model;
    use quadrille_search::Settings;
    use quadrille_testing::{Instance, check, learnable, settings};

    use crate::schedule::testing::alone;

    #[test]
    fn alone_it_finds_two_solutions_of_brute_force_or_all_that_there_are() {
        let reached = check(300, (learnable(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let settings = Settings {
                memory: 1 << 30,
                ..settings
            };
            let run = alone(
                &super::ENTRY,
                &instance,
                Question::Find,
                settings,
                usize::MAX,
            );
            assert_eq!(run.verdict, Verdict::Exhausted);
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            assert_eq!(run.solutions.len(), all.len().min(2));
            run.counters
        });
        assert!(reached.conflicts >= 500, "{reached:?}");
    }

    /// One more pigeon than there are holes, which takes very many clauses to refute.
    fn pigeons(holes: usize) -> Instance {
        let mut builder = Model::builder();
        let holes = builder.secondaries(holes);
        for pigeon in builder.primaries(holes.len() + 1) {
            for &hole in &holes {
                builder.option((), [pigeon, hole]);
            }
        }
        Instance {
            model: builder.build().unwrap(),
            required: Vec::new(),
            forbidden: Vec::new(),
            rules: Vec::new(),
        }
    }

    #[test]
    fn it_forgets_more_when_memory_is_short_and_gives_up_when_there_is_none() {
        let run_within = |memory| {
            let settings = Settings {
                memory,
                handoff: 0,
                pace: Pace {
                    patience: 0.01,
                    ..Pace::DEFAULT
                },
                ..Settings::default()
            };
            alone(
                &super::ENTRY,
                &pigeons(7),
                Question::Find,
                settings,
                usize::MAX,
            )
        };
        let roomy = run_within(1 << 30);
        let tight = run_within(100_000);
        assert_eq!(roomy.verdict, Verdict::Exhausted);
        assert_eq!(tight.verdict, Verdict::Exhausted);
        assert!(tight.counters.reductions > roomy.counters.reductions);
        assert_eq!(run_within(30_000).verdict, Verdict::OutOfMemory);
        assert_eq!(run_within(0).verdict, Verdict::OutOfMemory);
    }
}

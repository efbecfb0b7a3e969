//! The search that learns clauses, as a method of finding a few solutions or showing that there are
//! no more, of minimizing, and of counting the solutions of logic one by one.

use quadrille_base::{Question, Style, Verdict};
use quadrille_learn::{Learner, Step};
use quadrille_search::Context;
use quadrille_search::goal::relative_gap;

use super::restarts::WAIT_DEAD_ENDS;
use crate::schedule::{Answer, Entry, Method, Standing, Threads, Turn, Wait};

/// With more entries, the tables' 32-bit offsets could run out.
const MOST_ENTRIES: usize = 1 << 27;
/// Work before it begins, and more for each entry, which is about what its set-up takes: easy
/// queries' time, against hard ones'.
const WAIT: Wait = (6_000_000, 300);
/// A listing waits this many times as long, and minimizing this long, since they may not need it.
const HANDICAP: u64 = 25;
const MINIMIZING_WAIT: Wait = (30_000_000, 4000);
/// When minimizing: its share of the work while no method has a better bound, and otherwise the most.
/// Of that it has the gap's part, or more if it has lately found a better solution.
const SHARES: (f64, f64) = (0.3, 0.15);
/// After this much work with no solution at all, it has this share: an answer, against the proof.
const DROUGHT: (u64, f64) = (3_000_000_000, 0.6);
/// The work that it may spend before a first better solution.
const PATIENCE: u64 = 5_000_000;
/// Its share in a model that was compiled from logic, and in one from pairs. The first holds unless
/// another method has a bound within this gap: its answers, against those of a tight relaxation.
const STYLE_SHARES: (f64, f64) = (0.95, 0.2);
const TIGHT_GAP: f64 = 0.05;
/// Its share in listing or counting such a model, which it leaves to the other methods once it has met
/// far more solutions than dead ends.
const ENUMERATING_SHARE: f64 = 0.5;
/// The dead ends for each solution at which it goes on with a listing that another method has begun.
const SCARCE_DEAD_ENDS: u64 = 30;
/// The most solutions, and options of solutions, that it lists: listings that get started, against
/// their number of cubes.
const MOST_LISTED: (u64, usize) = (1000, 1 << 18);

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, position, thread| {
        let counts = context.question == Question::Count
            && position.is_whole()
            && thread == 0
            && is_logic(context);
        let is_suited =
            (counts || !context.question.is_counting()) && context.problem.size() <= MOST_ENTRIES;
        is_suited.then(|| {
            Box::new(Learning {
                thread,
                ..Learning::default()
            }) as _
        })
    },
};

fn is_logic(context: &Context) -> bool {
    let integers = context.problem.integers.as_ref();
    integers.is_some_and(|it| it.style == Style::Logic)
}

/// About the most bytes that it takes before it has learned anything.
fn set_up_bytes(context: &Context) -> usize {
    let problem = &context.problem;
    let colors: usize = problem.palette.iter().map(|&colors| colors as usize).sum();
    let entries = (problem.items.len() + problem.constraints.size()).saturating_mul(64);
    let integers = problem.integers.iter().flat_map(|it| &it.integers);
    let bounds: usize = integers.map(|integer| integer.values.len()).sum();
    let variables = problem.option_count() + problem.item_count() + colors + bounds;
    // Costs bring weights, and spare variables.
    let each = if context.question.is_minimizing() {
        700
    } else {
        200
    };
    entries.saturating_add(variables.saturating_mul(each))
}

#[derive(Debug, Default)]
struct Learning {
    /// Made in the first slice.
    learner: Option<Box<Learner>>,
    set_up_bytes: usize,
    thread: usize,
    /// The solutions that it has reported, and all their options.
    solutions: u64,
    listed_options: usize,
    was_first: bool,
    /// Whether it has left out solutions that are images of others.
    is_narrowed: bool,
    dead_ends: u64,
    /// When minimizing: the cost of the solution that it follows, and its work at its last success.
    followed: Option<i128>,
    last_success: u64,
    has_cores: bool,
}

impl Learning {
    /// A listing wants it only if it found the first solution, or if solutions of logic are scarce.
    fn is_needless(&self, context: &Context) -> bool {
        let is_scarce = is_logic(context) && SCARCE_DEAD_ENDS * self.solutions <= self.dead_ends;
        context.question == Question::Visit
            && !self.was_first
            && context.is_solvable()
            && !is_scarce
    }

    fn share_by_style(&self, context: &Context) -> Option<f64> {
        let is_tightly_bounded = || {
            let own = self.learner.as_ref().and_then(|learner| learner.bound());
            let incumbents = context.incumbents();
            let is_near = |best: &(i128, _)| relative_gap(best.0, incumbents.floor()) < TIGHT_GAP;
            own < Some(incumbents.floor()) && incumbents.best().is_some_and(is_near)
        };
        match (context.problem.integers.as_ref()?.style, context.question) {
            (Style::Logic, Question::Find) => Some(STYLE_SHARES.0),
            (Style::Logic, Question::Minimize(_)) if !is_tightly_bounded() => Some(STYLE_SHARES.0),
            (Style::Logic, Question::Count | Question::Visit) => Some(ENUMERATING_SHARE),
            (Style::Pairs, Question::Find) => Some(STYLE_SHARES.1),
            _ => None,
        }
    }

    fn set_up(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        self.set_up_bytes = set_up_bytes(context);
        if !turn.reserve(self.set_up_bytes) {
            return Verdict::OutOfMemory;
        }
        turn.ledger.work += WAIT.1 * context.problem.size() as u64;
        self.learner = Learner::new(
            &context.problem,
            context.question,
            &context.assumptions,
            context.settings.pace,
            context.settings.seed.unwrap_or(0),
            self.thread,
        );
        let Some(learner) = &mut self.learner else {
            return Verdict::Exhausted;
        };
        if let Some(start) = &context.start {
            learner.follow(&context.problem, start, &mut turn.ledger);
        }
        Verdict::Undecided
    }

    fn share(&self, context: &Context, standing: Standing) -> f64 {
        let incumbents = context.incumbents();
        let bound = self.learner.as_ref().and_then(|learner| learner.bound());
        if self.has_cores && bound >= Some(incumbents.floor()) {
            return SHARES.0;
        } else if incumbents.best().is_none() && standing.all > DROUGHT.0 {
            return DROUGHT.1;
        }
        let gap = incumbents
            .best()
            .map(|best| relative_gap(best.0, incumbents.floor()));
        let freshness = (self.last_success + PATIENCE) as f64 / (standing.own + PATIENCE) as f64;
        SHARES.1 * gap.unwrap_or(1.0).max(freshness).min(1.0)
    }

    fn verdict_on_solution(&self, question: Question) -> Verdict {
        let is_long = self.solutions >= MOST_LISTED.0 || self.listed_options >= MOST_LISTED.1;
        match question {
            Question::Find if self.solutions == 2 => Verdict::Exhausted,
            Question::Find | Question::Minimize(_) => Verdict::Undecided,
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
        if let Some(share) = self.share_by_style(context) {
            return standing.by_share(context, (WAIT.0, 0), share);
        } else if context.question.is_minimizing() {
            return standing.by_share(context, MINIMIZING_WAIT, self.share(context, standing));
        }
        // A listing that meets no dead ends has nothing to learn, and one that does may well end.
        let is_listing = context.question == Question::Visit;
        let is_easy = is_listing && standing.dead_ends < context.settings.pace.wait(WAIT_DEAD_ENDS);
        if is_listing && 2 * standing.own > standing.all {
            return Some(f64::INFINITY);
        }
        let handicap = if is_listing { HANDICAP } else { 1 };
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
        let wants_any = match context.question {
            Question::Find => !context.is_solvable(),
            question => question == Question::Minimize(1) && context.start.is_none(),
        };
        if wants_any && !self.is_narrowed && !context.images.common.is_empty() {
            self.is_narrowed = true;
            learner.narrow(&context.images.common);
        }
        let bound = learner.bound();
        if let Some(bound) = bound {
            let mut incumbents = context.incumbents();
            incumbents.raise_floor(bound);
            incumbents.cutoff().inspect(|&it| learner.cut_off(it));
            if let Some((cost, best)) = incumbents.best()
                && self.followed.replace(*cost) != Some(*cost)
            {
                learner.follow(&context.problem, best, &mut turn.ledger);
            }
        }
        let most_nodes = context.nodes_left();
        let step = learner.run(context.settings.pace.slice, most_nodes, &mut turn.ledger);
        self.has_cores |= learner.bound() != bound;
        self.dead_ends += turn.ledger.dead_ends;
        match step {
            Step::Going => {}
            Step::Refuted if context.question == Question::Count => {
                turn.answer = Some(Answer::Count(self.solutions.into()));
                return Verdict::GaveUp;
            }
            Step::Solved if context.question == Question::Count => {
                context.note_solvable();
                learner.block();
                self.solutions += 1;
                if self.solutions > MOST_LISTED.0 + self.dead_ends {
                    return Verdict::GaveUp;
                }
            }
            Step::Refuted => return Verdict::Exhausted,
            Step::Solved => {
                let solution = learner.take_solution(&mut turn.ledger);
                self.was_first |= !context.is_solvable();
                self.last_success = turn.standing.own;
                self.solutions += 1;
                self.listed_options += solution.len();
                turn.report(solution.into_iter());
                if self.is_narrowed && context.question == Question::Find {
                    // A second solution may be any.
                    *self = Learning {
                        thread: self.thread,
                        ..Learning::default()
                    };
                }
                return self.verdict_on_solution(context.question);
            }
        }
        let bytes = learner.learned_bytes().saturating_add(self.set_up_bytes);
        match turn.reserve(bytes) || learner.forget_more() {
            true => Verdict::Undecided,
            false => Verdict::OutOfMemory,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::any;
    use quadrille_base::{Pace, Question, Verdict};
    use quadrille_core::Model;
    use quadrille_search::Settings;
    use quadrille_testing::{Instance, check, learnable, settings};

    use crate::linear_tests::{assert_cheapest, least_costs};
    use crate::schedule::testing::{alone, find_alone};

    #[test]
    fn alone_it_finds_two_solutions_of_brute_force_or_all_that_there_are() {
        let reached = check(300, (learnable(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let settings = Settings {
                memory: 1 << 30,
                ..settings
            };
            let run = find_alone(&super::ENTRY, &instance, settings);
            assert_eq!(run.verdict, Verdict::Exhausted);
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            assert_eq!(run.solutions.len(), all.len().min(2));
            run.counters
        });
        assert!(reached.conflicts >= 500, "{reached:?}");
    }

    #[test]
    fn alone_it_finds_the_cheapest_of_brute_force_and_its_bounds_are_true() {
        let cases = (learnable(), settings(), 0..8usize, any::<u64>());
        let reached = check(500, cases, |(case, mut settings, count, seed)| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut instance = match random.u8(..4) {
                0 => Instance::constrained(&case),
                _ => Instance::new(&case),
            };
            let costs = [0..2, -9..30, 1..9, i64::MIN..i64::MAX][random.usize(..4)].clone();
            let mut builder = instance.model.to_builder();
            for option in instance.model.options() {
                builder.set_cost(option, random.i64(costs.clone()));
            }
            instance.model = builder.build().unwrap();
            settings.memory = 1 << 30;
            let count = if count > 3 { 1 } else { count };
            let question = Question::Minimize(count);
            let run = alone(&super::ENTRY, &instance, question, settings, usize::MAX);
            assert_cheapest(&instance, &run, count);
            let early = alone(
                &super::ENTRY,
                &instance,
                question,
                settings,
                random.usize(..900),
            );
            let found = least_costs(&instance, &early.solutions, 1);
            for least in least_costs(&instance, &run.solutions, 1) {
                assert!(early.floor <= least || found == [least]);
            }
            run.counters
        });
        assert!(reached.cores >= 150, "{reached:?}");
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
        Instance::of(builder.build().unwrap())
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
            find_alone(&super::ENTRY, &pigeons(7), settings)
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

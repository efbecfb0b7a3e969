//! [`FirstFit`] as a method of finding a solution or two, or that there are no more.
//!
//! It wins where options are long, as in a packing of large pieces: there a node of any other search costs
//! thousands of times as much, and prunes little.

use quadrille_base::{Question, Verdict};
use quadrille_search::{Context, FirstFit};

use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};

/// The least mean length of an option: models where it may win, against those where propagation does.
const LEAST_LENGTH: usize = 16;
/// Work before it begins, and more for each entry, and its share after that.
const WAIT: Wait = (50_000_000, 100);
const SHARE: f64 = 0.85;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: false,
    start: |context, _, _| {
        let problem = &context.problem;
        let least = context.settings.pace.wait(LEAST_LENGTH as u64) as usize;
        let is_suited = context.question == Question::Find
            && context.assumptions.is_empty()
            && problem.items.len() >= least * problem.option_count()
            && problem.option_count() > 0
            && problem.sums.is_empty()
            && !problem.has_colors();
        is_suited.then(|| Box::new(Fitting::default()) as _)
    },
};

#[derive(Debug, Default)]
struct Fitting {
    /// Made in the first slice.
    search: Option<FirstFit>,
    solutions: usize,
}

impl Method for Fitting {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        standing.by_share(context, WAIT, SHARE)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        let Some(search) = &mut self.search else {
            turn.ledger.work += 60 * context.problem.size() as u64;
            let mut has_room = true;
            self.search = FirstFit::new(&context.problem, &mut |bytes| {
                has_room = turn.reserve(bytes);
                has_room
            });
            return match self.search {
                Some(_) => Verdict::Undecided,
                None if has_room => Verdict::GaveUp,
                None => Verdict::OutOfMemory,
            };
        };
        let most = (context.settings.pace.slice, context.nodes_left());
        let Some(found) = search.search(most, &mut turn.ledger) else {
            return Verdict::Exhausted;
        };
        if !found.is_empty() {
            turn.report(found.into_iter());
            self.solutions += 1;
        }
        match self.solutions {
            2 => Verdict::Exhausted,
            _ => Verdict::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_base::{Counters, Verdict};
    use quadrille_core::Model;
    use quadrille_search::Settings;
    use quadrille_testing::{HASTY, Instance, check};

    use crate::schedule::testing::find_alone;

    /// Runs of a line of several words, some of which need a piece that has few copies.
    fn runs(seed: u64) -> Instance {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Model::builder();
        let stride = random.usize(1..200);
        let cells = builder.primaries(5 * stride);
        let last = if random.bool() {
            builder.primary()
        } else {
            builder.secondary()
        };
        let pieces = [builder.bounded(random.usize(..2)..=2), last];
        // Now and then, an item has more candidates than one node holds.
        for _ in 0..if seed.is_multiple_of(8) { 70 } else { 0 } {
            builder.option((), cells[..stride + 1].iter().chain([&pieces[1]]));
        }
        for _ in 0..12 {
            let first = random.usize(..5);
            let end = random.usize(first + 1..=5.min(first + 3));
            let piece = pieces.get(random.usize(..5));
            builder.option((), cells[first * stride..end * stride].iter().chain(piece));
        }
        Instance::of(builder.build().unwrap())
    }

    #[test]
    fn alone_it_finds_two_solutions_of_brute_force_or_all_that_there_are() {
        let reached = check(300, proptest::num::u64::ANY, |seed| {
            let instance = runs(seed);
            let all = instance.solutions();
            let settings = Settings {
                pace: HASTY,
                ..Settings::default()
            };
            let run = find_alone(&super::ENTRY, &instance, settings);
            assert_eq!(run.verdict, Verdict::Exhausted);
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            assert_eq!(run.solutions.len(), all.len().min(2));
            Counters {
                repeats: run.solutions.len() as u64,
                ..run.counters
            }
        });
        assert!(
            reached.repeats >= 100 && reached.nodes >= 1000,
            "{reached:?}"
        );
    }

    #[test]
    fn it_says_when_it_lacks_memory() {
        let settings = Settings {
            pace: HASTY,
            memory: 0,
            ..Settings::default()
        };
        let run = find_alone(&super::ENTRY, &runs(0), settings);
        assert_eq!(run.verdict, Verdict::OutOfMemory);
    }
}

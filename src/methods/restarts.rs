//! Seeded restarts, for when a solution or two are wanted, or a first one to minimize from.
//!
//! One bad choice near the root can cost a depth-first search for ever, even where solutions are
//! common. This one starts from the root again and again in shuffled order, each time for a number
//! of dead ends from Luby's sequence. It keeps its failure rates, so later runs branch better.

use quadrille_base::{Portion, Question, Verdict, luby};
use quadrille_search::goal::Outbox;
use quadrille_search::{Context, Search};

use crate::schedule::{Entry, Method, Standing, Threads, Turn};

/// Dead ends before they begin: easy queries' time, against hard ones'.
pub(super) const WAIT_DEAD_ENDS: u64 = 600;
/// Dead ends to each unit of Luby's sequence: how far a run gets, against how many there are.
const UNIT: u64 = 100;
/// Their odds are halved by this much work: luck, against proving that there is no solution.
const STAMINA: f64 = 1.5e8;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: true,
    start: |context, _, thread| {
        context.question.is_seeking().then(|| {
            Box::new(Restarts {
                search: None,
                thread,
                runs: 0,
                dead_ends_left: 0,
            }) as _
        })
    },
};

#[derive(Debug)]
struct Restarts {
    /// Made in the first slice.
    search: Option<Box<Search>>,
    thread: usize,
    runs: u64,
    dead_ends_left: u64,
}

impl Method for Restarts {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        if context.has_incumbent() {
            // One more slice gives its memory back.
            return self.search.as_ref().map(|_| 0.0);
        }
        let is_stuck = standing.dead_ends >= context.settings.pace.wait(WAIT_DEAD_ENDS);
        standing
            .by_luck(context, (0, 0), STAMINA)
            .filter(|_| is_stuck)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        // Minimizing has set no memory aside for its engine, which must leave room for the others.
        let bytes = context.capacity.bytes;
        let lacks_room = context.question.is_minimizing()
            && self.search.is_none()
            && !(bytes <= context.free_memory() / 2 && turn.reserve(bytes));
        if lacks_room || context.has_incumbent() {
            return Verdict::GaveUp;
        }
        let search = self.search.get_or_insert_with(|| {
            let mut search = Search::new(context, Question::Find, self.thread);
            search.shuffle(fastrand::Rng::with_seed(context.seed_for(self.thread)).fork());
            search
        });
        if self.dead_ends_left == 0 {
            self.runs += 1;
            self.dead_ends_left = context.settings.pace.wait(UNIT).max(1) * luby(self.runs);
            turn.ledger.counters.restarts += 1;
            search.set_cube(&[], Portion::default());
        }
        let mut outbox = Outbox::default();
        let ledger = search.run(context, &mut outbox, 1);
        self.dead_ends_left = self.dead_ends_left.saturating_sub(ledger.dead_ends);
        turn.ledger.absorb(ledger);
        for solution in outbox.undelivered() {
            turn.report(solution.iter().map(|option| option.0));
        }
        if context.has_incumbent() {
            Verdict::GaveUp
        } else if search.path().is_busy() {
            Verdict::Undecided
        } else {
            Verdict::Exhausted
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_base::Verdict;
    use quadrille_testing::{Instance, chain, check, settings, tiny};

    use crate::schedule::testing::find_alone;

    #[test]
    fn restarts_alone_find_solutions_of_brute_force_and_come_to_an_end() {
        let reached = check(
            500,
            (proptest::prop_oneof![tiny(), chain()], settings()),
            |(case, settings)| {
                let instance = Instance::new(&case);
                let all = instance.solutions();
                let run = find_alone(&super::ENTRY, &instance, settings);
                assert_eq!(run.verdict, Verdict::Exhausted);
                assert!(run.solutions.iter().all(|solution| all.contains(solution)));
                assert!(run.solutions.len() >= all.len().min(2));
                run.counters
            },
        );
        assert!(reached.restarts > 550, "{reached:?}");
    }
}

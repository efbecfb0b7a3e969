//! Seeded restarts, for when a solution or two are wanted, or a first one to minimize from.
//!
//! One bad choice near the root can cost a depth-first search for ever, even where solutions are
//! common. This one starts from the root again and again in shuffled order, each time for a number
//! of dead ends from Luby's sequence. It keeps its failure rates, so later runs branch better.

use super::background::has_waited;
use super::luby::luby;
use super::outlook::Outlook;
use super::{Method, Placement, Strategy, Turn, Verdict};
use crate::engine::Hybrid;
use crate::runtime::Portion;
use crate::search::goal::Finding;
use crate::search::{Context, Question, Searcher, Slice};
use crate::tuning::{
    FIRST_SOLUTION_PATIENCE, FIRST_SOLUTION_PATIENCE_PER_ENTRY, RESTART_PATIENCE, RESTART_SHARES,
    RESTART_TRIAL_SHARES, RESTART_TRIAL_WORK,
};

pub(super) const METHOD: Method = Method {
    placement: Placement::EachThread,
    heeds_constraints: true,
    saves_up: true,
    accepts: |context| matches!(context.question, Question::Find | Question::Minimize(_)),
    is_due: |context, search| {
        let is_stuck = search.dead_ends >= context.settings.pace.wait(RESTART_PATIENCE);
        if context.question == Question::Find {
            return is_stuck;
        }
        let is_slow = has_waited(
            context,
            search,
            FIRST_SOLUTION_PATIENCE,
            FIRST_SOLUTION_PATIENCE_PER_ENTRY,
        );
        // Its engine must leave room for the relaxation.
        let has_room = context.capacity.bytes <= context.free_memory() / 2;
        (is_stuck || is_slow) && has_room && !context.is_solvable()
    },
    start: |context, thread| Box::new(Restarts::new(context, thread)),
};

#[derive(Debug)]
struct Restarts {
    searcher: Searcher<Hybrid>,
    goal: Finding,
    outlook: Outlook,
    runs: u64,
    /// The count of dead ends at which the present run is given up.
    run_end: u64,
}

impl Restarts {
    fn new(context: &Context, thread: usize) -> Restarts {
        let mut searcher = Searcher::new(context.new_engine_for(thread), context);
        let seed = context
            .settings
            .seed
            .unwrap_or(0)
            .wrapping_add(thread as u64);
        searcher.random = Some(fastrand::Rng::with_seed(seed).fork());
        Restarts {
            searcher,
            goal: Finding::default(),
            outlook: Outlook::default(),
            runs: 0,
            run_end: 0,
        }
    }
}

impl Strategy for Restarts {
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict {
        let context = turn.context;
        // Minimizing wants only a first solution of it, and has set no memory aside for its engine.
        let is_minimizing = context.question != Question::Find;
        if is_minimizing && (context.is_solvable() || !turn.reserve(context.capacity.bytes)) {
            return Verdict::GaveUp;
        }
        let before = self.searcher.ledger;
        if before.dead_ends >= self.run_end {
            self.runs += 1;
            self.run_end = before.dead_ends + context.settings.pace.restart_unit * luby(self.runs);
            turn.ledger.counters.restarts += 1;
            self.searcher.path.set_cube(&[], Portion::default());
            self.searcher.start(&mut self.goal, context);
        }
        let slice = Slice {
            work: context.settings.pace.slice,
            nodes: context.nodes_left(),
            outbox: 1,
        };
        self.searcher.run(&mut self.goal, context, slice);
        turn.ledger.absorb(self.searcher.ledger.take_since(&before));

        let outbox = &mut self.goal.0.outbox;
        for solution in outbox.undelivered() {
            turn.report(solution.iter().map(|option| option.0));
        }
        outbox.clear();
        if self.searcher.path.is_busy() {
            Verdict::Undecided
        } else if is_minimizing && context.is_solvable() {
            Verdict::GaveUp
        } else {
            Verdict::Exhausted
        }
    }

    fn observe(&mut self, search: &Searcher<Hybrid>) {
        self.outlook.observe(search);
    }

    fn share(&self) -> f64 {
        if self.searcher.ledger.work < RESTART_TRIAL_WORK {
            self.outlook.share(RESTART_TRIAL_SHARES)
        } else {
            self.outlook.share(RESTART_SHARES)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::search::Question;
    use crate::strategy::Verdict;
    use crate::strategy::testing::alone;
    use crate::testing::{Instance, chain, check, settings, tiny};

    #[test]
    fn restarts_alone_find_solutions_of_brute_force_and_come_to_an_end() {
        let reached = check(
            500,
            (proptest::prop_oneof![tiny(), chain()], settings()),
            |(case, settings)| {
                let instance = Instance::new(&case);
                let all = instance.solutions();
                let run = alone(
                    &super::METHOD,
                    &instance,
                    Question::Find,
                    settings,
                    usize::MAX,
                );
                assert_eq!(run.verdict, Verdict::Exhausted);
                assert!(run.solutions.iter().all(|solution| all.contains(solution)));
                assert!(run.solutions.len() >= all.len().min(2));
                run.counters
            },
        );
        assert!(reached.restarts > 550, "{reached:?}");
    }
}

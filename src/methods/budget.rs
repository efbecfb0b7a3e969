//! Branch and bound on a budget, as a method of finding, listing and counting.

use quadrille_base::Question;
use quadrille_linear::search;

use super::branch_and_bound::work_left;
use super::task::{TaskKind, WAIT};
use crate::schedule::{Entry, Threads};

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |context, position, thread| {
        let is_suited = !context.problem.all_once
            && search::has_cuts_for_all(&context.problem)
            && match context.question {
                Question::Find | Question::Visit => true,
                Question::Count => position.is_whole(),
                _ => false,
            };
        is_suited.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::search_within_budget,
    ends_with_solution: false,
    forecast: |context, standing, board| match context.question {
        Question::Find => standing.by_luck(context, WAIT, f64::INFINITY),
        _ => {
            let forecast = work_left(board.forecast.factor(), standing, board);
            standing.has_waited(context, WAIT).then_some(forecast)
        }
    },
};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_base::Verdict;
    use quadrille_search::Settings;
    use quadrille_testing::{Instance, check, settings, tiny, weighted};

    use super::*;
    use crate::linear_tests::{least_costs, odd_cycles, roster};
    use crate::schedule::Answer;
    use crate::schedule::testing::alone;

    /// The same with one more item, which keeps a sum near its least or its most, and may have a
    /// second bound.
    fn budgeted(mut instance: Instance, seed: u64) -> Instance {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = instance.model.to_builder();
        let options = Vec::from_iter(instance.model.options());
        for &option in &options {
            builder.set_cost(option, random.i64(0..9));
        }
        instance.model = builder.build().unwrap();
        let sums = least_costs(&instance, &instance.solutions(), usize::MAX);
        let (margin, width) = (random.usize(..5), [0, 2, 999][random.usize(..3)]);
        let bounds = match (sums.first().zip(sums.last()), random.bool()) {
            (Some((&least, _)), true) => {
                let upper = (least as usize + margin).max(2) - 1;
                upper.saturating_sub(width)..=upper
            }
            (ends, _) => {
                let lower = (ends.map_or(9, |it| *it.1 as usize) + 2)
                    .saturating_sub(margin)
                    .max(1);
                lower..=lower + width
            }
        };
        let mut builder = instance.model.to_builder();
        let budget = builder.bounded(bounds);
        for &option in options.iter().filter(|&&it| instance.model.cost(it) > 0) {
            builder.extend_option(
                option,
                [budget.weighted(instance.model.cost(option) as usize)],
            );
        }
        instance.model = builder.build().unwrap();
        instance
    }

    #[test]
    fn a_budget_alone_has_the_solutions_of_brute_force() {
        let cases = (prop_oneof![tiny(), weighted()], settings(), any::<u64>());
        let reached = check(500, cases, |(case, settings, seed)| {
            let instance = match seed % 4 {
                0 => Instance::new(&case),
                1 => roster(seed),
                _ => odd_cycles(seed),
            };
            let instance = budgeted(instance, seed);
            let all = instance.solutions();
            let settings = Settings {
                memory: 1 << 30,
                ..settings
            };
            let [counted, found, listed] = [Question::Count, Question::Find, Question::Visit]
                .map(|question| alone(&ENTRY, &instance, question, settings, usize::MAX));
            match &counted.answer {
                Some(Answer::Count(count)) => assert_eq!(*count, all.len() as u64),
                _ if counted.verdict == Verdict::Exhausted => assert!(all.is_empty()),
                _ => assert_eq!(counted.counters.budgets, 0),
            }
            for run in [found, listed] {
                assert!(run.solutions.iter().all(|it| all.contains(it)));
                assert!(run.verdict != Verdict::Exhausted || run.solutions == all);
            }
            counted.counters
        });
        assert!(
            reached.budgets > 150 && reached.relaxations > 500,
            "{reached:?}"
        );
    }
}

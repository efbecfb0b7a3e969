//! Meeting in the middle, as a method of finding and counting where a few options have exact sums.

use quadrille_base::Question;
use quadrille_linear::search;

use super::task::{TaskKind, WAIT};
use crate::schedule::{Entry, Threads};

/// With more options, even one of each of a few groups has too many choices.
const MOST_OPTIONS: usize = 4096;
/// Where a solution or two are wanted, its rivals forecast only a part of their work so far, and it may
/// end early. Its forecast is then divided by this.
const LUCK: f64 = 100.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: false,
    start: |context, position, thread| {
        let problem = &context.problem;
        let is_suited = problem.option_count() <= MOST_OPTIONS
            && problem
                .sums
                .iter()
                .any(|sum| sum.limits.lower == sum.limits.upper)
            && (context.question == Question::Find
                || context.question == Question::Count && position.is_whole());
        is_suited.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::meet_in_the_middle,
    ends_with_solution: false,
    forecast: |context, standing, board| {
        let luck = if context.question == Question::Find {
            LUCK
        } else {
            1.0
        };
        let forecast = board.work_left.unwrap_or(0.0) / luck;
        standing.has_waited(context, WAIT).then_some(forecast)
    },
};

#[cfg(test)]
mod tests {
    use quadrille_base::Verdict;
    use quadrille_testing::{Instance, check, settings, tiny};

    use super::*;
    use crate::schedule::Answer;
    use crate::schedule::testing::alone;

    #[test]
    fn the_halves_alone_have_the_solutions_of_brute_force() {
        // It takes any model, though it is of use only on some.
        let entry = Entry {
            start: |_, _, thread| Some(KIND.start(thread)),
            ..ENTRY
        };
        let reached = check(400, (tiny(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let [counted, found] = [Question::Count, Question::Find]
                .map(|question| alone(&entry, &instance, question, settings, 10_000));
            if let Some(Answer::Count(count)) = &counted.answer {
                assert_eq!(*count, all.len() as u64);
                assert_eq!(found.solutions.len(), all.len().min(2));
            }
            assert!(found.solutions.iter().all(|it| all.contains(it)));
            assert!(found.verdict != Verdict::Exhausted || found.solutions == all);
            counted.counters
        });
        assert!(reached.meetings > 100, "{reached:?}");
    }
}

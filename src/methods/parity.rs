//! Algebraic refutation as a method. It takes every question, until a solution is known.

use quadrille_linear::search;

use super::task::{TaskKind, refutation_forecast};
use crate::schedule::{Entry, Threads};

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |_, _, thread| Some(KIND.start(thread)),
};

const KIND: TaskKind = TaskKind {
    task: search::refute_by_parity,
    ends_with_solution: true,
    forecast: refutation_forecast,
};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_base::{OptionId, Question, Solution, Verdict};
    use quadrille_testing::{Instance, chain, check, settings, tight};

    use crate::schedule::testing::alone;

    #[test]
    fn elimination_alone_refutes_and_fixes_only_what_brute_force_does() {
        let reached = check(
            1500,
            (prop_oneof![chain(), tight()], settings()),
            |(case, settings)| {
                let instance = Instance::new(&case);
                let all = instance.solutions();
                let run = alone(
                    &super::ENTRY,
                    &instance,
                    Question::Count,
                    settings,
                    usize::MAX,
                );
                assert!(run.verdict != Verdict::Exhausted || all.is_empty());
                for choice in run.fixed {
                    let has_it =
                        |solution: &Solution| solution.contains(&OptionId(choice.option()));
                    assert!(
                        all.iter()
                            .all(|solution| has_it(solution) != choice.is_skip())
                    );
                }
                run.counters
            },
        );
        assert!(
            reached.refutations > 50 && reached.fixed_options > 100,
            "{reached:?}"
        );
    }
}

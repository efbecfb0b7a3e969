//! Local search as a method, for a first solution of a model with multiplicities and no colors.

use quadrille_linear::search;

use super::task::{TaskKind, WAIT};
use crate::schedule::{Entry, Threads};

/// Its odds are halved by this much work: late solutions, against the other methods'.
const STAMINA: f64 = 2e9;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: false,
    start: |context, _, thread| {
        let problem = &context.problem;
        let is_suited = context.question.is_seeking()
            && !problem.all_once
            && problem.palette.iter().all(|&colors| colors == 0)
            && problem.bounds.iter().any(|bounds| bounds.upper > 1);
        is_suited.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::search_locally,
    ends_with_solution: true,
    forecast: |context, standing, _| standing.by_luck(context, WAIT, STAMINA),
};

#[cfg(test)]
mod tests {
    use quadrille_base::{Counters, Question};
    use quadrille_testing::{Instance, check, settings, weighted};

    use crate::schedule::testing::alone;

    #[test]
    fn local_search_alone_finds_a_solution_of_brute_force() {
        let reached = check(1500, (weighted(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            if all.is_empty() {
                return Counters::default();
            }
            let run = alone(
                &super::ENTRY,
                &instance,
                Question::Find,
                settings,
                usize::MAX,
            );
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            Counters {
                repairs: run.solutions.len() as u64,
                ..Counters::default()
            }
        });
        assert!(reached.repairs > 30, "{reached:?}");
    }
}

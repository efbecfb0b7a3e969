//! Local search as a method, for a first solution of a model with multiplicities and no colors.

use quadrille_linear::search;

use super::task::{TaskKind, WAIT};
use crate::schedule::{Entry, Threads};

/// Its odds are halved by this much work: late solutions, against the other methods'.
const STAMINA: f64 = 2e9;
/// They are this many times better once it has come near a solution.
const NEAR_ODDS: f64 = 5.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Each,
    heeds_constraints: false,
    start: |context, _, thread| {
        let problem = &context.problem;
        let is_suited = context.question.is_seeking()
            && !problem.all_once
            && !problem.has_colors()
            && problem.bounds.iter().any(|bounds| bounds.upper > 1);
        is_suited.then(|| KIND.start(thread))
    },
};

const KIND: TaskKind = TaskKind {
    task: search::search_locally,
    ends_with_solution: true,
    forecast: |context, standing, board| {
        let odds = if board.is_near { NEAR_ODDS } else { 1.0 };
        Some(standing.by_luck(context, WAIT, STAMINA)? / odds)
    },
};

#[cfg(test)]
mod tests {
    use quadrille_base::Counters;
    use quadrille_core::Model;
    use quadrille_search::Settings;
    use quadrille_testing::{HASTY, Instance, check, settings, weighted};

    use crate::schedule::testing::find_alone;

    #[test]
    fn local_search_alone_finds_a_solution_of_brute_force() {
        let reached = check(1500, (weighted(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            if all.is_empty() {
                return Counters::default();
            }
            let run = find_alone(&super::ENTRY, &instance, settings);
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            Counters {
                repairs: run.solutions.len() as u64,
                ..Counters::default()
            }
        });
        assert!(reached.repairs > 30, "{reached:?}");
    }

    /// Each option has one item of each of three kinds, and a planted third of them gives the bounds.
    fn planted(seed: u64) -> Instance {
        let mut random = fastrand::Rng::with_seed(seed);
        let rows = [(); 90].map(|()| [0, 1, 2].map(|kind| 9 * kind + random.usize(..9)));
        let mut builder = Model::builder();
        let items = Vec::from_iter((0..27).map(|item| {
            let needed = rows[..30].iter().filter(|row| row.contains(&item)).count();
            builder.bounded(needed..=needed)
        }));
        for row in rows {
            builder.option((), row.map(|item| items[item]));
        }
        Instance::of(builder.build().unwrap())
    }

    #[test]
    fn reflections_and_chains_find_what_single_changes_have_not() {
        let reached = check(250, proptest::num::u64::ANY, |seed| {
            let instance = planted(seed);
            let settings = Settings {
                pace: HASTY,
                seed: Some(seed),
                ..Settings::default()
            };
            let run = find_alone(&super::ENTRY, &instance, settings);
            assert_eq!(run.solutions.len(), 1);
            instance.model.verify(&run.solutions[0]).unwrap();
            run.counters
        });
        assert!(
            reached.reflections >= 5 && reached.chains >= 50,
            "{reached:?}"
        );
    }
}

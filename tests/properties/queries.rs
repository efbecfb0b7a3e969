//! First solutions, uniqueness, costs, samples, estimates and explanations.

use std::collections::HashMap;
use std::time::Duration;

use proptest::prelude::*;
use quadrille::Uniqueness;
use quadrille_base::{Counters, Limits, Solution};
use quadrille_search::{Prober, Settings};
use quadrille_testing::{Instance, any_case, chain, check, settings, symmetric, tiny};

#[test]
fn first_and_unique_agree_with_brute_force_through_restarts() {
    let reached = check(1000, (any_case(), settings()), |(case, settings)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let mut solver = instance.solver(settings);
        assert!(
            solver
                .first()
                .unwrap()
                .map_or(all.is_empty(), |first| all.contains(&first))
        );
        match solver.unique().unwrap() {
            Uniqueness::None => assert_eq!(all, []),
            Uniqueness::Unique(only) => assert_eq!(all, [only]),
            Uniqueness::Multiple(one, other) => {
                assert!(one != other && all.contains(&one) && all.contains(&other))
            }
        }
        solver.statistics().counters
    });
    assert!(reached.restarts > 100, "{reached:?}");
}

/// The costs of the `count` cheapest solutions.
pub fn least_costs(instance: &Instance, all: &[Solution], count: usize) -> Vec<i64> {
    let mut costs = Vec::from_iter(
        all.iter()
            .map(|all| all.iter().map(|&option| instance.model.cost(option)).sum()),
    );
    costs.sort_unstable();
    costs.truncate(count);
    costs
}

#[test]
fn the_cheapest_are_those_of_brute_force() {
    let reached = check(
        1000,
        (any_case(), settings(), 0..6usize),
        |(case, settings, count)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let mut solver = instance.solver(settings);
            let found = solver.cheapest(count).unwrap();
            assert_eq!(
                Vec::from_iter(found.iter().map(|found| found.cost())),
                least_costs(&instance, &all, count)
            );
            for (rank, costed) in found.iter().enumerate() {
                assert!(all.contains(costed.solution()) && !found[..rank].contains(costed));
                assert_eq!(
                    least_costs(&instance, std::slice::from_ref(costed.solution()), 1),
                    [costed.cost()]
                );
            }
            solver.statistics().counters
        },
    );
    assert!(
        reached.cutoffs > 500 && reached.dear_options > 500,
        "{reached:?}"
    );
}

#[test]
fn samples_are_uniform_over_the_solutions_of_brute_force() {
    let reached = check(
        250,
        (prop_oneof![tiny(), chain(), symmetric()], settings()),
        |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let settings = Settings {
                threads: if all.len() > 4 { 1 } else { settings.threads },
                ..settings
            };
            let mut samples = instance.solver(settings).samples();
            let mut tally = HashMap::new();
            let draws = if all.len() > 40 {
                20
            } else {
                30 * all.len().max(1)
            };
            for sample in samples.by_ref().take(draws) {
                *tally.entry(sample.unwrap()).or_insert(0.0) += 1.0;
            }
            assert!(tally.keys().all(|sample| all.contains(sample)));
            if all.len() <= 40 {
                // Pearson's statistic, against its mean plus six deviations.
                let deviation =
                    |solution| (tally.get(solution).unwrap_or(&0.0) - 30.0f64).powi(2) / 30.0;
                let statistic = all.iter().map(deviation).sum::<f64>();
                let freedom = all.len() as f64;
                assert!(
                    statistic <= freedom + 6.0 * (2.0 * freedom).sqrt(),
                    "{statistic} for {freedom} solutions"
                );
            }
            samples.statistics().counters
        },
    );
    assert!(
        reached.memo_hits > 50 && reached.symmetries > 5,
        "{reached:?}"
    );
}

#[test]
fn estimates_of_small_models_are_exact() {
    check(200, (any_case(), settings()), |(case, settings)| {
        let instance = Instance::new(&case);
        let estimate = instance
            .solver(settings)
            .estimate(Duration::from_secs(3600))
            .unwrap();
        assert_eq!(
            *estimate.exact().unwrap(),
            instance.solutions().len() as u64
        );
        Counters::default()
    });
}

#[test]
fn probes_average_to_the_count_of_brute_force() {
    check(60, (chain(), settings()), |(case, mut settings)| {
        settings.pace.patience = 0.0;
        let instance = Instance::new(&case);
        let solver = instance.solver(settings);
        let count = instance.solutions().len() as f64;
        let assumptions = solver.assumptions().unwrap();
        let mut prober = Prober::new(
            instance.model.problem(),
            settings,
            Limits::default(),
            assumptions,
            1,
        );
        // With no patience, every probe goes down nearly to a leaf.
        let values = Vec::from_iter(
            (0..3000).map(|_| prober.probe(&[], None).unwrap().unwrap().ln_solutions.exp()),
        );
        let mean = values.iter().sum::<f64>() / 3000.0;
        let error = values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            .sqrt()
            / 3000.0;
        assert!(
            (mean - count).abs() <= 6.0 * error + 1e-6,
            "{mean} ± {error} for {count}"
        );
        prober.counters()
    });
}

#[test]
fn explanations_are_unsolvable_and_irreducible() {
    check(
        1000,
        (prop_oneof![tiny(), chain()], settings()),
        |(case, settings)| {
            let instance = Instance::new(&case);
            match instance.solver(settings).explain().unwrap() {
                None => assert_ne!(instance.solutions(), []),
                Some(explanation) => {
                    let items = explanation.items();
                    let required = explanation.required();
                    let with = |required: Vec<_>| Instance {
                        required,
                        ..Instance::new(&case)
                    };
                    assert!(!with(required.to_vec()).is_solvable(items));
                    for spared in 0..required.len() {
                        assert!(
                            with([&required[..spared], &required[spared + 1..]].concat())
                                .is_solvable(items)
                        );
                    }
                    assert!(!instance.is_solvable(items));
                    assert!((0..items.len()).all(|spared| {
                        instance.is_solvable(&[&items[..spared], &items[spared + 1..]].concat())
                    }));
                }
            }
            Counters::default()
        },
    );
}

#[test]
fn generated_clues_leave_one_solution_of_brute_force_and_none_is_spare() {
    let cases = (
        prop_oneof![tiny(), quadrille_testing::chain()],
        settings(),
        1..4usize,
    );
    let reached = check(300, cases, |(case, settings, size)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let having = |clues: &[_]| {
            all.iter()
                .filter(|it| clues.iter().all(|own| it.contains(own)))
                .count()
        };
        let options = Vec::from_iter(instance.model.options());
        let mut counters = quadrille_base::Counters::default();
        match instance.solver(settings).generate(options.chunks(size)) {
            Ok(None) => assert!(all.is_empty()),
            Ok(Some(puzzle)) => {
                assert!(all.contains(puzzle.solution()) && having(puzzle.clues()) == 1);
                for place in options.chunks(size) {
                    let mut rest = puzzle.clues().to_vec();
                    rest.retain(|clue| !place.contains(clue));
                    assert!(rest == puzzle.clues() || having(&rest) > 1);
                }
                counters.nodes = puzzle.clues().len() as u64;
            }
            Err(error) => {
                assert_eq!(error, quadrille::Error::TooFewClues);
                assert!(all.iter().any(|it| having(it) > 1));
            }
        }
        counters
    });
    assert!(reached.nodes > 100, "{reached:?}");
}

//! Counting and listing.

use proptest::prelude::*;
use quadrille::Model;
use quadrille_base::{Counters, Solution};
use quadrille_search::{Policy, Settings, Techniques};
use quadrille_testing::{
    Case, Instance, chain, check, favoring_others, settings, symmetric, tight, tiny, weighted, wide,
};

/// Counts and lists under several settings in turn, so that later queries also reuse the searchers
/// of earlier ones.
fn agree_with_brute_force(cases: u32, shape: impl Strategy<Value = Case> + 'static) -> Counters {
    check(
        cases,
        (shape, prop::collection::vec(settings(), 1..8)),
        |(case, all_settings)| {
            let instance = Instance::new(&case);
            let expected = instance.solutions();
            let mut counters = Counters::default();
            for settings in all_settings {
                let mut solver = instance.solver(settings);
                assert_eq!(solver.count().unwrap(), expected.len() as u64);
                counters += solver.statistics().counters;

                let mut visited = Vec::new();
                solver
                    .for_each(|solution| visited.push(Solution::from(solution)))
                    .unwrap();
                counters += solver.statistics().counters;
                let mut listed: Vec<_> = solver.solutions().map(Result::unwrap).collect();
                if settings.threads == 1 {
                    assert_eq!(listed, visited, "one thread repeats itself");
                }
                for solutions in [&mut visited, &mut listed] {
                    solutions.sort();
                    assert_eq!(*solutions, expected);
                }
            }
            counters
        },
    )
}

#[test]
fn tiny_models_have_the_solutions_of_brute_force() {
    let reached = agree_with_brute_force(1000, tiny());
    assert!(
        reached.links_nodes > 1000 && reached.leaves > 20 && reached.counted_leaves > 20,
        "{reached:?}"
    );
}

#[test]
fn memo_hits_and_products_keep_the_solutions_of_brute_force() {
    let reached = agree_with_brute_force(1600, chain());
    assert!(
        reached.memo_hits > 500 && reached.products > 200 && reached.handoffs > 200,
        "{reached:?}"
    );
}

#[test]
fn weights_keep_the_solutions_of_brute_force() {
    let reached = agree_with_brute_force(1000, weighted());
    assert!(
        reached.weighings > 5000 && reached.memo_hits > 200 && reached.products > 100,
        "{reached:?}"
    );
    assert!(
        reached.sweeps > 10 && reached.symmetries > 30,
        "{reached:?}"
    );
}

/// The widest group of the sum is left with options that have no weight, which are a factor.
#[test]
fn a_branch_on_a_weighted_item_stays_in_its_factor() {
    let mut builder = Model::builder();
    let (sum, choice) = (builder.bounded(3..=8), builder.primary());
    let heavy = [7, 5].map(|weight| builder.option((), [sum.weighted(weight), choice.into()]));
    (0..2).for_each(|_| _ = builder.option((), [choice]));
    for weight in [1, 2, 3, 2, 1, 4] {
        builder.option((), [sum.weighted(weight)]);
    }
    let instance = Instance {
        forbidden: heavy.into(),
        ..Instance::of(builder.build().unwrap())
    };
    let mut settings = Settings {
        techniques: Techniques::NONE,
        ..Settings::default()
    };
    settings.techniques.products = Policy::Percent(100);
    let mut solver = instance.solver(settings);
    assert_eq!(solver.count().unwrap(), instance.solutions().len() as u64);
    assert!(solver.statistics().counters.products > 0);
}

#[test]
fn symmetry_keeps_the_count_of_brute_force() {
    let reached = agree_with_brute_force(1000, symmetric());
    assert!(
        reached.symmetries > 100 && reached.undivided > 5,
        "{reached:?}"
    );
}

#[test]
fn wide_frames_repacking_and_shared_work_keep_the_solutions_of_brute_force() {
    let reached = agree_with_brute_force(100, wide());
    assert!(
        reached.wide_nodes > 1000 && reached.repacks > 1000 && reached.prunings > 1000,
        "{reached:?}"
    );
    assert!(
        reached.composed_packings > 300 && reached.counted_leaves > 100,
        "{reached:?}"
    );
    assert!(reached.leaves > 300 && reached.donations > 0, "{reached:?}");
}

#[test]
fn pruned_pairs_keep_the_solutions_of_brute_force() {
    let reached = agree_with_brute_force(600, tight());
    assert!(reached.pair_passes > 30, "{reached:?}");
}

#[test]
fn a_sweep_that_outgrows_its_memory_hands_over() {
    let reached = check(
        400,
        (chain(), settings(), 0..1500usize),
        |(case, settings, memory)| {
            let instance = Instance::new(&case);
            let mut solver = instance.solver(Settings {
                memory,
                handoff: 0,
                ..favoring_others(settings)
            });
            assert_eq!(solver.count().unwrap(), instance.solutions().len() as u64);
            solver.statistics().counters
        },
    );
    assert!(
        reached.sweeps > 10 && reached.sweep_overflows > 10,
        "{reached:?}"
    );
}

//! Every question on models that are rich in symmetry, which may be found at any moment.

use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille::{Error, Uniqueness};
use quadrille_base::{Counters, Pace, Solution};
use quadrille_search::Settings;
use quadrille_testing::{HASTY, Instance, check, orbital, settings, symmetric};

/// Runs a property with each instance's solutions. The look comes at once, or after a few nodes.
fn with_symmetry(
    cases: u32,
    property: impl Fn(&Instance, Settings, Vec<Solution>) -> Counters,
) -> Counters {
    let patience = prop_oneof![Just(0.0), 0.0..0.004];
    let inputs = (orbital(), symmetric(), 0..4, settings(), patience);
    check(
        cases,
        inputs,
        |(orbital, case, pick, mut settings, patience)| {
            let instance = match pick {
                0 => Instance::new(&case.without_costs()),
                _ => orbital.instance(),
            };
            settings.techniques.symmetry = true;
            settings.pace = Pace {
                patience,
                largest_outbox: 1000,
                ..HASTY
            };
            property(&instance, settings, instance.solutions())
        },
    )
}

#[test]
fn counts_and_breakdowns_go_through_patterns() {
    let reached = with_symmetry(800, |instance, settings, all| {
        let mut solver = instance.solver(settings);
        let by_option = solver.count_by_option().unwrap();
        for (option, count) in by_option.iter() {
            let holders = all.iter().filter(|solution| solution.contains(&option));
            assert_eq!(*count, holders.count() as u64);
        }
        assert_eq!(solver.count().unwrap(), all.len() as u64);
        solver.statistics().counters
    });
    assert!(reached.patterns > 200, "{reached:?}");
}

#[test]
fn a_listing_gives_each_solution_once_wherever_it_is_cut() {
    let reached = with_symmetry(1000, |instance, settings, all| {
        let mut solutions = instance.solver(settings).solutions();
        let mut listed = Vec::from_iter(solutions.by_ref().take(all.len() / 2 + 1).flatten());
        let mut resumed = listed.clone();
        let mut solver = instance
            .solver(settings)
            .resume(solutions.checkpoint().unwrap());
        let flow = solver.try_for_each(|solution| {
            resumed.push(solution.into());
            ControlFlow::<()>::Continue(())
        });
        assert!(flow.unwrap().is_continue());
        listed.extend(solutions.by_ref().map(Result::unwrap));
        for solutions in [&mut listed, &mut resumed] {
            solutions.sort();
            assert_eq!(*solutions, all);
        }
        solutions.statistics().counters
    });
    assert!(
        reached.symmetries > 100 && reached.patterns > 200,
        "{reached:?}"
    );
}

#[test]
fn finding_tells_one_class_from_one_solution() {
    let reached = with_symmetry(1000, |instance, mut settings, all| {
        settings.pace.patience = 0.0;
        let mut solver = instance.solver(settings);
        match solver.unique().unwrap() {
            Uniqueness::None => assert!(all.is_empty()),
            Uniqueness::Unique(only) => assert_eq!(all, [only]),
            Uniqueness::Multiple(one, other) => {
                assert!(one != other && all.contains(&one) && all.contains(&other));
            }
        }
        solver.statistics().counters
    });
    assert!(reached.symmetries > 100, "{reached:?}");
}

#[test]
fn the_cheapest_solutions_include_images_even_across_a_stop() {
    let reached = with_symmetry(800, |instance, mut settings, all| {
        settings.pace.patience /= 16.0;
        let model = &instance.model;
        let cost = |solution: &Solution| solution.iter().map(|&it| model.cost(it)).sum::<i64>();
        let mut costs = Vec::from_iter(all.iter().map(cost));
        costs.sort_unstable();
        let mut counters = Counters::default();
        for wanted in [1, 7] {
            let mut solver = instance.solver(settings).node_limit(6);
            let cheapest = match solver.cheapest(wanted) {
                Err(Error::Stopped(stopped)) => {
                    let checkpoint = stopped.checkpoint().unwrap().clone();
                    instance
                        .solver(settings)
                        .resume(checkpoint)
                        .cheapest(wanted)
                }
                outcome => outcome,
            };
            counters += solver.statistics().counters;
            let cheapest = cheapest.unwrap();
            let found = Vec::from_iter(cheapest.iter().map(|it| it.cost()));
            assert_eq!(found, costs[..wanted.min(costs.len())]);
            assert!(cheapest.iter().all(|it| all.contains(it.solution())));
        }
        counters
    });
    assert!(reached.symmetries > 100, "{reached:?}");
}

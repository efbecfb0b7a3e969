//! Rehearsals and lessons change the way to an answer, and never the answer.

use std::sync::Arc;

use proptest::prelude::*;

use crate::model::Solution;
use crate::runtime::Counters;
use crate::search::{Emphasis, Lessons, Policy, Settings};
use crate::solver::{Checkpoint, Solver};
use crate::strategy::REHEARSAL_ALONE;
use crate::testing::{Instance, any_case, chain, check, favoring_sweep, settings, symmetric};

fn listing(solver: &mut Solver<'_>) -> Vec<Solution> {
    let mut listed = Vec::new();
    solver
        .for_each(|solution| listed.push(Solution::from(solution)))
        .unwrap();
    listed.sort();
    listed
}

#[test]
fn a_search_that_follows_a_rehearsal_keeps_the_solutions_of_brute_force() {
    let shapes = prop_oneof![chain(), symmetric()];
    let reached = check(500, (shapes, settings()), |(case, settings)| {
        let instance = Instance::new(&case.with_multiplicities());
        let expected = instance.solutions();
        let mut settings = favoring_sweep(settings);
        settings.techniques.strategies = REHEARSAL_ALONE;
        settings.techniques.failure_rates = Policy::Percent(50);
        let mut solver = instance.solver(settings);
        assert_eq!(solver.count().unwrap(), expected.len() as u64);
        let mut counters = solver.statistics().counters;
        assert_eq!(listing(&mut solver), expected);
        counters += solver.statistics().counters;
        let by_option = solver.count_by_option().unwrap();
        for (option, count) in by_option.iter() {
            let holding = expected
                .iter()
                .filter(|solution| solution.contains(&option));
            assert_eq!(*count, holding.count() as u64);
        }
        counters
    });
    assert!(
        reached.emphases > 20 && reached.crowdings > 20,
        "{reached:?}"
    );
}

fn any_lessons() -> impl Strategy<Value = Lessons> {
    let number = || prop_oneof![0..4u32, 0..2000u32, any::<u32>(), Just(u32::MAX)];
    let emphasis = prop_oneof![
        Just(Emphasis::Even),
        Just(Emphasis::Last),
        (1..4u32).prop_map(Emphasis::First)
    ];
    (
        prop::collection::vec([number(), number(), number()], 0..80),
        prop::collection::vec(number(), 0..20),
        prop::option::of(emphasis),
    )
        .prop_map(|(bands, rates, emphasis)| Lessons {
            bands,
            rates,
            emphasis,
        })
}

#[test]
fn any_lessons_at_all_keep_the_count_of_brute_force() {
    let cases = (any_case(), settings(), any_lessons());
    check(300, cases, |(case, settings, lessons)| {
        let instance = Instance::new(&case);
        let mut start: Option<Checkpoint> = None;
        let solver = instance.solver(Settings::default()).node_limit(0);
        let _ = solver
            .on_checkpoint(std::time::Duration::MAX, |first| {
                start = Some(first.clone())
            })
            .count();
        let mut checkpoint = start.unwrap();
        checkpoint.position.lessons = Some(Arc::new(lessons));
        #[cfg(feature = "serde")]
        {
            let stored = serde_json::to_string(&checkpoint).unwrap();
            assert_eq!(
                serde_json::from_str::<Checkpoint>(&stored).unwrap(),
                checkpoint
            );
        }
        let count = instance
            .solver(settings)
            .resume(checkpoint)
            .count()
            .unwrap();
        assert_eq!(count, instance.solutions().len() as u64);
        Counters::default()
    });
}

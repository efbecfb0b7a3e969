//! Branch orders and saved tunings change the way to an answer, and never the answer.

use std::sync::Arc;

use proptest::prelude::*;
use quadrille::{Checkpoint, Solver};
use quadrille_base::{Counters, Solution};
use quadrille_search::{BranchOrder, Policy, Settings, TuningSummary};
use quadrille_testing::{
    Instance, any_case, bit, chain, check, favoring_others, orbital, settings, symmetric,
};

fn listing(solver: &mut Solver<'_>) -> Vec<Solution> {
    let mut listed = Vec::new();
    solver
        .for_each(|solution| listed.push(Solution::from(solution)))
        .unwrap();
    listed.sort();
    listed
}

#[test]
fn a_search_that_changes_its_branch_order_keeps_the_solutions_of_brute_force() {
    let shapes = prop_oneof![chain(), symmetric()];
    let reached = check(500, (shapes, settings()), |(case, settings)| {
        let instance = Instance::new(&case.with_multiplicities());
        let expected = instance.solutions();
        let mut settings = favoring_others(settings);
        settings.techniques.methods = bit("branch_order") | bit("symmetry");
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
        reached.reorderings > 20 && reached.crowdings > 20,
        "{reached:?}"
    );
}

#[test]
fn a_count_that_goes_back_on_its_patterns_is_that_of_brute_force() {
    let reached = check(500, (orbital(), settings()), |(orbital, settings)| {
        let instance = orbital.instance();
        let mut settings = favoring_others(settings);
        settings.techniques.methods = bit("undivided") | bit("symmetry");
        settings.techniques.symmetry = true;
        let mut solver = instance.solver(settings);
        assert_eq!(solver.count().unwrap(), instance.solutions().len() as u64);
        solver.statistics().counters
    });
    assert!(reached.undivided > 20, "{reached:?}");
}

fn any_tuning() -> impl Strategy<Value = TuningSummary> {
    let number = || prop_oneof![0..4u32, 0..2000u32, any::<u32>(), Just(u32::MAX)];
    let order = prop_oneof![
        Just(BranchOrder::Usual),
        Just(BranchOrder::Last),
        (1..4u32).prop_map(BranchOrder::First)
    ];
    (
        prop::collection::vec([number(), number(), number()], 0..80),
        prop::collection::vec(number(), 0..20),
        prop::option::of(order),
    )
        .prop_map(|(bands, rates, order)| TuningSummary {
            bands,
            rates,
            order,
        })
}

#[test]
fn any_tuning_at_all_keeps_the_count_of_brute_force() {
    let cases = (any_case(), settings(), any_tuning());
    check(300, cases, |(case, settings, tuning)| {
        let instance = Instance::new(&case);
        let mut start: Option<Checkpoint> = None;
        let solver = instance.solver(Settings::default()).node_limit(0);
        let _ = solver
            .on_checkpoint(std::time::Duration::MAX, |first| {
                start = Some(first.clone())
            })
            .count();
        let mut checkpoint = start.unwrap();
        checkpoint.position.tuning = Some(Arc::new(tuning));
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

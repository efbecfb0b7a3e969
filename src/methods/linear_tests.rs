use proptest::prelude::*;
use quadrille_base::{Question, Solution, Verdict};
use quadrille_core::Model;
use quadrille_search::Settings;
use quadrille_testing::{Case, Instance, any_case, chain, check, settings, tight, tiny};

use super::branch_and_bound::ENTRY as BRANCH_AND_BOUND;
use super::linear_refutation::ENTRY as REFUTATION;
use super::neighborhoods::ENTRY as NEIGHBORHOODS;
use crate::schedule::testing::{Alone, alone, alone_after};

fn small() -> impl Strategy<Value = Case> {
    prop_oneof![tiny(), chain(), tight()]
}

fn roomy() -> impl Strategy<Value = Settings> {
    settings().prop_map(|settings| Settings {
        memory: 1 << 30,
        ..settings
    })
}

fn least_costs(instance: &Instance, solutions: &[Solution], count: usize) -> Vec<i128> {
    let cost = |solution: &Solution| {
        let options = solution.iter().map(|option| option.0);
        instance.model.problem().total_cost(options)
    };
    let mut costs = Vec::from_iter(solutions.iter().map(cost));
    costs.sort_unstable();
    costs.truncate(count);
    costs
}

fn assert_cheapest(instance: &Instance, run: &Alone, count: usize) {
    let all = instance.solutions();
    assert_eq!(run.verdict, Verdict::Exhausted);
    assert!(run.solutions.iter().all(|solution| all.contains(solution)));
    assert_eq!(
        least_costs(instance, &run.solutions, count),
        least_costs(instance, &all, count)
    );
}

#[test]
fn linear_refutation_alone_refutes_only_what_has_no_solution() {
    let reached = check(800, (small(), settings()), |(case, settings)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let run = alone(&REFUTATION, &instance, Question::Find, settings, usize::MAX);
        assert!(run.verdict != Verdict::Exhausted || all.is_empty());
        assert!(run.solutions.iter().all(|solution| all.contains(solution)));
        run.counters
    });
    assert!(
        reached.refutations > 10 && reached.cuts > 100,
        "{reached:?}"
    );
}

#[test]
fn branch_and_bound_alone_finds_the_cheapest_of_brute_force() {
    let counts = prop_oneof![Just(1), 0..6usize];
    let reached = check(
        500,
        (prop_oneof![3 => small(), 1 => any_case()], roomy(), counts),
        |(case, settings, count)| {
            let instance = Instance::new(&case);
            let question = Question::Minimize(count);
            let run = alone(&BRANCH_AND_BOUND, &instance, question, settings, usize::MAX);
            assert_cheapest(&instance, &run, count);
            run.counters
        },
    );
    assert!(
        reached.relaxations > 500 && reached.cuts > 200,
        "{reached:?}"
    );
}

#[test]
fn costs_beyond_floating_point_do_not_change_the_optimum() {
    check(
        300,
        (small(), roomy(), 20..58u32),
        |(case, settings, shift)| {
            let mut instance = Instance::new(&case);
            instance.model = recosted(&instance, |cost| ((cost / 16) << shift) + cost % 5);
            let question = Question::Minimize(1);
            let run = alone(&BRANCH_AND_BOUND, &instance, question, settings, usize::MAX);
            assert_cheapest(&instance, &run, 1);
            run.counters
        },
    );
}

fn recosted(instance: &Instance, change: impl Fn(i64) -> i64) -> Model<()> {
    let mut builder = instance.model.to_builder();
    for option in instance.model.options() {
        builder.set_cost(option, change(instance.model.cost(option)));
    }
    builder.build().unwrap()
}

#[test]
fn a_bound_on_the_way_is_true_whatever_the_memory() {
    check(
        600,
        (small(), settings(), 1..300usize),
        |(case, settings, slices)| {
            let instance = Instance::new(&case);
            let run = alone(
                &BRANCH_AND_BOUND,
                &instance,
                Question::Minimize(1),
                settings,
                slices,
            );
            let found = least_costs(&instance, &run.solutions, 1);
            for least in least_costs(&instance, &instance.solutions(), 1) {
                assert!(run.floor <= least || found == [least]);
            }
            run.counters
        },
    );
}

#[test]
fn neighborhoods_alone_grow_until_they_reach_the_cheapest() {
    let reached = check(
        400,
        (small(), roomy(), 1..3usize),
        |(case, settings, count)| {
            let instance = Instance::new(&case);
            let Some(first) = instance.solutions().pop() else {
                return Default::default();
            };
            let question = Question::Minimize(count);
            let run = alone_after(
                &[first],
                &NEIGHBORHOODS,
                &instance,
                question,
                settings,
                usize::MAX,
            );
            assert_cheapest(&instance, &run, count);
            run.counters
        },
    );
    assert!(reached.neighborhoods > 100, "{reached:?}");
}

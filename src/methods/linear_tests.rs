use proptest::prelude::*;
use quadrille_base::{Question, Solution, Verdict};
use quadrille_core::Model;
use quadrille_search::Settings;
use quadrille_testing::{Case, Instance, Rule, any_case, chain, check, settings, tight, tiny};

use super::branch_and_bound::ENTRY as BRANCH_AND_BOUND;
use super::branch_and_price::ENTRY as BRANCH_AND_PRICE;
use super::linear_refutation::ENTRY as REFUTATION;
use super::neighborhoods::ENTRY as NEIGHBORHOODS;
use crate::schedule::testing::{Alone, alone, alone_after, find_alone, in_turns};

fn small() -> impl Strategy<Value = Case> {
    prop_oneof![tiny(), chain(), tight()]
}

fn roomy() -> impl Strategy<Value = Settings> {
    settings().prop_map(|settings| Settings {
        memory: 1 << 30,
        ..settings
    })
}

pub fn least_costs(instance: &Instance, solutions: &[Solution], count: usize) -> Vec<i128> {
    let cost = |solution: &Solution| {
        let options = solution.iter().map(|option| option.0);
        instance.model.problem().total_cost(options)
    };
    let mut costs = Vec::from_iter(solutions.iter().map(cost));
    costs.sort_unstable();
    costs.truncate(count);
    costs
}

pub fn assert_cheapest(instance: &Instance, run: &Alone, count: usize) {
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
        let run = find_alone(&REFUTATION, &instance, settings);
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

/// A graph rule with costs, in a graph whose points are in two clusters, and mostly needed.
fn journey(seed: u64) -> Instance {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let count = random.usize(4..8);
    let mut degrees = || [2..=2, 2..=2, 1..=2, 0..=2, 1..=9][random.usize(..5)].clone();
    let points = Vec::from_iter((0..count).map(|_| builder.bounded(degrees())));
    let mut edges: Vec<(_, [usize; 2])> = Vec::new();
    for _ in 0..13 {
        let ends = [(); 2].map(|()| random.usize(..count));
        let mut items = ends.map(|end| points[end]).to_vec();
        items.dedup();
        let cost = random.i64(-3..10) + 20 * i64::from(ends[0] % 2 != ends[1] % 2);
        let option = builder.option_with_cost((), items, cost);
        edges.extend(std::iter::repeat_n(
            (option, ends),
            1 + usize::from(random.u8(..20) == 0),
        ));
    }
    let ends = [edges[0].1[0], edges[1].1[0]];
    let rule = match random.u8(..6) {
        0 => Rule::SimplePath(edges, ends),
        1 => Rule::Tree(edges),
        2 => Rule::Forest(edges),
        3 => Rule::Connected(edges.iter().map(|it| (it.0, it.1.to_vec())).collect()),
        _ => Rule::SingleLoop(edges),
    };
    rule.add_to(&mut builder);
    let mut instance = Instance::of(builder.build().unwrap());
    instance.rules.push(rule);
    instance
        .required
        .extend(instance.model.options().nth(random.usize(..60)));
    instance
}

#[test]
fn the_cuts_of_graph_rules_keep_the_cheapest_of_brute_force() {
    let reached = check(
        500,
        (any::<u64>(), roomy(), 1..4usize),
        |(seed, settings, count)| {
            let instance = journey(seed);
            let question = Question::Minimize(count);
            let run = alone(&BRANCH_AND_BOUND, &instance, question, settings, usize::MAX);
            assert_cheapest(&instance, &run, count);
            let all = instance.solutions();
            let known = &all[all.len().saturating_sub(1)..];
            let nearby = alone_after(known, &NEIGHBORHOODS, &instance, question, settings, 50);
            assert!(nearby.solutions.iter().all(|it| all.contains(it)));
            run.counters
        },
    );
    assert!(reached.rule_cuts > 200, "{reached:?}");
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

/// Three people's days, with windows, hours, colors and rules of their own, and a need on each day.
pub fn roster(seed: u64) -> Instance {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let needs =
        [(); 4].map(|()| builder.bounded([2..=2, 1..=2, 1..=1, 0..=1][random.usize(..4)].clone()));
    let (shared, scale) = (builder.secondary(), 1 << [0, 0, 20, 38][random.usize(..4)]);
    let mut rules = Vec::new();
    for _ in 0..3 {
        let mut edges = Vec::new();
        let hours = builder.bounded(random.usize(..4)..=random.usize(3..8));
        let rests = builder.secondaries(5);
        let mood = builder.secondaries(5);
        for (day, &need) in needs.iter().enumerate() {
            let own = builder.bounded(usize::from(random.u8(..8) == 0)..=1);
            for kind in 0..random.usize(1..3) {
                let mut entries = vec![own.into(), need.into(), hours.weighted(1 + kind)];
                let near = (day..day + 2).map(|day| [rests[day].into(), mood[day].colored(kind)]);
                entries.extend(near.flatten().filter(|_| random.u8(..3) > 0));
                entries.extend((random.u8(..30) == 0).then(|| shared.colored(kind)));
                let cost = scale * random.i64(-5..9) + random.i64(0..2);
                let ends = [(); 2].map(|()| random.usize(..4));
                edges.push((builder.option_with_cost((), entries, cost), ends));
            }
        }
        rules.extend((random.u8(..4) == 0).then_some(Rule::Tree(edges)));
    }
    rules.iter().for_each(|rule| rule.add_to(&mut builder));
    for need in needs {
        let group = builder.bounded(random.usize(..2)..=1);
        for weight in 1..random.usize(2..4) {
            builder.option_with_cost((), [group.into(), need.weighted(weight)], 7 * scale);
        }
    }
    let mut instance = Instance::of(builder.build().unwrap());
    instance.rules = rules;
    let options = || instance.model.options();
    let [required, forbidden] = [(); 2].map(|()| options().nth(random.usize(..100)));
    instance.required.extend(required);
    instance.forbidden.extend(forbidden);
    instance
}

#[test]
fn branch_and_price_alone_finds_the_cheapest_of_brute_force() {
    let counts = prop_oneof![Just(1), 1..6usize];
    let reached = check(
        300,
        (any::<u64>(), roomy(), counts),
        |(seed, settings, count)| {
            let instance = roster(seed);
            let question = Question::Minimize(count);
            let run = alone(&BRANCH_AND_PRICE, &instance, question, settings, usize::MAX);
            if run.verdict != Verdict::GaveUp || run.counters.blocks > 0 {
                assert_cheapest(&instance, &run, count);
            }
            run.counters
        },
    );
    assert!(
        reached.blocks > 400 && reached.pricings > 1200 && reached.relaxations > 30,
        "{reached:?}"
    );
}

/// Few columns in many rows of two or three, so that fractions abound and cliques do not help.
pub fn odd_cycles(seed: u64) -> Instance {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let kinds = [
        [1..=1, 1..=1],
        [0..=1, 0..=2],
        [1..=9, 2..=9],
        [1..=1, 1..=2],
        [2..=3, 3..=9],
    ];
    let kind = &kinds[random.usize(..5)];
    let items = [(); 8].map(|()| builder.bounded(kind[usize::from(random.u8(..4) == 0)].clone()));
    let sign = if *kind[0].start() == 0 { -1 } else { 1 };
    let mut options = 0;
    while options < 15 {
        let count = random.usize(2..4);
        let (chosen, cost) = (
            random.choose_multiple(items, count),
            sign * random.i64(8..14),
        );
        for times in (1..3).take(1 + usize::from(*kind[0].end() > 1 && random.u8(..3) == 0)) {
            let entries = chosen.iter().map(|item| item.weighted(times));
            builder.option_with_cost((), entries, cost * times as i64);
            options += 1;
        }
    }
    Instance::of(builder.build().unwrap())
}

#[test]
fn roundings_and_threads_keep_the_cheapest_of_brute_force() {
    let cases = (any::<u64>(), roomy(), 1..9usize, 1..4usize);
    let reached = check(300, cases, |(seed, settings, count, copies)| {
        let instance = odd_cycles(seed);
        let question = Question::Minimize(count);
        let run = in_turns(
            copies,
            &[],
            &BRANCH_AND_BOUND,
            &instance,
            question,
            settings,
            usize::MAX,
        );
        assert_cheapest(&instance, &run, count);
        run.counters
    });
    assert!(
        reached.roundings > 100 && reached.given_nodes > 100,
        "{reached:?}"
    );
}

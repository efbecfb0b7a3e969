//! Networks that are tight enough for the learner to meet conflicts on bounds, against brute force.

use fastrand::Rng;
use proptest::prelude::any;
use quadrille::variables::{Expr, Network, Operand, all_different, element, max, no_overlap, sum};
use quadrille::{Model, Solver};
use quadrille_base::Counters;
use quadrille_testing::{bit, check, favoring_others};

fn learner<L>(model: &Model<L>, seed: u64) -> Solver<'_> {
    let mut solver = model.solver().seed(seed);
    *solver.settings() = favoring_others(*solver.settings());
    solver.settings().techniques.methods = bit("learning");
    solver
}

/// Every way to choose so many different numbers below `count`, in order.
fn arrangements(count: usize, length: usize) -> Vec<Vec<usize>> {
    (0..length).fold(vec![Vec::new()], |all, _| {
        let longer = |start: &Vec<usize>| {
            let free = (0..count).filter(|it| !start.contains(it));
            Vec::from_iter(free.map(|it| [&start[..], &[it]].concat()))
        };
        all.iter().flat_map(longer).collect()
    })
}

#[test]
fn wide_schedules_cost_what_the_best_order_of_their_tasks_does() {
    const TASKS: usize = 6;
    let orders = arrangements(TASKS, TASKS);
    let reached = check(60, any::<u64>(), |seed| {
        let mut random = Rng::with_seed(seed);
        let [releases, durations, tails] =
            [0..900, 1..500, 0..900].map(|range| [(); TASKS].map(|()| random.i64(range.clone())));
        let machines = [(); TASKS].map(|()| random.usize(..4) / 3);
        let (is_total, is_hinted) = (random.bool(), random.bool());

        let mut builder = Network::<i64>::builder();
        let starts = releases.map(|release| builder.integer("start", release..=5000));
        for machine in 0..2 {
            let tasks = (0..TASKS).filter(|&it| machines[it] == machine);
            builder.require(no_overlap(tasks.map(|it| (starts[it], durations[it]))));
        }
        let ends = (0..TASKS).map(|it| starts[it] + durations[it] + tails[it]);
        builder.minimize(if is_total { sum(ends) } else { max(ends) });
        if is_hinted {
            builder.hint(
                starts.into(),
                quadrille_base::Pick::Smallest,
                false,
                random.bool(),
            );
        }
        let network = builder.build().unwrap();

        let cost_of = |order: &Vec<usize>| {
            let mut free = [0; 2];
            let ends = order.iter().map(|&it| {
                free[machines[it]] = releases[it].max(free[machines[it]]) + durations[it];
                free[machines[it]] + tails[it]
            });
            ends.reduce(|one, other| {
                if is_total {
                    one + other
                } else {
                    one.max(other)
                }
            })
        };
        let mut solver = learner(network.model(), seed);
        let best = solver.minimize().unwrap().unwrap();
        network.model().verify(&best).unwrap();
        assert_eq!(Some(best.cost()), orders.iter().filter_map(cost_of).min());
        solver.statistics().counters
    });
    assert!(reached.conflicts >= 600, "{reached:?}");
}

#[test]
fn sums_and_elements_of_numbers_that_differ_have_the_counts_and_costs_of_brute_force() {
    const LENGTH: usize = 5;
    let all = arrangements(7, LENGTH);
    let reached = check(60, any::<u64>(), |seed| {
        let mut random = Rng::with_seed(seed);
        let planted = &all[random.usize(..all.len())];
        let mut draw = |most: i64| [(); LENGTH].map(|()| random.i64(-most..=most));
        let (rows, offsets, prices) = ([draw(3), draw(3)], draw(300), draw(9));
        let total = |factors: &[i64; LENGTH], values: &[usize]| -> i64 {
            factors
                .iter()
                .zip(values)
                .map(|(factor, &it)| factor * it as i64)
                .sum()
        };
        let picked =
            |values: &[usize]| offsets[values[0] % LENGTH] + 40 * values[values[0] % LENGTH] as i64;

        let mut builder = Network::<i64>::builder();
        let numbers = [(); LENGTH].map(|()| builder.integer("number", 0..7));
        let stated = |factors: &[i64; LENGTH]| sum((0..LENGTH).map(|it| factors[it] * numbers[it]));
        builder.require(all_different(numbers));
        for row in &rows {
            builder.require((stated(row) - total(row, planted)).within(-1..=1));
        }
        let choices = Vec::<Expr>::from_iter((0..LENGTH).map(|it| 40 * numbers[it] + offsets[it]));
        builder.minimize(element(choices, numbers[0] % LENGTH) + stated(&prices));
        let network = builder.build().unwrap();

        let holds = |values: &&Vec<usize>| {
            rows.iter()
                .all(|row| (total(row, values) - total(row, planted)).abs() <= 1)
        };
        let costs = Vec::from_iter(
            all.iter()
                .filter(holds)
                .map(|it| picked(it) + total(&prices, it)),
        );
        let mut solver = learner(network.model(), seed);
        assert_eq!(
            solver.minimize().unwrap().map(|it| it.cost()),
            costs.iter().copied().min()
        );
        assert_eq!(solver.count().unwrap(), costs.len() as u64);
        solver.statistics().counters
    });
    assert!(reached.conflicts >= 1000, "{reached:?}");
}

#[test]
fn sums_and_differences_of_two_have_the_counts_of_brute_force() {
    const VALUES: i64 = 9;
    check(300, any::<u64>(), |seed| {
        let mut random = Rng::with_seed(seed);
        let rows = [(); 5].map(|()| {
            let scale = random.i64(1..=2);
            let factors = [(); 2].map(|()| [-scale, scale, 1][random.usize(..3)]);
            let limit = random.i64(-3..=3) + VALUES / 2 * (factors[0] + factors[1]);
            (random.choose_multiple(0..3, 2), factors, limit)
        });
        let mut builder = Network::<i64>::builder();
        let unknowns = [(); 3].map(|()| builder.integer("x", 0..=VALUES - 1));
        for (pair, factors, limit) in &rows {
            let total = unknowns[pair[0]] * factors[0] + unknowns[pair[1]] * factors[1];
            builder.require(total.at_most(*limit));
        }
        let holds = |code: &i64| {
            let value = |at: usize| code / VALUES.pow(at as u32) % VALUES;
            rows.iter().all(|(pair, factors, limit)| {
                value(pair[0]) * factors[0] + value(pair[1]) * factors[1] <= *limit
            })
        };
        let expected = (0..VALUES.pow(3)).filter(holds).count();
        assert_eq!(builder.build().unwrap().model().count(), expected as u64);
        Counters::default()
    });
}

#[test]
fn a_ring_of_inequalities_is_refuted_with_no_search() {
    for (slack, is_solvable) in [(2, false), (3, true)] {
        let mut builder = Network::<i64>::builder();
        let [x, y, z] = ["x", "y", "z"].map(|name| builder.integer(name, 0..=1 << 40));
        builder.require(x.less_than(y));
        builder.require(y.less_than(z));
        builder.require(z.less_than(x + slack));
        let network = builder.build().unwrap();
        let mut solver = network.model().solver();
        assert_eq!(solver.first().unwrap().is_some(), is_solvable);
        assert!(is_solvable || solver.statistics().nodes() <= 1);
    }
}

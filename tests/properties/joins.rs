//! Assignments are counted by their halves, under any settings, assumptions and stops.

use proptest::prelude::*;
use quadrille::{Checkpoint, Count, Error, Model, Solution};
use quadrille_base::{Counters, Item, Limits, OptionId, Question};
use quadrille_methods::METHODS;
use quadrille_methods::schedule::{Position, Schedule};
use quadrille_search::{Context, Settings};
use quadrille_testing::{Instance, bit, check, favoring_others, settings};

/// Rows and columns, with a cell left out or doubled here and there. The minor items are diagonals,
/// the symbols of a cyclic Latin square, or drawn at random. A few models are not assignments at all.
fn assignment(side: usize, seed: u64) -> Instance {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let [rows, columns] = [(); 2].map(|()| builder.primaries(side));
    let kind = random.u8(..4);
    let minors = match kind {
        0 => builder.primaries(side),
        1 => Vec::from_iter((0..random.usize(1..70)).map(|_| builder.bounded(0..=1))),
        _ => builder.secondaries(4 * side),
    };
    let is_regular = random.bool();
    let mut options = Vec::<OptionId>::new();
    for (row, column) in (0..side * side).map(|cell| (cell / side, cell % side)) {
        for _ in 0..if is_regular {
            1
        } else {
            [0, 1, 1, 1, 2][random.usize(..5)]
        } {
            let mut items: Vec<Item> = match kind {
                0 => vec![minors[(row + column) % side]],
                1 => random.choose_multiple(minors.iter().copied(), 3),
                _ => vec![minors[row + column], minors[3 * side + row - column]],
            };
            items.push(rows[row]);
            if is_regular || random.u8(..200) > 0 {
                items.push(columns[column]);
            }
            options.push(builder.option((), items));
        }
    }
    let mut instance = Instance::of(builder.build().unwrap());
    if random.bool() {
        instance.required.extend(random.choice(&options));
        let count = random.usize(..=2 * side);
        instance.forbidden = random.choose_multiple(options, count);
    }
    instance
}

fn joining(settings: Settings) -> Settings {
    let mut settings = favoring_others(settings);
    settings.techniques.methods = bit("join") | bit("symmetry");
    settings
}

#[test]
fn the_halves_of_an_assignment_give_the_count_of_brute_force() {
    let cases = (1..8usize, any::<u64>(), settings());
    let reached = check(300, cases, |(side, seed, settings)| {
        let instance = assignment(side, seed);
        let mut solver = instance.solver(joining(settings));
        let expected = instance.count_up_to(usize::MAX) as u64;
        assert_eq!(solver.count().unwrap(), expected);
        solver.statistics().counters
    });
    assert!(reached.joins > 60, "{reached:?}");
}

#[test]
fn a_join_survives_stops_and_any_method_goes_on_from_it() {
    let legs = prop::collection::vec((settings(), 1..60u64), 1..5);
    let cases = (4..8usize, any::<u64>(), legs, settings(), any::<bool>());
    let reached = check(150, cases, |(side, seed, legs, last, ends_by_joining)| {
        let instance = assignment(side, seed);
        let last = if ends_by_joining { joining(last) } else { last };
        let legs = legs.into_iter().map(|leg| (joining(leg.0), leg.1));
        let mut checkpoint = None::<Checkpoint>;
        let mut counters = Counters::default();
        for (settings, nodes) in legs.chain([(last, u64::MAX)]) {
            let solver = instance.solver(settings).node_limit(nodes);
            let mut solver = checkpoint
                .take()
                .into_iter()
                .fold(solver, |it, from| it.resume(from));
            let outcome = solver.count();
            counters += solver.statistics().counters;
            match outcome {
                Ok(count) => {
                    assert_eq!(count, instance.count_up_to(usize::MAX) as u64);
                    break;
                }
                Err(Error::Stopped(stopped)) => {
                    let saved = serde_json::to_string(stopped.checkpoint().unwrap()).unwrap();
                    checkpoint = Some(serde_json::from_str(&saved).unwrap());
                }
                Err(error) => panic!("{error}"),
            }
        }
        counters
    });
    assert!(reached.joins > 15, "{reached:?}");
}

#[test]
fn a_join_can_be_divided_at_any_moment() {
    let cases = (3..8usize, any::<u64>(), settings(), 1..40usize);
    let reached = check(150, cases, |(side, seed, settings, pieces)| {
        let instance = assignment(side, seed);
        let all = instance.solutions();
        let (problem, assumptions) = (instance.model.problem(), instance.assumptions());
        let context = Context::new(
            problem,
            Question::Count,
            joining(settings),
            Limits::default(),
            assumptions,
        );
        let mut schedule = Schedule::new(METHODS, context, Position::start());
        let mut counters = Counters::default();
        while !schedule.is_finished() {
            if let Some((mut found, mut cubes)) = schedule.divided(pieces) {
                counters.joins += u64::from(cubes.len() > 1);
                while let Some((cube, portion)) = cubes.pop() {
                    let is_in = |solution: &&Solution| {
                        (cube.iter())
                            .all(|it| solution.contains(&OptionId(it.option())) != it.is_skip())
                    };
                    found += Count::from(all.iter().filter(is_in).count() as u64 * portion.times);
                }
                assert_eq!(found, all.len() as u64);
            }
            schedule.run_round(None, 1);
        }
        counters
    });
    assert!(reached.joins > 100, "{reached:?}");
}

/// Only long lists reach the sieve's blocks.
#[test]
fn a_join_of_long_lists_agrees_with_the_search() {
    let reached = check(6, (any::<u64>(), settings()), |(seed, settings)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Model::builder();
        let [rows, columns] = [(); 2].map(|()| builder.primaries(6));
        let minors = builder.secondaries(random.usize(24..=40));
        for cell in (0..36).cycle().take(4 * 36) {
            let own = random.choose_multiple(minors.iter().copied(), 2);
            builder.option(
                (),
                own.into_iter().chain([rows[cell / 6], columns[cell % 6]]),
            );
        }
        let instance = Instance::of(builder.build().unwrap());
        let mut searching = Settings::default();
        searching.techniques.methods = 0;
        let memory = searching.memory;
        let mut solver = instance.solver(joining(Settings { memory, ..settings }));
        let expected = instance.solver(searching).count().unwrap();
        assert_eq!(solver.count().unwrap(), expected);
        solver.statistics().counters
    });
    assert!(reached.joins > 2, "{reached:?}");
}

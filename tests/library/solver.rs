//! Searches that are too large for brute force, where the tuner is in charge.

use std::time::Duration;

use quadrille::puzzles::tiling::{Board, Piece, Tiling};
use quadrille::{CheckpointMismatch, Count, Engine, Error, Model, OptionId};

use crate::beacons;

#[test]
fn published_counts_come_out_on_every_engine_and_thread_count() {
    let pentominoes = Tiling::builder("4x15".parse().unwrap())
        .pieces(Piece::built_in("pentominoes").unwrap())
        .build()
        .unwrap();
    let model = beacons(12);
    for (engine, threads) in [(Engine::Auto, 1), (Engine::Bitset, 3), (Engine::Links, 2)] {
        for (solver, expected) in [
            (model.solver(), 14_200u64),
            (pentominoes.model().solver(), 1472),
        ] {
            let mut solver = solver.engine(engine).threads(threads);
            let mut visited = 0;
            solver.for_each(|_| visited += 1).unwrap();
            assert_eq!(
                (solver.count().unwrap(), visited),
                (Count::from(expected), expected)
            );
        }
    }
}

#[test]
fn counts_go_past_128_bits() {
    let mut builder = Model::builder();
    for item in builder.primaries(100) {
        (0..10).for_each(|_| _ = builder.option((), [item]));
    }
    assert_eq!(
        builder.build().unwrap().count().to_string(),
        format!("1{}", "0".repeat(100))
    );
    let dominoes = Tiling::builder(Board::rectangle(16, 16).unwrap())
        .pieces(Piece::built_in("dominoes").unwrap())
        .build()
        .unwrap();
    assert_eq!(
        dominoes
            .model()
            .solver()
            .threads(2)
            .count()
            .unwrap()
            .to_string(),
        "2444888770250892795802079170816"
    );
}

#[test]
fn counts_go_past_128_bits_through_sums() {
    // One item ties all the options together, so nothing here is a product.
    let mut builder = Model::builder();
    let half = builder.bounded(70..=70);
    (0..140).for_each(|_| _ = builder.option((), [half]));
    let halves = builder.build().unwrap();
    let strip = Tiling::builder(Board::rectangle(2, 200).unwrap())
        .pieces(Piece::built_in("dominoes").unwrap())
        .build()
        .unwrap();
    let binomial = "93820969697840041204785894580506297666600";
    let fibonacci = "453973694165307953197296969697410619233826";
    for (engine, threads) in [(Engine::Auto, 1), (Engine::Links, 1), (Engine::Auto, 3)] {
        for (solver, expected) in [
            (halves.solver(), binomial),
            (strip.model().solver(), fibonacci),
        ] {
            let count = solver.engine(engine).threads(threads).count().unwrap();
            assert_eq!(count.to_u128(), None);
            assert_eq!(count.to_string(), expected);
        }
    }
}

#[test]
fn a_very_deep_search_needs_no_stack() {
    let mut builder = Model::builder();
    for (index, item) in builder.primaries(200_000).into_iter().enumerate() {
        (0..=index % 2).for_each(|_| _ = builder.option((), [item]));
    }
    let model = builder.build().unwrap();
    let search = move || model.verify(&model.first().unwrap());
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(search)
        .unwrap()
        .join()
        .unwrap()
        .unwrap();
}

#[test]
fn the_iterator_is_lazy_and_seeds_vary_it() {
    let model = beacons(40);
    assert!(
        model
            .solutions()
            .take(3)
            .all(|solution| model.verify(&solution).is_ok())
    );
    let first = |seed| model.solver().seed(seed).first().unwrap();
    assert_eq!(first(1), first(1));
    assert_ne!(first(1), first(2));
}

#[test]
fn an_estimate_is_near_the_published_count() {
    let estimate = beacons(20)
        .solver()
        .seed(1)
        .estimate(Duration::from_millis(500))
        .unwrap();
    let solutions = estimate.solutions();
    let truth = 39_029_188_884.0;
    assert!(estimate.exact().is_none() && estimate.probes() >= 2);
    assert!(
        (solutions.value() / truth).ln().abs() < 0.1 + 8.0 * solutions.relative_error(),
        "{solutions}"
    );
}

#[test]
fn samples_of_a_large_count_are_uniform() {
    // Of the tilings of 2×60, the share that begins with an upright domino is the golden ratio less
    // one.
    let strip = Tiling::builder(Board::rectangle(2, 60).unwrap())
        .pieces(Piece::built_in("dominoes").unwrap())
        .build()
        .unwrap();
    let samples = strip
        .model()
        .solver()
        .seed(5)
        .samples()
        .take(2000)
        .map(Result::unwrap);
    let upright = samples
        .filter(|sample| {
            strip
                .model()
                .labels(sample)
                .any(|domino| domino.cells() == [0, 1])
        })
        .count();
    assert!(
        (upright as f64 - 2000.0 * 0.618).abs() < 4.0 * 21.7,
        "{upright}"
    );
}

/// Symmetry gives this count first cubes that are tiny, and a sweep that looks promising.
#[test]
fn a_split_of_uneven_cubes_is_cheap_and_even() {
    let model = beacons(15);
    let mut solver = model.solver();
    assert_eq!(solver.count().unwrap(), 2_279_184);
    let counting = solver.statistics().nodes();
    let parts = solver.split(4.try_into().unwrap()).unwrap();
    assert!(solver.statistics().nodes() < counting / 2);
    for part in parts {
        let mut solver = model.solver().resume(part);
        solver.count().unwrap();
        assert!(solver.statistics().nodes() < counting * 2 / 3);
    }
}

#[test]
fn the_parts_of_a_join_are_joined_too() {
    let model = beacons(17);
    let mut solver = model.solver().threads(1);
    assert_eq!(solver.count().unwrap(), 95_815_104);
    let whole = solver.statistics().nodes();
    let (mut total, mut nodes) = (Count::ZERO, 0);
    for part in solver.split(4.try_into().unwrap()).unwrap() {
        let mut solver = model.solver().threads(1).resume(part);
        total += solver.count().unwrap();
        nodes += solver.statistics().nodes();
    }
    assert_eq!(total, 95_815_104);
    assert!(nodes < 3 * whole / 2, "{nodes} against {whole}");
}

#[test]
fn progress_never_shows_fewer_solutions_than_before() {
    let model = beacons(12);
    let mut shown = Vec::new();
    let solver = model.solver();
    let count = solver
        .on_progress(Duration::ZERO, |now| shown.push(now.found().clone()))
        .count();
    assert_eq!(count.unwrap(), 14_200);
    assert!(shown.len() > 10 && shown.is_sorted(), "{shown:?}");
}

#[test]
fn a_split_into_many_parts_costs_little_more_than_its_count() {
    for n in [8, 12] {
        let model = beacons(n);
        let mut solver = model.solver();
        let count = solver.count().unwrap();
        let counting = solver.statistics().nodes();
        let parts = solver.split(50_000.try_into().unwrap()).unwrap();
        let splitting = solver.statistics().nodes();
        assert!(
            splitting < 2_000_000 + 4 * counting,
            "{splitting} nodes to divide {counting}"
        );
        assert_eq!(parts.len(), 50_000);
        let count_part = |part| model.solver().resume(part).count().unwrap();
        assert_eq!(parts.into_iter().map(count_part).sum::<Count>(), count);
    }
}

#[test]
fn a_total_cost_that_overflows_is_an_error_but_a_partial_one_is_not() {
    let total = |costs: &[i64]| {
        let mut builder = Model::builder();
        for (item, &cost) in builder.primaries(costs.len()).into_iter().zip(costs) {
            builder.option_with_cost((), [item], cost);
            builder.option_with_cost((), [item], cost.saturating_add(1));
        }
        builder
            .build()
            .unwrap()
            .solver()
            .minimize()
            .map(|best| best.unwrap().cost())
    };
    assert_eq!(total(&[i64::MAX, 1]), Err(Error::CostOverflow));
    assert_eq!(total(&[i64::MIN, -1]), Err(Error::CostOverflow));
    assert_eq!(
        total(&[i64::MAX - 1, i64::MAX - 1, i64::MIN, -7]),
        Ok(i64::MAX - 10)
    );
}

#[test]
fn foreign_options_and_checkpoints_are_refused() {
    let model = beacons(8);
    let unknown = OptionId::from_index(64);
    assert_eq!(
        model.solver().require([unknown]).count(),
        Err(Error::UnknownOption(unknown))
    );
    let part = || {
        model
            .solver()
            .split(2.try_into().unwrap())
            .unwrap()
            .remove(0)
    };
    let wrong = |mismatch| Some(Error::WrongCheckpoint(mismatch));
    assert_eq!(
        beacons(9).solver().resume(part()).count().err(),
        wrong(CheckpointMismatch::Model)
    );
    assert_eq!(
        model.solver().resume(part()).minimize().err(),
        wrong(CheckpointMismatch::Question)
    );
    assert_eq!(
        model
            .solver()
            .resume(part())
            .forbid(model.options().take(1))
            .count()
            .err(),
        wrong(CheckpointMismatch::Assumptions)
    );
}

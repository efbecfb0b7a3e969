//! Counts that only the frontier sweep can finish, at the real pace.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use quadrille::{Checkpoint, Count, Error, Model, Solver, StopReason};

/// The subgraphs of a grid in which every point has so many edges, in random order.
fn subgraphs(rows: usize, columns: usize, degrees: std::ops::RangeInclusive<usize>) -> Model<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut builder = Model::builder();
    let mut points = Vec::from_iter((0..rows * columns).map(|_| builder.bounded(degrees.clone())));
    random.shuffle(&mut points);
    let across = (0..points.len())
        .filter(|point| point % columns + 1 < columns)
        .map(|point| [point, point + 1]);
    let mut edges =
        Vec::from_iter(across.chain((columns..points.len()).map(|point| [point - columns, point])));
    random.shuffle(&mut edges);
    edges
        .into_iter()
        .for_each(|edge| _ = builder.option((), edge.map(|point| points[point])));
    builder.build().unwrap()
}

/// Stops after every so many nodes, and goes on from the saved form. Returns the count and the
/// stops.
fn count_in_legs(model: &Model<()>, nodes: u64) -> (Count, usize) {
    let mut checkpoint: Option<Checkpoint> = None;
    for leg in 0..10_000 {
        let solver = model.solver().node_limit(nodes).threads(1 + leg % 2);
        match checkpoint
            .take()
            .into_iter()
            .fold(solver, Solver::resume)
            .count()
        {
            Ok(count) => return (count, leg),
            Err(Error::Stopped(stopped)) => {
                let text = serde_json::to_string(stopped.checkpoint().unwrap()).unwrap();
                checkpoint = Some(serde_json::from_str(&text).unwrap());
            }
            Err(error) => panic!("{error}"),
        }
    }
    panic!("the count makes no progress")
}

#[test]
fn very_many_different_costs_are_counted() {
    // They come as a product of many factors, and as the alternatives of one item.
    for (items, options) in [(18, 2), (1, 1 << 14)] {
        let mut builder = quadrille::Model::builder();
        for (place, item) in (0..).zip(builder.primaries(items)) {
            for digit in 0..options {
                builder.option_with_cost((), [item], digit << place);
            }
        }
        let by_cost = builder.build().unwrap().solver().count_by_cost().unwrap();
        let costs = by_cost.iter().map(|(cost, count)| (cost, count.to_u64()));
        assert!(costs.eq((0..options << (items - 1)).map(|cost| (cost, Some(1)))));
    }
}

#[test]
fn a_count_that_is_stopped_again_and_again_still_ends() {
    for (model, expected) in [
        (subgraphs(12, 12, 1..=1), "53060477521960000"),
        (subgraphs(10, 10, 2..=2), "303872744726644"),
        (
            subgraphs(2, 60, 1..=3),
            "456872584991249438932808835435494115264030281221",
        ),
    ] {
        let (count, stops) = count_in_legs(&model, 200);
        assert_eq!(count.to_string(), expected);
        assert!(stops >= 3, "{stops}");
    }
}

#[test]
fn the_breakdowns_of_a_huge_count_add_up() {
    let model = subgraphs(8, 50, 1..=1);
    let set = model.solver().compile().unwrap();
    assert!(*set.count() == model.count() && set.count().to_u128().is_none());
    let by_option = set.count_by_option().unwrap();
    let sum: Count = by_option.iter().map(|(_, count)| count.clone()).sum();
    assert_eq!(sum, Count::from(200u64) * set.count());
    assert_eq!(set.count_by_size().unwrap().get(200), set.count());
    for option in model.options().step_by(97) {
        assert_eq!(
            model.solver().require([option]).count().unwrap(),
            *by_option.get(option)
        );
        assert_eq!(
            set.count_assuming(&[option], &[]).unwrap(),
            *by_option.get(option)
        );
    }
    set.samples(1)
        .take(20)
        .for_each(|sample| model.verify(&sample).unwrap());
}

fn reason<T: std::fmt::Debug>(outcome: Result<T, Error>) -> StopReason {
    match outcome {
        Err(Error::Stopped(stopped)) => stopped.reason(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn compiling_and_its_questions_obey_the_limits() {
    let wide = subgraphs(30, 30, 1..=1);
    let limited = || wide.solver().node_limit(20_000);
    let reasons = [
        reason(limited().compile()),
        reason(limited().count_by_option()),
        reason(limited().count_by_size()),
        reason(limited().count_by_cost()),
    ];
    assert_eq!(reasons, [StopReason::NodeLimit; 4]);
    assert_eq!(
        reason(wide.solver().node_limit(10).forced()),
        StopReason::NodeLimit
    );

    let flag = Arc::new(AtomicBool::new(false));
    let set = subgraphs(4, 4, 1..=1)
        .solver()
        .cancel_on(Arc::clone(&flag))
        .compile()
        .unwrap();
    flag.store(true, Ordering::Relaxed);
    assert_eq!(
        [reason(set.count_by_option()), reason(set.count_by_cost())],
        [StopReason::Canceled; 2]
    );
}

#[test]
fn too_many_different_costs_stop_at_the_memory_limit() {
    let mut builder = Model::builder();
    for bit in 0..40 {
        let item = builder.bounded(0..=1);
        builder.option_with_cost((), [item], 1 << bit);
    }
    let model = builder.build().unwrap();
    assert_eq!(
        reason(model.solver().memory_limit(1 << 20).count_by_cost()),
        StopReason::MemoryLimit
    );
}

//! Queries on bare WebAssembly, where reading the system's clock panics and no thread starts.
//! `run.mjs` calls each exported function, and a failed assertion traps.

use std::time::Duration;

use quadrille::{Count, Error, Model, StopReason};

/// A beacon costs its distance from one diagonal.
fn beacons(n: usize) -> Model<()> {
    let mut builder = Model::builder();
    let lines = builder.primaries(2 * n);
    let diagonals = builder.secondaries(4 * n);
    for r in 0..n {
        for c in 0..n {
            let rising = diagonals[r + c];
            let falling = diagonals[3 * n + r - c];
            let pad = [lines[r], lines[n + c], rising, falling];
            builder.option_with_cost((), pad, r.abs_diff(c) as i64);
        }
    }
    builder.build().unwrap()
}

#[unsafe(no_mangle)]
extern "C" fn count() {
    assert_eq!(beacons(10).count(), 724);
}

#[unsafe(no_mangle)]
extern "C" fn first() {
    let model = beacons(30);
    model.verify(&model.first().unwrap()).unwrap();
}

#[unsafe(no_mangle)]
extern "C" fn minimize() {
    let model = beacons(8);
    let costs = model.solutions().map(|solution| {
        let costs = solution.iter().map(|&option| model.cost(option));
        costs.sum::<i64>()
    });
    let best = model.solver().minimize().unwrap();
    assert_eq!(best.map(|best| best.cost()), costs.min());
}

#[unsafe(no_mangle)]
extern "C" fn samples() {
    let model = beacons(8);
    let mut samples = model.solver().samples();
    for _ in 0..5 {
        model.verify(&samples.next().unwrap().unwrap()).unwrap();
    }
}

#[unsafe(no_mangle)]
extern "C" fn estimate() {
    let model = beacons(20);
    let mut solver = model.solver().threads(0);
    let estimate = solver.estimate(Duration::from_millis(50)).unwrap();
    assert!(estimate.exact().is_none());
    assert!((9.0..12.0).contains(&estimate.solutions().log10()));
    assert!(estimate.seconds().value().is_finite());
}

#[unsafe(no_mangle)]
extern "C" fn split() {
    let model = beacons(10);
    let parts = model.solver().split(4.try_into().unwrap()).unwrap();
    let count_part = |part| model.solver().resume(part).count().unwrap();
    assert_eq!(parts.into_iter().map(count_part).sum::<Count>(), 724);
}

#[unsafe(no_mangle)]
extern "C" fn time_limit() {
    let model = beacons(30);
    let limit = Duration::from_millis(20);
    let mut reports = 0;
    let solver = model.solver().time_limit(limit);
    let outcome = solver.on_progress(limit / 10, |_| reports += 1).count();
    assert!(matches!(outcome, Err(Error::Stopped(stop)) if stop.reason() == StopReason::TimeLimit));
    assert!(reports > 0);
}

#[unsafe(no_mangle)]
extern "C" fn threads() {
    let model = beacons(12);
    assert_eq!(model.solver().threads(4).count().unwrap(), 14_200);
    assert_eq!(model.solver().threads(4).solutions().count(), 14_200);
}
